"""Exercise 3: the part of a cache that is still good."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _random_prompts(rng: np.random.Generator, size: int) -> Case:
    shared = rng.integers(1, 10, size // 2).tolist()
    cached, prompt = (shared + rng.integers(1, 4, rng.integers(4)).tolist() for _ in range(2))
    return cached, prompt or [1]


def _reusable(cached: list[int], prompt: list[int]) -> int:
    kept = 0
    for old, new in zip(cached, prompt[:-1]):
        if old != new:
            break
        kept += 1
    return kept


EXERCISE = Exercise(
    solution=_reusable,
    examples=[
        ([1, 7, 8, 2], [1, 7, 9, 2, 5]),
        ([1, 7], [1, 7]),
        ([1, 7], [1, 7, 8, 2]),
        ([1, 7, 8], [1, 7, 8, 2]),
        ([1, 7, 8, 2], [1, 7, 8]),
        ([3, 7, 8], [1, 7, 8, 2]),
        ([0, 0, 5], [0, 0, 0, 5]),
        ([1000, 2000], [int("1000"), int("2000"), 3]),  # equal, and not the same objects
        ([], [1, 7]),
        ([1], [1]),
    ],
    random_case=_random_prompts,
    more_cases=lambda: [
        *product(rows([0, 1], 3), rows([0, 1], 3, 1)),
        ([1, 23, 4], [1, 2, 34]),
        ([5] * 300 + [1, 5], [5] * 302 + [2]),
    ],
    hints=[
        "A key or a value depends on its own id and on every id before it. What does that "
        "mean for the positions after the first difference?",
        "Count the pairs of `zip(cached, prompt)` until two ids differ. The answer is at most "
        "`len(prompt) - 1`.",
    ],
    mistakes={
        lambda cached, prompt: _reusable(cached, [*prompt, 0]): "You keep the whole prompt "
        "when all of it is cached. Its last id must be read again, to get the logits.",
        lambda cached, prompt: sum(a == b for a, b in zip(cached, prompt[:-1])): "You count "
        "ids that match after a difference. Their keys and values were made from other ids "
        "before them, so stop at the first difference.",
        lambda cached, prompt: max(_reusable(cached, [*prompt, 0]) - 1, 0): "You always give "
        "up one position. That is needed only when the whole prompt is in the cache.",
        lambda cached, prompt: min(len(cached), len(prompt) - 1): "You compare only the "
        "lengths. The cache is good only as far as the ids are the same.",
    },
    properties={
        "You keep more positions than the cache holds.": lambda n, cached, _: n <= len(cached),
        "You leave no id of the prompt to be read.": lambda n, _, prompt: n < len(prompt),
        "You keep a position whose id has changed.": lambda n, cached, prompt: (
            cached[:n] == prompt[:n]
        ),
    },
    features={
        "the cache is empty": lambda cached, prompt: not cached,
        "the whole prompt is cached": lambda cached, prompt: cached[: len(prompt)] == prompt,
        "the prompt begins with all that is cached": lambda cached, prompt: (
            prompt[: len(cached)] == cached
        ),
    },
    allows=lambda cached, prompt: bool(prompt),
)
