"""Exercise 3: the matrix that moves every position."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.positions import pair_angles


def _offset_and_dim(rng: np.random.Generator, size: int) -> Case:
    return int(rng.integers(-2 * size, 2 * size + 1)), 2 + 2 * (size // 3)


def _from_angles(angles: Floats) -> Floats:
    matrix = np.zeros((2 * len(angles), 2 * len(angles)))
    for i, (cos, sin) in enumerate(zip(np.cos(angles), np.sin(angles))):
        matrix[2 * i : 2 * i + 2, 2 * i : 2 * i + 2] = [[cos, -sin], [sin, cos]]
    return matrix


def _shift_matrix(offset: int, dim: int) -> Floats:
    return _from_angles(pair_angles([offset], dim)[0])


def _speeds_by(offset: int, dim: int, *, step: int) -> Floats:
    return _from_angles(offset * 10_000.0 ** (-step * np.arange(dim // 2) / dim))


def _forgets_the_minus(offset: int, dim: int) -> Floats:
    matrix = _shift_matrix(offset, dim)
    return np.tril(matrix) - np.triu(matrix, 1)


def _between_pairs(matrix: Any, dim: int) -> Any:
    pair = np.arange(dim) // 2
    return np.array(matrix)[pair[:, None] != pair]


def _in_the_half_layout(offset: int, dim: int) -> Floats:
    order = [*range(0, dim, 2), *range(1, dim, 2)]
    return _shift_matrix(offset, dim).take(order, axis=0).take(order, axis=1)


def _turns_pair_0_rightly(matrix: Any, offset: int, dim: int) -> bool:
    return np.allclose(np.array(matrix)[:2, :2], _shift_matrix(offset, 2), atol=1e-5)


EXERCISE = Exercise(
    solution=_shift_matrix,
    examples=[
        (1, 2),
        (1, 4),
        (-2, 4),
        (0, 2),
        (9, 6),
        (0, 6),
        (-1, 2),
        (3, 16),
        (1000, 8),
        (-100, 10),
    ],
    random_case=_offset_and_dim,
    more_cases=lambda: [*product(range(-4, 5), [2, 4, 6]), (70_001, 6), (1, 64)],
    hints=[
        "Start with `dim = 2`. Which 2 × 2 matrix takes the row (sin a, cos a) to the row "
        "(sin(a + b), cos(a + b))?",
        "In `row @ matrix`, column j of the matrix says how much of each old number goes into "
        "new number j. Read each column off one of the two identities.",
        "Pairs do not mix, so the matrix is 0 but for a 2 × 2 block on its diagonal for each "
        "pair. A block's angle b is how far that pair turns in `offset` steps.",
    ],
    mistakes={
        lambda offset, dim: _shift_matrix(offset, dim).T: "Your matrix moves the other way: "
        "it is the transpose of the right one. The vector is a row, on the left of the `@`, "
        "and its sine comes first.",
        _forgets_the_minus: "Both sines in your block have the same sign, so it is not a "
        "rotation. One of the two identities has a minus.",
        partial(_speeds_by, step=0): "You turn every pair by the same angle. Each has a speed "
        "of its own.",
        partial(_speeds_by, step=1): "Your speeds fall too slowly. The exponent of pair i is "
        "-2i / dim, not -i / dim.",
        partial(_speeds_by, step=4): "Your speeds fall too fast. If your loop goes over the "
        "columns 0, 2, 4 and so on, its variable is 2i already.",
        lambda offset, dim: _shift_matrix(abs(offset), dim): (
            "You drop the sign of `offset`. A negative one turns the other way."
        ),
        lambda offset, dim: _shift_matrix(1, dim): (
            "You always move by one step. Each angle is `offset` times the pair's speed."
        ),
        _in_the_half_layout: (
            "You pair dimension i with i + dim / 2. Here a pair is two neighbours, 2i and 2i + 1."
        ),
        partial(_speeds_by, step=-2): (
            "Your speeds rise from pair to pair. The exponent has a minus."
        ),
    },
    properties={
        "Your matrix is not `[dim, dim]`.": lambda matrix, offset, dim: (
            np.shape(matrix) == (dim, dim)
        ),
        "Your matrix mixes different pairs. Outside the 2 × 2 blocks on its diagonal, it must be "
        "0.": (lambda matrix, offset, dim: np.allclose(_between_pairs(matrix, dim), 0, atol=1e-5)),
        "Your matrix changes the length of a vector, so one of its blocks is no rotation.": (
            lambda matrix, offset, dim: np.allclose(
                matrix @ np.transpose(matrix), np.eye(dim), atol=1e-5
            )
        ),
        "Pair 0, whose speed is 1, does not move on by `offset`. Try your first block on "
        "(sin p, cos p).": _turns_pair_0_rightly,
        "Pair 0 is right, but a later pair does not turn by `offset` times its own speed.": (
            lambda matrix, *case: np.allclose(matrix, _shift_matrix(*case), atol=1e-5)
        ),
    },
    features={
        "`offset` is negative": lambda offset, dim: offset < 0,
        "`offset` is 0": lambda offset, dim: offset == 0,
        "`offset` is more than one step": lambda offset, dim: abs(offset) > 1,
        "`offset` is large": lambda offset, dim: abs(offset) > 50,
        "there is more than one pair": lambda offset, dim: dim > 2,
    },
    allows=lambda offset, dim: dim > 0 and dim % 2 == 0,
)
