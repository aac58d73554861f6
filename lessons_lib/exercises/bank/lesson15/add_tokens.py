"""Exercise 2: ids for new tokens."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import IS_NEW, Case, Exercise, length_of, new_result
from lessons_lib.exercises.inputs import HUGE, rows

Vocab = dict[str, int]
Merges = list[tuple[str, str]]


def _vocab_and_merges(rng: np.random.Generator, size: int) -> Case:
    tokens = [*"abc", *(["ab", "<end>"][: rng.integers(3)])]
    vocab = dict(zip(tokens, rng.permutation(len(tokens) + rng.integers(3)).tolist()))
    usable, merges = ["a", "b", "c"], []
    for _ in range(1 + size // 2):
        left, right = rng.choice(usable, 2).tolist()
        merges.append((left, right))
        usable.append(left + right)
    return vocab, merges


def _add_tokens(vocab: Vocab, merges: Merges) -> Vocab:
    grown = dict(vocab)
    for left, right in merges:
        grown.setdefault(left + right, max(grown.values()) + 1)
    return grown


def _numbers_by_length(vocab: Vocab, merges: Merges) -> Vocab:
    grown = dict(vocab)
    for left, right in merges:
        grown.setdefault(left + right, len(grown))
    return grown


def _overwrites(vocab: Vocab, merges: Merges) -> Vocab:
    return vocab | {a + b: i for i, (a, b) in enumerate(merges, max(vocab.values()) + 1)}


def _leaves_gaps(vocab: Vocab, merges: Merges) -> Vocab:
    grown = dict(vocab)
    for token_id, (left, right) in enumerate(merges, max(vocab.values()) + 1):
        grown.setdefault(left + right, token_id)
    return grown


EXERCISE = Exercise(
    solution=_add_tokens,
    examples=[
        ({"a": 0, "b": 1, "<end>": 5}, [("a", "b"), ("ab", "b")]),
        ({"a": 0}, []),
        ({"b": 1, "a": 0}, [("b", "a"), ("a", "a")]),
        ({"a": 1, "b": 2, "ab": 0}, [("a", "b"), ("b", "b")]),
        ({"a": 0}, [("a", "a"), ("aa", "a"), ("a", "aa"), ("aa", "aa")]),
    ],
    random_case=_vocab_and_merges,
    more_cases=lambda: [
        *product(
            [{"a": 3, "b": 0}, {"a": 0, "ab": 1, "b": 2}],
            rows([("a", "b"), ("b", "a"), ("ab", "a"), ("a", "ba")], 3),
        ),
        ({"a": HUGE, "b": 0}, [("a", "b"), ("b", "a")]),
    ],
    hints=[
        "Start from a copy, `dict(vocab)`. Each merge makes the token `left + right`.",
        "The next free id is one more than the greatest so far. Use it only if the token is "
        "not there yet.",
    ],
    mistakes={
        _numbers_by_length: "You number from the count of tokens. Where the old ids skip a "
        "number, that is too low, and may be an id in use: go on from the greatest.",
        _overwrites: "You give a new id to a token that has one already. A model knows it by "
        "its old id.",
        _leaves_gaps: "A merge that makes nothing new must not use up an id.",
        lambda vocab, merges: {
            token: i for token, i in _add_tokens(vocab, merges).items() if token not in vocab
        }: "Those are only the new tokens. Keep the old ones too.",
    },
    properties={
        **IS_NEW,
        "An old token is missing, or its id has changed.": lambda grown, vocab, merges: (
            vocab.items() <= grown.items()
        ),
        "Two tokens share an id.": lambda grown, *_: len(set(grown.values())) == len(grown),
        "You have {yours} tokens, not {expected}.": length_of,
        "Your greatest id is {yours}, not {expected}.": lambda grown, *_: max(grown.values()),
    },
    features={
        "the old ids skip a number": lambda vocab, merges: max(vocab.values()) >= len(vocab),
        "a merge makes a token that is there already": lambda vocab, merges: (
            len(_add_tokens(vocab, merges)) < len(vocab) + len(merges)
        ),
        "there are several merges": lambda vocab, merges: len(merges) > 1,
    },
    allows=lambda vocab, merges: (
        len(set(vocab.values())) == len(vocab) > 0
        and min(vocab.values()) >= 0
        and all(part in _add_tokens(vocab, merges) for pair in merges for part in pair)
    ),
    observe=new_result,
)
