"""Exercise 1: ids as one-hot rows."""

from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise, shape_of
from lessons_lib.exercises.inputs import rows


def _ids_and_size(rng: np.random.Generator, size: int) -> Case:
    vocab_size = int(rng.integers(2, size + 3))
    return rng.integers(vocab_size, size=size).tolist(), vocab_size


def _fills_columns(ids: list[int], vocab_size: int) -> Floats:
    rows = np.zeros((len(ids), vocab_size))
    rows[:, ids] = 1
    return rows


EXERCISE = Exercise(
    solution=lambda ids, vocab_size: np.eye(vocab_size)[ids],
    examples=[
        ([2, 0], 4),
        ([1, 1, 0], 2),
        ([0], 1),
        ([1], 3),
        ([1, 2, 0], 3),
        ([299, 0], 300),
    ],
    random_case=_ids_and_size,
    more_cases=lambda: [*product(rows(range(3), 3, 1), [3, 4]), ([0, 1] * 150, 2)],
    hints=[
        "Start from `np.zeros` with a row for each id and a column for each token.",
        "Row `i` gets a single 1, in column `ids[i]`.",
    ],
    mistakes={
        lambda ids, vocab_size: np.eye(vocab_size)[ids].T: "Your rows and columns are "
        "swapped. Each id gets a row, so that the result can stand left of `@ table`.",
        lambda ids, vocab_size: np.eye(max(ids) + 1)[ids]: "Your rows stop at the greatest "
        "id in the list. They need a column for every token of the vocabulary.",
        _fills_columns: "`rows[:, ids] = 1` fills whole columns. Pair each row with its own id.",
    },
    properties={
        "Your result has the shape {yours}, not {expected}: a row for each id, and a column "
        "for each token.": shape_of,
        "Your rows add up to {yours}. Each holds a single 1, so "
        "they must give {expected}.": lambda rows, *_: np.sum(rows, axis=1),
        "Your 1s stand in the columns {yours}, but the ids are {expected}.": lambda rows, *_: (
            np.argmax(rows, axis=1)
        ),
    },
    features={
        "an id occurs twice": lambda ids, vocab_size: len(set(ids)) < len(ids),
        "the ids are not in rising order": lambda ids, vocab_size: ids != sorted(ids),
        "the last token of the vocabulary is among the ids": lambda ids, vocab_size: (
            vocab_size - 1 in ids
        ),
        "there are more ids than tokens": lambda ids, vocab_size: len(ids) > vocab_size,
    },
    allows=lambda ids, vocab_size: max(ids) < vocab_size,
)
