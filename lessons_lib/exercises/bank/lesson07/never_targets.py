"""Exercise 2: the positions that are never predicted."""

from itertools import product

import numpy as np

from lessons_lib.exercises.bank.lesson07 import random_sizes, spare_tokens
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.windows import TokenWindows


def _sizes_that_fit(rng: np.random.Generator, size: int) -> Case:
    spare, max_length, stride = random_sizes(rng, size)
    return max_length + 1 + spare, max_length, stride


def _never_targets(n_tokens: int, max_length: int, stride: int) -> list[int]:
    counts = TokenWindows(range(n_tokens), max_length, stride).target_counts()
    return [position for position, count in enumerate(counts) if count == 0]


def _never_inputs(n_tokens: int, max_length: int, stride: int) -> list[int]:
    read = {i for inputs, _ in TokenWindows(range(n_tokens), max_length, stride) for i in inputs}
    return [position for position in range(n_tokens) if position not in read]


def _only_the_ends(n_tokens: int, max_length: int, stride: int) -> list[int]:
    last_start = range(0, n_tokens - max_length, stride)[-1]
    return [0, *range(last_start + max_length + 1, n_tokens)]


EXERCISE = Exercise(
    solution=_never_targets,
    examples=[
        (7, 3, 2),
        (9, 2, 3),
        (2, 1, 1),
        (10, 3, 3),
        (9, 3, 3),
        (100, 8, 4),
        (70, 9, 10),
        (40, 1, 20),
    ],
    random_case=_sizes_that_fit,
    more_cases=lambda: [*product(range(2, 10), range(1, 4), range(1, 6)), (300, 7, 9)],
    hints=[
        "Start with every position, and cross off each window's targets.",
        "The window at `start` has the targets `start + 1` to `start + max_length`, inclusive.",
    ],
    mistakes={
        _never_inputs: "Those are the positions that are never an input. Targets lie one "
        "place further on.",
        lambda *sizes: _never_targets(*sizes)[1:]: "You have missed position 0. Nothing "
        "comes before it, so it is never predicted.",
        _only_the_ends: "You find both ends, but a stride greater than the length leaves "
        "gaps in the middle too.",
    },
    properties={
        "You list a position that is not in the text.": lambda found, n, *_: (
            set(found) <= set(range(n))
        ),
        "You list a position that is a target of some window.": lambda found, *sizes: (
            set(found) <= set(_never_targets(*sizes))
        ),
        "You miss a position that is a target of no window.": lambda found, *sizes: (
            set(found) >= set(_never_targets(*sizes))
        ),
        "Your list is not sorted.": lambda found, *_: list(found) == sorted(found),
    },
    features={
        "the stride is greater than the length": lambda n, length, stride: stride > length,
        "the windows overlap": lambda n, length, stride: stride < length,
        "the last target is the text's last token": lambda *sizes: not spare_tokens(*sizes),
        "some tokens come after the last window": spare_tokens,
        "one more input would fit, but not its last target": lambda n, length, stride: (
            (n - length) % stride == 0
        ),
    },
    allows=lambda n, length, stride: 0 < length < n and stride > 0,
)
