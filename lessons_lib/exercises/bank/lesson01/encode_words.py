"""Exercise 3: one id for each word."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import texts


def _words_and_text(rng: np.random.Generator, size: int) -> Case:
    words = ["the", "fox", "ate", "사과를", "사과가", "jam"]
    known = [str(word) for word in rng.permutation(words)[: 1 + size // 2]]
    return ["<unk>", *known], " ".join(rng.choice(words, size))


def _encode_words(tokens: list[str], text: str) -> list[int]:
    return [tokens.index(word) if word in tokens else 0 for word in text.split()]


def _splits_at_spaces(tokens: list[str], text: str) -> list[int]:
    return [tokens.index(word) if word in tokens else 0 for word in text.split(" ")]


def _unknown_words_get_0(ids: list[int], tokens: list[str], text: str) -> bool:
    return all(i == 0 for i, word in zip(ids, text.split()) if word not in tokens)


def _known_words_get_their_ids(ids: list[int], tokens: list[str], text: str) -> bool:
    return all(i == tokens.index(word) for i, word in zip(ids, text.split()) if word in tokens)


EXERCISE = Exercise(
    solution=_encode_words,
    examples=[
        (["<unk>", "a"], "a b a"),
        (["<unk>", "a"], ""),
        (["<unk>", "a", "b"], "a  b"),
        (["<unk>", "a", "b"], "a\nb\ta\r\nb"),
        (["<unk>", "a"], " a "),
        (["<unk>", "a"], " "),
        (["<unk>", "a", "A", "b"], "A a B"),
        (["<unk>", "a", "it's", "."], "a. it's . a,"),
        (["<unk>", "ab", "a"], "a b abc <unk>"),
        (["<unk>"], "a"),
    ],
    random_case=_words_and_text,
    more_cases=lambda: [
        *product([["<unk>", "ab", "a"]], texts("ab \n", 3)),
        (["<unk>", "a", "\u00e9"], "a\u3000a\u00a0a\x0ba\x0ca\re\u0301 \u00e9"),
        (["<unk>", *map(str, range(300))], "299 300 0 " * 100),
    ],
    hints=[
        "`text.split()` gives the words. You need a way from a word back to its index.",
        "Build a dict from token to id with `enumerate`. Its `get` method takes a default.",
    ],
    mistakes={
        lambda tokens, text: [tokens.index(w) for w in text.split() if w in tokens]: "You "
        "drop unknown words. Give each the id 0, so that the gap can be seen.",
        lambda tokens, text: [tokens.index(w) for w in text.split()]: "`tokens.index` fails "
        "on an unknown word. Give such a word the id 0.",
        _splits_at_spaces: '`split(" ")` cuts at single spaces only, and gives empty words. '
        "`split()` with no argument cuts at any run of white space.",
    },
    properties={
        "The number of your ids is {yours}, but the number of words is {expected}.": length_of,
        "A word that is not among the tokens gets an id other than 0.": _unknown_words_get_0,
        "A word that is among the tokens does not get "
        "its place in that list.": _known_words_get_their_ids,
    },
    features={
        "the text has white space other than single spaces between words": lambda tokens, text: (
            text.split() != text.split(" ")
        ),
        "the text holds a tab or a line end": lambda tokens, text: set(text) & set("\t\n"),
        "a word is unknown": lambda tokens, text: set(text.split()) - set(tokens),
        "a word occurs twice": lambda tokens, text: len(set(text.split())) < len(text.split()),
        "the text holds punctuation": lambda tokens, text: set(text) & set(".,'<"),
    },
    allows=lambda tokens, text: tokens[0] == "<unk>",
)
