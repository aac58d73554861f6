"""Exercise 1: the rows of a table of clipped offsets."""

from itertools import product

import numpy as np

from lessons_lib._arrays import Integers
from lessons_lib.exercises.exercise import Case, Exercise, shape_of
from lessons_lib.positions import clipped_distances, relative_offsets


def _shaw_rows(n_queries: int, n_keys: int, max_distance: int) -> Integers:
    return clipped_distances(relative_offsets(n_queries, n_keys), max_distance)


def _queries_from_zero(n_queries: int, n_keys: int, max_distance: int) -> Integers:
    return _shaw_rows(n_keys, n_keys, max_distance)[:n_queries]


def _clips_behind_only(n_queries: int, n_keys: int, max_distance: int) -> Integers:
    return np.maximum(relative_offsets(n_queries, n_keys), -max_distance) + max_distance


def _counts_and_limit(rng: np.random.Generator, size: int) -> Case:
    return int(rng.integers(1, size + 1)), size, int(rng.integers(1, 4))


def _is_not_wrong_only_ahead(rows: Integers, n_queries: int, n_keys: int, limit: int) -> bool:
    wrong = rows != _shaw_rows(n_queries, n_keys, limit)
    return bool(np.tril(wrong, n_keys - n_queries).any() or not wrong.any())


EXERCISE = Exercise(
    solution=_shaw_rows,
    examples=[
        (2, 4, 1),
        (3, 3, 1),
        (1, 1, 1),
        (1, 4, 2),
        (5, 7, 2),
        (2, 3, 9),
    ],
    random_case=_counts_and_limit,
    more_cases=lambda: [*product(range(1, 5), range(1, 6), range(1, 4)), (2, 300, 200)],
    hints=[
        "Find the offsets first: key position minus query position, where the queries are "
        "the last `n_queries` positions.",
        "`np.clip` holds the offsets between two limits. Then shift them so that the lowest "
        "possible offset becomes row 0.",
    ],
    mistakes={
        _queries_from_zero: "Your queries start at position 0. With a cache they are the "
        "last positions.",
        _clips_behind_only: "You clip the keys behind the query, but not those ahead. The "
        "table ends on both sides.",
        lambda n_q, n_k, limit: 2 * limit - _shaw_rows(n_q, n_k, limit): "Your offsets are "
        "query minus key. A key in the past has a negative offset.",
        lambda n_q, n_k, limit: _shaw_rows(n_q, n_k, limit) - limit: "These are the clipped "
        "offsets. Add `max_distance`, since rows are counted from 0.",
    },
    properties={
        "Your matrix has the shape {yours}, not {expected}: a row for each query, and a "
        "column for each key.": shape_of,
        "One of your numbers is no row of the table, whose rows run from 0 to `2 * "
        "max_distance`.": lambda rows, n_q, n_k, limit: np.isin(rows, range(2 * limit + 1)).all(),
        "For their own keys your queries use the rows {yours}. An offset of 0 belongs in the "
        "middle of the table: {expected}.": lambda rows, n_q, n_k, limit: np.diagonal(
            rows, n_k - n_q
        ),
        "Keys ahead of the query get the wrong rows. "
        "Those behind it are right.": _is_not_wrong_only_ahead,
    },
    features={
        "there are more keys than queries": lambda n_q, n_k, limit: n_k > n_q,
        "a key lies ahead of a query": lambda n_q, n_k, limit: n_q > 1,
        "a key lies more than `max_distance` ahead": lambda n_q, n_k, limit: n_q - 1 > limit,
        "a key lies more than `max_distance` behind": lambda n_q, n_k, limit: n_k - 1 > limit,
    },
    allows=lambda n_q, n_k, limit: 0 < n_q <= n_k and limit > 0,
    forbids=["relative_offsets", "clipped_distances"],
)
