"""The exercises of homework 1: decoding and tries."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from lessons_lib.exercises.exercise import Answer, Case
from lessons_lib.exercises.inputs import texts

Choice = Callable[[list[str]], str]  # picks one of the tokens that match
ALPHABETS = ("abc", "가나다", "aA ", ".*a", "\n\\🐇")
# Whatever a regular expression, or a trie's mark for "a token ends here", could be confused with.
SIGNS = ".*+?|()[]{}^$#\\_\0"
LONG_TOKEN = "pneumonoultramicroscopicsilicovolcanoconiosis"


def random_vocabulary(rng: np.random.Generator, size: int) -> list[str]:
    """Overlapping tokens over a tiny alphabet, which may lack one of its own letters."""
    letters = list(ALPHABETS[rng.integers(len(ALPHABETS))])
    singles = letters if rng.random() < 0.75 else letters[:2]
    longer = ["".join(rng.choice(letters, rng.integers(2, 5))) for _ in range(size)]
    return [str(token) for token in rng.permutation(sorted({*singles, *longer}))]


def tokens_and_text(rng: np.random.Generator, size: int) -> Case:
    tokens = random_vocabulary(rng, size)
    return tokens, "".join(rng.choice(tokens, 1 + size // 2))


def small_vocabularies_and_texts() -> list[Case]:
    vocabularies = [["a", "ab", "ba", "bab"], ["b", "aa", "a", "aab", "abb"], ["ab", "aba", "b"]]
    long = ["a", "b", "ab" * 40], "b" + "ab" * 41
    return [*product(vocabularies, texts("ab", 5, 4)[::2] + texts("ab", 3, 2)), long]


def longest_of(matches: list[str]) -> str:
    return max(matches, key=len)


def shortest_of(matches: list[str]) -> str:
    return min(matches, key=len)


def from_left(
    tokens: list[str], text: str, *, choose: Choice = longest_of, skip: bool = False
) -> list[int]:
    ids = []
    while text:
        if matches := [token for token in tokens if text.startswith(token)]:
            ids.append(tokens.index(choose(matches)))
            text = text[len(choose(matches)) :]
        elif skip:
            text = text[1:]
        else:
            raise ValueError("no token matches")
    return ids


def from_right(tokens: list[str], text: str, **rules: Any) -> list[int]:
    return from_left([token[::-1] for token in tokens], text[::-1], **rules)[::-1]


def pieces_of(tokens: list[str], ids: Iterable[int]) -> list[str]:
    return [tokens[i] for i in ids]


def is_a_vocabulary(tokens: list[str]) -> bool:
    return all(tokens) and len(set(tokens)) == len(tokens) > 0


def can_encode(encode: Answer, tokens: list[str], text: str) -> bool:
    try:
        encode(tokens, text)
    except ValueError:
        return False
    return True


def longest_used(tokens: list[str], text: str) -> int:
    return max((len(token) for token in tokens if token in text), default=0)


def takes_the_longest_each_time(ids: list[int], tokens: list[str], text: str) -> bool:
    for piece in pieces_of(tokens, ids):
        if text.startswith(piece) and any(
            text.startswith(t) for t in tokens if len(t) > len(piece)
        ):
            return False
        text = text.removeprefix(piece)
    return True


def _stops_at_a_gap(matches: list[str]) -> str:
    lengths = {len(match) for match in matches}
    return longest_of([match for match in matches if lengths >= set(range(1, len(match)))])


def mistakes_in_matching(encode: Answer) -> dict[Answer, str]:
    return {
        partial(encode, choose=lambda matches: matches[0]): "You take the first token in the list "
        "that matches. The order of the list gives the ids, and nothing else: compare the lengths "
        "of all the matches.",
        partial(encode, skip=True): "You skip a character that no token matches, so text is lost. "
        "Raise `ValueError`.",
        partial(encode, choose=_stops_at_a_gap): "You stop lengthening a match at the first piece "
        "that is no token. A longer piece can be a token though a shorter one is not.",
        lambda tokens, text: pieces_of(tokens, encode(tokens, text)): "Your cuts are right, but "
        "you give the tokens. Give their ids.",
    }


AWKWARD_TEXTS = [
    (["a"], "a"),
    (["a", " ", " a"], " a  a "),
    (["a", "\n", "\t", "\r\n"], "\ta\r\na\n"),
    (["a"], "a a"),
    (["a"], "a\n"),
    (["a", "A", "Aa"], "AaaA"),
    (["a"], "A"),
    (["a", "."], "a."),
    ([".", "a"], "b"),
    (["a", *SIGNS, *(f"a{sign}a" for sign in SIGNS)], f"{SIGNS}a$aa#aa*aa_aa\0aa|a"),
    (["\u00e9", "e", "\u0301", "🐇"], "e\u0301🐇\u00e9"),
    ([*sorted(set(LONG_TOKEN)), LONG_TOKEN], f"a{LONG_TOKEN}s"),
    (["b", "a"], "ab" * 30),
]
KINDS_OF_TEXT: dict[str, Callable[..., Any]] = {
    "the text is empty": lambda tokens, text: not text,
    "the text is one character": lambda tokens, text: len(text) == 1,
    "the text starts or ends with whitespace": lambda tokens, text: text != text.strip(),
    "the text holds whitespace": lambda tokens, text: any(c.isspace() for c in text),
    "the text holds a capital letter": lambda tokens, text: text != text.lower(),
    "a token holds a sign such as `.`, `*` or `$`": lambda tokens, text: any(
        c in SIGNS for c in "".join(tokens)
    ),
    "the text goes beyond ASCII": lambda tokens, text: not text.isascii(),
    "the text holds a token of several characters": lambda tokens, text: (
        longest_used(tokens, text) > 1
    ),
    "the text holds a token of three characters or more": lambda tokens, text: (
        longest_used(tokens, text) > 2
    ),
    "the text holds a long token": lambda tokens, text: longest_used(tokens, text) > 4,
    "the text holds the token whose id is 0": lambda tokens, text: tokens[0] in text,
    "the text is more than one token": lambda tokens, text: text not in ("", *tokens),
    "a token occurs twice in the text": lambda tokens, text: any(
        text.count(token) > 1 for token in tokens
    ),
}
IDS_SPELL_THE_TEXT: dict[str, Callable[..., Any]] = {
    "Some of your items are no ids. An id is a token's place in `tokens`.": (
        lambda ids, tokens, text: all(i in range(len(tokens)) for i in ids)
    ),
    "Decoding your ids does not give the text back.": lambda ids, tokens, text: (
        "".join(pieces_of(tokens, ids)) == text
    ),
}
