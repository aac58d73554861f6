"""Exercise 2: adding positions after a cache."""

from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, waves
from lessons_lib.positions import add_positions


def _place(x: Floats, table: Floats, start: int) -> Floats:
    return add_positions(x, table, start + np.arange(len(x)))


def _starts_again(x: Floats, table: Floats, start: int) -> Floats:
    if start + len(x) > len(table):
        raise ValueError("the table is too short")
    return _place(x, table, 0)


def _vectors_table_start(rng: np.random.Generator, size: int) -> Case:
    x = rng.integers(5, size=(1 + size // 3, 2)).astype(float)
    table = 10.0 * (1 + rng.permutation(2 * size + 2)).reshape(-1, 2)
    return x, table, int(rng.integers(size + 1))


def _rows_added(result: Floats, x: Floats, table: Floats, start: int) -> list[int]:
    return [table.round(6).tolist().index(row) for row in (result - x).round(6).tolist()]


EXERCISE = Exercise(
    solution=_place,
    examples=[
        (np.ones((2, 1)), np.array([[10.0], [20], [30]]), 1),
        (np.ones((2, 1)), np.array([[10.0], [20], [30]]), 2),
        *((np.ones((1, 2)), np.array([[0.5, 1], [2, 3], [4, 5]]), start) for start in range(5)),
        (np.ones((3, 2)), np.array([[10.0, 20]]), 0),
        (np.eye(2, 4), np.arange(12.0).reshape(3, 4), 0),
    ],
    random_case=_vectors_table_start,
    more_cases=lambda: [
        *(
            (waves(n, 2), waves(length, 2) * 3, start)
            for n, length, start in product([1, 2, 3], [1, 2, 4], range(5))
        ),
        *((waves(2, 3) * scale, waves(4, 3) * scale, 1) for scale in SCALES),
    ],
    hints=[
        "The first new token stands at position `start`, the next at `start + 1`.",
        "A slice that runs off the end of the table is silently cut short. Compare "
        "`start + len(x)` with `len(table)` yourself.",
    ],
    mistakes={
        _starts_again: "You start again from row 0. The new tokens come after the `start` "
        "cached ones.",
        lambda x, table, start: x + table[start : start + len(x)]: "When only one row of the "
        "table is left, NumPy quietly adds it to every token. Check the length first.",
        lambda x, table, start: x + table[start]: "You give every token the same position. "
        "Each needs the next row.",
    },
    properties={
        "Your result has the shape {yours}, but `x` has the shape {expected}.": lambda result, *_: (
            list(np.shape(result))
        ),
        "You add the rows {yours} of the table. The new tokens stand at {expected}.": _rows_added,
        "What you add to `x` is not a row of the table.": lambda result, x, table, start: all(
            row in table.round(6).tolist() for row in (result - x).round(6).tolist()
        ),
    },
    features={
        "the tokens just fill the table": lambda x, table, start: start + len(x) == len(table),
        "the table is one row too short": lambda x, table, start: start + len(x) == len(table) + 1,
        "the table is too short": lambda x, table, start: start + len(x) > len(table),
        "the cache is not empty": lambda x, table, start: start > 0,
        "there are several new tokens": lambda x, table, start: len(x) > 1,
    },
    allows=lambda x, table, start: len(x) > 0 and len(table) > 0,
)
