"""Exercise 4: typical sampling."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.bank.hw4 import (
    MARGIN,
    ROUNDING,
    best_first,
    keep_only,
    random_probs,
)
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise, total_of
from lessons_lib.exercises.inputs import distributions, is_a_distribution


def _probs_and_mass(rng: np.random.Generator, size: int) -> Case:
    while True:
        probs = random_probs(rng, 2 + size // 2)
        if np.diff(np.sort(_distance(probs))).min() > MARGIN:
            mass = (2 * int(rng.integers(5, 99)) + 1) / 200  # half-way between two hundredths
            return probs, mass


def _surprise(probs: Floats) -> Floats:
    return np.asarray(-np.log(np.maximum(probs, np.finfo(float).tiny)))


def _entropy(probs: Floats) -> float:
    return float(probs @ _surprise(probs))


def _distance_from(centre: float, probs: Floats) -> Floats:
    return np.asarray(np.abs(_surprise(probs) - centre))


def _distance(probs: Floats) -> Floats:
    return _distance_from(_entropy(probs), probs)


def _typical_ids(probs: Floats, mass: float, distance: Floats) -> list[int]:
    order = best_first(-distance)
    return order[: 1 + int(np.sum(np.cumsum(probs[order]) < mass))]


def _typical_probs(
    probs: Floats, mass: float, *, distance: Callable[[Floats], Floats] = _distance
) -> Floats:
    kept = keep_only(probs, _typical_ids(probs, mass, distance(probs)))
    return kept / float(kept.sum())


def _stops_short(probs: Floats, mass: float, *, at_least: int) -> Floats:
    ids = _typical_ids(probs, mass, _distance(probs))
    kept = keep_only(probs, ids[: max(at_least, len(ids) - 1)])
    with np.errstate(invalid="ignore"):
        return kept / float(kept.sum())


def _from_the_plain_mean(probs: Floats) -> Floats:
    return _distance_from(float(_surprise(probs[probs > 0]).mean()), probs)


def _in_two_bases(probs: Floats) -> Floats:
    return _distance_from(_entropy(probs) / math.log(2), probs)


def _spoilt_by_a_zero(probs: Floats) -> Floats:
    """With an entropy of NaN, sorting leaves the ids as they stand."""
    return _distance(probs) if probs.all() else np.zeros(len(probs))


def _survivors(result: Floats) -> list[int]:
    return [i for i, p in enumerate(result) if p > 0]


def _keeps_the_nearest(result: Floats, probs: Floats, mass: float) -> bool:
    kept = _survivors(result)
    return set(kept) == set(best_first(-_distance(probs))[: len(kept)])


def _is_clear_cut(probs: Floats, mass: float) -> bool:
    order = [i for i in best_first(-_distance(probs)) if probs[i]]
    gaps = [*np.diff(_distance(probs)[order]), *np.abs(np.cumsum(probs[order]) - mass)]
    return bool(min(gaps) > ROUNDING)


def _in_order_of_distance(probs: Floats, mass: float) -> Floats:
    return _typical_probs(probs, mass)[best_first(-_distance(probs))]


EXERCISE = Exercise(
    solution=_typical_probs,
    examples=[
        *((np.array([0.4, 0.3, 0.2, 0.1]), mass) for mass in (0.25, 0.45, 0.85)),
        (np.array([0.02, 0.03, 0.25, 0.7]), 0.6),
        (np.array([0.3, 0.0, 0.7]), 0.6),
        (np.array([1.0]), 0.5),
        (np.array([0.1, 0.4, 0.2, 0.3]), 0.01),
        (np.array([0.1, 0.4, 0.2, 0.3]), 0.45),
        (np.array([0.1, 0.4, 0.2, 0.3]), 0.995),
        (np.array([0.0, 0.45, 0.2, 0.0, 0.35]), 0.99),
        (np.array([0.0, 1.0]), 0.9),
        (np.array([0.9997, 0.0002, 0.0001, 1e-30]), 0.9998),
        *((np.arange(1, 25) / 300, mass) for mass in (0.205, 0.705)),
    ],
    random_case=_probs_and_mass,
    more_cases=lambda: [
        *product(distributions(3, 8), [0.3, 0.8]),
        (np.array([1 - 5e-6, 3e-6, 2e-6]), 1 - 3.5e-6),
        (np.arange(1, 301) / 45_150, 0.9001),
    ],
    hints=[
        "This is top-p with the tokens in another order. Work out that order first, and "
        "compare it with the table.",
        "Sort the ids by the distance between surprise and entropy, whichever of the two is "
        "larger. The running total is still one of probabilities.",
        "In floating point, 0 times infinity is NaN, so leave the zeros out of the entropy. "
        "Keep the token that carries the total past `mass`, too.",
    ],
    mistakes={
        partial(_typical_probs, distance=_surprise): "This is top-p: you start from the "
        "likeliest token. Sort by the absolute distance between surprise and entropy, "
        "and check the sign of each.",
        lambda probs, mass: keep_only(probs, _typical_ids(probs, mass, _distance(probs))): "You "
        "keep the right tokens, but you did not renormalise. Divide by their sum.",
        partial(_stops_short, at_least=0): "You drop the token that carries the total past "
        "`mass`, and sometimes keep none at all. That token is needed.",
        partial(_stops_short, at_least=1): "You stop before the total reaches `mass`. Keep "
        "the token that carries it past, too.",
        partial(_typical_probs, distance=_from_the_plain_mean): "Your entropy is the plain "
        "mean of the surprises. Weigh each one by its probability.",
        partial(_typical_probs, distance=_in_two_bases): "Your entropy is in bits, but your "
        "surprises use the natural logarithm. Use one base for both.",
        partial(_typical_probs, distance=_spoilt_by_a_zero): "A probability of 0 makes your "
        "entropy NaN, since it multiplies 0 by infinity. Leave the zeros out of that sum.",
        lambda probs, mass: _typical_probs(probs, mass) + 0 * sum(map(math.log, probs)): "You "
        "take the logarithm of a probability of 0. Leave such tokens out from the start.",
        _in_order_of_distance: (
            "Your probabilities stand in order of distance. Put each back at its own id."
        ),
        partial(_typical_probs, distance=lambda probs: -_distance(probs)): (
            "You start from the token that is furthest from the entropy. Start from the nearest."
        ),
    },
    properties={
        "Your result does not have one entry for each id. A token that is cut gets 0.": (
            lambda result, probs, _: np.shape(result) == probs.shape
        ),
        "Your result holds NaN, as 0 / 0 and 0 times infinity give.": lambda result, *_: (
            not np.isnan(result).any()
        ),
        "Your probabilities add up to {yours}, not {expected}.": total_of,
        "You keep a token, and cut one whose surprise is nearer the entropy.": (_keeps_the_nearest),
        "The tokens that you keep add up to less than `mass`.": lambda result, probs, mass: (
            probs[_survivors(result)].sum() >= mass
        ),
        "You keep more tokens than it takes to reach `mass`.": lambda result, *case: (
            len(_survivors(result)) <= len(_survivors(_typical_probs(*case)))
        ),
        "Your survivors do not share the probability in proportion to what they had.": (
            lambda result, probs, _: np.allclose(
                np.multiply(result, probs[_survivors(result)].sum()),
                keep_only(probs, _survivors(result)),
            )
        ),
    },
    features={
        "a probability is 0": lambda probs, mass: not probs.all(),
        "a probability is tiny": lambda probs, mass: probs[probs > 0].min() < 1e-3,
        "`probs` is not in falling order": lambda probs, mass: any(np.diff(probs) > 0),
        "one token is enough": lambda probs, mass: (
            len(_survivors(_typical_probs(probs, mass))) == 1
        ),
        "every possible token is needed": lambda probs, mass: (
            _survivors(_typical_probs(probs, mass)) == _survivors(probs)
        ),
        "the favourite is cut": lambda probs, mass: (
            _typical_probs(probs, mass)[probs.argmax()] == 0
        ),
    },
    allows=lambda probs, mass: (
        is_a_distribution(probs) and 0 < mass < 1 and _is_clear_cut(probs, mass)
    ),
    agree=same_however_small,
)
