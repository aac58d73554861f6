"""Exercise 3: the snapshot to keep."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _stop_early(losses: list[float], patience: int) -> int:
    best = 0
    for index, loss in enumerate(losses):
        if loss < losses[best]:
            best = index
        if index - best == patience:
            break
    return best


def _where_it_stops(losses: list[float], patience: int) -> int:
    return min(_stop_early(losses, patience) + patience, len(losses) - 1)


def _ties_count_as_better(losses: list[float], patience: int) -> int:
    return _stop_early([loss - 1e-9 * index for index, loss in enumerate(losses)], patience)


def _never_starts_again(losses: list[float], patience: int) -> int:
    failures = [i for i in range(1, len(losses)) if losses[i] >= min(losses[:i])]
    return int(np.argmin(losses[: failures[patience - 1]] if failures[patience - 1 :] else losses))


def _losses_and_patience(rng: np.random.Generator, size: int) -> Case:
    return (rng.integers(2, 12, size) / 2).tolist(), int(rng.integers(1, 4))


EXERCISE = Exercise(
    solution=_stop_early,
    examples=[
        ([5.0, 3.0, 4.0, 3.5, 2.0], 2),
        ([5.0, 3.0, 4.0, 3.5, 2.0], 3),
        ([4.0], 1),
        ([2.0, 3.0, 1.0], 1),
        ([3.0, 3.0, 3.0, 1.0], 2),
        ([5.0, 6.0, 4.0, 6.0, 3.0, 6.0], 2),
        ([0.5, 0.25, 0.2499], 1),
        ([2000.0, 1500.0, 1800.0], 5),
    ],
    random_case=_losses_and_patience,
    more_cases=lambda: [
        *product(rows([0.0, 1.0, 2.0], 4, 2), [2]),
        *product(rows([1.0, 2.0], 4, 1), [1, 3]),
        ([1.0, 1 - 1e-12, 1.0], 1),
        ([3e12, 2e12], 1),
        ([*np.linspace(9, 1, 300).tolist(), 2.0, 0.5], 1),
    ],
    hints=[
        "Go through the losses in order, and remember the index of the lowest so far.",
        "The distance from that index to the present one is how long you have waited. Stop "
        "when it reaches `patience`.",
    ],
    mistakes={
        lambda losses, patience: int(np.argmin(losses)): "You take the lowest of all the "
        "losses. Those that come after the stop would never have been seen.",
        _where_it_stops: "This is where training stops. Return the best snapshot before that.",
        lambda losses, patience: _stop_early(losses, patience + 1): "You wait one snapshot "
        "too long. Stop as soon as `patience` of them in a row have failed.",
        _ties_count_as_better: "You take an equal loss for a better one. It must be lower.",
        _never_starts_again: "Your count of failures goes on after a new best. It should "
        "start again from 0.",
    },
    properties={
        "Your result is not an index of `losses`.": lambda index, losses, patience: (
            index in range(len(losses))
        ),
        "An earlier snapshot is at least as good as the one that you chose.": (
            lambda index, losses, patience: np.argmin(losses[: index + 1]) == index
        ),
    },
    features={
        "two losses are equal": lambda losses, patience: len(set(losses)) < len(losses),
        "the first loss is the one to keep": lambda *case: _stop_early(*case) == 0,
        "the losses end before patience does": lambda losses, patience: (
            _stop_early(losses, patience) + patience >= len(losses)
        ),
        "a lower loss comes after the stop": lambda losses, patience: (
            _stop_early(losses, patience) != np.argmin(losses)
        ),
    },
    allows=lambda losses, patience: len(losses) > 0 and patience > 0,
)
