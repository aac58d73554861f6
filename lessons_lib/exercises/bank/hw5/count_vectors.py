"""Exercise 5: word vectors from counts."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.bank.hw5 import Rows
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _documents_size_and_reach(rng: np.random.Generator, size: int) -> Case:
    vocab_size = 2 + size // 2
    lengths = rng.integers(size + 3, size=1 + size // 3)
    documents = [rng.integers(vocab_size, size=n).tolist() for n in lengths]
    return documents, vocab_size, int(rng.integers(1, 4))


def _counts(documents: Rows, vocab_size: int, offsets: list[int]) -> Floats:
    counts = np.zeros((vocab_size, vocab_size))
    for ids in documents:
        for at, token in enumerate(ids):
            for offset in offsets:
                if 0 <= at + offset < len(ids):
                    counts[token, ids[at + offset]] += 1
    return counts


def _both_sides(reach: int) -> list[int]:
    return [*range(-reach, 0), *range(1, reach + 1)]


def _pmi(counts: Floats) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0)))


def _positive_pmi(counts: Floats) -> Any:
    return np.fmax(_pmi(counts), 0)  # unlike maximum, fmax drops a NaN


def _count_vectors(
    documents: Rows,
    vocab_size: int,
    reach: int,
    *,
    offsets: Callable[[int], list[int]] = _both_sides,
    weigh: Callable[[Floats], Any] = _positive_pmi,
) -> Any:
    return weigh(_counts(documents, vocab_size, offsets(reach)))


def _meetings(documents: Rows, vocab_size: int, reach: int) -> Floats:
    return _counts(documents, vocab_size, _both_sides(reach))


def _off_the_diagonal(counts: Floats) -> Any:
    return _positive_pmi(counts - np.diag(np.diag(counts)))


def _without_the_total(counts: Floats) -> Any:
    return np.fmax(_pmi(counts) - np.log(counts.sum()), 0)


def _wraps_round(documents: Rows, vocab_size: int, reach: int) -> Any:
    counts = _meetings(documents, vocab_size, reach)
    for ids in documents:
        for at, token in enumerate(ids):
            for place in range(at - reach, 0):
                counts[token, ids[place]] += 1
    return _positive_pmi(counts)


EXERCISE = Exercise(
    solution=_count_vectors,
    examples=[
        ([[0, 0, 1, 2], [1, 2]], 3, 1),
        ([[0, 1, 2, 2]], 4, 2),
        ([[0], []], 2, 1),
        ([], 2, 1),
        ([[0, 1]], 2, 5),
        ([[1, 1]], 2, 1),
        ([[0, 3], [], [3], [3, 4, 0, 4]], 6, 1),
        ([[0, 1], [0, 1], [1, 2]], 3, 1),
        ([[0, 1, 0, 1, 2, 3, 4, 0, 2]], 5, 3),
        ([[0, 1, 2, 3, 4, 5, 6, 7]], 8, 6),
        ([[0] * 50 + [1, 2]], 3, 3),
    ],
    random_case=_documents_size_and_reach,
    more_cases=lambda: [
        *(([ids, [2, 0]], 3, reach) for ids in rows(range(3), 3, 1) for reach in (1, 2)),
        ([[0, 1] * 140 + [2, 2]], 3, 1),
    ],
    hints=[
        "Build `counts` first, and compare it with the picture. It must equal its transpose.",
        "Near the ends of a document there are fewer neighbours. Take care: a negative index "
        "is no error in Python, and wraps round to the other end.",
        "Start from a table of zeros, and fill in only the places whose count is above 0. "
        "There you never divide by 0, nor take its logarithm.",
    ],
    mistakes={
        partial(_count_vectors, weigh=lambda counts: counts): "Your counts are right. Now "
        "weigh each against what chance would give.",
        partial(_count_vectors, weigh=lambda c: np.where(c > 0, _pmi(c), 0)): "You keep the "
        "negative values, of pairs that meet less often than by chance. Make them 0.",
        partial(_count_vectors, weigh=lambda c: np.maximum(_pmi(c), 0)): "A token with no "
        "neighbours gives 0 / 0, which is NaN, and `np.maximum` keeps a NaN. Its row and "
        "its column must be 0.",
        partial(_count_vectors, weigh=lambda c: _positive_pmi(c) / np.log(2)): "You take "
        "logarithms to base 2. Use the natural logarithm, as the loss does.",
        partial(_count_vectors, offsets=lambda reach: [*range(1, reach + 1)]): "You look only "
        "to the right. A token's neighbours are on both sides of it.",
        partial(_count_vectors, offsets=lambda reach: [0, *_both_sides(reach)]): "You count "
        "each place as its own neighbour. Skip the distance 0.",
        partial(_count_vectors, offsets=lambda reach: _both_sides(reach)[:-1]): "You reach "
        "one place less to the right than to the left. A range stops before its end.",
        lambda docs, *sizes: _count_vectors([list(chain(*docs))], *sizes): "You join the "
        "documents, so the end of one meets the start of the next. Count each by itself.",
        partial(_count_vectors, weigh=_off_the_diagonal): (
            "You skip a neighbour that has the same id. Only the place itself is no neighbour."
        ),
        partial(_count_vectors, weigh=lambda c: _positive_pmi(np.sign(c))): (
            "You note that two ids meet, but not how often. Add 1 at every meeting."
        ),
        lambda documents, vocab_size, reach: _count_vectors(documents, vocab_size, 1): (
            "You look only at the next place on each side. Go as far as `reach`."
        ),
        partial(_count_vectors, offsets=lambda reach: [-reach, reach]): (
            "You count only the places exactly `reach` away. The nearer ones are neighbours too."
        ),
        partial(_count_vectors, offsets=lambda reach: _both_sides(reach - 1)): (
            "You stop one place short. A place exactly `reach` away is a neighbour."
        ),
        _wraps_round: (
            "Near the start of a document your index goes negative, and wraps round to its end."
        ),
        partial(_count_vectors, weigh=_without_the_total): (
            "Your table is all zeros: no pair beats chance. Is `chance` divided by the sum of "
            "all counts, and do your values reach the table?"
        ),
    },
    properties={
        "Your table is not `[vocab_size, vocab_size]`.": lambda table, _, size, reach: (
            np.shape(table) == (size, size)
        ),
        "Your table holds NaN or an infinity. Where the count is 0, the result is 0.": (
            lambda table, *_: np.isfinite(table).all()
        ),
        "Your table holds a negative value. Make those 0.": lambda table, *_: np.min(table) >= 0,
        "Your table does not equal its transpose, though every meeting is counted from both "
        "ends.": lambda table, *_: np.allclose(table, np.transpose(table), atol=1e-5),
        "Two ids that are never neighbours get a value above 0.": lambda table, *case: (
            not np.any(np.array(table)[_meetings(*case) == 0])
        ),
        "The right places are above 0, but their values are off. Compare your `counts` and "
        "`chance` with the picture.": lambda table, *case: (
            np.allclose(table, _count_vectors(*case), atol=1e-5)
            or not np.array_equal(np.array(table) > 1e-9, _count_vectors(*case) > 1e-9)
        ),
        "Two ids that do not beat chance get a value above 0.": lambda table, *case: np.all(
            np.array(table)[_count_vectors(*case) == 0] < 1e-5
        ),
        "Two ids that meet more often than by chance get 0.": lambda table, *case: np.all(
            np.array(table)[_count_vectors(*case) > 1e-5] > 0
        ),
    },
    features={
        "no place has a neighbour": lambda *case: not _meetings(*case).any(),
        "some id has no neighbour": lambda *case: not _meetings(*case).any(axis=1).all(),
        "an id is its own neighbour": lambda *case: np.diag(_meetings(*case)).any(),
        "two ids meet more than once": lambda *case: _meetings(*case).max() > 1,
        "there are several documents": lambda documents, size, reach: len(documents) > 1,
        "a document is empty": lambda documents, size, reach: not all(documents),
        "`reach` is above 1": lambda documents, size, reach: reach > 1,
        "`reach` is as long as a document, or longer": lambda documents, size, reach: (
            reach >= min(map(len, documents))
        ),
    },
    allows=lambda documents, size, reach: (
        min(size, reach) > 0 and all(0 <= i < size for i in chain(*documents))
    ),
)
