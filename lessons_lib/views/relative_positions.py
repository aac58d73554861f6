"""Pictures of relative positions: which distances share an entry, and the bias that they give."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib._arrays import Floats, Integers
from lessons_lib._checks import not_empty
from lessons_lib._language import tr
from lessons_lib.views._shapes import box, line, shade, signed, words
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, faint, stack, svg, titled
from lessons_lib.views.palette import GREY, TOKENS, tint

CELL = 31


def distance_rulers(entries: Mapping[str, ArrayLike], *, title: str) -> Html:
    """A ruler for each named list of table entries, one for each distance from 0 upwards."""
    not_empty("entries", entries)
    rulers = {name: np.asarray(row).tolist() for name, row in entries.items()}
    n = max(map(len, rulers.values()))
    unit, left, bottom = 820 / n, 8, 58 * len(rulers)
    shapes = []
    for i, (name, row) in enumerate(rulers.items()):
        x, y = float(left), 58 * i
        shapes.append(words(left, y + 10, name, anchor="start"))
        for j, (entry, run) in enumerate(groupby(row)):
            width = unit * len(list(run))
            shapes.append(box(x, y + 22, round(width - 1, 1), 26, tint(TOKENS[j % 2], 0.5)))
            if width >= 14:
                shapes.append(words(x + width / 2, y + 35, entry, 11))
            x += width
    for distance in range(0, n, max(1, n // 50) * 5):
        x = left + unit * (distance + 0.5)
        shapes += [line(x, bottom - 6, x, bottom, GREY, 1), words(x, bottom + 10, distance, 12)]
    shapes.append(words(420, bottom + 30, tr("distance from the query back to the key")))
    return titled(title, svg(840, bottom + 40, *shapes, label=title))


def bias_view(
    tokens: Sequence[str],
    entries: Integers,
    bias: Floats,
    weights: Floats,
    *,
    entry_name: str,
    causal: bool,
) -> Html:
    """From what each query and key look up, to the bias, to the weights."""
    strongest = abs(bias).max() or 1

    panels: list[tuple[str, Floats | Integers, int, Callable[[Any], str]]] = [
        (entry_name, entries, 0, lambda entry: tint(TOKENS[entry % len(TOKENS)], 0.3)),
        (tr("Bias"), bias, 1, lambda value: shade(value / strongest)),
        (tr("Weights"), weights, 2, lambda weight: shade(weight**0.5, 0.9)),
    ]
    left, pitch = 44, CELL * len(tokens) + 20
    shapes = [
        words(left - 6, 44 + CELL * (i + 0.5), visible(token), 12, "end")
        for i, token in enumerate(tokens)
    ]
    for place, (name, numbers, digits, colour) in enumerate(panels):
        start = left + pitch * place
        shapes.append(words(start, 9, f"{place + 1}. {name}", 14, "start"))
        shapes += [words(start + CELL * j + 15, 33, visible(t), 11) for j, t in enumerate(tokens)]
        for (i, j), number in np.ndenumerate(numbers):
            x, y, masked = start + CELL * j, 44 + CELL * i, causal and j > i
            shapes += [
                box(x, y, CELL - 1, CELL - 1, tint(GREY, 0.08) if masked else colour(number)),
                words(x + 15, y + 15, "" if masked else signed(float(number), digits), 11),
            ]
    label = tr("Each pair's table entry, its bias and its attention weight")
    drawing = svg(left + 3 * pitch - 18, 46 + CELL * len(tokens), *shapes, label=label)
    return stack(drawing, faint(tr("Each row is a query, and each column a key.")))
