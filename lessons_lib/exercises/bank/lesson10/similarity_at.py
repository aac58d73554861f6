"""Exercise 3: how alike two positions are."""

import math
from itertools import product

from lessons_lib.exercises.bank.lesson10 import vector_at
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.positions import sinusoidal


def _similarity_at(offset: int, dim: int) -> float:
    return float(vector_at(abs(offset), dim)[1::2].mean())


EXERCISE = Exercise(
    solution=_similarity_at,
    examples=[
        (1, 4),
        (0, 6),
        (2, 2),
        (1000, 64),
    ],
    random_case=lambda rng, size: (int(rng.integers(10 * size)), 2 * size),
    more_cases=lambda: [*product([0, 1, 3, 4], [2, 4, 6, 10]), (10_001, 6)],
    hints=[
        "Each hand adds to the dot product the cosine of the angle that it turns through.",
        "That angle is `offset` times the hand's speed. Each hand has length 1, so the two "
        "vectors' lengths multiply to the number of hands.",
    ],
    mistakes={
        lambda offset, dim: _similarity_at(offset, dim) * dim / 2: "This is the dot product. "
        "Divide by the vectors' lengths, so that offset 0 gives 1.",
        lambda offset, dim: _similarity_at(offset, dim) / 2: "You divide by `dim`, but there "
        "are only `dim // 2` hands.",
        lambda offset, dim: sinusoidal(offset + 1, dim, base=100)[offset, 1::2].mean(): "Your slow "
        "hands turn too fast. For pair i the exponent is 2i / dim, not i / dim.",
        lambda offset, dim: vector_at(offset, dim)[::2].mean(): "You average sines. Two "
        "hands that point the same way must give 1.",
    },
    properties={
        "Your result is outside −1 to 1, where every cosine lies.": lambda result, *_: (
            abs(result) <= 1 + 1e-9
        ),
        "At an offset of 0 the two vectors are the same, so their similarity must be 1.": (
            lambda result, offset, dim: offset > 0 or math.isclose(result, 1)
        ),
    },
    features={
        "there is more than one hand, so that the "
        "slower hands' speeds matter": lambda offset, dim: dim > 2,
        "the offset is not 0": lambda offset, dim: offset > 0,
    },
    allows=lambda offset, dim: dim > 0 and dim % 2 == 0,
    forbids=["sinusoidal"],
)
