"""The exercises of lesson 03."""

import numpy as np

from lessons_lib.exercises.exercise import Case as Case
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.tokenization.subwords import apply_merges as apply_merges
from lessons_lib.tokenization.training_plain import count_pairs as count_pairs
from lessons_lib.tokenization.training_plain import merge_pair as merge_pair
from lessons_lib.tokenization.training_plain import merge_steps as merge_steps

Pair = tuple[str, str]
Words = dict[tuple[str, ...], int]


def random_words(rng: np.random.Generator, size: int) -> Words:
    symbols = ["a", "a", "b", "n"] if size % 3 else ["a", "b", "ab", "ba"]
    spellings = (rng.choice(symbols, rng.integers(2, size + 3)) for _ in range(1 + size // 3))
    return {tuple(letters.tolist()): int(rng.integers(1, 6)) for letters in spellings}


def has_long_symbols(words: Words, *_: Pair) -> bool:
    return any(len(symbol) > 1 for word in words for symbol in word)
