"""Exercise 2: training until the pairs are too rare."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product

from lessons_lib.exercises.bank.hw2 import (
    KINDS_OF_WORDS,
    WEIGHTS,
    Pair,
    Words,
    is_a_text,
    merged_words,
    merges_until,
    once_each,
    random_words,
    spelled,
)
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.training_plain import count_pairs


def _counts_only_once(words: Words, min_count: int) -> list[Pair]:
    counts = count_pairs(words)
    ranked = sorted(counts, key=lambda pair: (counts[pair], pair), reverse=True)
    return [pair for pair in ranked if counts[pair] >= min_count]


def _stops_a_merge_late(words: Words, min_count: int) -> list[Pair]:
    return merges_until(words, 1)[: len(merges_until(words, min_count)) + 1]


def _expects_a_pair(words: Words, min_count: int) -> list[Pair]:
    merges = merges_until(words, min_count)
    if merges == merges_until(words, 1):
        raise ValueError("max() of no pairs")
    return merges


def _rounds(words: Words, merges: list[Pair]) -> Iterator[tuple[Pair, Counter[Pair]]]:
    """Each of `merges`, with the counts as they stand just before it."""
    for left, right in merges:
        yield (left, right), count_pairs(words)
        words = merged_words(words, (left, right))


def _settles_ties_rightly(merges: list[Pair], words: Words, min_count: int) -> bool:
    return not any(
        counts[other] == counts[pair] == max(counts.values()) and other > pair
        for pair, counts in _rounds(words, merges)
        for other in counts
    )


def _meets_a_tie(words: Words, min_count: int) -> bool:
    rounds = _rounds(words, merges_until(words, min_count))
    return any(list(counts.values()).count(counts[pair]) > 1 for pair, counts in rounds)


def _meets_the_minimum(words: Words, min_count: int) -> bool:
    rounds = _rounds(words, merges_until(words, min_count))
    return any(counts[pair] == min_count for pair, counts in rounds)


EXERCISE = Exercise(
    solution=merges_until,
    examples=[
        (spelled(hug=3, hum=2, mug=1), 3),
        (spelled(abc=2), 1),
        (spelled(ab=1), 2),
        ({}, 1),
        (spelled(zzz=1, ab=1), 2),
        (spelled(abab=2, cd=3), 3),
        (spelled(aaaaa=2), 2),
        (spelled(a=5), 1),
        (spelled(ab=2, ba=2, aa=2, Ba=2), 2),
        (spelled(ab=9, cd=10, ef=40), 10),
        ({("a", "z"): 2, ("ab", "a"): 2}, 1),
        ({("a", "bc"): 3, ("x", "ab", "c"): 2}, 1),
        ({(" ", "a", "b"): 2, ("a", " "): 3, (".", "*"): 1}, 1),
        (spelled(abcdefghijklmnopqrstuvwxyz=1), 1),
    ],
    random_case=lambda rng, size: (random_words(rng, size), int(rng.integers(1, 6))),
    more_cases=lambda: [
        *product([{tuple(word): 1, ("b", "a"): 1} for word in texts("ab", 5, 3)], [2]),
        *product([spelled(**{word: 2}) for word in texts("ab", 4, 4)], [1]),
    ],
    hints=[
        "One round has four steps: count the pairs, choose one, decide whether to stop, and "
        "rewrite the words.",
        "Python compares tuples item by item, so one `max` can look at the count first and "
        "at the pair second.",
        "There are two reasons to stop, and both come before you record the merge: no pair "
        "is left, or the best one is too rare.",
    ],
    mistakes={
        partial(merges_until, ties="first"): "A tie goes to the pair that you saw first. It "
        "should go to the greatest pair.",
        lambda words, min_count: merges_until(words, min_count + 1): "You stop at a pair "
        "whose count equals `min_count`. That is just enough to be merged.",
        lambda words, min_count: merges_until(once_each(words), min_count): WEIGHTS,
        _counts_only_once: "You count once and rank the pairs. Each merge destroys some "
        "pairs and makes new ones, so count again after it.",
        _stops_a_merge_late: "You record a merge and only then look at its count, so the "
        "last one is too rare. Look first.",
        _expects_a_pair: "When every word is a single symbol there is no best pair, and "
        "`max` raises. Stop, and give the merges that you have.",
    },
    properties={
        "Some of your items are no pairs. A merge is a tuple of its two symbols, not joined.": (
            lambda merges, *_: all(
                isinstance(pair, list | tuple)
                and len(pair) == 2
                and all(isinstance(s, str) for s in pair)
                for pair in merges
            )
        ),
        "One of your merges is a pair that the words do not hold, once your earlier merges "
        "are made.": lambda merges, words, _: all(
            counts[pair] for pair, counts in _rounds(words, merges)
        ),
        "In one round you merge a pair that is not the most frequent. Every occurrence "
        "counts, overlapping ones too, times its word's count.": lambda merges, words, _: all(
            counts[pair] == max(counts.values()) for pair, counts in _rounds(words, merges)
        ),
        "Among equally frequent pairs you pass over the greatest: the tuple that Python "
        "sorts last.": _settles_ties_rightly,
        "You merge a pair that occurs fewer than `min_count` times.": (
            lambda merges, words, min_count: all(
                counts[pair] >= min_count for pair, counts in _rounds(words, merges)
            )
        ),
        "You stop while a pair still occurs at least `min_count` times.": (
            lambda merges, *case: len(merges) >= len(merges_until(*case))
        ),
    },
    features={
        **KINDS_OF_WORDS,
        "two pairs tie for the best": _meets_a_tie,
        "the best pair's count is exactly `min_count`": _meets_the_minimum,
        "the pairs run out": lambda words, min_count: (
            merges_until(words, min_count) == merges_until(words, 1)
        ),
        "there is more than one merge to make": lambda *case: len(merges_until(*case)) > 1,
    },
    allows=lambda words, min_count: is_a_text(words) and min_count > 0,
)
