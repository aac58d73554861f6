"""The exercises of lesson 06."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case as Case
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.sampling import next_token_probs as next_token_probs


def random_probs(rng: np.random.Generator, size: int) -> Floats:
    """Hundredths, none of them zero, so that a failing case can be worked by hand."""
    probs: Floats = (rng.multinomial(99 - size, rng.dirichlet(np.ones(size + 1))) + 1) / 100
    return probs
