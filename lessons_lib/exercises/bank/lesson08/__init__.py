"""The exercises of lesson 08."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.embeddings import cosine_similarity as cosine_similarity
from lessons_lib.exercises.exercise import Case as Case
from lessons_lib.exercises.exercise import Exercise as Exercise


def random_vectors(rng: np.random.Generator, count: int, dim: int) -> Floats:
    """Small whole numbers, none of them 0, so that a failing case can be worked by hand."""
    return rng.choice([-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0], (count, dim))
