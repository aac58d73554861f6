"""Matrices as colours: a position table, the similarity of positions, and attention weights."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lessons_lib._arrays import float_array
from lessons_lib._checks import not_empty
from lessons_lib._language import for_later, tr
from lessons_lib.views.figures import LessonFigure, drawable, new_figure
from lessons_lib.views.labels import visible
from lessons_lib.views.palette import BLUE, ORANGE

SIGNED = LinearSegmentedColormap.from_list("signed", [ORANGE, "white", BLUE])
DIMENSION = for_later("dimension")


def position_heat_map(table: ArrayLike, *, title: str, ylabel: str = DIMENSION) -> LessonFigure:
    """A table [n_positions, dim] on its side, so that each column is one position's vector."""
    table = float_array("table", table, "n_positions", "dim")
    with new_figure(8, 3.4) as (figure, axes):
        limit = np.abs(table).max()
        image = axes.imshow(
            table.T,
            cmap=SIGNED,
            vmin=-limit,
            vmax=limit,
            aspect="auto",
            interpolation="nearest",  # blending blue with orange gives a green that means nothing
        )
        axes.set(title=title, xlabel=tr("position"), ylabel=tr(ylabel))
        figure.colorbar(image, label=tr("value"))
    return figure


def similarity_maps(tables: Mapping[str, ArrayLike], *, title: str, every: int = 1) -> LessonFigure:
    """Named square matrices of cosine similarity between the positions 0, every, 2 * every..."""
    not_empty("tables", tables)
    with new_figure(8, 4.1, ncols=len(tables), sharey=True, squeeze=False) as (figure, (panels,)):
        for axes, (name, similarities) in zip(panels, tables.items()):
            end = every * np.shape(similarities)[0]
            image = axes.imshow(similarities, cmap=SIGNED, vmin=-1, vmax=1, extent=(0, end, end, 0))
            axes.set(title=name, xlabel=tr("position"))
        panels[0].set_ylabel(tr("position"))
        figure.colorbar(image, ax=panels, label=tr("cosine similarity"))
        figure.suptitle(title)
    return figure


def attention_maps(
    tokens: Sequence[str | bytes], maps: Mapping[str, ArrayLike], *, title: str
) -> LessonFigure:
    """Named weight matrices side by side, on one scale from 0 to 1, with the diagonal outlined."""
    not_empty("maps", maps)
    labels = [drawable(visible(token)) for token in tokens]
    with new_figure(8.5, 3.6, ncols=len(maps), sharey=True, squeeze=False) as (figure, (panels,)):
        for axes, (name, weights) in zip(panels, maps.items()):
            image = axes.imshow(weights, cmap="Blues", vmin=0, vmax=1)
            axes.set_xticks(range(len(labels)), labels, rotation=90, fontsize=9)
            axes.set_yticks(range(len(labels)), labels, fontsize=9)
            axes.set(title=name, xlabel=tr("Key"))
            for i in range(len(labels)):  # or "the token before" looks just like "itself"
                axes.add_patch(Rectangle((i - 0.5, i - 0.5), 1, 1, fill=False, edgecolor=ORANGE))
        panels[0].set_ylabel(tr("Query"))
        figure.colorbar(image, ax=panels, label=tr("Weight"), shrink=0.8)
        figure.suptitle(title)
    return figure
