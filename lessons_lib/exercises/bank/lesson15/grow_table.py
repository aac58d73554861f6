"""Exercise 3: rows for new tokens."""

from collections.abc import Callable
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import IS_NEW, Case, Exercise, new_result
from lessons_lib.exercises.inputs import SCALES, rows, waves

_TABLE = np.array([[1.0, 0.0], [0.0, 4.0], [5.0, 2.0]])


def _table_and_cuts(rng: np.random.Generator, size: int) -> Case:
    table = rng.integers(-4, 9, (2 + size // 2, 1 + size % 3)).astype(float)
    lengths = rng.integers(2, 5, 1 + size // 3)
    return table, [rng.integers(len(table), size=length).tolist() for length in lengths]


def _grow_table(table: Floats, cuts: list[list[int]]) -> Floats:
    return np.vstack([table, *(table[cut].mean(axis=0) for cut in cuts)])


def _grows_by(row: Callable[[Floats, list[int]], Floats]) -> Callable[..., Floats]:
    return lambda table, cuts: np.vstack([table, *(row(table, cut) for cut in cuts)])


EXERCISE = Exercise(
    solution=_grow_table,
    examples=[
        (_TABLE, [[0, 1]]),
        (_TABLE, [[0, 1, 2], [2, 0]]),
        (_TABLE, [[1, 1, 0]]),
        (_TABLE, [[2]]),
        (_TABLE, []),
    ],
    random_case=_table_and_cuts,
    more_cases=lambda: [
        *product([waves(2, 1), waves(3, 3)], rows([[0], [1, 0], [1, 1, 0]], 2)),
        *((waves(3, 2) * scale, [[0, 2]]) for scale in SCALES),
        (waves(300, 2), [[299, 0] * 150]),
    ],
    hints=[
        "`table[cut]` picks out the rows of one cut. Which axis must the mean run along?",
        "`np.vstack([table, *new_rows])` puts the new rows under the old.",
    ],
    mistakes={
        _grows_by(lambda table, cut: table[cut].sum(axis=0)): (
            "You add the rows up. Take their mean, or a long token gets a long vector."
        ),
        _grows_by(lambda table, cut: table[list(set(cut))].mean(axis=0)): (
            "An id that a cut holds twice must count twice."
        ),
        _grows_by(lambda table, cut: table.mean(axis=0)): (
            "You take the mean of the whole table. Use only the rows of each token's cut."
        ),
        lambda table, cuts: _grow_table(table, cuts)[len(table) :]: (
            "Those are only the new rows. The old ones come first, as they were."
        ),
    },
    properties={
        **IS_NEW,
        "Your table has the shape {yours}, not {expected}.": lambda grown, *_: np.shape(grown),
        "The old rows have changed, or moved.": lambda grown, table, cuts: np.allclose(
            grown[: len(table)], table
        ),
    },
    features={
        "there is no new token": lambda table, cuts: not cuts,
        "there are several new tokens": lambda table, cuts: len(cuts) > 1,
        "a cut holds an id twice": lambda table, cuts: any(len(set(c)) < len(c) for c in cuts),
        "a cut has more than two ids": lambda table, cuts: any(len(c) > 2 for c in cuts),
    },
    allows=lambda table, cuts: (
        table.size > 0 and all(cut and set(cut) <= set(range(len(table))) for cut in cuts)
    ),
    observe=new_result,
)
