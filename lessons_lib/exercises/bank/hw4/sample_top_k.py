"""Exercise 2: top-k sampling."""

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
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import distributions, is_a_distribution


def _probs_k_and_u(rng: np.random.Generator, size: int) -> Case:
    while True:
        probs = random_probs(rng, 2 + size // 2, parts=20)
        k, u = int(rng.integers(1, len(probs) + 2)), round(rng.uniform(0.01, 0.99), 2)
        if _from_a_border(probs, k, u) > MARGIN:
            return probs, k, u


def _top_k(probs: Floats, k: int) -> Floats:
    return keep_only(probs, best_first(probs)[:k])


def _ends(weights: Floats) -> Floats:
    ends: Floats = np.cumsum(weights) / weights.sum()
    return ends


def _hit(weights: Floats, u: float) -> int:
    return int(np.sum(_ends(weights) <= u))


def _sample_top_k(probs: Floats, k: int, u: float) -> int:
    return _hit(_top_k(probs, k), u)


def _never_rescales(probs: Floats, k: int, u: float) -> int:
    return int(np.sum(np.cumsum(_top_k(probs, k)) <= u))


def _falls_out_of_the_loop(probs: Floats, k: int, u: float) -> int | None:
    token = _never_rescales(probs, k, u)
    return token if token < len(probs) else None


def _lays_out_by_rank(probs: Floats, k: int, u: float) -> int:
    kept = best_first(probs)[:k]
    return kept[_hit(probs[kept], u)]


def _gives_the_place(probs: Floats, k: int, u: float) -> int:
    return _hit(probs[sorted(best_first(probs)[:k])], u)


def _keeps_every_tie(probs: Floats, k: int, u: float) -> int:
    return _sample_top_k(probs, int(np.sum(probs >= probs[best_first(probs)[:k][-1]])), u)


def _prefers_higher_ids(probs: Floats, k: int, u: float) -> int:
    return _hit(_top_k(probs[::-1], k)[::-1], u)


def _from_a_border(probs: Floats, k: int, u: float) -> float:
    return float(np.abs(_ends(_top_k(probs, k)) - u).min())


def _ties_at_the_edge(probs: Floats, k: int, u: float) -> bool:
    falling = np.sort(probs)[::-1]
    return k < len(probs) and bool(falling[k - 1] == falling[k])


# Long enough to upset an unstable sort on any processor.
_MANY_TIES = np.tile([1, 3, 2, 3, 1], 10) / 100

EXERCISE = Exercise(
    solution=_sample_top_k,
    examples=[
        *((np.array([0.2, 0.1, 0.4, 0.3]), 2, u) for u in (0.1, 0.5, 0.9)),
        (np.array([0.25, 0.5, 0.25]), 2, 0.1),
        (np.array([0.25, 0.5, 0.25]), 2, 0.9),
        (np.array([0.4, 0.6]), 5, 0.3),
        (np.array([1.0]), 1, 0.5),
        (np.array([0.3, 0.7]), 1, 0.1),
        (np.array([0.3, 0.2, 0.5]), 3, 0.4),
        (np.array([0.1, 0.2, 0.7]), 4, 0.05),
        (np.array([0.0, 0.6, 0.0, 0.4, 0.0]), 4, 0.002),
        (np.array([0.0, 0.6, 0.0, 0.4, 0.0]), 4, 0.998),
        (np.array([1e-5, 1 - 3e-5, 2e-5]), 3, 5e-6),
        (np.array([0.3333, 0.3334, 0.3333]), 1, 0.5),
        *((np.array([0.1, 0.6, 0.3]), 2, u) for u in (0.665, 0.668)),
        *((_MANY_TIES, k, u) for k in (1, 3, 7, 12, 23, 35) for u in (0.36, 0.97)),
    ],
    random_case=_probs_k_and_u,
    more_cases=lambda: [
        *product(distributions(3, 4), [1, 2, 3], [0.1, 0.55, 0.9]),
        (np.array([0.5 - 1e-9, 0.5 + 1e-9]), 1, 0.3),
        (np.arange(1, 301) / 45_150, 290, 0.001),
    ],
    hints=[
        "There are three steps: choose the survivors, make them add up to 1, and find whose "
        "stretch holds `u`.",
        "Set the losers to 0 in place of removing them. Then an index is still an id, and "
        "the order is still the order of the ids.",
        "Python's `sorted` keeps equals in their order, and so does `np.argsort` with "
        '`kind="stable"`, unless you reverse the result. Running totals mark the stretches.',
    ],
    mistakes={
        _never_rescales: "You did not renormalise, so a large `u` lands past the last id. "
        "Divide the survivors by their sum.",
        _falls_out_of_the_loop: "You did not renormalise, so for a large `u` your loop ends "
        "with no token. Divide the survivors by their sum.",
        lambda probs, k, u: _hit(probs, u): "You draw from all the tokens. Only the `k` "
        "likeliest may be drawn.",
        _lays_out_by_rank: "You lay the survivors out from the likeliest down. That is a "
        "fair sampler too, but here they go in order of id, so that `u` has one answer.",
        _gives_the_place: "You give the token's place among the survivors. Give its id.",
        _keeps_every_tie: "You keep every token that ties for the last place. Keep exactly "
        "`k`: among equals, the lower id wins.",
        _prefers_higher_ids: "Among equal tokens you keep the higher id, as the end of a "
        "rising sort does. The lower id wins.",
        lambda probs, k, u: _sample_top_k(probs, k + 1, u): "You keep one token too many.",
        lambda probs, k, u: _hit(keep_only(probs, range(k)), u): (
            "You keep the first `k` ids. Keep the `k` likeliest."
        ),
        lambda probs, k, u: _hit(keep_only(probs, best_first(-probs)[:k]), u): (
            "You keep the `k` least likely tokens. A sort puts the smallest first."
        ),
        lambda probs, k, u: _hit(keep_only(np.ones(len(probs)), best_first(probs)[:k]), u): (
            "You give every survivor the same share. Share the line in proportion to their "
            "probabilities."
        ),
        lambda probs, k, u: min(_never_rescales(probs, k, u), max(best_first(probs)[:k])): (
            "You did not renormalise, so the last survivor gets all that the losers had. Divide "
            "the survivors by their sum."
        ),
    },
    properties={
        "Your result is no id. An id is a place in `probs`.": lambda token, probs, *_: (
            token in range(len(probs))
        ),
        "You give a token that is not among the `k` likeliest.": lambda token, probs, k, u: (
            probs[token] >= probs[best_first(probs)[:k]].min()
        ),
        "You give a token that ties for the last place, and should lose it "
        "to a lower id. Exactly `k` survive, and a tie is settled by "
        "id.": lambda token, probs, k, u: token in best_first(probs)[:k],
        "You give a survivor, but `u` is not in its stretch. The stretches fill the line "
        "from 0 to 1, in order of id.": lambda token, *case: (
            _ties_at_the_edge(*case) or token == _sample_top_k(*case)
        ),
    },
    features={
        "tokens tie for the last place, which the lower id must win": _ties_at_the_edge,
        "`k` is 1": lambda probs, k, u: k == 1,
        "some token is cut": lambda probs, k, u: k < len(probs),
        "`k` keeps every token": lambda probs, k, u: k >= len(probs),
        "`k` is above the number of tokens": lambda probs, k, u: k > len(probs),
        "a probability is 0": lambda probs, k, u: not probs.all(),
        "`probs` is not in falling order": lambda probs, k, u: any(np.diff(probs) > 0),
    },
    allows=lambda probs, k, u: (
        is_a_distribution(probs) and k > 0 and 0 < u < 1 and _from_a_border(probs, k, u) > ROUNDING
    ),
)
