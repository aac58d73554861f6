"""Exercise 3: WordPiece's scores."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from operator import add, gt, lt, mul
from typing import Any

from lessons_lib.exercises.bank.hw2 import (
    KINDS_OF_WORDS,
    WEIGHTS,
    Pair,
    Words,
    is_a_text,
    once_each,
    random_words,
    spelled,
)
from lessons_lib.exercises.comparing import same, same_however_small
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.training_plain import count_pairs


def _count_symbols(words: Words) -> Counter[str]:
    symbols: Counter[str] = Counter()
    for word, count in words.items():
        for symbol in word:
            symbols[symbol] += count
    return symbols


def _scores(
    words: Words,
    *,
    symbols_of: Callable[[Words], Counter[str]] = _count_symbols,
    combine: Callable[[int, int], float] = mul,
) -> dict[Pair, float]:
    symbols = symbols_of(words)
    return {
        (left, right): count / combine(symbols[left], symbols[right])
        for (left, right), count in count_pairs(words).items()
    }


def _once_a_word(words: Words) -> Counter[str]:
    return sum((_count_symbols({tuple(set(w)): count}) for w, count in words.items()), Counter())


def _in_longer_words(words: Words) -> Counter[str]:
    return _count_symbols({word: count for word, count in words.items() if len(word) > 1})


def _same_scores(expected: Any, actual: Any) -> bool:
    """A score may be an exact fraction, too."""
    return same_however_small(expected, {pair: score + 0.0 for pair, score in actual.items()})


def _in_pairs(words: Words) -> Counter[str]:
    return _count_symbols({(left, right): n for (left, right), n in count_pairs(words).items()})


def _all_of(
    scores: dict[Pair, float], words: Words, compare: Callable[[float, float], bool]
) -> bool:
    """Whether some score is off, and all that are off compare so with the right ones."""
    off = [(scores[p], right) for p, right in _scores(words).items() if not same(right, scores[p])]
    return bool(off) and all(compare(yours, right) for yours, right in off)


EXERCISE = Exercise(
    solution=_scores,
    examples=[
        (spelled(the=4, he=2, qu=1),),
        (spelled(aab=2, b=3),),
        ({("th", "e"): 2, ("t", "o"): 3},),
        ({},),
        (spelled(a=2, b=1),),
        (spelled(zzz=2),),
        (spelled(abacab=1, ca=1),),
        (spelled(abab=3, ba=1),),
        (spelled(ab=37, bc=41, Ab=1),),
        ({("a", "bc"): 1, ("ab", "c", "c"): 2, (" ", "a", "ab"): 3},),
    ],
    random_case=lambda rng, size: (random_words(rng, size),),
    more_cases=lambda: [
        *(({tuple(word): 2, ("b",): 3},) for word in texts("ab", 4, 2)),
        (spelled(ab=1, a=900, b=700),),
    ],
    hints=[
        "You need two tables: how often each pair occurs, and how often each symbol does.",
        "Count the symbols in a loop of their own. A symbol in the middle of a word is in "
        "two pairs, and a word of one symbol is in none.",
        "Add the word's count at every occurrence, in both tables. Divide only when both "
        "are complete.",
    ],
    mistakes={
        lambda words: dict(count_pairs(words)): "These are the pairs' counts, which is "
        "BPE's score. Divide each by the counts of its two symbols.",
        partial(_scores, combine=add): "You add the two symbols' counts. Multiply them.",
        partial(_scores, combine=lambda left, _: left): "You divide by the left symbol's "
        "count alone. Divide by the right one's too.",
        lambda words: _scores(once_each(words)): WEIGHTS,
        partial(_scores, symbols_of=lambda words: _count_symbols(once_each(words))): "You "
        "weigh the pairs by their words' counts, but not the symbols. Weigh both.",
        partial(_scores, symbols_of=_once_a_word): "You count a symbol once for each word "
        "that holds it. In `a a b`, the symbol `a` occurs twice.",
        partial(_scores, symbols_of=_in_longer_words): "You skip the words of one symbol. "
        "They hold no pair, but their symbol still counts.",
        lambda words: {pair: 1 / score for pair, score in _scores(words).items()}: (
            "Your fraction is upside down. The pair's count goes on top."
        ),
        partial(_scores, combine=lambda left, right: left / right): (
            "You divide by the left symbol's count, and then multiply by the right one's. Put "
            "brackets round their product."
        ),
        partial(_scores, symbols_of=_in_pairs): (
            "You count the symbols as you go through the pairs, so one in the middle of a "
            "word counts twice. Count them in a loop of their own."
        ),
    },
    properties={
        "Your result is not a dict from each pair to its score.": lambda scores, words: isinstance(
            scores, dict
        ),
        "One of your keys is not a pair that occurs. A key is a tuple of two neighbours in "
        "one word.": lambda scores, words: set(scores) <= set(count_pairs(words)),
        "A pair that occurs is missing from your dict.": lambda scores, words: (
            set(scores) >= set(count_pairs(words))
        ),
        "You have the right pairs, but a score is too high: is a symbol counted too seldom, "
        "or a pair too often?": lambda scores, words: not _all_of(scores, words, gt),
        "You have the right pairs, but a score is too low: is a pair counted too seldom, or "
        "a symbol too often?": lambda scores, words: not _all_of(scores, words, lt),
    },
    features={
        **KINDS_OF_WORDS,
        "a pair occurs in several words": lambda words: (
            max(Counter(p for word in words for p in set(pairwise(word))).values()) > 1
        ),
    },
    allows=is_a_text,
    agree=_same_scores,
)
