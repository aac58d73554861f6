"""Exercise 2: clipping all the slopes by their joint length."""

import numpy as np

from lessons_lib.exercises.bank.hw9 import (
    SHAPES,
    Arrays,
    arrays,
    flattened,
    random_arrays,
    shapes_of,
)
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import SCALES, waves


def _length(slopes: Arrays) -> float:
    return float(np.linalg.norm(flattened(slopes)))


def _times(slopes: Arrays, factor: float) -> Arrays:
    return {name: slope * factor for name, slope in slopes.items()}


def _clip_slopes(slopes: Arrays, limit: float) -> Arrays:
    return _times(slopes, limit / max(_length(slopes), limit))


def _each_number(slopes: Arrays, limit: float) -> Arrays:
    return {name: slope.clip(-limit, limit) for name, slope in slopes.items()}


def _each_array(slopes: Arrays, limit: float) -> Arrays:
    return {name: _clip_slopes({name: slope}, limit)[name] for name, slope in slopes.items()}


def _stretches(slopes: Arrays, limit: float) -> Arrays:
    return _times(slopes, limit / (_length(slopes) or 1))


def _adds_lengths(slopes: Arrays, limit: float) -> Arrays:
    total = sum(float(np.linalg.norm(slope)) for slope in slopes.values())
    return _times(slopes, limit / max(total, limit))


EXERCISE = Exercise(
    solution=_clip_slopes,
    examples=[
        (arrays(a=[3], b=[-4]), 1.0),
        (arrays(a=[3], b=[-4]), 10.0),
        (arrays(a=[3], b=[-4]), 5.0),
        (arrays(a=[3], b=[-4]), 4.5),
        (arrays(a=[0, 0]), 1.0),
        (arrays(a=[0.3, -0.4]), 0.25),
        (arrays(a=[[1, 2], [-3, 4]], b=[0.5, 0, 7], c=[1e-3]), 2.0),
        (arrays(a=[1e6, -2e6]), 3.0),
    ],
    random_case=lambda rng, size: (random_arrays(rng, size), float(rng.choice([0.5, 2, 4]))),
    more_cases=lambda: [
        *(
            (arrays(a=[3 * scale], b=[-4 * scale]), share * scale)
            for scale in SCALES
            for share in (1, 4.999, 5.001)
        ),
        (arrays(a=waves(3, 3), b=waves(2, 3, 2), c=2.0), 1.0),
        (arrays(a=[1e100, 1.0]), 1.0),
    ],
    hints=[
        "First find one number for the whole dictionary: add up `np.sum(slope * slope)` over its "
        "values, and take the square root.",
        "If that length is above `limit`, multiply every array by the same factor. Which factor "
        "makes the length exactly `limit`?",
    ],
    mistakes={
        _each_number: "You cut each number off at `limit`, which changes the step's direction. "
        "Multiply them all by one factor.",
        _each_array: "You clip each array by its own length. Use one length for them all.",
        _stretches: "You lengthen slopes that are under the limit. Leave those as they are.",
        _adds_lengths: "You add the arrays' lengths. Add their squares, then take one square root.",
    },
    properties={
        SHAPES: shapes_of,
        "Your slopes have the joint length {yours}, not {expected}.": lambda clipped, *_: _length(
            clipped
        ),
    },
    features={
        "every slope is 0": lambda slopes, limit: _length(slopes) == 0,
        "the length is above the limit": lambda slopes, limit: _length(slopes) > limit,
        "the length is within the limit": lambda slopes, limit: _length(slopes) <= limit,
        "there are several arrays": lambda slopes, limit: len(slopes) > 1,
    },
    allows=lambda slopes, limit: flattened(slopes).size and limit > 0,
    agree=same_however_small,
)
