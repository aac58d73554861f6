"""Exercise 4: the perplexity of a text that is longer than the context."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from statistics import fmean

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise

Surprises = Callable[[list[int]], list[float]]


@dataclass(frozen=True, repr=False)
class _ToyModel:
    """Less surprised the more it has read, so that the choice of a window shows."""

    def __call__(self, window: list[int]) -> list[float]:
        return [int(window[read]) / read for read in range(1, len(window))]

    def __repr__(self) -> str:
        return "<window[i] / i>"


def _ids_and_windows(rng: np.random.Generator, size: int) -> Case:
    length = int(rng.integers(1, size + 2))
    ids = rng.integers(1, 7, int(rng.integers(2, 3 * size + 2))).tolist()
    return _ToyModel(), ids, length, int(rng.integers(1, length + 1))


def _new_scores(
    surprises: Surprises, ids: list[int], length: int, stride: int
) -> list[list[float]]:
    """For each window, the surprises at the targets that no earlier window had."""
    scores, start, scored = [], 0, 0
    while scored < len(ids) - 1:
        scores.append(surprises(ids[start : start + length + 1])[scored - start :])
        start, scored = start + stride, start + length
    return scores


def _pooled(scores: list[list[float]]) -> float:
    return math.exp(fmean(score for window in scores for score in window))


def _sliding_perplexity(surprises: Surprises, ids: list[int], length: int, stride: int) -> float:
    return _pooled(_new_scores(surprises, ids, length, stride))


def _scores_overlaps(surprises: Surprises, ids: list[int], length: int, stride: int) -> float:
    count = len(_new_scores(surprises, ids, length, stride))
    return _pooled([surprises(ids[i * stride :][: length + 1]) for i in range(count)])


def _drops_the_tail(surprises: Surprises, ids: list[int], length: int, stride: int) -> float:
    whole = length + 1 + max(len(ids) - length - 1, 0) // stride * stride
    return _sliding_perplexity(surprises, ids[:whole], length, stride)


def _reads_it_all(surprises: Surprises, ids: list[int], length: int, stride: int) -> float:
    return _pooled([surprises(ids)])


EXERCISE = Exercise(
    solution=_sliding_perplexity,
    examples=[
        (_ToyModel(), [5, 1, 2, 3, 4, 6, 2], 3, 2),
        (_ToyModel(), [5, 1, 2, 3, 4, 6, 2], 3, 3),
        (_ToyModel(), [5, 1, 2, 3, 4, 6, 2, 5], 3, 3),
        (_ToyModel(), [5, 1, 2, 3, 4, 6, 2], 4, 1),
        (_ToyModel(), [4, 2], 1, 1),
        (_ToyModel(), [4, 2, 3], 8, 4),
        (_ToyModel(), [4, 2, 3, 0, 1], 1, 1),
        (_ToyModel(), [6, 5, 3, 6] * 300, 5, 4),
    ],
    random_case=_ids_and_windows,
    more_cases=lambda: [
        *((_ToyModel(), [1, large, 2 * large], 3, 2) for large in (25, 600)),
        *(
            (_ToyModel(), [3, 1, 4, 1, 5, 9, 2, 6, 5][:n], length, stride)
            for n, length, stride in product(range(2, 10), range(1, 5), range(1, 5))
        ),
    ],
    hints=[
        "Keep one list of all the surprises so far. Its length says how many targets are done.",
        "The window at `start` has the targets `start + 1` onwards. If `done` targets are scored, "
        "its first `done - start` surprises are old ones.",
        "Stop when the list holds `len(ids) - 1` surprises. Then take exp of their mean.",
    ],
    mistakes={
        _scores_overlaps: "You score a token in every window that holds it. Score it once.",
        _drops_the_tail: "You leave out the tokens after the last full window. The last window may "
        "be short.",
        lambda *case: math.exp(fmean(map(fmean, _new_scores(*case)))): "You take the mean of the "
        "windows' means. They score different numbers of tokens: take one mean over the tokens.",
        lambda *case: math.log(
            _sliding_perplexity(*case)
        ): "That is the loss. Perplexity is exp of it.",
        _reads_it_all: "You give the model the "
        "whole text at once. It can read only `length` tokens.",
    },
    properties={
        "Your perplexity is below 1, though no surprise is negative.": lambda result, *_: (
            result >= 1
        ),
        "Your mean surprise is {yours}, not {expected}.": lambda result, *_: math.log(result),
    },
    features={
        "the text fits in one window": lambda _, ids, length, stride: len(ids) <= length + 1,
        "the text needs several windows": lambda _, ids, length, stride: len(ids) > length + 1,
        "the windows overlap": lambda _, ids, length, stride: stride < length < len(ids) - 1,
        "the last window is short": lambda _, ids, length, stride: (len(ids) - 1 - length) % stride,
    },
    allows=lambda _, ids, length, stride: len(ids) >= 2 and min(ids) >= 0 and 1 <= stride <= length,
)
