"""The exercises of homework 3: bytes and scripts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

# The first and the last character of each length in UTF-8.
EDGES = "\0\x7f\x80\u07ff\u0800\uffff\U00010000\U0010ffff"


def cut_at(text: str, *cuts: int) -> list[bytes]:
    """The bytes of `text`, cut at the given offsets."""
    data = text.encode()
    return [data[start:end] for start, end in pairwise([0, *cuts, len(data)])]


def random_tokens(
    rng: np.random.Generator, size: int, alphabet: str = "ab é봄비가🐇\ufffd"
) -> list[bytes]:
    text = "".join(rng.choice(list(alphabet), size))
    return cut_at(text, *(i for i in range(1, len(text.encode())) if rng.random() < 0.45))


def text_of(tokens: Iterable[bytes], errors: str = "ignore") -> str:
    return b"".join(tokens).decode(errors=errors)


def is_whole(tokens: Iterable[bytes]) -> bool:
    data = b"".join(tokens)
    return data.decode(errors="ignore").encode() == data


def cuts_inside(tokens: list[bytes], width: Callable[[str], int]) -> Iterator[tuple[str, int]]:
    """Each character, with the number of cuts that fall inside it."""
    text, cuts = text_of(tokens), list(accumulate(map(len, tokens)))
    for character, (start, end) in zip(text, pairwise([0, *accumulate(map(width, text))])):
        yield character, sum(start < cut < end for cut in cuts)


def width_of(character: str) -> int:
    return len(character.encode())


def byte_by_byte(text: str) -> list[bytes]:
    return [bytes([byte]) for byte in text.encode()]


def are_tokens(tokens: list[bytes]) -> bool:
    return all(tokens) and is_whole(tokens)


def split_widths(tokens: list[bytes]) -> set[int]:
    return {width_of(character) for character, cuts in cuts_inside(tokens, width_of) if cuts}


KINDS_OF_TOKENS: dict[str, Callable[..., Any]] = {
    "there are no tokens": lambda tokens, *_: not tokens,
    "a character is split between tokens": lambda tokens, *_: split_widths(tokens),
    "a character of two bytes is split": lambda tokens, *_: 2 in split_widths(tokens),
    "a character of four bytes is split": lambda tokens, *_: 4 in split_widths(tokens),
    "a character lies in three tokens or more": lambda tokens, *_: any(
        cuts > 1 for _, cuts in cuts_inside(tokens, width_of)
    ),
    "a token starts with the byte 0x80": lambda tokens, *_: any(
        token[0] == 0x80 for token in tokens
    ),
    "a token starts with the byte 0xBF": lambda tokens, *_: any(
        token[0] == 0xBF for token in tokens
    ),
    "the text itself holds `\ufffd`": lambda tokens, *_: "\ufffd" in text_of(tokens),
    "the text goes beyond ASCII": lambda tokens, *_: not text_of(tokens).isascii(),
}
