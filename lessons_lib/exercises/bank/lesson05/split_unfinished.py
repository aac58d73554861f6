"""Exercise 2: holding back half a character."""

import codecs

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts

EDGES = "\x7f\x80\u07ff\u0800\ufffd\U00010000\U0010ffff"  # of each length in UTF-8


def _a_beginning(rng: np.random.Generator, size: int) -> Case:
    data = "".join(rng.choice(list("aé봄가🍎"), size)).encode()
    return (data[: max(len(data) - int(rng.integers(4)), 0)],)


def _split_unfinished(data: bytes) -> tuple[str, bytes]:
    text, used = codecs.utf_8_decode(data, "strict", False)
    return text, data[used:]


def _all_or_nothing(data: bytes) -> tuple[str, bytes]:
    text, rest = _split_unfinished(data)
    return ("", data) if rest else (text, b"")


def _assumes_three_bytes(data: bytes) -> tuple[str, bytes]:
    end = len(data) - len(data) % 3
    return data[:end].decode(), data[end:]


def _left_over(data: bytes) -> bytes:
    return _split_unfinished(data)[1]


EXERCISE = Exercise(
    solution=_split_unfinished,
    examples=[
        ("봄비".encode()[:4],),
        ("a봄".encode(),),
        ("a🍎".encode()[:4],),
        ("é".encode()[:1],),
        (b"",),
        *((EDGES.encode()[:end],) for end in range(1, len(EDGES.encode()) + 1)),
        (b" A\r\n",),
        ("가가".encode()[:5],),
        ("봄봄".encode()[:4],),
    ],
    random_case=_a_beginning,
    more_cases=lambda: [
        *(
            (text.encode()[:end],)
            for text in texts("a\u00e9\ufeff🍎", 2, 2)
            for end in (-1, -2, -3, None)
        ),
        ("e\u0301\0".encode() * 100 + b"\xed\x9f",),
    ],
    hints=[
        "At most three bytes are left over. `bytes.decode` raises `UnicodeDecodeError` if the "
        "last character is unfinished.",
        "Try to decode all of `data`, then all but one byte, and so on, until it works.",
    ],
    mistakes={
        lambda data: (data.decode(errors="ignore"), b""): "You throw the unfinished bytes "
        "away. Hand them back, for the next token to complete.",
        lambda data: (data.decode(errors="replace"), b""): "You turn the unfinished bytes "
        "into U+FFFD. Hand them back, for the next token to complete.",
        _all_or_nothing: "You hold back everything. The whole characters can be shown now.",
        _assumes_three_bytes: "Not every character takes three bytes: `a` takes one, and an "
        "emoji four.",
    },
    properties={
        "Your text and your left-over bytes together are {yours}, but the data "
        "is {expected}.": lambda result, data: result[0].encode() + result[1],
        "You hold back a whole character. Only an unfinished one is left over.": (
            lambda result, data: len(result[1]) <= len(_left_over(data))
        ),
    },
    features={
        "nothing is left over": lambda data: not _left_over(data),
        "something is left over": _left_over,
        "one byte is left over": lambda data: len(_left_over(data)) == 1,
        "two bytes or more are left over": lambda data: len(_left_over(data)) > 1,
        "three bytes are left over": lambda data: len(_left_over(data)) == 3,
        "a whole character has more than one byte": lambda data: (
            not data.decode(errors="ignore").isascii()
        ),
        "no character is whole": lambda data: _left_over(data) == data,
        "the last character is whole, and has several bytes": lambda data: (
            data[-1] >= 0x80 and not _left_over(data)
        ),
        "there is a character of two bytes, or its start": lambda data: any(
            0xC0 <= byte < 0xE0 for byte in data
        ),
        "there is a character of four bytes, or its start": lambda data: max(data) >= 0xF0,
        "the text really holds U+FFFD": lambda data: "\ufffd".encode() in data,
        "there is the byte `0x80`": lambda data: 0x80 in data,
    },
    allows=_split_unfinished,  # raises on what is not the beginning of UTF-8
    forbids=["codecs", "StreamDecoder"],
)
