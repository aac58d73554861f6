"""Exercise 4: weights for the other layout."""

from itertools import product
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, waves


def _weights_and_heads(rng: np.random.Generator, size: int) -> Case:
    n_heads, pairs = int(rng.integers(1, 2 + size // 3)), int(rng.integers(1, 3 + size // 3))
    shape = int(rng.integers(1, 2 + size // 2)), n_heads * 2 * pairs
    return rng.permutation(np.prod(shape)).reshape(shape).astype(float), n_heads


def _in_each_head(w: Floats, n_heads: int, order: Any) -> Floats:
    return np.hstack([head[:, order] for head in np.hsplit(w, n_heads)])


def _evens_then_odds(width: int) -> list[int]:
    return [*range(0, width, 2), *range(1, width, 2)]


def _to_half_layout(w: Floats, n_heads: int) -> Floats:
    return _in_each_head(w, n_heads, _evens_then_odds(w.shape[1] // n_heads))


def _to_interleaved(w: Floats, n_heads: int) -> Floats:
    return _in_each_head(w, n_heads, np.argsort(_evens_then_odds(w.shape[1] // n_heads)))


def _odds_first(w: Floats, n_heads: int) -> Floats:
    width = w.shape[1] // n_heads
    return _in_each_head(w, n_heads, np.roll(_evens_then_odds(width), width // 2))


def _columns(w: Any) -> list[list[float]]:
    return sorted(np.transpose(w).round(4).tolist())


def _keeps_the_heads(result: Any, w: Floats, n_heads: int) -> bool:
    heads = zip(np.hsplit(np.array(result), n_heads), np.hsplit(w, n_heads))
    return all(np.allclose(_columns(new), _columns(old)) for new, old in heads)


def _first_halves(w: Any, n_heads: int) -> Any:
    return np.hsplit(np.array(w), 2 * n_heads)[::2]


EXERCISE = Exercise(
    solution=_to_half_layout,
    examples=[
        (np.arange(6.0).reshape(1, 6), 1),
        (np.arange(8.0).reshape(1, 8), 2),
        (np.arange(16.0).reshape(4, 4), 1),
        (np.array([[1.0, 2.0]]), 1),
        (np.arange(12.0).reshape(2, 6), 3),
        (np.arange(36.0).reshape(2, 18) / 8 - 2, 3),
        (np.arange(48.0)[::-1].reshape(3, 16), 2),
        (np.arange(64.0).reshape(8, 8), 2),
        (np.array([[0.123456, 0.0, -5e4, 0.0, 7.0, 7.0, 1e-3, 2.0, 9.0, -1.0]]), 1),
    ],
    random_case=_weights_and_heads,
    more_cases=lambda: [
        *(
            (waves(n, heads * width), heads)
            for n, heads, width in product([1, 2, 6], [1, 2, 3], [2, 4, 6, 8])
        ),
        *((waves(2, 6) * scale, 1) for scale in SCALES),
    ],
    hints=[
        "Column j of `w` makes dimension j of the query. So to move a dimension, move its column.",
        "Take one head. Where are the two members of pair i in the interleaved layout, and "
        "where does the half layout look for them?",
        "Work out the new order of one head's columns, and test it on a width of 6: at 4, the "
        "conversion and its reverse look the same. Then apply it within each head.",
    ],
    mistakes={
        lambda w, n_heads: _to_half_layout(w, 1): "You reorder the whole matrix as one head, "
        "so columns stray into other heads. Each head has two halves of its own.",
        _to_interleaved: "You convert from half to interleaved. The two directions agree up "
        "to a width of 4, and no further.",
        _odds_first: "You swap the two members of each pair, which makes it turn the other "
        "way. The first member belongs in the first half.",
        lambda w, n_heads: w: "You give the columns back in their old order. A reshape alone "
        "moves nothing, and nor does a new array that you forget to return.",
    },
    properties={
        "Your matrix does not have the shape of `w`.": lambda result, w, _: (
            np.shape(result) == w.shape
        ),
        "Your matrix does not hold the numbers of `w`: some are lost, repeated or rounded.": (
            lambda result, w, _: np.allclose(np.sort(result, axis=None), np.sort(w, axis=None))
        ),
        "Your columns are not the columns of `w`. Move whole columns, and leave the rows in "
        "their order.": lambda result, w, _: np.allclose(_columns(result), _columns(w)),
        "A column has moved into another head.": _keeps_the_heads,
        "The first half of a head does not hold its pairs' first members, in order.": (
            lambda result, w, n_heads: np.allclose(
                _first_halves(result, n_heads), _first_halves(_to_half_layout(w, n_heads), n_heads)
            )
        ),
        "The second half of a head does not hold its pairs' second members, in order.": (
            lambda result, *case: np.allclose(result, _to_half_layout(*case))
        ),
    },
    features={
        "there are several heads": lambda w, n_heads: n_heads > 1,
        "`w` has several rows": lambda w, n_heads: len(w) > 1,
        "`w` is not square": lambda w, n_heads: len(w) != w.shape[1],
        "a head has more than one pair": lambda w, n_heads: w.shape[1] > 2 * n_heads,
        "a head is wider than 4": lambda w, n_heads: w.shape[1] > 4 * n_heads,
        "`w` holds fractions": lambda w, n_heads: (w % 1).any(),
    },
    allows=lambda w, n_heads: (
        w.ndim == 2 and w.size > 0 and n_heads > 0 and w.shape[1] % (2 * n_heads) == 0
    ),
    agree=same_however_small,
)
