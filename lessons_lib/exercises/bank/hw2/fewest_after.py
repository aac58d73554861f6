"""Exercise 5: the best merges, found by trying them all."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

import numpy as np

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
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.training_plain import count_pairs


def _words_and_n(rng: np.random.Generator, size: int) -> Case:
    """Three merges get short words, so that the most wasteful search is affordable too."""
    n = int(rng.integers(1, 3 + size // 6))
    return random_words(rng, 3 if n == 3 else size), n


def _length(words: Words) -> int:
    return sum(len(word) * count for word, count in words.items())


def _search(words: Words, n: int, choices: Callable[[Words], Iterable[Pair]]) -> int:
    pairs = choices(words) if n else ()
    lengths = (_search(merged_words(words, pair), n - 1, choices) for pair in pairs)
    return min(lengths, default=_length(words))


def _fewest_after(words: Words, n: int) -> int:
    return _search(words, n, count_pairs)


def _most_frequent(words: Words) -> list[Pair]:
    counts = count_pairs(words)
    return sorted(counts, key=lambda pair: (counts[pair], pair))[-1:]


def _saving_most(words: Words) -> list[Pair]:
    return sorted(count_pairs(words), key=lambda p: (-_length(merged_words(words, p)), p))[-1:]


def _only_the_first_pairs(words: Words, n: int) -> int:
    return _search(words, n, lambda _: count_pairs(words))


def _must_use_every_merge(words: Words, n: int) -> int:
    if n == 0:
        return _length(words)
    return min(
        _must_use_every_merge(merged_words(words, pair), n - 1) for pair in count_pairs(words)
    )


def _beats_greedy(words: Words, n: int) -> bool:
    return _fewest_after(words, n) < _search(words, n, _most_frequent)


_MEAT = spelled(meat=2, me=2, at=2, pea=1, sea=1, tea=1)

EXERCISE = Exercise(
    solution=_fewest_after,
    examples=[
        (_MEAT, 2),
        (spelled(aaa=2, bc=3), 1),
        (spelled(abc=2), 2),
        (spelled(ab=3), 2),
        (spelled(ab=3), 0),
        ({}, 1),
        (spelled(abcd=1), 3),
        (spelled(aaaa=1), 1),
        (spelled(aaaa=1, b=4), 3),
        (spelled(a=2), 1),
        (spelled(ab=1, cd=2, ef=3), 2),
        (spelled(aaa=2, bbb=2, ccc=2, ddd=2, eee=2, xy=3), 1),
        (spelled(abcd=3, bc=1, ab=2, cd=2, xy=9), 3),
        ({("th", "e"): 2, ("t", "he", " "): 3}, 0),
        ({("a", "bc", "x"): 3, ("ab", "c", " "): 2}, 1),
    ],
    random_case=_words_and_n,
    more_cases=lambda: [
        *product([{tuple(word): 2, ("b", "a"): 1} for word in texts("ab", 4, 3)], [2]),
        (spelled(aaa=3, aab=1, ab=1), 2),
    ],
    hints=[
        "Suppose that someone told you the best first merge. What problem would be left?",
        "It is the same problem, with new words and one merge fewer. Nobody will tell you "
        "the first merge, so try each pair that occurs, and let the function call itself.",
        "The recursion ends when `n` is 0 or no pair is left. Build new words for each try, "
        "so that one try does not spoil the next.",
    ],
    mistakes={
        partial(_search, choices=_most_frequent): "This is what BPE reaches. The most "
        "frequent pair can destroy two others that would have saved more: try every pair.",
        partial(_search, choices=_saving_most): "You take the merge that saves the most "
        "now. That is still greedy: a smaller saving now can allow a larger one later.",
        _only_the_first_pairs: "You choose among the pairs of the original words only. A "
        "later merge may join a symbol that an earlier one made.",
        lambda words, n: _length(words) - _fewest_after(words, n): "That is how many tokens "
        "are saved. Give how many are left.",
        lambda words, n: _fewest_after(once_each(words), n): WEIGHTS,
        _must_use_every_merge: "When pairs run out before the merges do, you take the `min` "
        "of nothing. Then the words are as short as they can be: count their tokens.",
        lambda words, n: _fewest_after(words, min(n, 1)): (
            "You make one merge at most. After it, `n - 1` are left to make."
        ),
        lambda words, n: _fewest_after(words, max(n - 1, 0)): "You make one merge too few.",
        lambda words, n: _fewest_after(words, max(n, 1)): (
            "You merge even when `n` is 0. Then the words stay as they are."
        ),
    },
    properties={
        "Your result is more than the tokens that the text has before any merge: each "
        "word's symbols, times its count.": lambda total, words, n: total <= _length(words),
        "Your result is too low: no `n` merges leave so few tokens.": lambda total, *case: (
            total >= _fewest_after(*case)
        ),
        "Your result is too high: some choice of at most `n` merges leaves fewer tokens.": (
            lambda total, *case: total <= _fewest_after(*case)
        ),
    },
    features={
        **KINDS_OF_WORDS,
        "`n` is 0": lambda words, n: n == 0,
        "`n` is 2 or more": lambda words, n: n > 1,
        "`n` is 3": lambda words, n: n == 3,
        "the pairs run out before the merges do": lambda words, n: len(merges_until(words, 1)) < n,
        "the most frequent pair is not the best choice": _beats_greedy,
    },
    allows=lambda words, n: is_a_text(words) and 0 <= n <= 3,
)
