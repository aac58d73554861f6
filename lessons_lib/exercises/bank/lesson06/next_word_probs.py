"""Exercise 1: a model made of counts."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows

WORDS = ["the", "fox", "ate", "jam"]


def _words_and_word(rng: np.random.Generator, size: int) -> Case:
    return rng.choice(WORDS, 2 * size).tolist(), str(rng.choice(WORDS))


def _followers(words: Sequence[str], word: str) -> Counter[str]:
    return Counter(second for first, second in zip(words, words[1:]) if first == word)


def _shares(counts: Counter[str], total: int | None = None) -> dict[str, float]:
    return {word: count / (total or counts.total()) for word, count in counts.items()}


def _next_word_probs(words: list[str], word: str) -> dict[str, float]:
    return _shares(_followers(words, word))


EXERCISE = Exercise(
    solution=_next_word_probs,
    examples=[
        (["the", "fox", "ate", "the", "jam", "the", "fox", "ate", "the"], "the"),
        (["fox", "ate", "jam"], "ate"),
        (["fox"], "jam"),
        (["fox", "fox", "fox", "ate"], "fox"),
        (["The", "fox", "the", "jam", "then", "ate", "the", "Jam"], "the"),
        (["봄", "비", "봄", ".", "봄", "비"], "봄"),
        (["fox"], "fox"),
        ([], "fox"),
    ],
    random_case=_words_and_word,
    more_cases=lambda: [
        *product(rows(["a", "b", "ab"], 4), ["a"]),
        (["a", "b"] * 150 + ["a", "c"], "a"),
    ],
    hints=[
        "`zip(words, words[1:])` gives each word together with the one after it.",
        "Count the second word of each pair that begins with `word`. Then divide every count "
        "by the sum of the counts.",
    ],
    mistakes={
        lambda words, word: dict(_followers(words, word)): "Those are the counts. Divide each "
        "by their sum, so that they add up to 1.",
        lambda words, word: _shares(_followers(words, word), words.count(word)): "You divide "
        "by how often `word` occurs, but nothing follows the last word of the list. Divide by "
        "the number of followers.",
        lambda words, word: _shares(_followers(words, word), len(words)): "You divide by the "
        "length of the whole text. Only the words that follow `word` share its probability.",
        lambda words, word: _next_word_probs(words[::-1], word): "You count the words that "
        "come before `word`. A model needs the ones that come after.",
    },
    properties={
        "Your dictionary holds a word that never comes straight after `word`.": (
            lambda result, words, word: set(result) <= set(_followers(words, word))
        ),
        "A word that follows `word` is missing from your dictionary.": lambda result, words, word: (
            set(result) >= set(_followers(words, word))
        ),
        "Your probabilities add up to {yours}, not {expected}.": lambda result, *_: sum(
            result.values()
        ),
    },
    features={
        "nothing follows `word`": lambda words, word: not _followers(words, word),
        "`word` is the last of the list": lambda words, word: words[-1] == word,
        "`word` is the first of the list": lambda words, word: words[0] == word,
        "`word` is the last but one of the list": lambda words, word: words[-2] == word,
        "`word` follows itself": lambda words, word: word in _followers(words, word),
        "`word` occurs more than once": lambda words, word: words.count(word) > 1,
        "the same word follows `word` more than once": lambda words, word: (
            max(_followers(words, word).values()) > 1
        ),
    },
    allows=lambda words, word: bool(word),
)
