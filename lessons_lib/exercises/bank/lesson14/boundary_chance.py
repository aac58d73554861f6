"""Exercise 2: the chance of a boundary."""

from itertools import accumulate, product
from math import prod

import numpy as np

from lessons_lib.exercises.bank.lesson14 import BANANA, word_and_pieces
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.unigram_plain import all_cuts

Probabilities = dict[str, float]


def _word_probabilities_and_position(rng: np.random.Generator, size: int) -> Case:
    word, pieces = word_and_pieces(rng, size)
    probabilities = {piece: int(rng.integers(1, 10)) / 20 for piece in ["a", "b", *pieces]}
    return word, probabilities, int(rng.integers(size + 1))


def _chance(cut: list[str], probabilities: Probabilities) -> float:
    return float(prod(probabilities[piece] for piece in cut))


def _total(word: str, probabilities: Probabilities) -> float:
    return sum(_chance(cut, probabilities) for cut in all_cuts(word, probabilities))


def _undivided(word: str, probabilities: Probabilities, position: int) -> float:
    return _total(word[:position], probabilities) * _total(word[position:], probabilities)


def _boundary_chance(word: str, probabilities: Probabilities, position: int) -> float:
    return _undivided(word, probabilities, position) / _total(word, probabilities)


def _only_the_left(word: str, probabilities: Probabilities, position: int) -> float:
    return _total(word[:position], probabilities) / _total(word, probabilities)


def _every_cut_alike(word: str, probabilities: Probabilities, position: int) -> float:
    return _boundary_chance(word, dict.fromkeys(probabilities, 1.0), position)


def _only_the_best(word: str, probabilities: Probabilities, position: int) -> float:
    best = max(all_cuts(word, probabilities), key=lambda cut: _chance(cut, probabilities))
    return float(position in accumulate(map(len, best), initial=0))


RARE = {"a": 1e-9, "b": 2e-9, "ab": 6e-18, "c": 1 - 3e-9}

EXERCISE = Exercise(
    solution=_boundary_chance,
    examples=[
        *(("바나나", BANANA, position) for position in range(4)),
        ("귤", BANANA, 1),
        ("귤바나", BANANA, 1),
        ("나나나나나", BANANA, 2),
    ],
    random_case=_word_probabilities_and_position,
    more_cases=lambda: [
        *product(
            texts("ab", 3, 1), [{"a": 0.1, "b": 0.2, "ab": 0.3, "aa": 0.15, "bab": 0.25}], range(4)
        ),
        *(("aab", RARE, position) for position in range(4)),
        *(("a" * 20 + "b", RARE, position) for position in (5, 20)),
    ],
    hints=[
        "For a short word you may go through `all_cuts`: add up the probabilities of the cuts "
        "that have the boundary, and divide by the sum of all.",
        "There is a quicker way. A cut with that boundary is any cut of `word[:position]`, "
        "followed by any cut of `word[position:]`. So multiply those two sums.",
    ],
    mistakes={
        _undivided: "You add up the right cuts, but their sum is not yet a share. Divide it by "
        "the sum of all the word's cuts.",
        _only_the_left: "You use only the cuts that lead up to the position. Each goes on "
        "through the rest of the word, so multiply by the sum for that part too.",
        _every_cut_alike: "You count the cuts. A likely cut is drawn more often than an "
        "unlikely one, so weigh each by its probability.",
        _only_the_best: "You look only at the best cut. Any cut may be drawn.",
    },
    properties={
        "Your result is not between 0 and 1, as a chance must be.": lambda chance, *_: (
            0 <= chance <= 1 + 1e-9
        ),
    },
    features={
        "the position is at an end of the word": lambda word, _, at: at in (0, len(word)),
        "the word has several cuts": lambda word, pieces, _: all_cuts(word, pieces)[1],
    },
    allows=lambda word, probabilities, position: (
        word
        and 0 <= position <= len(word)
        and set(word) <= set(probabilities)
        and all(piece and 0 < p <= 1 for piece, p in probabilities.items())
    ),
)
