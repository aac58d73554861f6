"""Exercise 1: one position's sines and cosines."""

import math
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.bank.lesson10 import vector_at
from lessons_lib.exercises.exercise import Exercise, shape_of
from lessons_lib.positions import sinusoidal


def _sines_first(position: int, dim: int) -> Floats:
    return vector_at(position, dim).reshape(-1, 2).T.ravel()


def _cosine_first(position: int, dim: int) -> Floats:
    return vector_at(position, dim).reshape(-1, 2)[:, ::-1].ravel()


def _a_speed_for_each_dimension(position: int, dim: int) -> list[float]:
    waves = [math.sin, math.cos]
    return [waves[i % 2](position / 10_000 ** (i / dim)) for i in range(dim)]


EXERCISE = Exercise(
    solution=vector_at,
    examples=[
        (1, 4),
        (0, 2),
        (3, 2),
        (1000, 64),
        (5000, 6),
    ],
    random_case=lambda rng, size: (int(rng.integers(10 * size)), 2 * size),
    more_cases=lambda: [*product([0, 1, 2, 7], [2, 4, 6, 10]), (10_001, 6)],
    hints=[
        "There are `dim // 2` hands. Each gives two numbers: its sine, then its cosine.",
        "Hand i has turned by `position / 10_000 ** (2 * i / dim)` radians.",
    ],
    mistakes={
        _sines_first: "You put all the sines first. Some models do, but here each sine is "
        "followed by its own cosine.",
        _cosine_first: "Each of your pairs is the wrong way round: the sine comes first.",
        _a_speed_for_each_dimension: "Your cosine turns more slowly than its sine. The two "
        "numbers of a pair share one angle.",
        lambda position, dim: sinusoidal(position + 1, dim, base=100)[position]: "Your slow "
        "hands turn too fast. For pair i the exponent is 2i / dim, not i / dim.",
    },
    properties={
        "Your result has the shape {yours}, but one position's vector has the shape "
        "{expected}.": shape_of,
        "The sine and the cosine of one angle have squares that add up to 1. One of your "
        "pairs does not.": lambda vector, *_: np.allclose(
            np.square(vector).reshape(-1, 2).sum(axis=1), 1
        ),
        "Your first pair is {yours}. The first hand turns one radian a step, which gives "
        "{expected}.": lambda vector, *_: vector[:2],
        "Your first pair is right, but a later hand turns at the wrong speed. Look at the "
        "base and its exponent.": lambda vector, *case: np.allclose(vector, vector_at(*case)),
    },
    features={
        "there is more than one pair": lambda position, dim: dim > 2,
        "the position is not 0": lambda position, dim: position > 0,
    },
    allows=lambda position, dim: dim > 0 and dim % 2 == 0,
    forbids=["sinusoidal"],
)
