"""Exercise 4: what a text really loses with a piece."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from lessons_lib.exercises.bank.hw7 import (
    BANANA,
    LONG_PIECE,
    OVERLAPPING,
    RARE,
    RUNS,
    Probabilities,
    can_spell,
    endings,
    word_and_model,
)
from lessons_lib.exercises.exercise import Case, Effort, Exercise
from lessons_lib.exercises.inputs import texts

Counts = dict[str, int]
Join = Callable[[Iterable[float]], float]


def _text_model_and_piece(rng: np.random.Generator, size: int) -> Case:
    word, probabilities = word_and_model(rng, size)
    counts = {each: int(rng.integers(1, 5)) for each in (word, word[size // 2 :])}
    return counts, probabilities, str(rng.choice([p for p in probabilities if len(p) > 1]))


def _bits(word_counts: Counts, probabilities: Probabilities, join: Join = sum) -> float:
    bits = 0.0
    for word, count in word_counts.items():
        sums = {"": 1.0}
        for end in range(len(word)):
            text = word[: end + 1]
            last = endings(text, probabilities)
            sums[text] = join(sums[text.removesuffix(p)] * probabilities[p] for p in last)
        bits -= count * math.log2(sums[word])
    return bits


def _without(probabilities: Probabilities, piece: str) -> Probabilities:
    return {p: c / (1 - probabilities[piece]) for p, c in probabilities.items() if p != piece}


def _loss_without(word_counts: Counts, probabilities: Probabilities, piece: str) -> float:
    return _bits(word_counts, _without(probabilities, piece)) - _bits(word_counts, probabilities)


def _does_not_rescale(word_counts: Counts, probabilities: Probabilities, piece: str) -> float:
    return _bits(word_counts, probabilities | {piece: 0.0}) - _bits(word_counts, probabilities)


def _best_cuts_only(word_counts: Counts, probabilities: Probabilities, piece: str) -> float:
    after = _bits(word_counts, _without(probabilities, piece), max)
    return after - _bits(word_counts, probabilities, max)


_HALVES = {"a": 0.25, "b": 0.25, "ab": 0.5}

EXERCISE = Exercise(
    solution=_loss_without,
    examples=[
        ({"ab": 1}, _HALVES, "ab"),
        ({"ba": 3}, _HALVES, "ab"),
        ({"바나나": 2, "귤": 1}, BANANA, "바나"),
        ({"바나나": 5000, "나나": 3}, BANANA, "바나나"),
        ({"aaaaa": 1}, RUNS, "aa"),
        ({"ab" * 10: 1}, LONG_PIECE, "ab" * 10),
        ({}, _HALVES, "ab"),
    ],
    random_case=_text_model_and_piece,
    more_cases=lambda: [
        *(({word: 2}, OVERLAPPING, piece) for word in texts("ab", 4, 2) for piece in ("ab", "aba")),
        *(({word: 1}, RARE, "ab") for word in ("aab", "abab")),
    ],
    hints=[
        "Write a helper that gives a text's bits under any dict of probabilities, and call it "
        "twice.",
        "A word's probability is the last of its forward sums. Its bits are minus `math.log2` of "
        "that, once for each time that it occurs.",
        "For the second call, build a new dict without the piece, and divide each probability by "
        "`1 - probabilities[piece]`.",
    ],
    mistakes={
        _does_not_rescale: "You take the piece away, but do not share out its probability. The "
        "others must add up to 1 again.",
        _best_cuts_only: "You score each word by its best cut. Its probability is the sum over "
        "all its cuts.",
        lambda *case: -_loss_without(*case): (
            "Your sign is wrong: give the bits without the piece, minus the bits with it."
        ),
        lambda *case: _loss_without(*case) * math.log(2): (
            "You use the natural logarithm. Bits need base 2."
        ),
        lambda word_counts, *rest: _loss_without(dict.fromkeys(word_counts, 1), *rest): (
            "You count each word once. Multiply its bits by its count."
        ),
    },
    features={
        "a word's probability is tiny, so that rounding or an added number changes it": (
            lambda word_counts, probabilities, _: any(
                _bits({word: 1}, probabilities) > 20 for word in word_counts
            )
        ),
        "a word does not hold the piece": lambda word_counts, probabilities, piece: any(
            piece not in word for word in word_counts
        ),
        "a word occurs more than once": lambda word_counts, *_: max(word_counts.values()) > 1,
        "there are several words": lambda word_counts, *_: len(word_counts) > 1,
        "the text is better off without the piece": lambda *case: _loss_without(*case) < 0,
    },
    allows=lambda word_counts, probabilities, piece: (
        can_spell(word_counts, probabilities)
        and all(count > 0 for count in word_counts.values())
        and len(piece) > 1
        and piece in probabilities
    ),
    effort=Effort(
        cases=[({"a" * 60: 1}, RUNS, "aaa"), ({"aab" * 20: 2, "b" * 60: 3}, RARE, "ab")],
        max_steps=400_000,
        diagnosis="Your result is right on short words, but 60 characters have too many cuts to "
        "list. Use forward sums.",
    ),
)
