"""Exercise 1: probabilities under a mask."""

from collections.abc import Callable
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.constraints.plain import Mask
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise, total_of
from lessons_lib.exercises.inputs import distributions, is_a_distribution, rows
from lessons_lib.sampling import softmax


def _probs_and_mask(rng: np.random.Generator, size: int) -> Case:
    return rng.multinomial(20, np.ones(size + 1) / (size + 1)) / 20, rng.random(size + 1) < 0.6


def _masked_probs(probs: Floats, allowed: Mask) -> Floats:
    kept: Floats = probs * allowed
    if not kept.any():
        raise ValueError("the allowed tokens have no probability")
    return kept / float(kept.sum())


def _after_checking(wrong: Callable[[Floats, Mask], Floats]) -> Callable[[Floats, Mask], Floats]:
    """A mistake that does raise the ValueError."""

    def attempt(probs: Floats, allowed: Mask) -> Floats:
        _masked_probs(probs, allowed)
        return wrong(probs, allowed)

    return attempt


EXERCISE = Exercise(
    solution=_masked_probs,
    examples=[
        (np.array([0.5, 0.3, 0.2]), np.array([False, True, True])),
        (np.array([0.5, 0.5]), np.array([True, True])),
        (np.array([0.0, 0.9, 0.1]), np.array([True, False, True])),
        (np.array([1 - 4e-12, 1e-12, 3e-12]), np.array([False, True, True])),
        (np.array([0.5, 0.5]), np.array([False, False])),
        (np.array([1.0, 0.0]), np.array([False, True])),
    ],
    random_case=_probs_and_mask,
    more_cases=lambda: [
        *product(distributions(3, 2), map(np.array, rows([False, True], 3, 3))),
        *(
            (np.array([1.0, tiny, 3 * tiny]), np.array([first, True, True]))
            for tiny in (1e-30, 1e-200)
            for first in (False, True)
        ),
    ],
    hints=[
        "A forbidden token gets probability 0. What do the others then add up to?",
        "`probs * allowed` gives a new array with the zeros in place. Look at its sum before "
        "you divide by it.",
    ],
    mistakes={
        _after_checking(lambda probs, allowed: probs * allowed): "The right tokens are struck "
        "out, but the rest no longer add up to 1. Divide by their sum.",
        _after_checking(
            lambda probs, allowed: softmax(np.where(allowed, probs, -np.inf))
        ): "You treat the probabilities as logits, which changes their proportions. They need "
        "no softmax: divide by their sum.",
        _after_checking(lambda probs, allowed: _masked_probs(probs, allowed)[allowed]): "You "
        "leave the forbidden tokens out, so the ids shift. Keep them, with probability 0.",
    },
    properties={
        "Your result does not have one probability for each id.": lambda result, probs, _: (
            len(result) == len(probs)
        ),
        "A forbidden token still has some probability.": lambda result, _, allowed: (
            not np.asarray(result)[~allowed].any()
        ),
        "Your probabilities add up to {yours}, not {expected}.": total_of,
    },
    features={
        "no token is allowed": lambda probs, allowed: not allowed.any(),
        "an allowed token has probability 0": lambda probs, allowed: not probs[allowed].all(),
        "the allowed tokens have very little probability": lambda probs, allowed: (
            0 < probs[allowed].sum() < 1e-6
        ),
    },
    allows=lambda probs, allowed: len(probs) == len(allowed) and is_a_distribution(probs),
    agree=same_however_small,
)
