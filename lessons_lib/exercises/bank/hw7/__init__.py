"""The exercises of homework 7: Unigram and vocabularies."""

import math
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import numpy as np

from lessons_lib.tokenization.merging import Pair

Probabilities = dict[str, float]

BANANA = {"바": 0.1, "나": 0.2, "바나": 0.3, "나나": 0.25, "바나나": 0.05, "귤": 0.1}
RUNS = {"a": 0.5, "aa": 0.3, "aaa": 0.2}  # a long run has very many cuts
LONG_PIECE = {"a": 0.25, "b": 0.25, "ab" * 10: 0.5}
OVERLAPPING = {"a": 0.11, "b": 0.07, "ab": 0.29, "ba": 0.17, "aa": 0.13, "aba": 0.23}
RARE = {"a": 1e-4, "b": 2e-4, "ab": 7e-9, "c": 1 - 3e-4 - 7e-9}  # 60 letters have about 1e-230


def all_merges(tokens: list[bytes], count: int) -> list[list[Pair]]:
    """Every list of `count` merges that starts from `tokens`."""

    def longer(merges: list[Pair]) -> list[list[Pair]]:
        parts = dict.fromkeys([*tokens, *made_by(merges)])
        return [[*merges, pair] for pair in product(parts, parts) if pair not in merges]

    lists: list[list[Pair]] = [[]]
    for _ in range(count):
        lists = [each for merges in lists for each in longer(merges)]
    return lists


def merges_of(written: str) -> list[Pair]:
    """Merges from a text such as "a+b ab+c"."""
    pairs = (merge.encode().split(b"+") for merge in written.split())
    return [(left, right) for left, right in pairs]


def made_by(merges: Iterable[Pair]) -> list[bytes]:
    return [left + right for left, right in merges]


def random_merges(rng: np.random.Generator, size: int) -> list[Pair]:
    """Merges that each make a new token."""
    tokens = [b"a", b"b", b"c"]
    merges: list[Pair] = []
    while len(merges) < size:
        left, right = (tokens[i] for i in rng.integers(len(tokens), size=2))
        if left + right not in tokens and len(left + right) <= 6:
            tokens.append(left + right)
            merges.append((left, right))
    return merges


def are_merges(merges: list[Pair]) -> bool:
    """Whether no merge comes twice, and each part is a byte or is made earlier."""
    return len(set(merges)) == len(merges) and all(
        len(part) == 1 or part in made_by(merges[:rank])
        for rank, pair in enumerate(merges)
        for part in pair
    )


def word_and_model(rng: np.random.Generator, size: int) -> tuple[str, Probabilities]:
    word = "".join(rng.choice(list("ab"), size))
    starts = rng.integers(size, size=size)
    pieces = dict.fromkeys(["a", "b", "ab", *(word[i : i + rng.integers(2, 5)] for i in starts)])
    weights = rng.integers(1, 10, len(pieces))
    return word, dict(zip(pieces, (weights / weights.sum()).tolist()))


def can_spell(words: Iterable[str], probabilities: Probabilities) -> bool:
    return (
        all(word and set(word) <= probabilities.keys() for word in words)
        and all(piece and chance > 0 for piece, chance in probabilities.items())
        and math.isclose(sum(probabilities.values()), 1)
    )


def endings(text: str, probabilities: Probabilities) -> list[str]:
    """The pieces that can come last in a cut of `text`."""
    return [piece for piece in probabilities if text.endswith(piece)]


def chance_of(cut: Iterable[str], probabilities: Probabilities) -> float:
    return math.prod(probabilities[piece] for piece in cut)


KINDS_OF_WORD: dict[str, Callable[..., Any]] = {
    "the word is one character": lambda word, *_: len(word) == 1,
    "the whole word is a piece": lambda word, probabilities, *_: word in probabilities,
    "the word holds a piece of three characters or more": lambda word, probabilities, *_: any(
        len(piece) > 2 and piece in word for piece in probabilities
    ),
}
