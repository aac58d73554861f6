"""Exercise 1: the pairs that meet new angles."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows

_SPEEDS = np.array([1, 1 / 8, 1 / 64])


def _lost_pairs(speeds: Floats, slowed: Floats, trained_length: int, length: int) -> list[int]:
    met, reached = speeds * trained_length, slowed * length
    return [i for i in range(len(speeds)) if met[i] < 2 * np.pi and reached[i] > met[i]]


def _speeds_and_lengths(rng: np.random.Generator, size: int) -> Case:
    """In powers of 2, so that equal angles are equal in floating point too."""
    speeds, trained = 0.25 ** np.arange(1 + size // 2), 2 ** int(rng.integers(2, 8))
    slowed = speeds / 2.0 ** np.sort(rng.integers(4, size=len(speeds)))
    return speeds, slowed, trained, trained * int(rng.choice([2, 4, 8]))


EXERCISE = Exercise(
    solution=_lost_pairs,
    examples=[
        (_SPEEDS, _SPEEDS / [1, 2, 4], 32, 128),
        (_SPEEDS, _SPEEDS, 32, 128),
        (_SPEEDS, _SPEEDS / 4, 32, 128),
        (_SPEEDS, _SPEEDS / 8, 32, 128),
        (_SPEEDS, _SPEEDS, 6, 12),
        (_SPEEDS, _SPEEDS, 7, 14),
        (_SPEEDS, _SPEEDS, 32, 32),
        (_SPEEDS, _SPEEDS, 32, 33),
        (_SPEEDS, _SPEEDS, 4096, 8192),
    ],
    random_case=_speeds_and_lengths,
    more_cases=lambda: [
        *((_SPEEDS, _SPEEDS / factors, 32, 128) for factors in rows([1, 4, 8], 3, 3)),
        *((_SPEEDS, _SPEEDS, trained, 2 * trained) for trained in (1, 25, 26, 50, 51, 402, 403)),
        (_SPEEDS / 2**50, _SPEEDS / [2**50, 2**52, 2**51], 32, 128),
        (_SPEEDS, _SPEEDS / 3.9999, 32, 128),
    ],
    hints=[
        "Work out two angles for each pair: `speeds * trained_length`, the widest that it met "
        "in training, and `slowed * length`, the widest that it reaches now.",
        "A pair is lost if the first is under 2π and the second is greater than the first. "
        "`np.flatnonzero` gives the places where a test holds.",
    ],
    mistakes={
        lambda speeds, slowed, trained_length, length: np.flatnonzero(
            slowed * length > speeds * trained_length
        ): "You list pairs that went all the way round in training. They have met every angle.",
        lambda speeds, slowed, trained_length, length: _lost_pairs(
            speeds, speeds, trained_length, length
        ): "You leave the rule out. The angle that a pair reaches now comes from `slowed`.",
        lambda speeds, slowed, trained_length, length: _lost_pairs(
            speeds, slowed * 1.001, trained_length, length
        ): "You list a pair that reaches exactly its old angle. It has met that one.",
    },
    properties={
        "You list a pair that is not lost.": lambda pairs, *case: (
            set(pairs) <= set(_lost_pairs(*case))
        ),
        "You miss a pair that is lost.": lambda pairs, *case: set(pairs) >= set(_lost_pairs(*case)),
        "Your pairs are not in order, each once.": lambda pairs, *_: (
            list(pairs) == sorted(set(pairs))
        ),
    },
    features={
        "no pair is lost": lambda *case: not _lost_pairs(*case),
        "some pair is lost": _lost_pairs,
        "a pair went all the way round in training": lambda speeds, slowed, trained_length, _: (
            speeds[0] * trained_length > 2 * np.pi
        ),
    },
)
