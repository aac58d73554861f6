"""The exercises of lesson 10."""

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case as Case
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.positions import add_positions as add_positions
from lessons_lib.positions import sinusoidal


def vector_at(position: int, dim: int) -> Floats:
    vector: Floats = sinusoidal(position + 1, dim)[position]
    return vector
