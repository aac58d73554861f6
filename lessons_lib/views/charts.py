"""Lines, bars and points, in matplotlib. A title states the finding, and both axes are labelled."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from lessons_lib._arrays import float_array
from lessons_lib._checks import as_many, not_empty, token_ids
from lessons_lib._language import tr
from lessons_lib.views.figures import LessonFigure, drawable, new_figure
from lessons_lib.views.labels import visible
from lessons_lib.views.palette import BLUE, GREY, ORANGE
from lessons_lib.windows import TokenWindows

DASHES = ("-", "--", "-.", ":")
MAX_WINDOWS = 12
MAX_CHART_TOKENS = 40


def line_chart(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    log_x: bool = False,
    log_y: bool = False,
    from_zero: bool = False,
) -> LessonFigure:
    """One line for each named series, against `x`."""
    _check_series(series, np.size(x), "x")
    marker = "o" if np.size(x) <= 20 else None
    with new_figure() as (figure, axes):
        lines = [
            axes.plot(x, y, DASHES[i % len(DASHES)], marker=marker, markersize=4)[0]
            for i, y in enumerate(series.values())
        ]
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
        axes.set(xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
        if from_zero:
            axes.set_ylim(bottom=0)
        axes.grid()
        if len(series) > 1:
            axes.legend(lines, list(series))
    return figure


def bar_chart(
    labels: Sequence[str],
    series: Mapping[str, ArrayLike],
    *,
    title: str,
    xlabel: str,
    ylabel: str,
    digits: int = 0,
    log_y: bool = False,
) -> LessonFigure:
    """A group of bars for each label, one bar for each named series, with its value on top."""
    _check_series(series, len(labels), "labels")
    width = 0.8 / len(series)
    places = np.arange(len(labels))
    with new_figure() as (figure, axes):
        groups = []
        for i, values in enumerate(series.values()):
            groups.append(axes.bar(places - 0.4 + (i + 0.5) * width, values, width, log=log_y))
            axes.bar_label(groups[-1], fmt=f"{{:,.{digits}f}}", fontsize=8.5, padding=1)
        axes.set_xticks(places, [drawable(label) for label in labels])
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
        axes.margins(y=0.12)
        if len(series) > 1:
            axes.legend(groups, list(series), loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _check_series(series: Mapping[str, ArrayLike], n: int, of: str) -> None:
    not_empty("series", series)
    as_many(n, of, **{f"series[{name!r}]": np.ravel(values) for name, values in series.items()})


def similarity_by_id(
    cosines: ArrayLike, own_id: int, related: Sequence[int], *, word: str, kind: str, title: str
) -> LessonFigure:
    """Every other token's cosine to `word`, against its id. `related` are the ids of a `kind`."""
    values = float_array("cosines", cosines, "vocabulary")
    token_ids([own_id, *related], len(values), name="own_id, related")
    others = np.delete(np.arange(len(values)), own_id)
    beside = others[np.abs(others - own_id) <= 5]
    related = [i for i in related if i != own_id]
    with new_figure(height=3.6) as (figure, axes):
        axes.scatter(others, values[others], s=6, color=GREY, alpha=0.5, linewidths=0)
        line = axes.axvline(own_id, color=BLUE, linewidth=0.8, linestyle=":")
        by_id = axes.scatter(beside, values[beside], s=22, color=BLUE, marker="s")
        by_kind = axes.scatter(related, values[related], s=40, color=ORANGE)
        axes.set(title=title, xlabel=tr("Token id"), ylabel=tr("Cosine to {word}", word=word))
        names = [tr("the id of {word}", word=word), tr("the {n} nearest ids", n=len(beside)), kind]
        figure.legend([line, by_id, by_kind], names, loc="outside lower center", ncols=3)
    return figure


def window_chart(tokens: Sequence[str | bytes], windows: TokenWindows) -> LessonFigure:
    """The first windows of a text, one a row, each with its target drawn under its input."""
    tokens, length = tokens[:MAX_CHART_TOKENS], windows.max_length
    starts = [start for start in windows.starts[:MAX_WINDOWS] if start < len(tokens)]
    with new_figure(height=1.7 + 0.36 * len(starts)) as (figure, axes):
        rows = np.arange(len(starts))
        axes.barh(rows - 0.18, length - 0.1, 0.32, np.subtract(starts, 0.45), color=BLUE)
        axes.barh(rows + 0.18, length - 0.1, 0.32, np.add(starts, 0.55), color=ORANGE)
        labels = [drawable(visible(token)) for token in tokens]
        axes.set_xticks(range(len(tokens)), labels, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_xticks(np.arange(len(tokens)) + 0.5, minor=True)
        axes.tick_params(which="minor", length=0)
        axes.grid(axis="x", which="minor")
        axes.set(xlim=(-0.5, len(tokens) - 0.5), ylim=(len(starts) - 0.4, -0.6), yticks=rows)
        axes.set(xlabel=tr("Token"), ylabel=tr("Window"))
        axes.set_title(
            tr("Windows start {n} apart, and targets are 1 token ahead", n=windows.stride)
        )
        key = [Patch(color=BLUE, label=tr("input")), Patch(color=ORANGE, label=tr("target"))]
        axes.legend(handles=key, loc="lower left")
    return figure
