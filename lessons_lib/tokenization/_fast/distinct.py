"""Finding the repeats among many pieces, with no dict and no sort.

Eight bytes of a piece are one uint64. Every piece writes its own index into a table, at the hash
of those bytes, and reads back the index that stayed. If that piece has the same bytes, it can
stand for this one. Longer pieces go round again with their next eight bytes. A collision can only
leave two equal pieces unmatched, which costs a little time and never an id.
"""

import numpy as np

from lessons_lib.tokenization._fast.hashing import SCRAMBLE, Ints, Words, top_bits

_LONGEST = 96  # bytes; a longer piece is rare, and stands only for itself
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)  # masks, by length
# The first word has room for seven bytes and a length, in which 8 stands for "more than seven".
_HEAD_BYTES = _FIRST_BYTES[[*range(8), 7]]
_HEAD_LENGTH = np.arange(9, dtype=np.uint64) << np.uint64(56)


def representatives(data: bytes, starts: Ints, lengths: Ints, longest: int = _LONGEST) -> Ints:
    """For each piece, the index of an equal piece, which is its own representative.

    >>> representatives(b"ababc", np.array([0, 2, 4]), np.array([2, 2, 1])).tolist()
    [1, 1, 2]
    """
    words = np.ndarray(len(data), "<u8", data + bytes(8), strides=(1,))  # one at every byte
    keys = words[starts] & _HEAD_BYTES.take(lengths, mode="clip")
    chosen = _match(keys | _HEAD_LENGTH.take(lengths, mode="clip"))

    active = (lengths > 7).nonzero()[0]
    chosen_so_far, chosen[active] = chosen[active], active
    fitting = lengths[active] <= longest
    active = active[fitting]
    labels = chosen_so_far[fitting] * (longest + 1) + lengths[active]
    offset = 7
    while len(active):
        left = lengths[active] - offset
        keys = words[starts[active] + offset] & _FIRST_BYTES.take(left, mode="clip")
        chosen[active] = labels = active[_match(keys, labels.astype(np.uint64))]
        active, labels, offset = active[left > 8], labels[left > 8], offset + 8
    return chosen


def distinct_pieces(
    data: bytes, starts: Ints, lengths: Ints, longest: int = _LONGEST
) -> tuple[Ints, Ints]:
    """The representatives' indices, and for each piece, its representative's place among them."""
    chosen = representatives(data, starts, lengths, longest)
    distinct = (chosen == np.arange(len(chosen))).nonzero()[0]
    rows = np.empty(len(chosen), np.intp)
    rows[distinct] = np.arange(len(distinct))
    return distinct, rows.take(chosen)


def slices(data: bytes, starts: Ints, lengths: Ints) -> list[bytes]:
    return [data[start:end] for start, end in zip(starts.tolist(), (starts + lengths).tolist())]


def _match(keys: Words, labels: Words | None = None, retries: int = 2) -> Ints:
    """For each key, the index of an equal key that has an equal label."""
    bits = min(len(keys).bit_length() + 1, 17)
    mixed = keys if labels is None else keys + labels * SCRAMBLE
    slots = top_bits(mixed, SCRAMBLE + np.uint64(retries << 33), bits)
    table = np.empty(1 << bits, np.intp)
    table[slots] = np.arange(len(keys))
    chosen = table.take(slots)
    differs = keys.take(chosen) != keys
    if labels is not None:
        differs |= labels.take(chosen) != labels
    lost = differs.nonzero()[0]
    if retries and len(lost):
        chosen[lost] = lost[
            _match(keys[lost], None if labels is None else labels[lost], retries - 1)
        ]
    else:
        chosen[lost] = lost
    return chosen
