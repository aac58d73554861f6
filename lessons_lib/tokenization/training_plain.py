"""Byte-pair encoding as Sennrich et al. (2016) describe it: count the pairs, merge one, repeat."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

__all__ = ["MergeStep", "count_pairs", "merge_pair", "merge_steps"]

Symbol = TypeVar("Symbol", str, bytes)
Word: TypeAlias = tuple[Symbol, ...]
Pair: TypeAlias = tuple[Symbol, Symbol]


@dataclass(frozen=True)
class MergeStep(Generic[Symbol]):
    """One round of training: every pair's count, the pair that won, and the words afterwards."""

    pair_counts: Counter[Pair[Symbol]]
    pair: Pair[Symbol]
    words: Counter[Word[Symbol]]


def count_pairs(words: Mapping[Word[Symbol], int]) -> Counter[Pair[Symbol]]:
    """How often each symbol stands just before each other one, in order of first sight.

    >>> count_pairs({("l", "o", "w"): 5, ("l", "o", "g"): 2})
    Counter({('l', 'o'): 7, ('o', 'w'): 5, ('o', 'g'): 2})
    """
    counts: Counter[Pair[Symbol]] = Counter()
    for word, count in words.items():
        for pair in zip(word, word[1:]):
            counts[pair] += count
    return counts


def merge_pair(word: Word[Symbol], pair: Pair[Symbol]) -> Word[Symbol]:
    """Join each occurrence of `pair`, left to right.

    >>> merge_pair(("z", "z", "z"), ("z", "z"))
    ('zz', 'z')
    """
    left, right = pair
    merged: list[Symbol] = []
    for symbol in word:
        if symbol == right and merged and merged[-1] == left:
            merged[-1] = left + right
        else:
            merged.append(symbol)
    return tuple(merged)


def merge_steps(
    words: Mapping[Word[Symbol], int], *, ties: str = "greatest"
) -> Iterator[MergeStep[Symbol]]:
    """Merge the most frequent pair, again and again, until no pair is left.

    >>> [step.pair for step in merge_steps({("l", "o", "w"): 5, ("l", "o"): 2})]
    [('l', 'o'), ('lo', 'w')]
    """
    while counts := count_pairs(words):
        most = max(counts.values())
        tied = [pair for pair, count in counts.items() if count == most]
        best = max(tied) if ties == "greatest" else tied[0]
        merged: Counter[Word[Symbol]] = Counter()
        for word, count in words.items():
            merged[merge_pair(word, best)] += count
        words = merged
        yield MergeStep(counts, best, words)
