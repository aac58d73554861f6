"""Exercise 3: the tokens that top-p keeps."""

from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.bank.lesson06 import random_probs
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import distributions, is_a_distribution

MANY_TIES = np.tile([1, 3, 2, 3, 1], 10) / 100  # enough to upset an unstable sort on any processor


def _nucleus(probs: Floats, p: float) -> list[int]:
    return _likeliest(probs, int(np.sum(_running_totals(probs) < p - 1e-7)) + 1)


def _likeliest(probs: Floats, count: int) -> list[int]:
    return sorted(np.argsort(-probs, kind="stable")[:count].tolist())


def _running_totals(probs: Floats) -> Floats:
    return np.cumsum(np.sort(probs)[::-1])


def _stops_short(probs: Floats, p: float) -> list[int]:
    return _likeliest(probs, int(np.sum(_running_totals(probs) <= p + 1e-7)))


def _trusts_floats(probs: Floats, p: float) -> list[int]:
    return _likeliest(probs, int(np.sum(_running_totals(probs) < p)) + 1)


def _never_sorts(probs: Floats, p: float) -> list[int]:
    return list(range(int(np.sum(np.cumsum(probs) < p - 1e-7)) + 1))


def _higher_id_wins(probs: Floats, p: float) -> list[int]:
    return sorted(len(probs) - 1 - token_id for token_id in _nucleus(probs[::-1], p))


def _same_ids(expected: list[int], actual: list[int]) -> bool:
    return sorted(expected) == sorted(actual)


def _ties_at_the_edge(probs: Floats, p: float) -> bool:
    kept = _nucleus(probs, p)
    return probs[kept].min() in np.delete(probs, kept)


EXERCISE = Exercise(
    solution=_nucleus,
    examples=[
        (np.array([0.4, 0.3, 0.2, 0.1]), 0.9),
        (np.array([0.1, 0.6, 0.3]), 0.7),
        (np.array([0.5, 0.5]), 0.4),
        (np.array([0.4, 0.3, 0.2, 0.1]), 1.0),
        (np.full(10, 0.1), 1.0),
        (np.array([1.0]), 0.5),
        (np.array([0.6, 0.4]), 0.6 + 5e-8),
        (np.array([0.6, 0.4]), 0.6 + 5e-7),
        (np.array([0.3, 0.7]), 0.001),
        *((MANY_TIES, p) for p in (0.1, 0.31, 0.7, 0.9)),
        (np.array([0.0, 0.5, 0.5]), 1.0),
    ],
    random_case=lambda rng, size: (random_probs(rng, size), int(rng.integers(1, 20)) / 20),
    agree=_same_ids,
    more_cases=lambda: [
        *product(distributions(3, 5), [0.2, 0.5, 0.8, 1.0]),
        (np.array([0.5 - 1e-9, 0.5 + 1e-9]), 0.3),
        (np.array([1e-9, 1 - 1e-9]), 1.0),
        (np.arange(1, 301) / 45_150, 0.99),
    ],
    hints=[
        "Visit the ids from the likeliest down. `sorted` keeps equal items in their order, "
        'which settles ties, and so does `np.argsort` with `kind="stable"`.',
        "Add an id first, and only then ask whether the total has reached `p - 1e-7`.",
    ],
    mistakes={
        _stops_short: "You leave out the token that takes the total past p, so what you keep "
        "falls short of p, and may be nothing at all. That token is kept too.",
        _trusts_floats: "Nearly: in floating point 0.4 + 0.3 + 0.2 is just under 0.9, so you "
        "keep one token too many. Compare the total with `p - 1e-7`.",
        _never_sorts: "You add up the probabilities in the order of their ids, or give places "
        "in the sorted list. Sort the ids by probability, and return ids.",
        _higher_id_wins: "Among equal tokens you take the higher id. Reversing a sorted list "
        "reverses its ties too: sort by minus the probability instead.",
        lambda probs, p: np.flatnonzero(probs >= p).tolist(): "You compare each probability "
        "with p. It is their running total that must reach p.",
    },
    properties={
        "Some of your items are no ids. An id is a place in `probs`.": lambda ids, probs, p: all(
            i in range(len(probs)) for i in ids
        ),
        "The tokens that you keep add up to less than p.": lambda ids, probs, p: (
            probs[list(ids)].sum() >= p - 1e-7
        ),
        "You keep a token, and leave out a likelier one.": lambda ids, probs, p: (
            np.delete(probs, ids).max() <= probs[list(ids)].min()
        ),
        "You keep more than you need: without your least likely token, the total still "
        "reaches p.": lambda ids, probs, p: np.sort(probs[list(ids)])[1:].sum() < p - 1e-7,
        "Among equally likely tokens you pass over a lower id. If you use `np.argsort`, "
        "ask it to keep ties in order.": lambda ids, probs, p: (
            sorted(ids) == _likeliest(probs, len(ids))
        ),
    },
    features={
        "a token that is kept ties with one that is not": _ties_at_the_edge,
        "a running total is p, or very nearly": lambda probs, p: (
            np.abs(_running_totals(probs) - p).min() < 1e-6
        ),
        "every token is needed": lambda probs, p: len(_nucleus(probs, p)) == len(probs),
        "the likeliest token reaches p alone": lambda probs, p: probs.max() >= p,
        "`probs` is not in falling order": lambda probs, p: any(np.diff(probs) > 0),
    },
    allows=lambda probs, p: is_a_distribution(probs) and 0 < p <= 1,
)
