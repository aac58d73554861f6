"""Exercise 5: the angles that dynamic NTK scaling leaves in a KV cache."""

from collections.abc import Callable
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise, shape_of
from lessons_lib.positions.scaling_plain import ntk_speeds


def _speeds_and_lengths(rng: np.random.Generator, size: int) -> Case:
    speeds = float(rng.choice([0.5, 0.1])) ** np.arange(2 + int(rng.integers(1 + size // 2)))
    return speeds, int(rng.integers(1, size + 2)), int(rng.integers(1, 2 * size + 2))


def _angles(speeds: Floats, n: int, factor_at: Callable[[int], float]) -> Floats:
    return np.array([p * ntk_speeds(speeds, factor_at(p)) for p in range(n)])


def _cached_angles(speeds: Floats, trained_length: int, n: int) -> Floats:
    return _angles(speeds, n, lambda p: max((p + 1) / trained_length, 1))


def _interpolates(speeds: Floats, trained_length: int, n: int) -> Floats:
    return np.array([p * speeds / max((p + 1) / trained_length, 1) for p in range(n)])


EXERCISE = Exercise(
    solution=_cached_angles,
    examples=[
        (np.array([1, 0.1]), 2, 4),
        (np.array([1, 0.1, 0.01]), 3, 13),
        (np.array([1, 0.1, 0.01]), 8, 5),
        (np.array([1, 0.5]), 4, 1),
        (np.array([2, 1, 0.5, 0.25, 0.125]), 1, 3),
    ],
    random_case=_speeds_and_lengths,
    more_cases=lambda: [
        *product([0.3 ** np.arange(pairs) for pairs in (2, 3, 5)], [1, 2, 4], [1, 2, 3, 5]),
        (np.array([3.0, 0.2, 1e-12]), 7, 100),
    ],
    hints=[
        "Make one row at a time. When the token at position `p` arrives, the text is `p + 1` long.",
        "That row's factor is `max(1, (p + 1) / trained_length)`. Pair `i` is slowed by the factor "
        "to the power `i / (len(speeds) - 1)`, and its angle is `p` times the slowed speed.",
    ],
    mistakes={
        lambda speeds, trained_length, n: _angles(
            speeds, n, lambda p: max(n / trained_length, 1)
        ): ("You give every key the final factor. A key is turned once, when it arrives."),
        lambda speeds, trained_length, n: _angles(
            speeds, n, lambda p: max(p / trained_length, 1)
        ): ("Your length is one too small. The token at position `p` makes it `p + 1`."),
        lambda speeds, trained_length, n: _angles(speeds, n, lambda p: (p + 1) / trained_length): (
            "You speed the pairs up while the text is short. The factor is never below 1."
        ),
        _interpolates: "You slow every pair by the whole factor. Only the last one is; pair 0 is "
        "not slowed at all.",
    },
    properties={
        "Your result has the shape {yours}, not {expected}.": shape_of,
        "Pair 0 is never slowed, so its angle is its speed times the position. Yours is not.": (
            lambda angles, speeds, _, n: np.allclose(
                np.array(angles)[:, 0], speeds[0] * np.arange(n)
            )
        ),
        "Your last key's last pair has the angle {yours}, not {expected}.": lambda angles, *_: (
            angles[-1][-1]
        ),
    },
    features={
        "the text outgrows the training length": lambda speeds, trained_length, n: (
            n > trained_length
        ),
        "there are more than two pairs": lambda speeds, *_: len(speeds) > 2,
    },
    allows=lambda speeds, trained_length, n: (
        len(speeds) >= 2 and min(trained_length, n, *speeds) > 0
    ),
    agree=same_however_small,
)
