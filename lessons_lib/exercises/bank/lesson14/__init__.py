"""The exercises of lesson 14."""

import numpy as np

from lessons_lib.exercises.exercise import Case
from lessons_lib.exercises.exercise import Effort as Effort
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.tokenization.unigram_plain import all_cuts as all_cuts

BANANA = {"바": 0.1, "나": 0.2, "바나": 0.3, "나나": 0.25, "바나나": 0.05, "귤": 0.1}


def random_spelling(rng: np.random.Generator, length: int) -> str:
    return "".join(rng.choice(list("aab"), length))


def word_and_pieces(rng: np.random.Generator, size: int) -> Case:
    pieces = {random_spelling(rng, int(rng.integers(1, 4))) for _ in range(size + 2)}
    return random_spelling(rng, size), sorted(pieces)
