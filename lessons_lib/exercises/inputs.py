"""Kinds of input that small random ones never are, for an exercise's `more_cases`."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise, product
from typing import Any, TypeVar

import numpy as np

from lessons_lib._arrays import Floats

Item = TypeVar("Item")

HUGE = 2**53 + 1  # the first whole number that a float cannot hold
SCALES = (1e-30, 1e-7, 1e9)  # an added epsilon shows on the first two, and a clip on the last


def rows(items: Iterable[Item], longest: int, shortest: int = 0) -> list[list[Item]]:
    """Every list of those lengths.

    >>> rows([0, 1], 2, shortest=1)
    [[0], [1], [0, 0], [0, 1], [1, 0], [1, 1]]
    """
    items = list(items)
    return [list(row) for n in range(shortest, longest + 1) for row in product(items, repeat=n)]


def texts(letters: Iterable[str], longest: int, shortest: int = 0) -> list[str]:
    return ["".join(row) for row in rows(letters, longest, shortest)]


def subsets(items: Sequence[Item]) -> list[list[Item]]:
    return [list(some) for n in range(len(items) + 1) for some in combinations(items, n)]


def cuts(whole: Any) -> list[list[Any]]:
    """Every way to cut a sequence into parts.

    >>> cuts("abc")
    [['abc'], ['a', 'bc'], ['ab', 'c'], ['a', 'b', 'c']]
    """
    edges = ([0, *inner, len(whole)] for inner in subsets(range(1, len(whole))))
    return [[whole[start:end] for start, end in pairwise(each)] for each in edges]


def distributions(length: int, parts: int) -> list[Floats]:
    """Every row of probabilities that are multiples of 1 / parts, zeros among them."""
    return [np.array(r) / parts for r in rows(range(parts + 1), length, length) if sum(r) == parts]


def waves(*shape: int) -> Floats:
    """Numbers from -1 to 1 with no pattern, and none of them 0."""
    numbers: Floats = np.sin(np.arange(1.0, math.prod(shape) + 1) ** 2).reshape(shape)
    return numbers.round(3)


def is_a_distribution(probs: Floats) -> bool:
    return bool(probs.ndim == 1 and probs.min() >= 0 and abs(probs.sum() - 1) < 1e-9)


def with_gaps(array: Any) -> Any:
    """The same numbers, in a view that is contiguous in neither order."""
    return np.repeat(array.T[..., None], 2, axis=-1)[..., 0].T


def with_arrays(change: Callable[[Any], Any], value: Any) -> Any:
    """A copy of `value`, with `change` made to each array that has several numbers."""
    if type(value) in (list, tuple):
        return type(value)(with_arrays(change, item) for item in value)
    if type(value) is dict:
        return {key: with_arrays(change, item) for key, item in value.items()}
    return change(value) if isinstance(value, np.ndarray) and value.size > 1 else value


def is_scattered(value: Any) -> bool:
    """Whether it holds an array whose numbers do not lie in memory row after row."""
    if isinstance(value, list | tuple | dict):
        return any(map(is_scattered, value.values() if isinstance(value, dict) else value))
    return isinstance(value, np.ndarray) and not value.flags.c_contiguous
