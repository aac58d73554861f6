"""The Unigram model of Kudo (2018): each piece has a probability, and a cut has their product.

A word's lattice holds all its cuts at once. One pass over it finds the best cut, or the sum of all
of them. Training starts with too many pieces, and prunes those that would be missed least.

Every character of a word must be a piece, so that the word has at least one cut.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import log

import numpy as np

from lessons_lib.tokenization.trie.plain import TrieNode, build_trie

__all__ = [
    "all_cuts",
    "best_cut",
    "build_lattice",
    "em_step",
    "expected_counts",
    "forward_sums",
    "removal_costs",
    "sample_cut",
]

Lattice = list[list[str]]  # for each position in a word, the pieces that end there, longest first
ByPiece = Mapping[str, float]


def all_cuts(word: str, pieces: ByPiece) -> list[list[str]]:
    """Every way to spell `word`: each piece that can come first, then every cut of the rest.

    >>> all_cuts("ab", {"a": 0.2, "b": 0.3, "ab": 0.5})
    [['a', 'b'], ['ab']]
    """
    if not word:
        return [[]]
    firsts = [piece for piece in pieces if word.startswith(piece)]
    return [[first, *rest] for first in firsts for rest in all_cuts(word[len(first) :], pieces)]


def build_lattice(root: TrieNode, word: str) -> Lattice:
    """Walk the trie from every position, and note each piece on the way where it ends.

    >>> build_lattice(build_trie(enumerate(["a", "b", "ab"])), "ab")
    [[], ['a'], ['ab', 'b']]
    """
    lattice: Lattice = [[] for _ in range(len(word) + 1)]
    for start in range(len(word)):
        node, end = root, start
        while end < len(word) and word[end] in node.children:
            node, end = node.children[word[end]], end + 1
            if node.token_id is not None:
                lattice[end].append(word[start:end])
    return lattice


def best_cut(lattice: Lattice, scores: ByPiece) -> list[str]:
    """Viterbi's algorithm: the cut whose pieces' scores have the greatest sum.

    >>> best_cut([[], ["a"], ["ab", "b"]], {"a": -1.0, "b": -1.0, "ab": -3.0})
    ['a', 'b']
    """
    best, last = [0.0], [""]  # at each position: the best score, and the piece that gave it
    for end in range(1, len(lattice)):
        ways = [best[end - len(piece)] + scores[piece] for piece in lattice[end]]
        best.append(max(ways))
        last.append(lattice[end][ways.index(max(ways))])  # a tie goes to the longest piece
    cut, end = [], len(lattice) - 1
    while end > 0:  # walk back from the end
        cut.append(last[end])
        end -= len(last[end])
    return cut[::-1]


def forward_sums(lattice: Lattice, probabilities: ByPiece) -> list[float]:
    """For each position, the summed probability of all the cuts that lead up to it.

    >>> forward_sums([[], ["a"], ["ab", "b"]], {"a": 0.5, "b": 0.25, "ab": 0.25})
    [1.0, 0.5, 0.375]
    """
    sums = [1.0]
    for end in range(1, len(lattice)):
        sums.append(sum(sums[end - len(piece)] * probabilities[piece] for piece in lattice[end]))
    return sums


def sample_cut(lattice: Lattice, probabilities: ByPiece, rng: np.random.Generator) -> list[str]:
    """A cut, drawn in proportion to its probability, from its last piece to its first."""
    sums = forward_sums(lattice, probabilities)
    cut, end = [], len(lattice) - 1
    while end > 0:
        shares = [sums[end - len(p)] * probabilities[p] / sums[end] for p in lattice[end]]
        cut.append(lattice[end][rng.choice(len(shares), p=shares)])
        end -= len(cut[-1])
    return cut[::-1]


def expected_counts(lattice: Lattice, probabilities: ByPiece) -> dict[str, float]:
    """How often each piece is used, if each cut counts by its share.

    >>> expected_counts([[], ["a"], ["ab", "b"]], {"a": 0.5, "b": 0.5, "ab": 0.75})
    {'ab': 0.75, 'b': 0.25, 'a': 0.25}
    """
    sums = forward_sums(lattice, probabilities)
    counts: dict[str, float] = defaultdict(float)
    passing = [0.0] * (len(lattice) - 1) + [1.0]  # the share of the cuts that pass each position
    for end in reversed(range(1, len(lattice))):
        for piece in lattice[end]:
            start = end - len(piece)
            share = passing[end] * sums[start] * probabilities[piece] / sums[end]
            counts[piece] += share
            passing[start] += share
    return dict(counts)


def em_step(word_counts: Mapping[str, int], probabilities: ByPiece) -> dict[str, float]:
    """Count the pieces as the old probabilities expect them; their shares are the new ones.

    >>> em_step({"ab": 3}, {"a": 0.5, "b": 0.5, "ab": 0.75})
    {'a': 0.2, 'b': 0.2, 'ab': 0.6}
    """
    root = build_trie(enumerate(probabilities))
    counts = dict.fromkeys(probabilities, 0.0)
    for word, times in word_counts.items():
        for piece, count in expected_counts(build_lattice(root, word), probabilities).items():
            counts[piece] += times * count
    total = sum(counts.values())
    return {piece: count / total for piece, count in counts.items()}


def removal_costs(probabilities: ByPiece) -> dict[str, float]:
    """The score that a text would lose, per token, if a piece gave way to its best other cut.

    >>> round(removal_costs({"a": 0.25, "b": 0.25, "ab": 0.5})["ab"], 2)
    1.04
    """
    root = build_trie(enumerate(probabilities))
    scores = {piece: log(probability) for piece, probability in probabilities.items()}
    costs = {}
    for piece in probabilities:
        if len(piece) > 1:  # a single character has no other cut
            lattice = build_lattice(root, piece)
            lattice[-1].remove(piece)
            instead = sum(scores[part] for part in best_cut(lattice, scores))
            costs[piece] = probabilities[piece] * (scores[piece] - instead)
    return costs
