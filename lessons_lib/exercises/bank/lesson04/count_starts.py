"""Exercise 1: the characters that start in some bytes."""

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise

EVERY_START = "\x00\x7f\x80\u07ff\u0800\ufffd\U00010000\U0010ffff".encode()


def _some_utf8(rng: np.random.Generator, size: int) -> Case:
    data = "".join(rng.choice(list("a é봄비가🍎"), size)).encode()
    return (data[rng.integers(3) : len(data) - rng.integers(2)],)


def _count_starts(data: bytes) -> int:
    return sum(not 0x80 <= byte <= 0xBF for byte in data)


EXERCISE = Exercise(
    solution=_count_starts,
    examples=[
        ("a봄".encode(),),
        (b"\xb4\x84\xeb",),
        (b" \xeb",),
        (b"\x80\xbf",),
        (b"",),
        (EVERY_START,),
        (b"\x7f",),
        ("".join(map(chr, range(0x80, 0xC0))).encode(),),
        (b"\x9f\x8d\x8e",),
        (b"\xf0\x9f",),
        (b"\xb4\x84 a\n",),
    ],
    random_case=_some_utf8,
    more_cases=lambda: [
        *((bytes([byte]),) for byte in range(2, 0xF5, 4)),
        *((EVERY_START[start:][:n],) for start in range(20) for n in (2, 3, 5)),
        ("봄".encode() * 300,),
    ],
    hints=[
        "A loop over `bytes` gives numbers. Which numbers can never start a character?",
        "Continuation bytes run from `0x80` to `0xBF`, both included. Count all the others.",
    ],
    mistakes={
        len: "That is the number of bytes. Leave out the continuation bytes.",
        lambda data: len(data.decode()): "`decode` fails on part of a character, and a token "
        "may be just that. Look at each byte's value.",
        lambda data: len(data.decode(errors="ignore")): "You count whole characters only. One "
        "that starts here counts even if it is not finished.",
        lambda data: sum(byte >= 0xC0 for byte in data): "You miss the bytes below `0x80`. "
        "Each is a whole character, and so starts one.",
        lambda data: sum(not 0x80 <= byte < 0xBF for byte in data): "`0xBF` is a continuation "
        "byte too.",
    },
    properties={
        "You count more characters than there are bytes.": lambda count, data: count <= len(data),
        "You count fewer characters than there are ASCII bytes, each of which is one.": (
            lambda count, data: count >= sum(byte < 0x80 for byte in data)
        ),
    },
    features={
        "the data begins inside a character": lambda data: 0x80 <= data[0] <= 0xBF,
        "the data ends inside a character": lambda data: (
            (b"a" + data).decode(errors="replace").endswith("\ufffd")
        ),
        "there is an ASCII byte": lambda data: min(data) < 0x80,
        "there is a continuation byte": lambda data: _count_starts(data) < len(data),
        "there is the byte `0x7F`": lambda data: 0x7F in data,
        "there is the byte `0x80`": lambda data: 0x80 in data,
        "there is the byte `0xBF`": lambda data: 0xBF in data,
        "a character of two bytes starts": lambda data: any(0xC0 <= byte < 0xE0 for byte in data),
        "a character of three bytes starts": lambda data: any(0xE0 <= byte < 0xF0 for byte in data),
        "a character of four bytes starts": lambda data: max(data) >= 0xF0,
    },
    forbids=["decode"],
)
