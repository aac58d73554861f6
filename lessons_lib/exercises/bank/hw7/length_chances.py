"""Exercise 3: how many tokens a drawn cut has."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.bank.hw7 import (
    BANANA,
    KINDS_OF_WORD,
    LONG_PIECE,
    OVERLAPPING,
    RARE,
    RUNS,
    Probabilities,
    can_spell,
    endings,
    word_and_model,
)
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Effort, Exercise, length_of
from lessons_lib.exercises.inputs import texts


def _by_length(word: str, probabilities: Probabilities, join: Callable[..., Floats]) -> Floats:
    """For each number of tokens, the cuts' probabilities, put together by `join`."""
    sums = {"": np.array([1.0] + [0.0] * len(word))}
    for end in range(len(word)):
        text = word[: end + 1]
        ways = [sums[text.removesuffix(p)] * probabilities[p] for p in endings(text, probabilities)]
        sums[text] = np.roll(join(ways, axis=0), 1)  # one token more
    return sums[word]


def _shares(sums: Floats) -> list[float]:
    return list(sums / sums.sum())


def _length_chances(word: str, probabilities: Probabilities) -> list[float]:
    return _shares(_by_length(word, probabilities, np.sum))


def _is_rare(word: str, probabilities: Probabilities) -> bool:
    return bool(_by_length(word, probabilities, np.sum).sum() < 1e-6)


EXERCISE = Exercise(
    solution=_length_chances,
    examples=[
        ("바나나", BANANA),
        ("귤", BANANA),
        ("바나", BANANA),
        ("나바귤", BANANA),
        ("aaaaa", RUNS),
        ("ab" * 10, LONG_PIECE),
    ],
    random_case=word_and_model,
    more_cases=lambda: [
        *product(texts("ab", 4, 1), [OVERLAPPING]),
        *product(["aab", "abab"], [RARE]),
    ],
    hints=[
        "Lesson 14's forward sums keep one number for each position. Keep a list there instead: "
        "one sum for each number of tokens.",
        "A piece from `start` to `end` takes the cuts that reach `start` in k tokens, and makes "
        "them cuts that reach `end` in k + 1. Multiply by its probability, and add.",
        "At the start there is one cut, of no tokens, with probability 1. At the end, divide the "
        "last list by its sum.",
    ],
    mistakes={
        lambda word, probabilities: _by_length(word, probabilities, np.sum): (
            "Those are the cuts' own probabilities. Divide by their total, so that they add up "
            "to 1."
        ),
        lambda word, probabilities: _length_chances(word, dict.fromkeys(probabilities, 1.0)): (
            "You count the cuts as if all were equally likely. Weigh each by its probability."
        ),
        lambda word, probabilities: _shares(_by_length(word, probabilities, np.max)): (
            "You keep only the best cut of each length. Add up all of them."
        ),
        lambda word, probabilities: _length_chances(word, probabilities)[1:]: (
            "Your list starts at one token. Item 0 is the chance of no tokens, which is 0."
        ),
    },
    properties={
        "Your list has {yours} items, not {expected}.": length_of,
        "Your chances add up to {yours}, not {expected}.": lambda chances, *_: math.fsum(chances),
        "Your cuts have {yours} tokens on average, not {expected}.": lambda chances, *_: math.fsum(
            tokens * chance for tokens, chance in enumerate(chances)
        ),
    },
    features={
        **KINDS_OF_WORD,
        "a word's probability is tiny, so that rounding or an added number changes it": _is_rare,
    },
    allows=lambda word, probabilities: can_spell([word], probabilities),
    effort=Effort(
        cases=[("a" * 40, RUNS), ("aab" * 20, RARE)],
        max_steps=400_000,
        diagnosis="Your chances are right on short words, but 40 characters have billions of "
        "cuts. Do not list them: keep sums for each position.",
    ),
    agree=same_however_small,
)
