"""Exercise 2: weights under the causal mask."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.attention import causal_mask
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import waves
from lessons_lib.sampling import softmax


def _masked_weights(scores: Floats) -> Floats:
    return softmax(scores + causal_mask(*scores.shape))


EXERCISE = Exercise(
    solution=_masked_weights,
    examples=[
        (np.array([[1.0, 2], [0, 1]]),),
        (np.zeros((2, 2)),),
        (np.array([[5.0]]),),
        (np.array([[-300.0, 300], [-300, -299.5]]),),
        (np.array([[0.0, 1, 2], [-1, 0, 0], [0.5, 0.5, -2]]),),
    ],
    random_case=lambda rng, size: (rng.integers(-3, 4, (size, size)).astype(float),),
    more_cases=lambda: [
        *((waves(3, 3) + shift,) for shift in (-1e10, -2000, 2000)),
        (np.array([[0.0, 1e12], [-60, 0]]),),
        (np.array([[2000.0, 0], [-2000, -2001]]),),
        (waves(40, 40),),
    ],
    hints=[
        "Row i may use columns 0 to i. What score does softmax turn into a weight of 0?",
        "`np.tri(n, dtype=bool)` is true on and below the diagonal, and `np.where` can put "
        "`-np.inf` everywhere else.",
    ],
    mistakes={
        lambda scores: softmax(np.tril(scores)): "You set the hidden scores to 0, but e⁰ is "
        "1, so they still get weight. Set them to `-np.inf`.",
        lambda scores: np.tril(softmax(scores)): "You mask after softmax, so the rows no "
        "longer sum to 1. Mask the scores first.",
        lambda scores: softmax(scores + causal_mask(*scores.shape).T): "You hide the past "
        "and show the future. Row i keeps columns 0 to i.",
        lambda scores: scores + causal_mask(*scores.shape): "Those are the masked scores. "
        "Softmax turns them into weights.",
        softmax: "Nothing is masked: every token can still see those after it.",
        lambda scores: _masked_weights(
            scores / len(scores) ** 0.5
        ): "You divide the scores by a square root. That has been done already.",
        lambda scores: (
            softmax((scores + causal_mask(*scores.shape)).T).T
        ): "Your softmax runs down the columns. It is each query's row that must sum to 1.",
    },
    properties={
        "A later token gets some weight. Everything above "
        "the diagonal must be 0.": lambda weights, scores: np.allclose(np.triu(weights, 1), 0),
        "Your rows add up to {yours}, not {expected}.": lambda weights, scores: np.sum(
            weights, axis=1
        ),
        "A token gives no weight to itself or to an earlier token, though it may look there.": (
            lambda weights, scores: np.all(np.array(weights)[np.tri(len(scores), dtype=bool)] > 0)
        ),
        "The mask is right, but the weights within a row are not the softmax of its visible "
        "scores as they are given.": lambda weights, scores: np.allclose(
            weights, _masked_weights(scores)
        ),
    },
    features={
        "a score is in the thousands, where `np.exp` overflows or rounds to 0": lambda scores: (
            abs(scores).max() > 1000
        ),
        "a visible score is exactly 0": lambda scores: 0 in scores[np.tri(len(scores), dtype=bool)],
        "a visible score is very low": lambda scores: np.tril(scores).min() < -50,
        "a score is negative": lambda scores: scores.min() < 0,
        "there are more than two tokens": lambda scores: len(scores) > 2,
    },
    forbids=["causal_mask"],
    agree=same_however_small,
)
