"""Exercise 1: the base for a longer context."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise


def _base_dim_and_scale(rng: np.random.Generator, size: int) -> Case:
    return 10.0 ** int(rng.integers(2, 6)), 4 + 2 * int(rng.integers(4 * size)), 1 + size / 2


def _ntk_base(base: float, dim: int, scale: float) -> float:
    return float(base * scale ** (dim / (dim - 2)))


def _slowing(new_base: float, base: float, dim: int, scale: float) -> float:
    return float((new_base / base) ** ((dim - 2) / dim))


EXERCISE = Exercise(
    solution=_ntk_base,
    examples=[
        (100.0, 4, 2.0),
        (1000.0, 6, 4.0),
        (100.0, 8, 1.0),
        (10_000, 64, 4),
        (500_000.0, 128, 1.5),
        (2.5, 10, 1000.0),
    ],
    random_case=_base_dim_and_scale,
    more_cases=lambda: product([2.0, 10_000, 1e9], [4, 6, 256], [1, 1.001, 8, 1e6]),
    hints=[
        "The pairs are numbered from 0. What is the number of the last, and so its speed?",
        "Write an equation: the last pair's speed under the new base equals its speed under "
        "the old base, divided by `scale`.",
        "The new base stands under an exponent. Raise both sides to 1 over that exponent.",
    ],
    mistakes={
        lambda base, dim, scale: base * scale: "You multiply the base by `scale`, which would "
        "be right if the last pair's speed were 1 / base. Its number is `dim / 2 - 1`, so it "
        "is a little faster than that.",
        lambda base, dim, scale: base * scale ** ((dim - 2) / dim): "Your exponent is upside "
        "down. To undo a power, raise to 1 over it.",
        lambda base, dim, scale: base * scale ** (dim / (dim - 1)): "You count dimensions "
        "where you should count pairs. In the last pair, 2i is `dim - 2`.",
        lambda base, dim, scale: _ntk_base(base, dim, 1 / scale): "You shrink the base, which "
        "speeds the pairs up. A longer text needs them slower.",
        lambda base, dim, scale: _ntk_base(1, dim, base * scale): "You raise the old base to "
        "the power as well. A `scale` of 1 must leave it as it is.",
        lambda base, dim, scale: scale ** (dim / (dim - 2)): (
            "That is the factor by which the base grows. Give the new base."
        ),
        lambda base, dim, scale: base * scale ** (dim // (dim - 2)): (
            "Your exponent is cut to a whole number. Divide with `/`, not `//`."
        ),
    },
    properties={
        "Your result is not one number above 0.": lambda new_base, *_: (
            isinstance(new_base, int | float) and new_base > 0
        ),
        "Under your base the last pair turns {yours} times as slowly, not {expected} times.": (
            _slowing
        ),
    },
    features={
        "`scale` is above 1": lambda base, dim, scale: scale > 1,
        "`dim` is above 4": lambda base, dim, scale: dim > 4,
        "`base` is not 10,000": lambda base, dim, scale: base != 10_000,
    },
    allows=lambda base, dim, scale: base > 1 and dim >= 4 and dim % 2 == 0 and scale >= 1,
)
