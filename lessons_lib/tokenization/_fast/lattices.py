"""The lattices of thousands of words at once: `unigram_plain`, from array operations.

The words lie end to end, and a node is a place between two characters. Every node walks the trie
at the same time, a character a step, and each piece that it passes is an edge. The edges are sorted
by column, which is how far into its word an edge ends. A column needs only the columns before it,
so a pass over all the lattices takes a few NumPy calls for each column.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lessons_lib._arrays import Floats
from lessons_lib.tokenization._fast.hashing import Ints, KeyTable

Mask = NDArray[np.bool_]

POINT_BITS = 21  # of a code point
GAP = 0x110000  # stands after each word, and is no character
FEW_WORDS = 8  # columns that fewer words reach are not worth NumPy's calls


def laid_out(words: Sequence[str]) -> tuple[Ints, Ints]:
    """The words' code points, with a `GAP` after each, and the words' lengths."""
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    text = "".join(word + " " for word in words)
    points = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.int64)
    points[(lengths + 1).cumsum() - 1] = GAP
    return points, lengths


class ArrayTrie:
    """A trie with a hash table for each depth, from a node and a character to the next node."""

    def __init__(self, pieces: Sequence[str]) -> None:
        points, lengths = laid_out(pieces)
        ids = lengths.nonzero()[0]
        at, nodes = ((lengths + 1).cumsum() - lengths - 1)[ids], np.zeros_like(ids)
        self._levels: list[tuple[KeyTable, Ints]] = []
        while len(ids):
            keys, nodes = np.unique(
                nodes.astype(np.int64) << POINT_BITS | points[at], return_inverse=True
            )
            ends_here = points[at + 1] == GAP
            id_at = np.full(len(keys), -1)
            id_at[nodes[ends_here]] = ids[ends_here]
            self._levels.append((KeyTable(keys), id_at))
            ids, at, nodes = ids[~ends_here], at[~ends_here] + 1, nodes[~ends_here]

    def matches(self, points: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For pieces of 1, 2, 3 … characters: where each starts in `points`, and its id."""
        starts, nodes = np.arange(len(points)), np.zeros(len(points), np.intp)
        for depth, (table, id_at) in enumerate(self._levels):
            nodes = table.find(
                nodes.astype(np.int64, copy=False) << POINT_BITS | points.take(starts + depth)
            )
            going = (nodes != table.absent).nonzero()[0]
            starts, nodes = starts.take(going), nodes.take(going)
            ids = id_at.take(nodes)
            yield starts[ids >= 0], ids[ids >= 0]
            if not len(starts):
                return


@dataclass(frozen=True)
class Lattices:
    """Edges in the order of their column, then of their end, then of their start."""

    starts: Ints
    ends: Ints
    ids: Ints
    lengths: Ints  # of the words
    columns: NDArray[np.uint16]  # of the nodes; all from the last on count as that one

    @classmethod
    def of(cls, words: Sequence[str], trie: ArrayTrie, usable: Mask) -> Self:
        """A character that is no `usable` piece gets an edge with the id `len(usable)`."""
        points, lengths = laid_out(words)
        starts, ends, ids = [], [], []
        unknown = points != GAP
        for size, (where, which) in enumerate(trie.matches(points), 1):
            kept = usable.take(which)
            starts.append(where[kept])
            ends.append(where[kept] + size)
            ids.append(which[kept])
            if size == 1:
                unknown[starts[0]] = False
        where = unknown.nonzero()[0]
        edges = [
            np.concatenate([*part[::-1], last])
            for part, last in zip((starts, ends, ids), (where, where + 1, where * 0 + len(usable)))
        ]
        firsts = (lengths + 1).cumsum() - lengths - 1
        busy = np.sort(lengths)[-FEW_WORDS] if len(words) >= FEW_WORDS else 0
        columns = np.arange(len(points)) - firsts.repeat(lengths + 1)
        short = np.minimum(columns, min(busy + 1, 2**16 - 1)).astype(np.uint16)
        order = edges[1].argsort(kind="stable")
        order = order.take(short.take(edges[1].take(order)).argsort(kind="stable"))
        return cls(edges[0].take(order), edges[1].take(order), edges[2].take(order), lengths, short)

    @cached_property
    def word_ends(self) -> Ints:
        return np.cumsum(self.lengths + 1) - 1

    @cached_property
    def _groups(self) -> Ints:
        """The index of the first edge into each node, and then the number of edges."""
        return np.diff(self.ends, prepend=-1, append=-1).nonzero()[0]

    @cached_property
    def _column_groups(self) -> list[Ints]:
        """The part of `_groups` for each column, with the index just past its edges."""
        columns = self.columns.take(self.ends.take(self._groups[:-1]))
        bounds = columns.searchsorted(np.arange(1, int(self.columns.max()) + 2)).tolist()
        return [self._groups[first : last + 1] for first, last in pairwise(bounds)]

    def forward(self, scores: Floats, combine: np.ufunc) -> Floats:
        """Each node's best score, if `combine` is np.maximum; its log sum, if np.logaddexp."""
        totals, gains = np.zeros(len(self.columns)), scores.take(self.ids)
        *columns, rest = self._column_groups
        for groups in columns:
            edges = slice(groups[0], groups[-1])
            ways = totals.take(self.starts[edges]) + gains[edges]
            totals[self.ends.take(groups[:-1])] = combine.reduceat(ways, groups[:-1] - groups[0])
        # The ends of the few longest words, an edge at a time, through a memoryview's plain floats.
        join: Callable[[float, float], float] = max if combine is np.maximum else combine
        known: Any = totals.data
        previous, edges = -1, slice(rest[0], None)
        for start, end, gain in zip(*(a[edges].tolist() for a in (self.starts, self.ends, gains))):
            way = known[start] + gain
            known[end], previous = join(known[end], way) if end == previous else way, end
        return totals

    def best_cuts(self, scores: Floats) -> Ints:
        """The edges of each word's best cut, in the order of the text."""
        best = self.forward(scores, np.maximum)
        return self._walk_back(best.take(self.starts) + scores.take(self.ids))

    def sampled_cuts(self, scores: Floats, rng: np.random.Generator) -> Ints:
        """Adding Gumbel noise to log-probabilities and taking the greatest is a fair draw."""
        sums = self.forward(scores, np.logaddexp)
        noise = rng.gumbel(size=len(self.ids))
        return self._walk_back(sums.take(self.starts) + scores.take(self.ids) + noise)

    def _walk_back(self, merits: Floats) -> Ints:
        """From each word's end, follow the first edge of greatest merit into each node."""
        firsts = self._groups[:-1]
        greatest = np.maximum.reduceat(merits, firsts).repeat(np.diff(self._groups))
        tied = (merits == greatest).nonzero()[0]
        chosen = tied.take(tied.searchsorted(firsts))
        edge_into, jump = np.full(len(self.columns), -1), np.arange(len(self.columns))
        edge_into[self.ends.take(chosen)] = chosen
        jump[self.ends.take(chosen)] = self.starts.take(chosen)
        passed = np.zeros(len(jump), bool)
        passed[self.word_ends] = True
        for _ in range(int(self.lengths.max()).bit_length()):  # each round jumps twice as far
            passed[jump[passed]] = True
            jump = jump.take(jump)
        return edge_into[passed & (edge_into >= 0)]
