"""Exercise 3: decoding pieces and byte tokens."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _is_byte(token: str) -> bool:
    return len(token) == 6 and token.startswith("<0x") and token.endswith(">")


def _bytes_of(token: str) -> bytes:
    return bytes.fromhex(token[3:5]) if _is_byte(token) else token.replace("▁", " ").encode()


def _joined(tokens: list[str]) -> str:
    return b"".join(map(_bytes_of, tokens)).decode(errors="replace")


def _decode_pieces(tokens: list[str]) -> str:
    return _joined(tokens).removeprefix(" ")


def _one_token_at_a_time(tokens: list[str]) -> str:
    return "".join(_joined([token]) for token in tokens).removeprefix(" ")


def _leaves_the_bytes(tokens: list[str]) -> str:
    return "".join(tokens).replace("▁", " ").removeprefix(" ")


def _in_bytes(text: str) -> list[str]:
    return [f"<0x{byte:02X}>" for byte in text.encode()]


def _tokens(rng: np.random.Generator, size: int) -> Case:
    choices = [["▁"], ["▁the"], ["ing"], ["▁봄"], ["<"], _in_bytes("똠"), _in_bytes("é\n")]
    return ([token for i in rng.integers(len(choices), size=size) for token in choices[i]],)


EXERCISE = Exercise(
    solution=_decode_pieces,
    examples=[
        (["▁the", "▁", *_in_bytes("똠"), "!"],),
        ([],),
        (["ing", "▁on"],),
        (["▁", "▁a", "▁"],),
        (["▁▁▁", "a▁b"],),
        (_in_bytes("\n🐇\n"),),
        (["a", *_in_bytes("▁")],),
        (["<", "0", "x", "41", ">"],),
        (["<s>", "<b>bo>", "<0x", "<0x41a"],),
        (["▁a", "<0xEB>", "b"],),
    ],
    random_case=_tokens,
    more_cases=lambda: [
        *product(rows(["▁", "a▁", "<0x20>", "<0xC3>", "<0xA9>"], 3)),
        (["<0xEB>", "<0xB4>", "▁", "<0xF0>", "<0x9F>", "<0x90>"],),
        (["a<0x41>", "<0x41>b", "<0x00>", "<0xEF>", "<0xBB>", "<0xBF>", "_"],),
        (_in_bytes("\ufeffa"),),
    ],
    hints=[
        "Turn each token into bytes, join them, and decode only once, as in lesson 04.",
        "`bytes.fromhex(token[3:5])` reads a byte token. `removeprefix(' ')` takes one space "
        "off the front, if there is one.",
    ],
    mistakes={
        _joined: "You keep the space that the encoder put in front of the text. Remove it.",
        lambda tokens: _joined(tokens).lstrip(" "): "You remove every space at the front. The "
        "encoder added only one, and the others belong to the text.",
        lambda tokens: _joined(tokens).strip(): "`strip` removes all the white space at both "
        "ends. Remove only one space, from the front.",
        _one_token_at_a_time: "You decode each byte alone, but a character may take several. "
        "Join all the bytes first.",
        _leaves_the_bytes: "You leave the byte tokens as they are spelled. `<0x0A>` stands for "
        "the one byte `0A`.",
        lambda tokens: _decode_pieces(tokens).replace("▁", " "): "You replace `▁` after "
        "decoding, so one that was spelled in bytes is lost. Replace it in each token first.",
    },
    properties={
        "Your text differs from the right one only in its white space.": lambda text, tokens: (
            "".join(text.split()) != "".join(_decode_pieces(tokens).split())
            or text == _decode_pieces(tokens)
        ),
    },
    features={
        "there is a byte token": lambda tokens: any(map(_is_byte, tokens)),
        "the first token starts with `▁`": lambda tokens: tokens[0].startswith("▁"),
        "the bytes do not make whole characters": lambda tokens: "\ufffd" in _joined(tokens),
    },
    allows=lambda tokens: all(tokens),
)
