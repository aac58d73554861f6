"""Exercise 5: the n most probable cuts."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product

import numpy as np

from lessons_lib.exercises.bank.hw7 import (
    BANANA,
    KINDS_OF_WORD,
    LONG_PIECE,
    OVERLAPPING,
    RARE,
    RUNS,
    Probabilities,
    can_spell,
    chance_of,
    endings,
    word_and_model,
)
from lessons_lib.exercises.exercise import Case, Effort, Exercise, length_of
from lessons_lib.exercises.inputs import texts

Cut = list[str]
Score = Callable[[Cut, Probabilities], float]


def _word_model_and_n(rng: np.random.Generator, size: int) -> Case:
    return *word_and_model(rng, size), int(rng.integers(1, 6))


def _search(word: str, probabilities: Probabilities, n: int, score: Score) -> list[Cut]:
    best: dict[str, list[Cut]] = {"": [[]]}
    for end in range(len(word)):
        text = word[: end + 1]
        cuts = [[*c, p] for p in endings(text, probabilities) for c in best[text.removesuffix(p)]]
        best[text] = sorted(cuts, key=lambda cut: -score(cut, probabilities))[:n]
    return best[word]


def _n_best(word: str, probabilities: Probabilities, n: int) -> list[Cut]:
    return _search(word, probabilities, n, chance_of)


def _one_for_each_last_piece(word: str, probabilities: Probabilities, n: int) -> list[Cut]:
    last = endings(word, probabilities)
    cuts = [[*_n_best(word.removesuffix(p), probabilities, 1)[0], p] for p in last]
    return sorted(cuts, key=lambda cut: -chance_of(cut, probabilities))[:n]


def _are_cuts(cuts: list[Cut], word: str, probabilities: Probabilities, n: int) -> bool:
    return all(
        isinstance(cut, list | tuple) and set(cut) <= probabilities.keys() and "".join(cut) == word
        for cut in cuts
    )


def _are_distinct(cuts: list[Cut], *_: object) -> bool:
    return len(set(map(tuple, cuts))) == len(cuts)


def _are_as_likely(cuts: list[Cut], word: str, probabilities: Probabilities, n: int) -> bool:
    """Cuts that tie may stand in either order, and either may take the last place."""
    best = _n_best(word, probabilities, n)
    chance = partial(chance_of, probabilities=probabilities)
    return (
        _are_cuts(cuts, word, probabilities, n)
        and _are_distinct(cuts)
        and len(cuts) == len(best)
        and all(map(math.isclose, map(chance, cuts), map(chance, best)))
    )


def _has_a_tie(word: str, probabilities: Probabilities, n: int) -> bool:
    chances = (chance_of(cut, probabilities) for cut in _n_best(word, probabilities, n + 1))
    return any(math.isclose(*pair) for pair in pairwise(chances))


EXERCISE = Exercise(
    solution=_n_best,
    examples=[
        *(("바나나", BANANA, n) for n in (1, 3, 9)),
        ("귤", BANANA, 2),
        ("바나나귤", BANANA, 3),
        ("귤바나나바나", BANANA, 5),
        ("aaaaa", RUNS, 4),
        ("ab" * 10, LONG_PIECE, 2),
    ],
    random_case=_word_model_and_n,
    more_cases=lambda: [
        *product(texts("ab", 4, 3), [OVERLAPPING], [2, 4]),
        *product(["aab", "abab"], [RARE], [1, 3]),
        ("aaaaaaa", RUNS, 50),
    ],
    hints=[
        "Viterbi's algorithm keeps the best way to reach each position. How many ways must you "
        "keep there, to be sure of the n best at the end?",
        "For each position keep a list of up to n pairs (probability, cut). The start has one: "
        "probability 1, and no pieces.",
        "For each piece that ends at a position, extend every cut that is kept at its start. Sort "
        "them all together, and keep the first n.",
    ],
    mistakes={
        _one_for_each_last_piece: "You keep only the best way to reach each position before the "
        "last. The second best cut may part from the best one early: keep n everywhere.",
        lambda *case: _n_best(*case)[::-1]: "Your cuts are in reverse. The most probable is first.",
        partial(_search, score=lambda cut, chances: -chance_of(cut, chances)): (
            "You keep the least probable cuts. Sort from the greatest probability down."
        ),
        partial(_search, score=lambda cut, chances: sum(chances[piece] for piece in cut)): (
            "You add the pieces' probabilities. Multiply them, or add their logarithms."
        ),
        lambda word, probabilities, n: [cut[::-1] for cut in _n_best(word, probabilities, n)]: (
            "Each of your cuts runs from its last piece to its first. Turn it round."
        ),
    },
    properties={
        "One of your cuts is not a list of pieces that spell the word.": _are_cuts,
        "You list a cut twice.": _are_distinct,
        "You give {yours} cuts, not {expected}.": length_of,
        "Your first cut has the probability {yours}, but the best has {expected}.": (
            lambda cuts, word, probabilities, n: chance_of(cuts[0], probabilities)
        ),
        "Your last cut has the probability {yours}, not {expected}.": (
            lambda cuts, word, probabilities, n: chance_of(cuts[-1], probabilities)
        ),
    },
    features={
        **KINDS_OF_WORD,
        "more than one cut is asked for": lambda word, probabilities, n: n > 1,
        "there are fewer than n cuts": lambda *case: len(_n_best(*case)) < case[2],
        "two cuts tie": _has_a_tie,
    },
    allows=lambda word, probabilities, n: can_spell([word], probabilities) and n > 0,
    accepts=_are_as_likely,
    effort=Effort(
        cases=[("a" * 40, RUNS, 3), ("aab" * 20, RARE, 2)],
        max_steps=400_000,
        diagnosis="Your cuts are right on short words, but 40 characters have billions of them. "
        "Keep only the n best at each position.",
    ),
)
