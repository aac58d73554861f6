"""Exercise 1: the pair to merge next."""

from collections import Counter

from lessons_lib.exercises.bank.lesson03 import Pair, Words, has_long_symbols, random_words
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import rows, texts
from lessons_lib.tokenization.training_plain import count_pairs


def _greatest_of_the_best(counts: Counter[Pair]) -> Pair | None:
    return max(counts, key=lambda pair: (counts[pair], pair), default=None)


def _best_pair(words: Words) -> Pair | None:
    return _greatest_of_the_best(count_pairs(words))


def _first_of_the_best(words: Words) -> Pair | None:
    counts = count_pairs(words)
    return max(counts, key=counts.__getitem__, default=None)


def _least_of_the_best(words: Words) -> Pair | None:
    counts = count_pairs(words)
    return min(counts, key=lambda pair: (-counts[pair], pair), default=None)


def _needs_a_pair(words: Words) -> Pair:
    return max((count, pair) for pair, count in count_pairs(words).items())[1]


def _has_a_tie(words: Words) -> bool:
    (_, best), (_, second) = count_pairs(words).most_common(2)
    return best == second


def _repeats_a_pair(words: Words) -> bool:
    return any(len(set(zip(word, word[1:]))) < len(word) - 1 for word in words)


EXERCISE = Exercise(
    solution=_best_pair,
    examples=[
        ({("a", "b"): 3, ("x", "y"): 1},),
        ({("a", "b", "c"): 1},),
        ({("b", "c"): 1, ("a", "b"): 1},),
        ({("a",): 2},),
        ({},),
        ({("lo", "w"): 2},),
        ({("a", "z"): 1, ("ab", "c"): 1},),
        ({("ab", "c"): 2, ("a", "bc"): 2, ("a", "a"): 3},),
        ({("a", "b"): 1, ("a", "c"): 1, ("a", "a"): 1},),
        ({("a", "a", "a"): 2, ("x", "y"): 3},),
        ({("a", "b"): 2, ("c", "a", "b"): 2, ("x", "y"): 3},),
        ({("a", "b"): 2, ("b", "a"): 2, ("x", "y"): 3},),
        ({("a",): 5, ("b",): 5, (" ", "봄"): 1},),
        ({("a", "b"): 1, ("Z", "b"): 1},),
    ],
    random_case=lambda rng, size: (random_words(rng, size),),
    more_cases=lambda: [
        *(({tuple(word): 1, ("b", "a"): 1},) for word in texts("ab", 5, 1)),
        *(({tuple(word): 1},) for word in rows(["a", "ab", "b"], 3, 3)),
    ],
    hints=[
        "`zip(word, word[1:])` gives a word's pairs. Each counts as often as the word occurs.",
        "Tuples compare item by item, so the greatest `(count, pair)` settles ties too. "
        "`max` takes a `default` for when there is nothing to compare.",
    ],
    mistakes={
        lambda words: _best_pair(dict.fromkeys(words, 1)): "You count each word once. A word "
        "that occurs 5 times adds 5 to each of its pairs.",
        _first_of_the_best: "Among equal counts you take the first pair seen. Take the "
        "greatest, so that the order of the words cannot matter.",
        _least_of_the_best: "Among equal counts you take the least pair. Take the greatest.",
        _needs_a_pair: "When every word is one symbol there is no pair. Return `None` then.",
    },
    properties={
        "Your pair stands side by side in no word.": lambda pair, words: (
            tuple(pair) in count_pairs(words)
        ),
        "Your pair occurs {yours} times, counting each word as often as it occurs. The most "
        "frequent occurs {expected} times.": lambda pair, words: count_pairs(words)[tuple(pair)],
        "Your pair is among the most frequent, but is not the greatest of them. Pairs compare "
        "as tuples do.": lambda pair, words: tuple(pair) == _best_pair(words),
    },
    features={
        "two pairs tie for the highest count": _has_a_tie,
        "there is no pair": lambda words: not count_pairs(words),
        "a symbol has several characters": has_long_symbols,
        "a word holds the same pair twice": _repeats_a_pair,
        "there are several words": lambda words: len(words) > 1,
    },
    allows=lambda words: True,
    forbids=["count_pairs"],
)
