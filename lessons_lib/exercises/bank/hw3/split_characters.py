"""Exercise 1: the characters that are split between tokens."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product

from lessons_lib.exercises.bank.hw3 import (
    EDGES,
    KINDS_OF_TOKENS,
    are_tokens,
    byte_by_byte,
    cut_at,
    cuts_inside,
    is_whole,
    random_tokens,
    text_of,
    width_of,
)
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import cuts


def _split_characters(tokens: list[bytes], *, width: Callable[[str], int] = width_of) -> list[str]:
    return [character for character, cuts in cuts_inside(tokens, width) if cuts]


def _once_for_each_cut(tokens: list[bytes]) -> list[str]:
    return [character for character, cuts in cuts_inside(tokens, width_of) for _ in range(cuts)]


def _in_no_token(tokens: list[bytes]) -> list[str]:
    return [c for c in text_of(tokens) if not any(c.encode() in token for token in tokens)]


EXERCISE = Exercise(
    solution=_split_characters,
    examples=[
        (cut_at("a봄비", 2, 3, 4),),
        (cut_at("봄봄", 1, 4),),
        (cut_at("봄봄", 1),),
        (cut_at("éa🐇", 2, 6),),
        ([],),
        ([b"ab", b" c"],),
        (cut_at("é봄🐇", 2, 5),),
        (cut_at("a봄비b", 2, 5),),
        (cut_at("비봄é", 2, 5, 7),),
        (cut_at("🐇🐇🐇", 1, 6, 11),),
        (cut_at("가", 2),),
        (cut_at("🐇", 3),),
        (cut_at("\ufffd\ufffda", 4),),
        (cut_at("\ufeff\u00a0e\u0301\u1100\u1161", 1, 4, 7, 9),),
        (byte_by_byte(EDGES),),
        (cut_at(EDGES, 1, 2, 4, 6, 9, 12, 16),),
        (cut_at("가" * 22, *range(2, 66, 3)),),
    ],
    random_case=lambda rng, size: (random_tokens(rng, size),),
    more_cases=lambda: [*product(cuts("é봄é".encode())), *product(cuts("🐇a".encode()))],
    hints=[
        "Lay the tokens end to end. Tokens and characters are then two ways to cut the same "
        "row of bytes.",
        "Note the byte offset at which each token ends. Then walk through the decoded text, "
        "and keep track of each character's offsets.",
        "A character has `len(character.encode())` bytes. It is split when a token ends "
        "after its first byte, but before its end.",
    ],
    mistakes={
        lambda tokens: [c for c in text_of(tokens) if width_of(c) > 1]: "You give every "
        "character that has several bytes. It is not split if one token holds them all.",
        _once_for_each_cut: "You give a character once for each cut inside it. One that "
        "lies in three tokens is still one character.",
        lambda tokens: list(dict.fromkeys(_split_characters(tokens))): "You leave out "
        "repeats. A character that is split in two places of the text is listed twice.",
        _in_no_token: "You ask whether any token holds the character. It can be whole in "
        "one place and split in another: go by position.",
        partial(_split_characters, width=lambda c: 1 if c.isascii() else 3): "You take "
        "every character beyond ASCII for three bytes, but `é` has two and `🐇` has four.",
    },
    properties={
        "Your result is not a list of characters, each a `str` of length 1.": lambda found, _: (
            isinstance(found, list | tuple)
            and all(isinstance(c, str) and len(c) == 1 for c in found)
        ),
        "You list a character that is not in the text. Half a character cannot be decoded "
        "by itself.": lambda found, tokens: set(found) <= set(text_of(tokens)),
        "You list a character whose bytes all lie in one token. A cut just before or after "
        "it does not split it.": lambda found, tokens: set(found) <= set(_split_characters(tokens)),
        "You miss a character whose bytes lie in more than one token.": lambda found, tokens: (
            Counter(found) >= Counter(_split_characters(tokens))
        ),
        "You list a character more often than it is split.": lambda found, tokens: (
            Counter(found) <= Counter(_split_characters(tokens))
        ),
    },
    features={
        **KINDS_OF_TOKENS,
        "several characters are split": lambda tokens: len(_split_characters(tokens)) > 1,
        "a token holds several bytes of split characters": lambda tokens: any(
            len(token.decode(errors="ignore").encode()) < len(token) - 1 for token in tokens
        ),
        "the last character is split": lambda tokens: not is_whole(tokens[-1:]),
    },
    allows=are_tokens,
)
