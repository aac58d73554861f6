"""Exercise 4: packing by best-fit decreasing."""

from collections.abc import Callable
from functools import partial
from itertools import chain, product
from typing import Any

import numpy as np

from lessons_lib.exercises.bank.hw5 import Rows
from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import rows


def _lengths_and_capacity(rng: np.random.Generator, size: int) -> Case:
    capacity = int(rng.integers(4, 8 + 2 * size))
    return rng.integers(1, capacity + 1, size + 1).tolist(), capacity


def _tightest(room: dict[int, int]) -> int:
    return min(room, key=room.__getitem__)


def _roomiest(room: dict[int, int]) -> int:
    return max(room, key=room.__getitem__)


def _longest_first(lengths: list[int]) -> list[int]:
    return sorted(range(len(lengths)), key=lambda i: -lengths[i])


def _pack(
    lengths: list[int],
    capacity: int,
    *,
    order: Callable[[list[int]], Any] = _longest_first,
    choose: Callable[[dict[int, int]], int] = _tightest,
    spare: int = 0,
    refuse: bool = True,
) -> Rows:
    """`choose` is given the room in each row that the document fits, by the row's number."""
    if refuse and max(lengths, default=0) > capacity:
        raise ValueError("a document is longer than a row")
    rows: Rows = []
    for i in order(lengths):
        room = [capacity - sum(lengths[j] for j in row) for row in rows]
        if fits := {r: left for r, left in enumerate(room) if left >= lengths[i] + spare}:
            rows[choose(fits)].append(i)
        else:
            rows.append([i])
    return rows


def _gives_lengths(lengths: list[int], capacity: int) -> Rows:
    return [[lengths[i] for i in row] for row in _pack(lengths, capacity)]


def _same_groups(expected: Rows, actual: Any) -> bool:
    return sorted(map(sorted, expected)) == sorted(map(sorted, actual))


def _only_the_last_row(lengths: list[int], capacity: int) -> Rows:
    _pack(lengths, capacity)  # refuses what is too long
    rows: Rows = []
    for i in _longest_first(lengths):
        if rows and sum(lengths[j] for j in [*rows[-1], i]) <= capacity:
            rows[-1].append(i)
        else:
            rows.append([i])
    return rows


def _by_length(rows: Rows, lengths: list[int]) -> Rows:
    return sorted(sorted(lengths[i] for i in row) for row in rows)


def _differs_only_in_ties(rows: Rows, lengths: list[int], capacity: int) -> bool:
    right = _pack(lengths, capacity)
    return not _same_groups(right, rows) and _by_length(rows, lengths) == _by_length(right, lengths)


EXERCISE = Exercise(
    solution=_pack,
    examples=[
        ([4, 1, 7, 4], 9),
        ([3, 3, 1], 4),
        ([1, 1, 3, 3], 4),
        ([5], 4),
        ([], 4),
        ([4], 4),
        ([1], 1),
        ([2, 5, 1], 4),
        ([2, 2, 2, 2, 2], 4),
        ([6, 5, 4, 3, 2], 10),
        ([5, 5, 8, 2, 1], 11),
        ([1100, 900, 1200], 2400),
        ([10, 9, 2, 100], 102),
        # Long enough to upset an unstable sort on any processor.
        ([1, 3, 2, 3, 1] * 8, 4),
        ([5, 2] * 17, 7),
    ],
    random_case=_lengths_and_capacity,
    more_cases=lambda: [
        *product(rows([1, 2, 3], 4, 3), [4]),
    ],
    hints=[
        "Sort the documents' numbers, not the lengths themselves, or you lose which is which.",
        "Beside the rows, keep a list of the room left in each. For each document, first find "
        "all the rows that it fits.",
        "Python's `sorted` keeps equals in their order, and `min` gives the first of equals. "
        "Reversing a sorted list reverses its ties as well.",
    ],
    mistakes={
        partial(_pack, choose=min): "You use the first row that has room. Use the one with "
        "the least room that is enough, which saves the larger gaps.",
        partial(_pack, choose=_roomiest): "You use the row with the most room. Use the one "
        "with the least room that is enough.",
        partial(_pack, order=lambda lengths: range(len(lengths))): "You take the documents "
        "as they come. Place the longest first, so that the short ones fill the gaps.",
        partial(_pack, order=partial(np.argsort, kind="stable")): "You place the shortest "
        "first, and have nothing small left for the gaps. Start with the longest.",
        partial(_pack, order=lambda n: np.argsort(n, kind="stable")[::-1]): "Among documents "
        "of one length you take the last first, as a reversed sort does. The lower number "
        "goes first.",
        partial(_pack, choose=lambda room: _tightest(dict(reversed(room.items())))): "Among "
        "rows with equal room you choose the latest. Choose the earliest.",
        partial(_pack, spare=1): "You never fill a row exactly. A document fits when its "
        "length equals the room.",
        partial(_pack, refuse=False): "You give a document that is too long a row of its "
        "own, which overflows. Raise `ValueError`.",
        _gives_lengths: "Your rows hold the documents' lengths. Give their numbers.",
        _only_the_last_row: "You try only the newest row. An earlier one may still have room.",
        lambda lengths, capacity: _pack(sorted(lengths, reverse=True), capacity): (
            "You number the documents after sorting them. Give their numbers in `lengths` as "
            "it is given."
        ),
    },
    properties={
        "Your rows do not hold each document's number exactly once.": lambda rows, lengths, _: (
            sorted(chain(*rows)) == list(range(len(lengths)))
        ),
        "One of your rows is empty. Open a row only for a document that needs it.": (
            lambda rows, *_: all(rows)
        ),
        "One of your rows holds more than `capacity` tokens.": lambda rows, lengths, capacity: all(
            sum(row) <= capacity for row in _by_length(rows, lengths)
        ),
        "Your rows hold the right lengths, but a tie goes the wrong way: the lower number "
        "goes first, and to the row that was opened first. If you use `np.argsort`, ask it "
        "to keep ties in order.": lambda *both: not _differs_only_in_ties(*both),
        "You use {yours} rows, where best-fit decreasing uses {expected}.": length_of,
        "Everything fits, but a document is not in the row that had the least room that was "
        "enough, when its turn came.": lambda rows, *case: (
            _by_length(rows, case[0]) == _by_length(_pack(*case), case[0])
        ),
    },
    features={
        "there are no documents": lambda lengths, capacity: not lengths,
        "a document is longer than `capacity`": lambda lengths, capacity: max(lengths) > capacity,
        "a document is exactly as long as `capacity`": lambda lengths, capacity: (
            capacity in lengths
        ),
        "two documents have the same length": lambda lengths, capacity: (
            len(set(lengths)) < len(lengths)
        ),
        "the documents do not come longest first": lambda lengths, capacity: (
            lengths != sorted(lengths, reverse=True)
        ),
        "a row is filled exactly": lambda lengths, capacity: (
            capacity in map(sum, _gives_lengths(lengths, capacity))
        ),
        "a row holds three documents or more": lambda lengths, capacity: (
            max(map(len, _pack(lengths, capacity))) > 2
        ),
        "`capacity` is in the thousands": lambda lengths, capacity: capacity > 1000,
    },
    allows=lambda lengths, capacity: min([capacity, *lengths]) > 0,
    agree=_same_groups,
)
