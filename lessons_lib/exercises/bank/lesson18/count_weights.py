"""Exercise 1: the size of the tiny model."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import HUGE


def _count_weights(vocab_size: int, dim: int, layers: int) -> int:
    attention = 4 * dim * dim
    feed_forward = 2 * dim * (2 * dim)
    return 2 * vocab_size * dim + layers * (attention + feed_forward)


def _sizes(rng: np.random.Generator, size: int) -> Case:
    return int(rng.integers(2, 10 * size)), int(rng.integers(1, 4 * size)), size


EXERCISE = Exercise(
    solution=_count_weights,
    examples=[(10, 3, 1), (10, 3, 2), (400, 32, 2), (2, 1, 1), (50_000, 768, 12)],
    random_case=_sizes,
    more_cases=lambda: [
        *product([2, 7], [32], [1, 2, 5]),
        *product([1, 2, 7], [1, 2, 3, 6], [1, 2, 5]),
        (HUGE, 3, 1),
    ],
    hints=[
        "Look at the table of shapes above. Which matrices are there once, and which once in "
        "each block?",
        "`table` and `output` each hold `vocab_size * dim` numbers. A block has four matrices "
        "of `dim * dim`, and two that are twice as large.",
    ],
    mistakes={
        lambda size, dim, layers: _count_weights(size, dim, layers) - size * dim: "You count "
        "one matrix for the vocabulary. This model has two: `table` and `output`.",
        lambda size, dim, layers: _count_weights(size, dim, 1): "You count one block. There "
        "are `layers` of them, each with its own weights.",
        lambda size, dim, layers: 2 * size * dim + 7 * layers * dim**2: "Each block lacks one "
        "`dim` by `dim` matrix. After `query`, `key` and `value` comes `join`.",
        lambda size, dim, layers: 2 * size * dim + 6 * layers * dim**2: "Each block is short "
        "by `2 * dim * dim`. Both `up` and `down` have that many weights.",
        lambda size, dim, layers: layers * _count_weights(size, dim, 1): "You count `table` "
        "and `output` for every block, but the model has them only once.",
    },
    properties={
        "Your count is not a whole number.": lambda count, *_: count == int(count),
    },
    features={
        "there is more than one block": lambda size, dim, layers: layers > 1,
        "`dim` is not 32": lambda size, dim, layers: dim != 32,
        "`dim` is more than 1": lambda size, dim, layers: dim > 1,
    },
    allows=lambda size, dim, layers: min(size, dim, layers) > 0,
)
