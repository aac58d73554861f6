"""Exercise 3: the vector least like the others."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.embeddings import cosine_similarity
from lessons_lib.exercises.bank.lesson08 import random_vectors
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, waves


def _cosine_totals(vectors: Floats) -> Floats:
    totals: Floats = _cosines(vectors).sum(axis=1)
    return totals


def _with_one_clear_stranger(rng: np.random.Generator, size: int) -> Case:
    while True:
        vectors = random_vectors(rng, 3 + size // 3, 2 + size // 4)
        least, next_least = np.sort(_cosine_totals(vectors))[:2]
        if next_least - least > 0.01:
            return (vectors,)


def _furthest(vectors: Floats) -> int:
    return int(np.linalg.norm(vectors[:, None] - vectors, axis=-1).sum(axis=1).argmax())


def _is_as_odd(index: int, vectors: Floats) -> bool:
    totals = _cosine_totals(vectors)
    return index in range(len(vectors)) and bool(totals[index] < totals.min() + 1e-9)


def _cosines(vectors: Floats) -> Floats:
    cosines: Floats = cosine_similarity(vectors[:, None], vectors)
    return cosines


def _furthest_from_the_mean(vectors: Floats) -> int:
    return int(cosine_similarity(vectors, vectors.mean(axis=0)).argmin())


def _scales_the_columns(vectors: Floats) -> int:
    scaled = vectors / np.linalg.norm(vectors, axis=0)
    return int((scaled @ scaled.T).mean(axis=1).argmin())


EXERCISE = Exercise(
    solution=lambda vectors: int(_cosine_totals(vectors).argmin()),
    examples=[
        (np.array([[1.0, 0.0], [9.0, 1.0], [0.0, 1.0]]),),
        (np.array([[1.0, 0.0], [2.0, 6.0], [9.0, 1.0]]),),
        (np.array([[1.0, 0.0], [0.0, 1.0]]),),
        (np.array([[-1.0, 0.0], [1.0, 0.1], [1.0, 0.3]]),),
        (np.array([[9.0, 1.0], [9.0, 2.0], [9.0, 4.0]]),),
        (np.array([[1.0, 0], [1, 0], [1, 0], [0, 1], [1, 3]]),),
        (np.array([[1e6, 0.0], [0.0, 1e-3], [1e-3, 1e-4]]),),
    ],
    random_case=_with_one_clear_stranger,
    more_cases=lambda: [
        *((waves(n, dim),) for n in (3, 4, 7, 12) for dim in (2, 3, 7)),
        *(
            (waves(4, 3) * np.roll([[scale], [1], [1], [1]], row),)
            for scale in SCALES
            for row in range(4)
        ),
        *((np.roll([[1, 0], [1, 1e-3], [1, 3e-3]], row, axis=0),) for row in range(3)),
    ],
    hints=[
        "Give each vector a score: the sum of its cosines to all the others.",
        "`cosine_similarity(vectors, v)` compares `v` with every row. `np.argmin` finds the "
        "position of the least score.",
    ],
    mistakes={
        lambda vectors: _cosine_totals(vectors).argmax(): "You pick the most typical vector. "
        "A high cosine means alike, so the odd one has the lowest.",
        lambda vectors: (vectors @ vectors.T).sum(axis=1).argmin(): "You use dot products, "
        "so a short vector looks odd whichever way it points. Use cosines.",
        lambda vectors: vectors[_cosine_totals(vectors).argmin()]: "That is the right row. "
        "Return its index, and not the vector itself.",
        _furthest: "You use distances, so a long vector looks odd whichever way it points. "
        "Use cosines.",
        lambda vectors: _cosines(vectors)[0].argmin(): "You compare every row with the first "
        "only. Each row needs its mean cosine to all the others.",
        lambda vectors: (
            abs(_cosines(vectors)).sum(axis=1).argmin()
        ): "You drop the cosines' signs, so opposite vectors count as alike.",
        _furthest_from_the_mean: "You compare each row with the mean vector, in which long "
        "rows count for more. Average the cosines.",
        lambda vectors: _cosines(vectors).min(axis=1).argmin(): "You go by the single lowest "
        "cosine, which two rows share. Each row needs the mean of its cosines.",
        _scales_the_columns: "You scale the columns to length 1. Each vector is a row.",
    },
    properties={
        "Your result is not the index of a row, counted from 0.": lambda index, vectors: (
            index in range(len(vectors))
        ),
        "The row that you pick has a mean cosine of {yours} to the others, but another has "
        "{expected}.": lambda index, vectors: (
            (_cosine_totals(vectors)[index] - 1) / (len(vectors) - 1)
        ),
    },
    features={
        "two rows are equal": lambda vectors: len(np.unique(vectors, axis=0)) < len(vectors),
        "the odd one is the first row": lambda vectors: _cosine_totals(vectors).argmin() == 0,
        "the odd one is the last row": lambda vectors: (
            _cosine_totals(vectors).argmin() == len(vectors) - 1
        ),
        "every mean cosine is positive": lambda vectors: _cosine_totals(vectors).min() > 1,
        "some cosine is negative": lambda vectors: _cosines(vectors).min() < 0,
        "the array is not square": lambda vectors: vectors.shape[0] != vectors.shape[1],
    },
    accepts=_is_as_odd,
)
