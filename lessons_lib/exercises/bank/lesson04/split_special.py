"""Exercise 3: cutting a text at a special token."""

import re
from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts


def _text_and_special(rng: np.random.Generator, size: int) -> Case:
    special = str(rng.choice(["<|e|>", "<|e|>", "</s>", "[SEP]"]))
    return "".join(rng.choice(["a", " ", "봄", special, special, special[:2]], size)), special


def _with_empty_parts(text: str, special: str) -> list[str]:
    return [part for between in text.split(special) for part in (special, between)][1:]


def _split_special(text: str, special: str) -> list[str]:
    return list(filter(None, _with_empty_parts(text, special)))


EXERCISE = Exercise(
    solution=_split_special,
    examples=[
        ("a<|e|> b", "<|e|>"),
        ("<|e|><|e|>a<|e|>", "<|e|>"),
        ("", "<|e|>"),
        ("a b", "<|e|>"),
        ("a</s> </s>\nb\n", "</s>"),
        ("a[SEP]S<|e|>[sep]", "[SEP]"),
        ("a.b", "."),
        ("a\\d1(", "\\d"),
        ("aaaaa", "aa"),
        ("<<s>s>|,\x00", "<s>"),
        ("a<e o>b c", "<e o>"),
        ("<s>a" * 12, "<s>"),
    ],
    random_case=_text_and_special,
    more_cases=lambda: [*product(texts("ab", 5), ["aa", "aba"]), ("a\0<s> \n<s>" * 100, "<s>")],
    hints=[
        "`text.split(special)` gives what lies between the special tokens.",
        "Put `special` back between each two parts, and only then drop the empty strings.",
    ],
    mistakes={
        lambda text, special: [part for part in text.split(special) if part]: "You drop the "
        "special tokens. Each is an item of its own, so that it can be given its id.",
        _with_empty_parts: "Leave out the empty strings, at the ends and between two special "
        "tokens.",
        lambda text, special: [part for part in text.partition(special) if part]: "You split "
        "at the first special token only. There may be more.",
        lambda text, special: [part for part in re.split(f"({special})", text) if part]: "In a "
        "regular expression, `|` means 'or'. Pass `special` through `re.escape` first.",
        lambda text, special: _split_special(
            text, "<|e|>"
        ): "You always look for `<|e|>`. That was an example: use the argument `special`.",
    },
    properties={
        "Your items join to {yours}, and not to the text. Nothing may be lost or added: "
        "{expected}.": lambda items, *_: "".join(items),
        "Your list holds an empty string.": lambda items, *_: "" not in items,
        "`special` is still inside a longer item of yours.": lambda items, text, special: (
            not any(special in item and item != special for item in items)
        ),
        "You cut the text at a place where `special` neither begins nor ends.": (
            lambda items, text, special: all(special in pair for pair in zip(items, items[1:]))
        ),
    },
    features={
        "`special` is not `<|e|>`": lambda text, special: special != "<|e|>",
        "`special` holds a character that means something "
        "in a regular expression": lambda text, special: re.escape(special) != special,
        "the text does not hold `special`": lambda text, special: special not in text,
        "`special` occurs more than once": lambda text, special: text.count(special) > 1,
        "two special tokens touch": lambda text, special: 2 * special in text,
        "the text begins with `special`": lambda text, special: text.startswith(special),
        "the text ends with `special`": lambda text, special: text.endswith(special),
        "the text does not end with `special`": lambda text, special: not text.endswith(special),
    },
    allows=lambda text, special: len(special) > 0,
)
