"""A text as an array of its characters' kinds, and what a pattern asks of such an array.

A mask has one bit for each character, 64 to a word. "A letter that follows no letter" is then
`letter & ~follows(letter)`, for the whole text at once. A character's kind is asked of `regex`
the first time that it is met, so both know the same Unicode.
"""

from typing import TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Bits = NDArray[np.uint64]
Points = NDArray[np.uint32]
Kinds = NDArray[np.uint8]
Item = TypeVar("Item", bound=np.generic)

_BLOCK = 1 << 15
_SHIFTS = [np.array(bits, np.uint64) for bits in range(65)]  # NumPy takes these sooner than ints

# GAP lies between two texts. Letters come last, so that one comparison finds them.
GAP, SPACE, NEWLINE, BLANK, NUMBER, SIGN, MARK, CASELESS, LOWER, UPPER = range(10)
_KIND = regex.compile(  # the group's number is the kind
    r"( )|([\r\n])|(\s)|(\p{N})|([^\p{L}\p{M}])|(\p{M})|([\p{Lm}\p{Lo}])|(\p{Ll})|(\p{L})"
)
_KINDS = np.zeros(0x110000, np.uint8)  # by code point


def look_up(table: NDArray[Item], indices: NDArray[np.unsignedinteger]) -> NDArray[Item]:
    """`table.take(indices)`, a block at a time: `take` first copies its indices to 8 bytes each."""
    found = np.empty(len(indices), table.dtype)
    for start in range(0, len(indices), _BLOCK):
        block = slice(start, start + _BLOCK)
        table.take(indices[block], out=found[block], mode="clip")
    return found


def kinds_of(points: Points) -> Kinds:
    kinds = look_up(_KINDS, points)
    if kinds.all():
        return kinds
    new = np.bincount(points[kinds == 0]).nonzero()[0]
    matches = _KIND.finditer("".join(map(chr, new.tolist())))
    _KINDS[new] = [match.lastindex or SIGN for match in matches]
    return look_up(_KINDS, points)


def pack(mask: Mask) -> Bits:
    packed = np.packbits(mask, bitorder="little").tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), "<u8")


def unpack(bits: Bits, length: int) -> Mask:
    return np.unpackbits(bits.view(np.uint8), count=length, bitorder="little").view(bool)


def follows(mask: Bits, by: int = 1) -> Bits:
    """Where `mask` holds `by` places earlier, or later if `by` is negative."""
    words, bits = divmod(by, 64)
    margin = abs(words) + 1
    padded = np.zeros(len(mask) + 2 * margin, np.uint64)
    padded[margin + words :][: len(mask)] = mask
    moved: Bits = padded[margin:-margin] << _SHIFTS[bits]
    moved |= padded[margin - 1 : -margin - 1] >> _SHIFTS[64 - bits]
    return moved


def precedes(mask: Bits) -> Bits:
    return follows(mask, -1)


def first(mask: Bits) -> Bits:
    """The first place of each run."""
    return mask & ~follows(mask)


def spread(seeds: Bits, through: Bits, step: int = 1) -> Bits:
    """`seeds`, and every place that steps from one of them reach while they land on `through`.

    The stride doubles each time, so a run of a million takes twenty rounds.

    >>> bin(spread(np.uint64([0b000010]), np.uint64([0b101101]))[0])
    '0b1110'
    """
    while (reached := follows(seeds, step) & through & ~seeds).any():
        seeds = seeds | reached
        through = through & follows(through, step)
        step *= 2
    return seeds
