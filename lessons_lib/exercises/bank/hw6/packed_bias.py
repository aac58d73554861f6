"""Exercise 2: the bias for packed documents."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, rows
from lessons_lib.positions import relative_offsets


def _lengths_and_slope(rng: np.random.Generator, size: int) -> Case:
    return rng.integers(1, 4, 1 + size // 3).tolist(), 0.5 ** int(rng.integers(4))


def _packed_bias(
    lengths: list[int], slope: float, *, furthest_ahead: float = 0, hidden: float = -np.inf
) -> Floats:
    owner = np.repeat(np.arange(len(lengths)), lengths)
    offsets = relative_offsets(len(owner), len(owner))
    seen = (owner[:, None] == owner) & (offsets <= furthest_ahead)
    return np.where(seen, -abs(offsets) * slope + 0.0, hidden)  # adding 0.0 turns -0.0 into 0.0


def _seen(lengths: list[int]) -> Any:
    return np.isfinite(_packed_bias(lengths, 1))


def _only_where(places: Any, bias: Any) -> Any:
    return np.array(bias, dtype=float)[places]


EXERCISE = Exercise(
    solution=_packed_bias,
    examples=[
        ([3, 2], 0.5),
        ([1, 1], 1.0),
        ([2], 0.25),
        ([1], 0.5),
        ([2, 2, 2], 2),
        ([1, 4, 2, 3], 0.3),
        ([3], 1e-4),
        ([14, 2], 1000.0),
    ],
    random_case=_lengths_and_slope,
    more_cases=lambda: [
        *product(rows([1, 2, 3], 3, 1), [0.3]),
        *(([3, 1], scale) for scale in SCALES),
    ],
    hints=[
        "Take one query and one key. Which two things must be true for the key to be seen?",
        "It helps to have, for each position, the number of the document that it is in.",
        "Start from a matrix that hides everything, and write a bias only where both things "
        "are true. Multiplying by a mask will not do, since 0 times infinity is NaN.",
    ],
    mistakes={
        lambda lengths, slope: _packed_bias([sum(lengths)], slope): "You treat the row as one "
        "document, so a query sees the documents before its own. Hide their keys too.",
        partial(_packed_bias, furthest_ahead=np.inf): "You keep the documents apart, but "
        "within one a query sees the keys after it. Add the causal mask.",
        partial(_packed_bias, furthest_ahead=-1): "You hide each query's own key, so the "
        "first token of a document sees nothing at all. The diagonal is 0.",
        partial(_packed_bias, hidden=0): "You give hidden keys the bias 0. A bias is added to "
        "the score, so 0 hides nothing: use `-np.inf`.",
        partial(_packed_bias, hidden=-1e9): "You hide keys with a large negative number, "
        "which a large enough score could outweigh. Use `-np.inf`.",
        lambda lengths, slope: _packed_bias(lengths, -slope): "Your bias grows with distance, "
        "so far keys are favoured. It is a penalty: check the sign.",
        lambda lengths, slope: _packed_bias(lengths, slope).T: "Your matrix is transposed. A "
        "row is a query, and a column is a key.",
        lambda lengths, slope: _packed_bias(lengths, 1): (
            "You leave the slope out. The bias is minus `slope` times the distance."
        ),
        lambda lengths, slope: _packed_bias(lengths, 0): (
            "Every key that is seen gets 0: that is the mask alone. Add ALiBi's penalty for "
            "distance."
        ),
    },
    properties={
        "Your matrix is not `[n, n]`, where `n` is the sum of the lengths.": (
            lambda bias, lengths, _: np.shape(bias) == (sum(lengths),) * 2
        ),
        "Your matrix holds NaN, as 0 times infinity gives.": lambda bias, *_: (
            not np.isnan(bias).any()
        ),
        "You hide a key that its query should see: its own, or an earlier one of its "
        "document.": lambda bias, lengths, _: np.isfinite(_only_where(_seen(lengths), bias)).all(),
        "A key after its query does not have the bias `-np.inf`.": lambda bias, lengths, _: (
            np.isneginf(_only_where(~_seen([sum(lengths)]), bias)).all()
        ),
        "A key of an earlier document does not have the bias `-np.inf`.": (
            lambda bias, lengths, _: np.isneginf(_only_where(~_seen(lengths), bias)).all()
        ),
        "A query's own key does not have the bias 0, though its distance is 0.": (
            lambda bias, *_: not np.diag(bias).any()
        ),
        "You hide the right keys, but one that is seen does not get minus `slope` times its "
        "distance from the query.": lambda bias, *case: np.allclose(bias, _packed_bias(*case)),
    },
    features={
        "there are several documents": lambda lengths, slope: len(lengths) > 1,
        "there are three documents or more": lambda lengths, slope: len(lengths) > 2,
        "the documents differ in length": lambda lengths, slope: len(set(lengths)) > 1,
        "two documents have the same length": lambda lengths, slope: (
            len(set(lengths)) < len(lengths)
        ),
        "a document has one token": lambda lengths, slope: 1 in lengths,
        "a document has three tokens or more": lambda lengths, slope: max(lengths) > 2,
        "`slope` is not a whole number": lambda lengths, slope: slope % 1,
    },
    allows=lambda lengths, slope: min(lengths) > 0 and slope > 0,
    agree=same_however_small,
)
