"""Exercise 2: the cosine of two vectors."""

from itertools import product

import numpy as np

from lessons_lib.embeddings import cosine_similarity
from lessons_lib.exercises.bank.lesson08 import random_vectors
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import SCALES, rows, waves

EXERCISE = Exercise(
    solution=lambda a, b: float(cosine_similarity(a, b)),
    examples=[
        (np.array([3.0, 4.0]), np.array([8.0, 6.0])),
        (np.array([1.0, 0.0]), np.array([-2.0, 0.0])),
        (np.array([1.0, 0.0]), np.array([0.0, 2.0])),
        (np.array([2.0]), np.array([3.0])),
        (np.array([1.0, -1.0]), np.array([2.0, 1.0])),
        (np.array([3e-6, 4e-6]), np.array([4e-6, 3e-6])),
        (np.array([3e9, 4e9]), np.array([1e-3, 0.0])),
    ],
    random_case=lambda rng, size: tuple(random_vectors(rng, 2, size + 1)),
    more_cases=lambda: [
        *product(
            map(np.array, rows([-1.0, 0.0, 2.0], 2, 2)[:4]),
            map(np.array, [[1.0, 1.0], [-2.0, 3.0]]),
        ),
        *((waves(3) * scale, waves(4)[1:] * other) for scale in SCALES for other in (1, scale)),
        (np.array([1.0, 0.0]), np.array([1e-7, 1.0])),
        tuple(waves(2, 300)),
    ],
    hints=[
        "`a @ b` is the dot product. A vector's length is the square root of `a @ a`.",
        "Divide the dot product by both lengths. Mind the brackets.",
    ],
    mistakes={
        lambda a, b: a @ b: "That is the dot product, which grows with the vectors. Divide "
        "by both lengths.",
        lambda a, b: a @ b / ((a @ a) * (b @ b)): "You divide by the squared lengths. Take "
        "their square roots.",
        lambda a, b: a @ b / np.linalg.norm(a) * np.linalg.norm(b): "`x / y * z` multiplies "
        "by `z`. Put brackets round the two lengths.",
        lambda a, b: (
            a @ b / (np.linalg.norm(a) + np.linalg.norm(b))
        ): "You add the two lengths. Divide by their product.",
        lambda a, b: a @ b / np.linalg.norm(a): "You divide by the length of `a` only, so the "
        "result still grows with `b`.",
        lambda a, b: a @ b / (abs(a).sum() * abs(b).sum()): "You take a vector's length to be the "
        "sum of its numbers' sizes. It is the root of the sum of their squares.",
    },
    properties={
        "Your result is outside −1 to 1, where every cosine lies.": lambda result, a, b: (
            abs(result) <= 1 + 1e-9
        ),
        "Your result has not the sign of the dot product, as a cosine must.": lambda result, a, b: (
            result * np.sign(a @ b) >= 0
        ),
    },
    features={
        "the cosine is negative": lambda a, b: a @ b < 0,
        "the vectors differ in length": lambda a, b: a @ a != b @ b,
        "the vectors have more than two dimensions": lambda a, b: len(a) > 2,
        "a vector is very short": lambda a, b: min(a @ a, b @ b) < 1e-4,
        "a vector holds a 0": lambda a, b: not (a * b).all(),
    },
    forbids=["cosine_similarity"],
)
