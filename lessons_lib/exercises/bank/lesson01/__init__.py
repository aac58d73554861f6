"""The exercises of lesson 01."""

import numpy as np

from lessons_lib.exercises.exercise import Case as Case
from lessons_lib.exercises.exercise import Exercise as Exercise

TOKENS = ["<end>", "봄", "비", "rain", " in", " May", "!"]


def tokens_and_ids(rng: np.random.Generator, size: int) -> tuple[list[str], list[int]]:
    tokens = [str(token) for token in rng.permutation(TOKENS)[: size + 1]]
    return tokens, rng.integers(len(tokens), size=size).tolist()


def are_ids(tokens: list[str], ids: list[int]) -> bool:
    return all(0 <= i < len(tokens) for i in ids)
