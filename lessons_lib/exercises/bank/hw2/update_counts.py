"""Exercise 4: correcting the counts in place."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from lessons_lib.exercises.bank.hw2 import (
    AWKWARD_MERGES,
    Pair,
    Word,
    Words,
    has_a_run,
    places_of,
    random_words,
    repeats_a_pair,
    spelled,
    word_and_pair,
)
from lessons_lib.exercises.comparing import same
from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.training_plain import count_pairs, merge_pair

RESULT, AFTERWARDS = "result", "counts_afterwards"


def _counted(word: Word, count: int, pair: Pair, others: Words) -> Case:
    return count_pairs(others) + count_pairs({word: count}), word, count, pair


def _counts_and_a_merge(rng: np.random.Generator, size: int) -> Case:
    word, pair = word_and_pair(rng, size)
    return _counted(word, int(rng.integers(1, 6)), pair, random_words(rng, size))


def _update_counts(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Word:
    merged = _keeps_zeros(counts, word, count, pair)
    for each in [each for each, total in counts.items() if total == 0]:
        del counts[each]
    return merged


def _keeps_zeros(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Word:
    merged = merge_pair(word, pair)
    counts.subtract(count_pairs({word: count}))
    counts.update(count_pairs({merged: count}))
    return merged


def _forgets_the_new_pairs(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Word:
    counts -= count_pairs({word: count}) - count_pairs({merge_pair(word, pair): count})
    return merge_pair(word, pair)


def _forgets_the_neighbours(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Word:
    counts -= Counter({pair: count * len(places_of(word, pair))})
    return merge_pair(word, pair)


def _deletes_the_pair(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Word:
    merged = _update_counts(counts, word, count, pair)
    del counts[pair]
    return merged


def _compares_sets(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Word:
    merged = merge_pair(word, pair)
    counts += Counter(dict.fromkeys(zip(merged, merged[1:]), count))
    counts -= Counter(dict.fromkeys(zip(word, word[1:]), count))
    return merged


def _gives_nothing(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> None:
    _update_counts(counts, word, count, pair)


def _with_the_counts(answer: Answer, counts: Counter[Pair], *others: Any) -> dict[str, Any]:
    return {RESULT: answer(counts, *others), AFTERWARDS: counts}


def _counts_after(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> Counter[Pair]:
    after = counts.copy()
    _update_counts(after, word, count, pair)
    return after


def _is_right_on(pairs: Iterable[Pair], seen: dict[str, Any], *case: Any) -> bool:
    right = _counts_after(*case)
    return all(seen[AFTERWARDS].get(pair, 0) == right[pair] for pair in pairs)


def _new_pairs(word: Word, pair: Pair) -> set[Pair]:
    return set(pairwise(merge_pair(word, pair))) - set(pairwise(word))


def _could_be_counted(counts: Counter[Pair], word: Word, count: int, pair: Pair) -> bool:
    pairs = [pair, *counts]
    return (
        isinstance(counts, Counter)
        and count > 0
        and all(word)
        and all(len(each) == 2 and all(each) for each in pairs)
        and all(total > 0 for total in counts.values())
        and counts >= count_pairs({word: count})
    )


EXERCISE = Exercise(
    solution=_update_counts,
    examples=[
        _counted(tuple("hug"), 3, ("h", "u"), spelled(hum=2)),
        _counted(tuple("ababab"), 2, ("a", "b"), {}),
        _counted(tuple("zzz"), 2, ("z", "z"), {}),
        _counted(tuple("ab"), 1, ("b", "a"), spelled(ba=1)),
        _counted(tuple("xaby"), 2, ("a", "b"), {("x", "ab", "y"): 3, ("x", "a"): 1}),
        _counted(tuple("abcab"), 1, ("a", "b"), spelled(bc=1)),
        *(_counted(word, 3, pair, spelled(an=1)) for word, pair in AWKWARD_MERGES),
    ],
    random_case=_counts_and_a_merge,
    more_cases=lambda: (
        _counted(tuple(word), 2, pair, spelled(aab=1))
        for word in texts("ab", 5, 2)
        for pair in [("a", "a"), ("a", "b")]
    ),
    hints=[
        "Which of the numbers in `counts` are there because of this word? Which would be "
        "there if it had been merged from the start?",
        "You need not work out which neighbours changed. Take away all that the old word "
        "gave, and put in all that the new word gives.",
        "`counts = …` only moves your own name to a new object; `counts[key] -= …` and "
        "`del` change the caller's. Look for zeros each time that you subtract.",
    ],
    mistakes={
        lambda counts, word, count, pair: merge_pair(word, pair): "The caller's `counts` "
        "has not changed. `counts = …` makes a new object: change the one that you are given.",
        _keeps_zeros: "Your numbers are right, but pairs with a count of 0 are still there, "
        "and a trainer could choose one. Delete them.",
        lambda counts, word, _, pair: _update_counts(counts, word, 1, pair): "You move each "
        "count by 1, but the word occurs `count` times.",
        _forgets_the_neighbours: "You change only the merged pair's count. The pairs on "
        "either side of it are destroyed too, and new ones take their place.",
        _forgets_the_new_pairs: "You take away the pairs that were destroyed, but never add "
        "those that the new symbol makes with its neighbours.",
        _deletes_the_pair: "You delete the merged pair outright. Other words may still hold "
        "it: take away only this word's share.",
        _compares_sets: "You count each pair once for the word, but a word can hold the "
        "same pair several times.",
        _gives_nothing: "The counts are right. Now `return` the merged word as well.",
    },
    properties={
        "What you return is not the word with each occurrence of `pair` merged.": (
            lambda seen, _, word, count, pair: same(merge_pair(word, pair), seen[RESULT])
        ),
        "A count has become negative: you take away more than this word gave.": (
            lambda seen, *_: min(seen[AFTERWARDS].values(), default=0) >= 0
        ),
        "A pair whose count is 0 is still in `counts`.": lambda seen, *_: (
            0 not in seen[AFTERWARDS].values()
        ),
        "The merged pair's own count is wrong afterwards. It loses this word's share, and "
        "no more.": lambda seen, counts, word, count, pair: _is_right_on(
            [pair], seen, counts, word, count, pair
        ),
        "A pair of the old word, other than the merged one, has the wrong count afterwards.": (
            lambda seen, counts, word, *rest: _is_right_on(
                pairwise(word), seen, counts, word, *rest
            )
        ),
        "A pair that the new symbol makes with a neighbour has the wrong count afterwards.": (
            lambda seen, counts, word, count, pair: _is_right_on(
                _new_pairs(word, pair), seen, counts, word, count, pair
            )
        ),
        "You change the count of a pair that neither the old word nor the merged one holds.": (
            lambda seen, *case: _is_right_on([*seen[AFTERWARDS], *case[0]], seen, *case)
        ),
    },
    features={
        "the word does not hold the pair": lambda _, word, count, pair: not places_of(word, pair),
        "the pair occurs more than once in the word": lambda _, word, count, pair: (
            len(places_of(word, pair)) > 1
        ),
        "two occurrences of the pair stand side by side": lambda _, word, count, pair: (
            pair * 2 in zip(word, word[1:], word[2:], word[3:])
        ),
        "occurrences overlap, as in `z z z`": lambda _, word, count, pair: (
            pair[0] == pair[1] and has_a_run(word)
        ),
        "the pair starts the word": lambda _, word, count, pair: word[:2] == pair,
        "the pair ends the word": lambda _, word, count, pair: word[-2:] == pair,
        "`count` is above 1": lambda _, word, count, pair: count > 1,
        "the word holds some pair twice": lambda _, word, count, pair: repeats_a_pair(word),
        "a new pair is in `counts` already": lambda counts, word, count, pair: (
            _new_pairs(word, pair) & set(counts)
        ),
        "a count falls to 0": lambda counts, *rest: set(counts) - set(_counts_after(counts, *rest)),
    },
    allows=_could_be_counted,
    observe=_with_the_counts,
    may_change=["counts"],
)
