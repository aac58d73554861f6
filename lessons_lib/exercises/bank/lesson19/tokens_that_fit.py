"""Exercise 2: the length that a cache has room for."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import HUGE


def _tokens_that_fit(memory: int, blocks: int, groups: int, head_dim: int, bits: int) -> int:
    return 8 * memory // (2 * blocks * groups * head_dim * bits)


def _memory_and_model(rng: np.random.Generator, size: int) -> Case:
    blocks, groups, pairs = rng.integers(1, size + 2, 3).tolist()
    return int(rng.integers(4000 * size)), blocks, groups, 2 * pairs, int(rng.choice([4, 16, 32]))


EXERCISE = Exercise(
    solution=_tokens_that_fit,
    examples=[
        (100, 1, 1, 2, 32),
        (10**9, 30, 3, 64, 32),
        (2**34, 32, 8, 128, 16),
        (1000, 3, 2, 6, 4),
        (15, 1, 1, 2, 32),
        (16, 1, 1, 2, 32),
        (0, 2, 2, 2, 8),
    ],
    random_case=_memory_and_model,
    more_cases=lambda: [
        *product([0, 5, 6, 11, 12, 100], [1, 3], [1, 2], [1, 2], [4, 6, 8]),
        (HUGE, 1, 1, 1, 4),
        (3 * HUGE + 2, 3, 1, 1, 4),
        (2**14 * 2**45 - 1, 2, 8, 128, 32),
    ],
    hints=[
        "Count the numbers that one token leaves: a key and a value, each `head_dim` wide, in "
        "every group of every block.",
        "A byte is 8 bits. Divide the bits that you have by the bits of one token, with `//`.",
    ],
    mistakes={
        lambda memory, *model: _tokens_that_fit(2 * memory, *model): "You store keys alone. "
        "Each token leaves a value too.",
        lambda memory, *model: _tokens_that_fit(memory, *model) // 8: "You take bits for "
        "bytes. `memory` is in bytes, and each holds 8 bits.",
        lambda memory, blocks, *rest: _tokens_that_fit(memory, 1, *rest): "You count one "
        "block. Each block has a cache of its own.",
        lambda memory, *model: -_tokens_that_fit(-memory, *model): "You round up, so the last "
        "token does not fit.",
    },
    properties={
        "Your result is not a whole number of tokens.": lambda count, *_: count == int(count),
        "That many tokens need more memory than there is.": lambda count, *case: (
            count <= _tokens_that_fit(*case)
        ),
        "There is room for more tokens than that.": lambda count, *case: (
            count >= _tokens_that_fit(*case)
        ),
    },
    features={
        "a number takes less than a byte": lambda *case: case[-1] < 8,
        "a number does not take 32 bits": lambda *case: case[-1] != 32,
        "there are several groups": lambda memory, blocks, groups, *_: groups > 1,
    },
    allows=lambda memory, *model: memory >= 0 and min(model) > 0,
)
