"""Exercise 3: the pairs that never go round."""

import math
from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import HUGE
from lessons_lib.positions import pair_periods


def _slow_pairs(dim: int, base: float, length: int) -> int:
    return int(np.sum(pair_periods(dim, base=base) > length))


EXERCISE = Exercise(
    solution=_slow_pairs,
    examples=[
        (4, 10_000, 200),
        (8, 100, 10),
        (4, 10_000, 5),
        (64, 100_000, 8192),
        (2, 100, 6),
        (2, 100, 7),
        (4, 10_000, 628),
        (4, 10_000, 629),
        (8, 100, 10**6),
        (128, 500_000.0, 1),
    ],
    random_case=lambda rng, size: (
        2 * size,
        int(rng.choice([100, 10_000, 100_000])),
        int(2 ** rng.integers(2, 12)),
    ),
    more_cases=lambda: product([2, 4, 6, 16], [100, 10_000], [1, 6, 7, 19, 20, 62, 63, 1000, HUGE]),
    hints=[
        "There are `dim // 2` pairs, and pair i turns `base ** (-2 * i / dim)` radians a step.",
        "A full turn is 2π. Count the pairs whose speed times `length` is less than that.",
    ],
    mistakes={
        lambda dim, base, length: 2 * _slow_pairs(dim, base, length): "You count dimensions. "
        "Two of them make one pair.",
        lambda dim, base, length: dim // 2 - _slow_pairs(dim, base, length): "You count the "
        "pairs that do go round. Count the others.",
        lambda dim, base, length: _slow_pairs(dim, math.sqrt(base), length): "Your speeds "
        "fall too slowly. The exponent for pair i is −2i / dim, not −i / dim.",
        lambda dim, base, length: int(
            np.sum(pair_periods(dim, base=base) / math.tau > length)
        ): "You count the pairs that turn less than one radian. A full turn is 2π radians.",
        lambda dim, base, length: _slow_pairs(
            dim, base, 2 * length
        ): "You count the pairs that turn less than π. A full turn is 2π radians.",
    },
    properties={
        "You count more pairs than the head has, which is `dim // 2`.": lambda count, dim, *_: (
            count <= dim // 2
        ),
        "Your result is not a count: a whole number, 0 or more.": lambda count, *_: (
            count >= 0 and count == int(count)
        ),
        "You count a pair that does make a full turn, "
        "of 2π, in `length` steps.": lambda count, *case: count <= _slow_pairs(*case),
        "You miss a pair that turns less than a full turn, "
        "of 2π, in `length` steps.": lambda count, *case: count >= _slow_pairs(*case),
    },
    features={
        "every pair is slow": lambda dim, base, length: _slow_pairs(dim, base, length) == dim // 2,
        "no pair is slow": lambda *case: _slow_pairs(*case) == 0,
        "some pair is slow": _slow_pairs,
        "a pair turns very nearly once round": lambda dim, base, length: (
            min(abs(pair_periods(dim, base=base) - length)) < 1
        ),
    },
    allows=lambda dim, base, length: dim > 0 and dim % 2 == 0 and base >= 100 and length > 0,
)
