"""Exercise 2: one step of merging by rank."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import HUGE, rows
from lessons_lib.tokenization.training_plain import merge_pair

Ranks = dict[tuple[bytes, bytes], int]
XYZ = {(b"y", b"z"): 0, (b"x", b"y"): 1}


def _parts_and_ranks(rng: np.random.Generator, size: int) -> Case:
    tokens = [b"a", b"b", b"ab"]
    pairs = list(product(tokens, repeat=2))
    ranks = {pairs[i]: rank for rank, i in enumerate(rng.permutation(len(pairs))[:4])}
    return [tokens[i] for i in rng.integers(3, size=size)], ranks


def _candidates(parts: list[bytes], ranks: Ranks) -> list[tuple[int, int]]:
    return [(ranks[pair], i) for i, pair in enumerate(zip(parts, parts[1:])) if pair in ranks]


def _merged_at(parts: list[bytes], i: int | None) -> list[bytes]:
    return parts if i is None else [*parts[:i], parts[i] + parts[i + 1], *parts[i + 2 :]]


def _merge_once(parts: list[bytes], ranks: Ranks) -> list[bytes]:
    return _merged_at(parts, min(_candidates(parts, ranks), default=(0, None))[1])


def _leftmost_pair(parts: list[bytes], ranks: Ranks) -> list[bytes]:
    return _merged_at(parts, next((i for _, i in _candidates(parts, ranks)), None))


def _highest_rank(parts: list[bytes], ranks: Ranks) -> list[bytes]:
    return _merge_once(parts, {pair: -rank for pair, rank in ranks.items()})


def _rightmost_of_equals(parts: list[bytes], ranks: Ranks) -> list[bytes]:
    found = sorted(_candidates(parts, ranks), key=lambda each: (each[0], -each[1]))
    return _merged_at(parts, found[0][1] if found else None)


def _overlooks_rank_0(parts: list[bytes], ranks: Ranks) -> list[bytes]:
    return _merge_once(parts, {pair: rank for pair, rank in ranks.items() if rank})


def _every_occurrence(parts: list[bytes], ranks: Ranks) -> list[bytes]:
    pair = min(ranks.keys() & zip(parts, parts[1:]), key=ranks.__getitem__, default=None)
    return parts if pair is None else list(merge_pair(tuple(parts), pair))


def _best_rank_occurs_twice(parts: list[bytes], ranks: Ranks) -> bool:
    best, second = sorted(_candidates(parts, ranks))[:2]
    return best[0] == second[0]


def _rank_joined(result: list[bytes], parts: list[bytes], ranks: Ranks) -> int:
    return next(r for r, i in _candidates(parts, ranks) if _merged_at(parts, i) == list(result))


EXERCISE = Exercise(
    solution=_merge_once,
    examples=[
        ([b"x", b"y", b"z"], XYZ),
        ([b"y", b"z"], XYZ),
        ([b"x", b"y", b"x", b"y"], XYZ),
        ([b"x", b"y", b"z"], {(b"a", b"b"): 0, (b"y", b"z"): 1, (b"x", b"y"): 2}),
        ([b"z", b"x"], XYZ),
        ([], XYZ),
        ([b"x"], XYZ),
        ([b"x", b"y"], {}),
        ([b"y", b"x"], XYZ),
        ([b"a", b"a", b"a"], {(b"a", b"a"): 0}),
        ([b"ab", b"c"], {(b"a", b"bc"): 0}),
        ([b"x", b"y", b"z"], {(b"x", b"y"): 200_001, (b"y", b"z"): 200_000}),
        ([b"x", b"x", b"y", b"z", b"y"], {(b"x", b"y"): 9, (b"z", b"y"): 10}),
        ([b"\xeb", b"\xb4", b"\x84"], {(b"\xb4", b"\x84"): 1, (b"\xeb", b"\xb4\x84"): 2}),
    ],
    random_case=_parts_and_ranks,
    more_cases=lambda: [
        *product(rows([b"a", b"b"], 5), [{(b"b", b"a"): 2, (b"a", b"a"): 0, (b"a", b"b"): 1}]),
        ([b"x", b"y", b"z"], {(b"x", b"y"): HUGE, (b"y", b"z"): HUGE - 1}),
        ([b"x"] * 300 + [b"y", b"z"], XYZ),
    ],
    hints=[
        "List `(rank, position)` for each pair of neighbours that is in `ranks`.",
        "The least of those tuples has the lowest rank and, among equals, is the leftmost.",
    ],
    mistakes={
        _leftmost_pair: "You merge the first pair that has a rank. A pair further right may "
        "have been learned earlier.",
        _highest_rank: "You take the highest rank. Rank 0 was learned first, and goes first.",
        _rightmost_of_equals: "Where the best pair occurs twice, take the leftmost.",
        _every_occurrence: "You join the best pair wherever it occurs, as training does. One "
        "step joins only the leftmost.",
        _overlooks_rank_0: "You overlook rank 0, which Python counts as false. Ask "
        "`pair in ranks`.",
    },
    properties={
        "Your parts join to {yours}, not {expected}: a merge "
        "neither loses nor adds a byte.": lambda result, *_: b"".join(result),
        "The number of merges that you make is "
        "{yours}, not {expected}.": lambda result, parts, ranks: len(parts) - len(result),
        "You join a pair that is not in `ranks`.": lambda result, parts, ranks: (
            list(result) == parts
            or any(_merged_at(parts, i) == list(result) for _, i in _candidates(parts, ranks))
        ),
        "You join the pair of rank {yours}, though one of rank {expected} is there.": _rank_joined,
    },
    features={
        "no merge applies": lambda parts, ranks: not _candidates(parts, ranks),
        "several merges apply": lambda parts, ranks: len(_candidates(parts, ranks)) > 1,
        "the best pair occurs twice": _best_rank_occurs_twice,
        "the best pair has rank 0": lambda parts, ranks: min(_candidates(parts, ranks))[0] == 0,
        "the best pair has a very high rank": lambda parts, ranks: (
            min(_candidates(parts, ranks))[0] > 1000
        ),
        "the best pair stands first": lambda parts, ranks: min(_candidates(parts, ranks))[1] == 0,
        "the best pair stands last": lambda parts, ranks: (
            min(_candidates(parts, ranks))[1] == len(parts) - 2
        ),
        "a pair of neighbours has no rank": lambda parts, ranks: (
            len(_candidates(parts, ranks)) < len(parts) - 1
        ),
    },
    allows=lambda parts, ranks: True,
)
