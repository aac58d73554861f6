"""Exercise 2: gradient descent with momentum."""

from itertools import accumulate, product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import SCALES, rows


def _momentum_path(slopes: list[float], learning_rate: float, keep: float) -> list[float]:
    weight, velocity, path = 0.0, 0.0, []
    for slope in slopes:
        velocity = keep * velocity + slope
        weight -= learning_rate * velocity
        path.append(weight)
    return path


def _moves_only(slopes: list[float], learning_rate: float, keep: float) -> list[float]:
    return [-learning_rate * v for v in accumulate(slopes, lambda v, slope: keep * v + slope)]


def _slopes_and_rates(rng: np.random.Generator, size: int) -> Case:
    slopes = rng.integers(-4, 5, size).astype(float).tolist()
    return slopes, float(rng.choice([0.1, 0.5, 1])), float(rng.choice([0, 0.5, 0.9]))


EXERCISE = Exercise(
    solution=_momentum_path,
    examples=[
        ([2.0, 2.0, -1.0], 1.0, 0.5),
        ([4.0], 0.1, 0.9),
        ([1.0, -3.0, 0.0, 0.0, 2.5], 0.25, 0.9),
        ([1.0, 2.0], 0.5, 0.0),
        ([], 0.1, 0.9),
    ],
    random_case=_slopes_and_rates,
    more_cases=lambda: [
        *product(rows([-1.0, 0.0, 2.0], 3, 1), [0.5], [0.0, 0.9]),
        *(([scale, -3 * scale, scale], 0.1, 0.5) for scale in SCALES),
        ([2, 2, -1], 1, 0.5),
        ([1.0, -2.0, 0.5] * 120, 1e-3, 0.1),
    ],
    hints=[
        "Carry two numbers through a loop over the slopes: the weight and the velocity.",
        "Update the velocity first. Then move the weight by the new velocity, and note it.",
    ],
    mistakes={
        lambda slopes, rate, keep: _momentum_path(slopes, -rate, keep): "You walk uphill. "
        "Take the step off the weight.",
        lambda slopes, rate, keep: _momentum_path(slopes, rate, 0): "This is plain gradient "
        "descent. The velocity must carry over from one step to the next.",
        lambda slopes, rate, keep: _momentum_path(slopes, rate * (1 - keep), keep): "You "
        "multiply the slope by `1 - keep`, as Adam does. Here the whole slope is added.",
        lambda slopes, rate, keep: [0.0, *_momentum_path(slopes, rate, keep)][:-1]: "Your "
        "path is one step behind. Update the velocity, then the weight, and then note it.",
        _moves_only: "These are the moves. Add them up, to get the weight after each.",
    },
    properties={
        "Your path has {yours} weights, and there are {expected} slopes.": length_of,
        "Your path begins with {yours}. The first step is plain gradient descent, and gives "
        "{expected}.": lambda path, *_: list(path[:1]),
    },
    features={
        "there are no slopes": lambda slopes, rate, keep: not slopes,
        "there is more than one slope": lambda slopes, rate, keep: len(slopes) > 1,
        "there are more than two slopes": lambda slopes, rate, keep: len(slopes) > 2,
        "the learning rate is not 1": lambda slopes, rate, keep: rate != 1,
        "`keep` is not 0.5": lambda slopes, rate, keep: keep != 0.5,
    },
    allows=lambda slopes, rate, keep: rate > 0 and 0 <= keep < 1,
)
