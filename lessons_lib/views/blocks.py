"""The HTML views that every lesson shares. They are quick to draw, so widgets use them."""

from collections.abc import Collection, Iterable, Sequence
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib._checks import as_many
from lessons_lib._language import tr
from lessons_lib.views._shapes import shade
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, faint, tag, titled
from lessons_lib.views.palette import BLUE, GREY, ORANGE, TOKENS, tint

MAX_CHIPS = 400


def token_chips(
    tokens: Sequence[str | bytes],
    ids: Sequence[object] | None = None,
    *,
    title: str | None = None,
    marked: Collection[int] = (),
    dimmed: Collection[int] = (),
    colours: Sequence[str] | None = None,
) -> Html:
    """Tokens as coloured chips, each above its id. `marked` and `dimmed` hold positions."""
    as_many(len(tokens), "tokens", ids=ids, colours=colours)
    chips = []
    for i, token in enumerate(tokens[:MAX_CHIPS]):
        colour = TOKENS[i % len(TOKENS)] if colours is None else colours[i]
        state = " tito-marked" * (i in marked) + " tito-dimmed" * (i in dimmed)
        below = [] if ids is None else [tag("small", ids[i])]
        face = tag("b", visible(token), style=f"background:{tint(colour)}")
        chips.append(tag("span", face, *below, class_=f"tito-chip{state}"))
    if len(tokens) > MAX_CHIPS:
        chips.append(faint(tr("… and {count:,} more, not shown", count=len(tokens) - MAX_CHIPS)))
    return titled(title, tag("div", *(chips or [faint(tr("(nothing)"))]), class_="tito-chips"))


def table(
    headers: Collection[object],
    rows: Iterable[Sequence[object]],
    *,
    title: str | None = None,
    marked: Collection[int] = (),
    digits: int = 2,
) -> Html:
    """A table. Numbers line up on the right, floats with `digits` decimals."""
    rows = list(rows)
    as_many(len(headers), "headers", **{f"rows[{i}]": row for i, row in enumerate(rows)})
    kinds = [
        "tito-number" if any(isinstance(row[i], Real) for row in rows) else None
        for i in range(len(headers))
    ]
    head = tag("tr", *(tag("th", name, class_=kind) for name, kind in zip(headers, kinds)))
    body = (
        tag(
            "tr",
            *(tag("td", _cell(value, digits), class_=kind) for value, kind in zip(row, kinds)),
            style=f"background:{tint(ORANGE, 0.25)}" if i in marked else None,
        )
        for i, row in enumerate(rows)
    )
    return titled(title, tag("table", tag("thead", head), tag("tbody", *body), class_="tito-table"))


def bars(
    labels: Collection[object],
    values: Iterable[float],
    *,
    title: str | None = None,
    before: Iterable[float] | None = None,
    full: float | None = None,
    marked: Collection[int] = (),
    digits: int = 3,
) -> Html:
    """One bar for each label. `before` is drawn in outline, and `full` is a whole bar's value."""
    values = list(values)
    outlines = [] if before is None else list(before)
    as_many(len(labels), "labels", values=values, before=outlines or None)
    full = full or max([*values, *outlines], default=0) or 1
    cells = []
    for i, (label, value) in enumerate(zip(labels, values)):
        looks = [(value, f"background:{ORANGE if i in marked else BLUE}")]
        if outlines:
            looks.append((outlines[i], f"border:1.5px dashed {GREY}"))
        track = (
            tag("div", style=f"width:{min(max(size / full, 0), 1):.2%};{look}")
            for size, look in looks
        )
        cells += [
            tag("div", label),
            tag("div", *track, class_="tito-track"),
            tag("div", _cell(value, digits), class_="tito-number"),
        ]
    return titled(title, tag("div", *cells, class_="tito-bars"))


def number_grid(
    matrix: ArrayLike,
    row_labels: Sequence[object] | None = None,
    column_labels: Sequence[object] | None = None,
    *,
    title: str | None = None,
    full: float | None = None,
    digits: int = 2,
) -> Html:
    """A small matrix as numbers, blue where positive and orange where negative."""
    grid = np.atleast_2d(matrix)
    as_many(len(grid), "rows", row_labels=row_labels)
    as_many(grid.shape[1], "columns", column_labels=column_labels)
    full = full or float(np.abs(grid[np.isfinite(grid)]).max(initial=0)) or 1

    def cell(value: float) -> Html:
        if not np.isfinite(value):
            return tag("td", str(value).replace("inf", "∞").replace("-", "−"), class_="tito-faint")
        return tag("td", _cell(value, digits), style=f"background:{shade(value / full, 0.6)}")

    rows = []
    if column_labels is not None:
        corner = [] if row_labels is None else [""]
        rows.append(tag("tr", *(tag("th", label) for label in [*corner, *column_labels])))
    for i, row in enumerate(grid.tolist()):
        label = [] if row_labels is None else [tag("th", row_labels[i])]
        rows.append(tag("tr", *label, *map(cell, row)))
    return titled(title, tag("table", tag("tbody", *rows), class_="tito-grid"))


def _cell(value: object, digits: int) -> object:
    if isinstance(value, bool | np.bool_):
        return tr("yes") if value else tr("no")
    if isinstance(value, Integral):
        return f"{int(value):,}".replace("-", "−")
    if isinstance(value, Real):
        return f"{float(value):z,.{digits}f}".replace("-", "−")
    return value
