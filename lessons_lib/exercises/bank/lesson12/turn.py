"""Exercise 1: turning one pair."""

import cmath
import math
from itertools import product
from typing import Any

import numpy as np

from lessons_lib.exercises.exercise import Exercise, shape_of
from lessons_lib.exercises.inputs import SCALES, rows, waves


def _turn(vector: Any, angle: float) -> list[float]:
    a, b = vector
    return [a * math.cos(angle) - b * math.sin(angle), a * math.sin(angle) + b * math.cos(angle)]


def _overwrites_a(vector: Any, angle: float) -> list[float]:
    new_a = _turn(vector, angle)[0]
    return [new_a, _turn([new_a, vector[1]], angle)[1]]


EXERCISE = Exercise(
    solution=_turn,
    examples=[
        (np.array([1.0, 0.0]), 1.0),
        (np.array([3.0, 4.0]), 0.5),
        (np.array([1, 2]), 1.0),
        (np.array([0.0, 0.0]), 1.0),
        (np.array([0.0, 1.0]), math.pi / 2),
        (np.array([-0.5, 2.5]), 0.0),
        (np.array([1e6, -1e-3]), -100.0),
    ],
    random_case=lambda rng, size: (
        rng.integers(-size, size + 1, 2).astype(float),
        round(rng.uniform(-size, size), 1),
    ),
    more_cases=lambda: [
        *product(map(np.array, rows([-1.0, 0.0, 2.0], 2, 2)), [-2.0, 1e-4, math.pi, 7.0, 400.0]),
        *((waves(2) * scale, 1.0) for scale in SCALES),
    ],
    hints=[
        "(1, 0) goes to (cos, sin), and (0, 1) goes to (−sin, cos).",
        "(a, b) is a times the first of those plus b times the second. So is its turned form.",
    ],
    mistakes={
        lambda vector, angle: _turn(vector, -angle): "You turn clockwise. The minus sign "
        "belongs in the first coordinate.",
        lambda vector, angle: _turn(vector, math.radians(angle)): "The angle is in radians "
        "already, which is what `np.cos` and `np.sin` take.",
        _overwrites_a: "Your second coordinate uses the new first one. Both must come from "
        "the old values.",
    },
    properties={
        "Your result has the shape {yours}, but an arrow has the shape {expected}.": shape_of,
        "Your arrow has the length {yours}, but turning keeps "
        "its length of {expected}.": lambda result, *_: math.hypot(*result),
        "Your arrow has the right length, but has turned by {yours} radians, where {expected} "
        "is right.": lambda result, vector, angle: round(
            cmath.phase(complex(*result) / complex(*vector.tolist())), 6
        ),
    },
    features={
        "the vector holds integers, in an array that "
        "cannot store fractions": lambda vector, angle: vector.dtype.kind == "i",
        "the vector's first number is negative": lambda vector, angle: vector[0] < 0,
        "the vector's first number is not 0": lambda vector, angle: vector[0] != 0,
        "the vector's second number is not 0": lambda vector, angle: vector[1] != 0,
    },
)
