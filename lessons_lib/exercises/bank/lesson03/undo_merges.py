"""Exercise 3: going back to a smaller vocabulary."""

from itertools import islice

import numpy as np

from lessons_lib.exercises.bank.lesson03 import Pair, random_words
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts
from lessons_lib.tokenization.subwords import apply_merges
from lessons_lib.tokenization.training_plain import merge_steps

LOW = [("l", "o"), ("lo", "w"), ("e", "r")]
DEEP = [("c", "d"), ("b", "cd"), ("a", "bcd"), ("abcd", "abcd")]


def _tokens_merges_and_keep(rng: np.random.Generator, size: int) -> Case:
    words = {tuple("".join(word)): count for word, count in random_words(rng, size).items()}
    merges = [step.pair for step in islice(merge_steps(words), size)]
    return list(apply_merges(next(iter(words)), merges)), merges, int(rng.integers(len(merges) + 1))


def _split_in_turn(tokens: list[str], merges: list[Pair]) -> list[str]:
    for pair in merges:
        tokens = [
            part for token in tokens for part in (pair if token == "".join(pair) else [token])
        ]
    return tokens


def _undo_merges(tokens: list[str], merges: list[Pair], keep: int) -> list[str]:
    return _split_in_turn(tokens, merges[keep:][::-1])


def _were_made(tokens: list[str], merges: list[Pair]) -> list[bool]:
    return [token in map("".join, merges) for token in tokens]


def _needs_a_second_split(tokens: list[str], merges: list[Pair], keep: int) -> bool:
    parts = [part for pair in merges[keep:] for part in pair]
    return any(_were_made(parts, merges[keep:]))


CHAIN = [("a", "b"), ("a", "a"), ("ab", "a"), ("b", "ab")]

EXERCISE = Exercise(
    solution=_undo_merges,
    examples=[
        (["low", "er"], LOW, 0),
        (["low", "er"], LOW, 1),
        (["low", "er"], LOW, 3),
        (["low", "er"], LOW, 2),
        (["a", "b"], [], 0),
        (["low", "s", "lo", "low"], LOW, 1),
        *((["abcdabcd", "bcd"], DEEP, keep) for keep in range(5)),
        (["aaaa", "aa", "a"], [("a", "a"), ("aa", "aa")], 1),
        ([" 봄비", "."], [("봄", "비"), (" ", "봄비")], 1),
    ],
    random_case=_tokens_merges_and_keep,
    more_cases=lambda: (
        (list(apply_merges(word, CHAIN)), CHAIN, keep)
        for word in texts("ab", 4, 3)
        for keep in range(4)
    ),
    hints=[
        "To undo `(left, right)`, put those two in place of each token `left + right`.",
        "The merges to undo are `merges[keep:]`. Which of them must be undone first?",
    ],
    mistakes={
        lambda tokens, merges, keep: _split_in_turn(tokens, merges[keep:]): "The "
        "parts of a token that you split may need splitting too. An earlier merge's token "
        "hides inside a later one until that is undone: work backwards.",
        lambda tokens, merges, keep: list("".join(tokens)): "You undo every merge. The first "
        "`keep` of them stay.",
        lambda tokens, merges, keep: _undo_merges(tokens, merges, keep + 1): "You keep one "
        "merge too many. With `keep` at 0, only base symbols are left.",
    },
    properties={
        "Your tokens join to {yours}, but the word is {expected}.": lambda result, *_: "".join(
            result
        ),
        "You leave a token that only a merge after the first `keep` makes.": (
            lambda result, tokens, merges, keep: not any(_were_made(result, merges[keep:]))
        ),
        "You split a token that the first `keep` merges make.": lambda result, *case: (
            len(result) <= len(_undo_merges(*case))
        ),
    },
    features={
        "`keep` is 0": lambda tokens, merges, keep: keep == 0,
        "every merge is kept": lambda tokens, merges, keep: keep == len(merges),
        "a part of a split token must be split again": _needs_a_second_split,
        "several tokens must be split": lambda tokens, merges, keep: (
            sum(_were_made(tokens, merges[keep:])) > 1
        ),
    },
)
