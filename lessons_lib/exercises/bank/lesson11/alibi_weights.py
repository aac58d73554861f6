"""Exercise 3: the newest token's weights under ALiBi."""

from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise, shape_of, total_of
from lessons_lib.exercises.inputs import waves
from lessons_lib.positions import alibi_bias, relative_offsets
from lessons_lib.sampling import softmax


def _alibi_weights(scores: Floats, slope: float) -> Floats:
    return softmax(scores + alibi_bias(relative_offsets(1, len(scores))[0], slope))


def _scores_and_slope(rng: np.random.Generator, size: int) -> Case:
    return rng.integers(-2, 3, size).astype(float), 0.5 ** int(rng.integers(4))


def _penalties(weights: Floats, scores: Floats, slope: float) -> Floats:
    taken_off = scores - np.log(weights)
    penalties: Floats = (taken_off - taken_off[-1]).round(6) + 0.0
    return penalties


EXERCISE = Exercise(
    solution=_alibi_weights,
    examples=[
        (np.array([1.0, 0, 0]), 0.5),
        (np.zeros(4), 0.5),
        (np.array([3.0]), 0.25),
        (np.array([100.5, 99, -100]), 2.0),
        (np.zeros(40), 1 / 256),
    ],
    random_case=_scores_and_slope,
    more_cases=lambda: [
        *((waves(3) + shift, 0.5) for shift in (-2000, 2000)),
        *product([waves(n) for n in (1, 2, 3, 300)], [1e-3, 0.5, 2]),
    ],
    hints=[
        "The query is the newest token, so the last key is at distance 0 and the first is "
        "the furthest.",
        "Take `slope` times its distance off each score, and only then apply `softmax`.",
    ],
    mistakes={
        lambda scores, slope: _alibi_weights(scores, -slope): "You favour the oldest keys. "
        "The penalty is 0 for the last key, and grows towards the first.",
        lambda scores, slope: scores - slope * np.arange(len(scores))[::-1]: "These are the "
        "biased scores. Softmax turns them into weights.",
        lambda scores, slope: softmax(scores) - slope * np.arange(len(scores))[::-1]: "You "
        "add the bias after softmax, so the weights no longer sum to 1. Add it to the scores.",
    },
    properties={
        "Your result has the shape {yours}, but a weight for each key has the shape "
        "{expected}.": shape_of,
        "Your weights add up to {yours}, not {expected}.": total_of,
        "Your weights are as if you took {yours} off the scores, counting from the last "
        "key's. ALiBi takes off {expected}.": _penalties,
    },
    features={
        "a score is in the thousands, where `np.exp` overflows or rounds to 0": lambda scores, _: (
            abs(scores).max() > 1000
        ),
        "there is more than one key": lambda scores, slope: len(scores) > 1,
        "there are more than two keys": lambda scores, slope: len(scores) > 2,
        "the scores are not all equal": lambda scores, slope: len(set(scores)) > 1,
        "the slope is not 0.5": lambda scores, slope: slope != 0.5,
    },
    allows=lambda scores, slope: len(scores) > 0,
    agree=same_however_small,
)
