"""The inputs on which a verdict rests."""

from functools import lru_cache

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import is_scattered, with_arrays, with_gaps
from lessons_lib.exercises.trials import holds, size_of

SIZES = range(1, 9)
CASES_PER_SIZE = 6
SEEDED_PER_SIZE = 2


def cases_for(exercise: Exercise, seed: int) -> list[Case]:
    """Every input but those of `effort`, smallest first.

    A seed only adds inputs, so what fails the visible check fails under every seed.
    """
    return list(_cases(exercise, seed))


def fixed_cases(exercise: Exercise) -> list[Case]:
    """Those that no chance has a part in. Examples with arrays come again in other layouts."""
    allows = exercise.allows
    more = [case for case in exercise.more_cases() if not allows or holds(allows, *case)]
    layouts = (np.asfortranarray, with_gaps)
    twins = (with_arrays(layout, case) for layout in layouts for case in exercise.examples)
    return [*exercise.examples, *more, *filter(is_scattered, twins)]


def drawn(exercise: Exercise, seed: int, per_size: int) -> list[Case]:
    if exercise.random_case is None:
        return []
    rng = np.random.default_rng(seed)
    return [exercise.random_case(rng, size) for size in SIZES for _ in range(per_size)]


@lru_cache(maxsize=256)
def _cases(exercise: Exercise, seed: int) -> list[Case]:
    if seed:
        return sorted(_cases(exercise, 0) + drawn(exercise, seed, SEEDED_PER_SIZE), key=size_of)
    return sorted(fixed_cases(exercise) + drawn(exercise, 0, CASES_PER_SIZE), key=size_of)
