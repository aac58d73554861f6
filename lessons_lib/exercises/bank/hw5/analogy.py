"""Exercise 3: analogies."""

from itertools import permutations
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, waves


def _units(table: Floats) -> Any:
    return table / np.linalg.norm(table, axis=-1, keepdims=True)


def _query(table: Floats, a: int, b: int, c: int) -> Any:
    return table[b] - table[a] + table[c]


def _scores(table: Floats, *given: int) -> Any:
    return _units(table) @ _query(_units(table), *given)


def _best_other(scores: Floats, given: tuple[int, ...], struck_out: float = -np.inf) -> int:
    scores[list(given)] = struck_out
    return int(scores.argmax())


def _analogy(table: Floats, a: int, b: int, c: int) -> int:
    return _best_other(_scores(table, a, b, c), (a, b, c))


def _lets_the_given_compete(table: Floats, *given: int) -> int:
    return int(_scores(table, *given).argmax())


def _renumbers(table: Floats, *given: int) -> int:
    return int(np.delete(_scores(table, *given), given).argmax())


def _rules_out_with_zero(table: Floats, *given: int) -> int:
    return _best_other(_scores(table, *given), given, struck_out=0)


def _adds_raw_rows(table: Floats, *given: int) -> int:
    return _best_other(_units(table) @ _query(table, *given), given)


def _ranks_by_dot_product(table: Floats, *given: int) -> int:
    return _best_other(table @ _query(_units(table), *given), given)


def _table_and_question(rng: np.random.Generator, size: int) -> Case:
    while True:
        table = rng.integers(-9, 10, size=(size + 4, 2 + size // 3)).astype(float)
        given = rng.permutation(len(table))[:3].tolist()
        if _has_a_clear_winner(table, *given):
            return table, *given


def _has_a_clear_winner(table: Floats, *given: int) -> bool:
    """So that rounding cannot decide it."""
    if (
        len(table) < 4
        or len(set(given) & set(range(len(table)))) < 3
        or not table.any(axis=1).all()
    ):
        return False
    ranked = np.sort(np.delete(_scores(table, *given), given))
    return bool(
        (np.diff(ranked[-2:]) > 0.01).all() and np.linalg.norm(_query(_units(table), *given)) > 0.01
    )


def _never_scales(table: Floats, *given: int) -> int:
    return _best_other(table @ _query(table, *given), given)


def _ranks_by_distance(table: Floats, *given: int) -> int:
    return _best_other(-np.linalg.norm(table - _query(_units(table), *given), axis=1), given)


def _ranks_by_size(table: Floats, *given: int) -> int:
    return _best_other(np.abs(_scores(table, *given)), given)


def _dial(*rows: tuple[float, float]) -> Floats:
    """A table from each row's length and its angle in degrees."""
    lengths, angles = np.transpose(rows)
    table: Floats = lengths[:, None] * np.transpose(
        [np.cos(np.radians(angles)), np.sin(np.radians(angles))]
    )
    return table.round(4)


EXERCISE = Exercise(
    solution=_analogy,
    examples=[
        (np.array([[2.0, 0], [0, 3], [4, 3], [-3, 4], [15, 8]]), 0, 1, 2),
        (np.array([[0.0, -1], [1, 0], [0, 1], [3, 4]]), 1, 2, 3),
        # In turn, `a`, `b` and `c` are the nearest to the query.
        (_dial((1, 0), (1, 30), (1, -30), (2, 100), (3, 180)), 0, 1, 2),
        (_dial((2, 180), (1, 0), (1, 90), (1, 10), (3, 150)), 1, 2, 3),
        (_dial((3, 150), (2, 180), (1, 10), (1, 90), (1, 0)), 4, 2, 3),
        # Every other row points away from a long query.
        (_dial((1, 180), (1, 10), (1, -10), (1, 170), (1, 140)), 0, 1, 2),
        # The winner is short, and a long row is nearly as near.
        (_dial((1, 0), (1, 90), (1, 45), (0.01, 100), (1000, 115), (1, 70)), 0, 1, 2),
        # In turn, `a`, `b` and `c` are far longer than the other two.
        *(
            (
                _dial((a, 0), (b, 90), (c, 45), *((2, angle) for angle in range(10, 360, 30))),
                0,
                1,
                2,
            )
            for a, b, c in [(50, 1, 1), (1, 50, 1), (1, 1, 50)]
        ),
        # The length of a row is neither the sum of its numbers nor the greatest of them.
        (_dial((1, 0), (1, 70), (1, 0), (1, 90), (1, 55)), 0, 1, 2),
        (_dial((1, 0), (1, 75), (1, 0), (1, 90), (1, 55)), 0, 1, 2),
        (np.sin(np.arange(36.0) ** 2).reshape(6, 6).round(2), 5, 0, 3),
        (np.sin(np.arange(60.0) ** 2).reshape(20, 3).round(2), 7, 19, 2),
    ],
    random_case=_table_and_question,
    more_cases=lambda: [
        *((waves(6, 3), *given) for given in permutations(range(4), 3)),
        *(
            (waves(6, 3) * np.roll([[scale], *[[1]] * 5], row), 0, 1, 2)
            for scale in SCALES
            for row in range(6)
        ),
    ],
    hints=[
        "There are three steps: make the query, score every row against it, pick a row.",
        "Scale the whole table once. Dot products with its rows are then in the same order as "
        "the cosines.",
        "To rule a row out without moving the others, give it a score that cannot win. Is 0 "
        "low enough?",
    ],
    mistakes={
        _lets_the_given_compete: "You let `a`, `b` and `c` "
        "compete. One of them is often the nearest, so they must be ruled out.",
        lambda table, a, b, c: _analogy(table, b, a, c): "You take the step from `b` to `a`. "
        "The step from `a` to `b` is `b` minus `a`.",
        _adds_raw_rows: "You make the query from the rows as they are, so the longest one "
        "decides. Scale each to length 1 before you add.",
        _ranks_by_dot_product: "You rank by the dot product with the unscaled rows, which "
        "favours long ones. Rank by cosine.",
        _renumbers: "You delete "
        "three rows, which renumbers the rest. Give the winner's id in the whole table.",
        _rules_out_with_zero: "You rule a row "
        "out by scoring it 0, but 0 wins when all the other cosines are negative.",
        _never_scales: (
            "You scale nothing, so long rows decide both the query and the ranking. Scale the "
            "rows to length 1."
        ),
        _ranks_by_distance: (
            "You rank by the distance to the unscaled rows, which depends on their lengths. "
            "Rank by cosine."
        ),
        _ranks_by_size: (
            "You rank by the size of the cosine, but a row that points the other way is the "
            "worst match."
        ),
        lambda table, *given: _best_other(-_scores(table, *given), given): (
            "You give the row with the least cosine. Give the one with the greatest."
        ),
        lambda table, a, b, c: _analogy(table, c, b, a): (
            "You start at `a` and take away `c`. Start at `c`, and add `b` minus `a`."
        ),
    },
    properties={
        "Your result is no id. Give the number of one row.": lambda row, table, *_: (
            isinstance(row, int) and row in range(len(table))
        ),
        "You give one of `a`, `b` and `c`, which are ruled out.": lambda row, table, *given: (
            row not in given
        ),
        "Your row's cosine to the true query is {yours}, and another row's is "
        "{expected}.": lambda row, table, *given: round(
            float(_scores(table, *given)[row] / np.linalg.norm(_query(_units(table), *given))), 3
        ),
    },
    features={
        "one of `a`, `b` and `c` is the nearest to the query": lambda table, *given: (
            _scores(table, *given).argmax() in given
        ),
        "all the other rows have negative cosines": lambda table, *given: (
            np.delete(_scores(table, *given), given).max() < 0
        ),
        "the winner is row 0": lambda table, *given: _analogy(table, *given) == 0,
        "the winner is the last row": lambda table, *given: (
            _analogy(table, *given) == len(table) - 1
        ),
        "the rows have more than two dimensions": lambda table, *given: table.shape[1] > 2,
    },
    allows=_has_a_clear_winner,
)
