"""Exercise 2: what one merge saves."""

from itertools import product

import numpy as np

from lessons_lib.exercises.bank.lesson03 import Pair, Words, has_long_symbols, random_words
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.training_plain import count_pairs, merge_pair


def _words_and_pair(rng: np.random.Generator, size: int) -> Case:
    return random_words(rng, size), tuple(rng.choice(list("aab"), 2).tolist())


def _tokens_saved(words: Words, pair: Pair) -> int:
    return sum((len(word) - len(merge_pair(word, pair))) * count for word, count in words.items())


def _once_a_word(words: Words, pair: Pair) -> int:
    return sum(count for word, count in words.items() if pair in zip(word, word[1:]))


def _searches_the_spelling(words: Words, pair: Pair) -> int:
    return sum("".join(word).count("".join(pair)) * count for word, count in words.items())


def _ends_with_half_the_pair(words: Words, pair: Pair) -> bool:
    return any(word[-1] == pair[0] for word in words)


EXERCISE = Exercise(
    solution=_tokens_saved,
    examples=[
        ({("z", "z", "z"): 2}, ("z", "z")),
        ({("a", "n", "a", "n"): 1}, ("a", "n")),
        ({("ba", "n"): 1}, ("a", "n")),
        ({}, ("a", "b")),
        ({("z",) * 4: 1, ("z",) * 5: 10}, ("z", "z")),
        ({("ab", "c"): 1, ("a", "bc"): 10}, ("a", "bc")),
        ({("b", "a"): 1, ("a",): 2, ("b",): 3}, ("a", "b")),
        ({("a", "a", "b", "b"): 3}, ("a", "b")),
        ({("ab", "a", "b"): 1}, ("a", "b")),
        ({(" ", ".", " ", "a"): 2}, (" ", ".")),
        ({("ca", "b"): 1, ("a", "bc"): 2}, ("a", "b")),
    ],
    random_case=_words_and_pair,
    more_cases=lambda: [
        *product([{tuple(word): 3} for word in texts("ab", 5, 1)], [("a", "a"), ("a", "b")]),
        ({("a", "b") * 150: 2, ("ab",): 7}, ("a", "b")),
    ],
    hints=[
        "Each join turns two tokens into one. How many joins fit into `z z z`?",
        "Compare a word's length before and after `merge_pair`, and weigh by its count.",
    ],
    mistakes={
        lambda words, pair: count_pairs(words)[pair]: "That is the pair's count. `z z z` "
        "holds the pair twice, but its middle symbol can be joined only once.",
        lambda words, pair: _tokens_saved(dict.fromkeys(words, 1), pair): "You count each "
        "word once. The saving is made every time that the word occurs.",
        _once_a_word: "You save one token a word at most. A word can hold the pair twice.",
        _searches_the_spelling: "You search the joined-up word. A merge joins two whole "
        "symbols, and never reaches inside one.",
    },
    properties={
        "You save more tokens than the pair has occurrences, though each join "
        "saves just one.": lambda saved, words, pair: saved <= count_pairs(words)[pair],
        "Your saving is negative, though a merge never makes a text longer.": lambda saved, *_: (
            saved >= 0
        ),
    },
    features={
        "the pair's two symbols are the same": lambda words, pair: pair[0] == pair[1],
        "the pair overlaps itself, as in `z z z`": lambda words, pair: (
            count_pairs(words)[pair] > _tokens_saved(words, pair)
        ),
        "a word ends with the pair": lambda words, pair: any(word[-2:] == pair for word in words),
        "a word begins with the pair": lambda words, pair: any(word[:2] == pair for word in words),
        "a word ends with the pair's first symbol": _ends_with_half_the_pair,
        "a word can be merged in two places": lambda words, pair: (
            _tokens_saved(words, pair) > _once_a_word(words, pair)
        ),
        "a symbol has several characters": has_long_symbols,
        "there are several words": lambda words, pair: len(words) > 1,
    },
    allows=lambda words, pair: True,
)
