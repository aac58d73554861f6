"""GPT-2's way of writing bytes in a text file: one printable character for each byte."""

import codecs
from itertools import pairwise

import numpy as np

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]

GPT2_BYTE_ORDER = _PRINTABLE + _OTHERS

# A printable byte is its own Latin-1 character; the others borrow U+0100 onwards.
_BYTES = {byte: byte for byte in _PRINTABLE} | dict(enumerate(_OTHERS, 256))
_CHARACTERS = "".join(map(chr, sorted(_BYTES, key=_BYTES.__getitem__)))


def spell(token: bytes) -> str:
    """How a tokenizer file writes `token`.

    >>> spell(b" pear")
    'Ġpear'
    """
    return token.decode("latin-1").translate(_CHARACTERS)


def unspell(spelling: str) -> bytes | None:
    """The bytes that `spelling` stands for, or None if it is not in the alphabet.

    >>> unspell("Ġpear"), unspell("배")
    (b' pear', None)
    """
    try:
        return codecs.charmap_encode(spelling, "strict", _BYTES)[0]
    except UnicodeEncodeError:
        return None


def unspell_all(spellings: list[str]) -> list[bytes | None]:
    """`unspell` for a whole vocabulary at once.

    >>> unspell_all(["Ġpear", "", "배", "s"])
    [b' pear', b'', None, b's']
    """
    table = np.array([_BYTES.get(point, -1) for point in range(max(_BYTES) + 2)], np.int16)
    points = np.frombuffer("".join(spellings).encode("utf-32-le", "surrogatepass"), "<u4")
    values = table.take(points, mode="clip")
    bounds = np.cumsum([0, *map(len, spellings)])
    data = values.astype(np.uint8).tobytes()
    tokens: list[bytes | None] = [data[start:end] for start, end in pairwise(bounds.tolist())]
    for after in bounds.searchsorted((values < 0).nonzero()[0], "right").tolist():
        tokens[after - 1] = None
    return tokens
