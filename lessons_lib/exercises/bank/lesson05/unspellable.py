"""Exercise 3: the characters that need an unseen byte."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts


def _two_texts(rng: np.random.Generator, size: int) -> Case:
    letters = list("ab봄비부름분é")
    return "".join(rng.choice(letters, size)), "".join(rng.choice(letters, size))


def _unspellable(training_text: str, text: str) -> set[str]:
    alphabet = set(training_text.encode())
    return {character for character in text if not alphabet.issuperset(character.encode())}


def _lacks_only_some_bytes(training_text: str, text: str) -> bool:
    alphabet = set(training_text.encode())
    return any(alphabet.intersection(c.encode()) for c in _unspellable(training_text, text))


def _first_byte_only(training_text: str, text: str) -> set[str]:
    return {character for character in text if character.encode()[0] not in training_text.encode()}


EXERCISE = Exercise(
    solution=_unspellable,
    examples=[
        ("봄비", "비옷"),
        ("봄분", "부"),
        ("봄부", "분"),
        ("봄", "비"),
        ("a", ""),
        ("", "aa"),
        ("a", "A \n"),
        ("A \n", "A \na"),
        ("🍎", "🍏🍎"),
        ("🍎ď", "🍏"),
        ("éĀ", "Àĩ"),
        ("봄", "\ubd05\ub13c\u4d04"),
        ("봄", "촄"),
        ("봄", "ô"),
    ],
    random_case=_two_texts,
    more_cases=lambda: product(texts("\u00e9Āĩ\0", 2), ["À\u00e9ĩ", "\0ĩĩ", "e\u0301"]),
    hints=[
        "The alphabet is `set(training_text.encode())`.",
        "A character can be spelled only if every one of its own bytes is in that set.",
    ],
    mistakes={
        lambda training_text, text: set(text) - set(training_text): "You compare characters. "
        "A new character can be spelled with bytes that came from other characters.",
        lambda training_text, text: {
            c for c in text if set(c.encode()).isdisjoint(training_text.encode())
        }: "You ask that all of a character's bytes be missing. One missing byte is enough.",
        lambda training_text, text: set(text.encode()) - set(training_text.encode()): "Those "
        "are the missing bytes. Return the characters that need them.",
        _first_byte_only: "You look at a character's first byte only. Each of its bytes "
        "must be in the alphabet.",
    },
    properties={
        "You list something that is not a "
        "character of `text`.": lambda result, training_text, text: set(result) <= set(text),
        "You list a character whose bytes all occur in `training_text`.": lambda result, *texts: (
            set(result) <= _unspellable(*texts)
        ),
        "You miss a character that has a byte which "
        "`training_text` lacks.": lambda result, *texts: set(result) >= _unspellable(*texts),
        "You list a character twice. Return a set.": lambda result, *_: (
            len(set(result)) == len(result)
        ),
    },
    features={
        "a new character can be spelled with the bytes of others": lambda training_text, text: (
            set(text) - set(training_text) - _unspellable(training_text, text)
        ),
        "a character lacks only some of its bytes": _lacks_only_some_bytes,
        "an ASCII character cannot be spelled": lambda *texts: any(
            map(str.isascii, _unspellable(*texts))
        ),
        "several characters cannot be spelled": lambda *texts: len(_unspellable(*texts)) > 1,
    },
    allows=lambda training_text, text: True,
)
