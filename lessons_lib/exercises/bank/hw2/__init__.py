"""The exercises of homework 2: training with BPE."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from lessons_lib.exercises.exercise import Case
from lessons_lib.tokenization.training_plain import count_pairs, merge_pair, merge_steps

Word = tuple[str, ...]
Pair = tuple[str, str]
Words = Mapping[Word, int]


def spelled(**counts: int) -> Words:
    return {tuple(word): count for word, count in counts.items()}


def random_word(rng: np.random.Generator, size: int, symbols: Iterable[str] = "aabn") -> Word:
    return tuple(rng.choice(list(symbols), rng.integers(1, 4 + size // 2)).tolist())


def random_words(rng: np.random.Generator, size: int) -> Words:
    symbols = ("aabn", "aaB ", ["a", "a", "th", "e"])[rng.integers(3)]
    return {random_word(rng, size, symbols): int(rng.integers(1, 6)) for _ in range(1 + size // 3)}


def word_and_pair(rng: np.random.Generator, size: int) -> Case:
    symbols = ["a", "a", "b", "b", "ab"]
    return random_word(rng, 2 * size, symbols), tuple(rng.choice(symbols, 2).tolist())


def merged_words(words: Words, pair: Pair) -> Words:
    merged: Counter[Word] = Counter()
    for word, count in words.items():
        merged[merge_pair(word, pair)] += count
    return merged


def once_each(words: Words) -> Words:
    return dict.fromkeys(words, 1)


def places_of(word: Word, pair: Pair) -> list[int]:
    return [i for i in range(len(word)) if word[i : i + 2] == pair]


def merges_until(words: Words, min_count: int, *, ties: str = "greatest") -> list[Pair]:
    merges = []
    for step in merge_steps(words, ties=ties):
        if step.pair_counts[step.pair] < min_count:
            break
        merges.append(step.pair)
    return merges


def is_a_text(words: Words) -> bool:
    """As in training, no two words spell the same, so a merge never makes them one."""
    spellings = {"".join(word) for word in words}
    return len(spellings) == len(words) and all(
        word and all(word) and count > 0 for word, count in words.items()
    )


def has_a_run(word: Word) -> bool:
    return any(a == b == c for a, b, c in zip(word, word[1:], word[2:]))


def repeats_a_pair(word: Word) -> bool:
    return len(set(pairwise(word))) < len(word) - 1


WEIGHTS = "You treat every word as if it occurred once. Weigh each by its count."
KINDS_OF_WORDS: dict[str, Callable[..., Any]] = {
    "`words` is empty": lambda words, *_: not words,
    "the words hold no pair": lambda words, *_: not count_pairs(words),
    "there are several words": lambda words, *_: len(words) > 1,
    "a word's count is above 1": lambda words, *_: max(words.values()) > 1,
    "a word has only one symbol": lambda words, *_: min(map(len, words)) == 1,
    "a symbol has several characters": lambda words, *_: any(
        len(s) > 1 for word in words for s in word
    ),
    "a symbol holds a space": lambda words, *_: any(" " in s for word in words for s in word),
    "pairs overlap, as in `z z z`": lambda words, *_: any(map(has_a_run, words)),
    "a word holds the same pair twice": lambda words, *_: any(map(repeats_a_pair, words)),
    "a word holds the same symbol twice": lambda words, *_: any(
        len(set(word)) < len(word) for word in words
    ),
}
AWKWARD_MERGES = [
    (("ab", "c"), ("a", "bc")),
    (("a", "bc", "ab", "c", "abc"), ("ab", "c")),
    (("n", "a"), ("a", "n")),
    (("a",), ("a", "a")),
    (("a", "n"), ("a", "n")),
    (tuple("aanna"), ("a", "n")),
    (tuple("zzzz"), ("z", "z")),
    (tuple("z" * 21), ("z", "z")),
    (("a b", "a", "b", "\n", "A", "b"), ("a", "b")),
    ((".", "*", "a", "*", "|", ",", "\\"), (".", "*")),
    (("봄", "비", "🐇"), ("봄", "비")),
]
