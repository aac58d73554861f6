"""Exercise 2: RoPE in the half layout."""

import math
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, waves
from lessons_lib.positions import pair_angles, rope, rotate_pairs


def _rope_half(x: Floats, positions: Integers, base: float) -> Floats:
    return rope(x, positions, layout="half", base=base)


def _rope_case(rng: np.random.Generator, size: int) -> Case:
    n, dim = (size + 1) // 2, 2 * int(rng.integers(1, 2 + size // 3))
    shape = (n, dim) if size % 2 else (2, n, dim)
    x = rng.integers(-3, 4, shape).astype(float)
    return x, np.arange(n) + rng.integers(10), int(rng.choice([100, 10_000]))


def _arrows(x: Floats) -> Any:
    """Each pair as one complex number."""
    first, second = np.split(np.asarray(x), 2, axis=-1)
    return first + 1j * second


EXERCISE = Exercise(
    solution=_rope_half,
    examples=[
        (np.array([[1.0, 2.0, 0.0, 0.0]]), np.array([1]), 100),
        (np.arange(16.0).reshape(2, 2, 4), np.array([3, 4]), 10_000),
        (np.array([[1.0, 2], [3, 4], [5, 6]]), np.array([7, 0, 7]), 100),
        (np.arange(24.0).reshape(3, 1, 8) / 4, np.array([5000]), 100_000),
        (np.arange(12.0).reshape(1, 2, 6), np.array([0, 5]), 500.0),
    ],
    random_case=_rope_case,
    more_cases=lambda: [
        (waves(3, 4), np.array([0.5, 2.25, -1.5]), 100),
        *(
            (waves(*heads, n, dim), np.arange(n)[::-1] * 3, 100)
            for heads in ((), (1,), (2,), (4,))
            for n in (1, 2, 4)
            for dim in (2, 4, 6)
        ),
        *((waves(2, 4) * scale, np.array([1, 70_001]), 10_000) for scale in SCALES),
    ],
    hints=[
        "With `half = x.shape[-1] // 2`, all the first members of the pairs are "
        "`x[..., :half]`, and all the second members `x[..., half:]`.",
        "The speeds are `base ** (-np.arange(half) / half)`. `np.outer(positions, speeds)` "
        "gives the angles, [n, half], which broadcast over the heads.",
        "Turn the two halves as in the first exercise, then `np.concatenate` with `axis=-1`.",
    ],
    mistakes={
        lambda x, positions, base: rope(x, positions, layout="interleaved", base=base): "That "
        "is the interleaved layout. Here dimension i pairs with i + dim / 2.",
        lambda x, positions, base: _rope_half(x, np.arange(len(positions)), base): "You count "
        "from 0. With a KV cache the new tokens come later: use `positions`.",
        lambda x, positions, base: _rope_half(x, positions, 10_000): "You always use the base "
        "10,000. Use the argument: SmolLM2's is different.",
        lambda x, positions, base: _rope_half(x, -positions, base): "You turn clockwise. The "
        "minus sign belongs in the first half.",
        lambda x, positions, base: rotate_pairs(
            x, pair_angles(positions, x.shape[-1], base=math.sqrt(base)), "half"
        ): "Your speeds fall too slowly. The exponent for pair i is −2i / dim, not −i / dim.",
    },
    properties={
        "Your result has the shape {yours}, but `x` has the shape {expected}.": lambda result, *_: (
            list(np.shape(result))
        ),
        "A pair, dimensions i and i + dim / 2, changes its length. A turn keeps it: look at "
        "the signs, at which numbers are paired, and at whether both come from the old "
        "values.": lambda result, x, *_: np.allclose(abs(_arrows(result)), abs(_arrows(x))),
        "Your first pair turns by the wrong angle. Its speed is 1, so its angle is the "
        "position itself.": lambda result, *case: np.allclose(
            _arrows(result)[..., 0], _arrows(_rope_half(*case))[..., 0]
        ),
        "Your first pair is right, but a later pair turns at the wrong speed. Look at the "
        "base and its exponent.": lambda result, *case: np.allclose(result, _rope_half(*case)),
    },
    features={
        "`x` has an axis for the heads": lambda x, positions, base: x.ndim == 3,
        "`x` has no axis for the heads": lambda x, positions, base: x.ndim == 2,
        "there is more than one pair": lambda x, positions, base: x.shape[-1] > 2,
        "there are several positions": lambda x, positions, base: len(positions) > 1,
        "the positions do not rise in steps of 1": lambda x, positions, base: any(
            np.diff(positions) != 1
        ),
    },
    forbids=["rope", "rotate_pairs", "pair_angles"],
)
