"""Lattices for training, in which all that begins alike shares its nodes.

Up to a node, the sum of the cuts depends only on the text so far. So a node is a distinct beginning
of the words, which leaves a third of the edges. Each beginning of a candidate is a candidate too,
so for pruning a node is a candidate, and its edges are the ways to cut it in two.

A column holds the nodes of one length, and needs only the columns before it.
"""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.tokenization._fast.hashing import Ints
from lessons_lib.tokenization._fast.lattices import GAP, POINT_BITS, Mask, laid_out


class Column(NamedTuple):
    nodes: slice
    starts: Ints  # of the edges into them
    ends: Ints  # counted from the column's first node
    ids: Ints

    def keeping(self, alive: Mask) -> Self:
        kept = alive.take(self.ids).nonzero()[0]
        return type(self)(self.nodes, *(edges.take(kept) for edges in self[1:]))


class Substrings:
    """The words' characters, then their substrings that occur twice, numbered by length."""

    def __init__(self, word_counts: Mapping[str, int], longest: int) -> None:
        self._text = " ".join(word_counts)
        self.points, self.word_lengths = laid_out(list(word_counts))
        self.word_counts = np.array(list(word_counts.values()), float)
        weights = self.word_counts.repeat(self.word_lengths + 1)
        self.id_at = np.full((longest + 1, len(self.points)), -1, np.int32)  # [length, start]
        starts, found, total = np.arange(len(self.points)), [], 0
        for length in range(1, longest + 1):
            starts = starts[self.points[starts + length - 1] != GAP]
            beginnings = self.id_at[length - 1, starts].astype(np.int64)
            keys = beginnings << POINT_BITS | self.points[starts + length - 1]
            distinct, labels = np.unique(keys, return_inverse=True)
            counts, places = np.bincount(labels, weights[starts]), np.empty(len(distinct), np.intp)
            places[labels] = starts
            kept = (counts > 1) | (length == 1)
            found.append((places[kept], np.full(kept.sum(), length), counts[kept]))
            starts, labels = starts[kept[labels]], labels[kept[labels]]
            self.id_at[length, starts] = (total - 1 + kept.cumsum())[labels]
            total += int(kept.sum())
        self.places, self.lengths, self.counts = map(np.concatenate, zip(*found))

    def __getitem__(self, id: int) -> str:
        return self._text[self.places[id] : self.places[id] + self.lengths[id]]


class WordLattices:
    """The lattices of all the words. Node 0 is their common start."""

    def __init__(self, substrings: Substrings, alive: Mask) -> None:
        points, lengths = substrings.points, substrings.word_lengths
        ends = (lengths + 1).cumsum() - 1
        node_at, at, total = np.zeros(len(points), np.intp), ends - lengths, 1
        self._columns: list[Column] = []
        self._parents: list[Ints] = []
        for depth in range(1, lengths.max() + 1):
            at = at[points[at] != GAP] + 1
            keys = node_at[at - 1].astype(np.int64) << POINT_BITS | points[at - 1]
            _, firsts, labels = np.unique(keys, return_index=True, return_inverse=True)
            node_at[at], places = total + labels, at[firsts]
            sizes = np.arange(1, min(depth + 1, len(substrings.id_at)))
            starts = places[:, None] - sizes  # [nodes, sizes]
            ids = substrings.id_at[sizes, starts].astype(np.intp)
            nodes, is_edge = slice(total, total := total + len(places)), ids >= 0
            edges = node_at[starts[is_edge]], is_edge.nonzero()[0], ids[is_edge]
            self._columns.append(Column(nodes, *edges).keeping(alive))
            self._parents.append(node_at[places - 1])
        self._ending = np.bincount(node_at[ends], substrings.word_counts, total)

    def keep(self, alive: Mask) -> None:
        """Take out the edges of the other pieces. Every character must stay."""
        self._columns = [column.keeping(alive) for column in self._columns]

    def expected_counts(self, scores: Floats) -> Floats:
        """How often each piece is used, if each word is cut at random as often as it occurs."""
        sums, shares = np.zeros(len(self._ending)), []
        for (nodes, starts, ends, ids), parents in zip(self._columns, self._parents):
            scale = sums.take(parents)  # near enough to the node's own sum that nothing underflows
            ways = np.exp(sums.take(starts) + scores.take(ids) - scale.take(ends))
            totals = np.bincount(ends, ways)
            sums[nodes] = scale + np.log(totals)
            shares.append((ways, totals))
        passing, counts = self._ending.astype(float), np.zeros(len(scores))
        for (nodes, starts, ends, ids), (ways, totals) in zip(self._columns[::-1], shares[::-1]):
            uses = ways * (passing[nodes] / totals).take(ends)
            np.add.at(passing, starts, uses)
            np.add.at(counts, ids, uses)
        return counts


class PieceLattices:
    """Each substring's own lattice, less the edge that spans it."""

    def __init__(self, substrings: Substrings, alive: Mask) -> None:
        self._columns: list[Column] = []
        id_at, needed = substrings.id_at, alive.copy()
        for length in range(len(id_at) - 1, 1, -1):
            nodes = slice(*substrings.lengths.searchsorted([length, length + 1]))
            ends, sizes = needed[nodes].nonzero()[0], np.arange(1, length)
            places = substrings.places[nodes][ends, None]
            halves = id_at[sizes, places], id_at[length - sizes, places + sizes]  # [ends, sizes]
            starts, ids = (half.ravel().astype(np.intp) for half in halves)
            needed[starts] = True
            self._columns.insert(
                0, Column(nodes, starts, ends.repeat(length - 1), ids).keeping(alive)
            )

    def keep(self, alive: Mask) -> None:
        self._columns = [column.keeping(alive) for column in self._columns]

    def removal_costs(self, scores: Floats, pieces: Ints) -> Floats:
        """What each of `pieces`, which are all that are kept, would be missed by.

        A character has no other cut, so its cost is infinite.
        """
        best, instead = np.full((2, len(scores)), -np.inf)
        best[pieces] = scores[pieces]
        for nodes, starts, ends, ids in self._columns:
            np.maximum.at(instead[nodes], ends, best.take(starts) + scores.take(ids))
            best[nodes] = np.maximum(best[nodes], instead[nodes])
        costs: Floats = np.exp(scores[pieces]) * (scores[pieces] - instead[pieces])
        return costs
