"""Which token followed each context, and how often, in sorted arrays.

A context is a row of small numbers. The contexts of each length are numbered in order, so a longer
one packs into one integer: the number of its shorter part, and one more column.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lessons_lib._arrays import Integers


class _Level(NamedTuple):
    """The contexts of one length."""

    contexts: Integers  # packed, in order; a context's number is its place here
    starts: Integers  # where each one's followers begin in the next two, and where the last's end
    followers: Integers
    counts: Integers


class Counts:
    """`targets[i]` followed the context that is item i of each column. All are below `size`."""

    def __init__(self, columns: Iterable[Integers], targets: Integers, size: int) -> None:
        self._size, self._levels = size, []
        numbers = np.zeros(len(targets), np.int64)
        for column in columns:
            contexts, numbers = np.unique(numbers * size + column, return_inverse=True)
            pairs, counts = np.unique(numbers * size + targets, return_counts=True)
            owners, followers = np.divmod(pairs, size)
            starts = np.flatnonzero(np.diff(owners, prepend=-1, append=-1))
            self._levels.append(_Level(contexts, starts, followers, counts))

    def along(self, context: Iterable[int]) -> Iterator[tuple[Integers, Integers]]:
        """The followers and their counts for ever more of `context`, as far as it was seen."""
        number = 0
        for level, item in zip(self._levels, context):
            packed = number * self._size + item
            number = int(level.contexts.searchsorted(packed))
            if number == len(level.contexts) or level.contexts[number] != packed:
                return
            seen = slice(level.starts[number], level.starts[number + 1])
            yield level.followers[seen], level.counts[seen]
