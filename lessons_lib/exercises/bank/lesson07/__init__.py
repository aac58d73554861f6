"""The exercises of lesson 07."""

import numpy as np

from lessons_lib.exercises.exercise import Case
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.windows import TokenWindows as TokenWindows


def random_sizes(rng: np.random.Generator, size: int) -> Case:
    return int(rng.integers(4 * size)), int(rng.integers(1, size + 1)), int(rng.integers(1, 6))


def spare_tokens(n_tokens: int, max_length: int, stride: int) -> int:
    """How many tokens come after the last window's last target."""
    return (n_tokens - max_length - 1) % stride
