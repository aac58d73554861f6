"""Exercise 3: the ending that a longer token could heal."""

from itertools import product

from lessons_lib.exercises.bank.lesson17 import random_words
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import texts

LINK = ["http", ":", "/", "//", "://"]


def _open_endings(text: str, tokens: list[str]) -> list[str]:
    """Longest first."""
    endings = [text[start:] for start in range(len(text))]
    return [end for end in endings if any(t.startswith(end) and t != end for t in tokens)]


def _open_ending(text: str, tokens: list[str]) -> str:
    return max(_open_endings(text, tokens), key=len, default="")


def _skips_whole_tokens(text: str, tokens: list[str]) -> str:
    return next((end for end in _open_endings(text, tokens) if end not in tokens), "")


EXERCISE = Exercise(
    solution=_open_ending,
    examples=[
        ("http:/", LINK),
        ("http", LINK),
        ("http:", LINK),
        ("htt", LINK),
        ("tp", LINK),
        ("is ", [" apple", "is"]),
        ("과일은 바나", [" 바나나", "나무"]),
        ("", LINK),
        ("a", []),
    ],
    random_case=lambda rng, size: (
        random_words(rng, 1, size)[0],
        random_words(rng, 1 + size // 2, 4),
    ),
    more_cases=lambda: [
        *product(texts("ab", 4, 1), [["aba"], ["a", "aab"], ["abab", "ab"], ["bb", "baa"]]),
        ("x" + "ab" * 60, ["ab" * 60 + "c", "b."]),
        ("a.*", ["axy", ".*+", "A.*+"]),
    ],
    hints=[
        "The endings of `text` are `text[start:]`. In which order should you try them?",
        "An ending is open if some token starts with it and is longer than it.",
    ],
    mistakes={
        lambda text, tokens: min(_open_endings(text, tokens), key=len, default=""): "You "
        "return the shortest ending that fits. Try the longest first.",
        lambda text, tokens: _open_ending(text, [token + "\0" for token in tokens]): "You "
        "count an ending that is a whole token. Only a longer token leaves something to write.",
        lambda text, tokens: _open_ending(text[1:], tokens): "You never try the whole text, "
        "which is an ending too.",
        _skips_whole_tokens: "An ending that is itself a token can "
        "still begin a longer one, as `:` begins `://`.",
    },
    properties={
        "Your result is not an ending of `text`.": lambda result, text, _: text.endswith(result),
        "No longer token begins with your result.": lambda result, *case: (
            result in ["", *_open_endings(*case)]
        ),
    },
    features={
        "no ending fits": lambda *case: not _open_endings(*case),
        "several endings fit": lambda *case: len(_open_endings(*case)) > 1,
        "the whole text fits": lambda text, tokens: text in _open_endings(text, tokens),
        "the text ends with a whole token": lambda text, tokens: text.endswith(tuple(tokens)),
    },
    allows=lambda text, tokens: all(tokens),
)
