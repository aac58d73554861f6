"""`merge_by_rank` for thousands of pieces at once.

The pieces lie end to end in one array, a place for each byte, with gaps between them. A part's id
stands in its first place and in its last, so its length leads to either neighbour. Its first place
also holds a bid: the rank of its pair with the next part, and in the low bits, its place in the
piece. So a piece's least bid names its next merge, the leftmost among equals, and one `reduceat`
finds that for every piece. A round makes all those merges, and bids for the pairs beside them.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lessons_lib.tokenization._fast.hashing import Ints, KeyTable
from lessons_lib.tokenization.merging import Pair

Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]

_PLACE_BITS = 10
LONG_PIECE = (1 << _PLACE_BITS) - 1  # the most bytes that a piece may have
_BLOCK = 1 << 18  # bytes at a time, so that the arrays stay in the processor's cache


class MergeTable:
    """A tokenizer's merges, as arrays."""

    def __init__(self, vocab: Mapping[bytes, int], ranks: Mapping[Pair, int]) -> None:
        pairs = sorted(ranks, key=ranks.__getitem__)
        self._gap = max(vocab.values()) + 1  # an id that is in no merge
        self.byte_ids = np.array([vocab.get(bytes([b]), self._gap) for b in range(256)], np.int32)
        made = [left + right for left, right in pairs]
        self._merged_ids = np.fromiter(map(vocab.__getitem__, made), np.int32)
        self._lengths = np.ones(self._gap + 1, np.int16)
        self._lengths[self._merged_ids] = np.fromiter(map(len, made), np.intp).clip(max=LONG_PIECE)
        # With byte fallback, merges might spell "<0x41>", whose id is also that of one byte.
        self.ids_tell_lengths = bool((self._lengths[self.byte_ids] == 1).all())
        # Whether no merge closes the gap between two bytes, at the index first + 256 * second.
        self.never_joined = np.ones(1 << 16, bool)
        self.never_joined[[left[-1] | right[0] << 8 for left, right in pairs]] = False

        self._ranks = KeyTable(np.array([vocab[a] << 32 | vocab[b] for a, b in pairs], np.int64))
        self._no_bid = self._ranks.absent << _PLACE_BITS  # or more
        self._swallowed = self._no_bid + LONG_PIECE + 1  # the bid where no part starts
        self._bid_type = np.int32 if self._swallowed < 2**31 else np.int64
        both = np.arange(1 << 16)
        self._byte_bids = self._bids(self.byte_ids[both & 255], self.byte_ids[both >> 8])

    def merge(self, data: Bytes, starts: Ints, lengths: Ints) -> tuple[Ids, Ints]:
        """The ids of the pieces `data[start : start + length]`, end to end, and their numbers.

        It is quickest with the pieces in order of length: those that are done then lie together.
        """
        ends = lengths.cumsum()
        edges = np.unique(ends.searchsorted(np.arange(_BLOCK, lengths.sum(), _BLOCK)))
        blocks = zip(np.split(starts, edges), np.split(lengths, edges))
        ids, counts = zip(*(self._merge_block(data, *block) for block in blocks))
        return np.concatenate(ids), np.concatenate(counts)

    def _merge_block(self, data: Bytes, starts: Ints, lengths: Ints) -> tuple[Ids, Ints]:
        gaps = np.append(0, (lengths + 1).cumsum())
        places = np.arange(gaps[-1]) - gaps[:-1].repeat(lengths + 1)  # 0 is the gap before a piece
        text = np.append(data.take(places + (starts - 1).repeat(lengths + 1)), np.uint8(0))
        ids = self.byte_ids.take(text)
        bids = self._byte_bids.take(byte_pairs(text.tobytes())) + places.astype(self._bid_type)
        ids[gaps], bids[gaps[:-1]], bids[gaps[1:] - 1] = self._gap, self._no_bid, self._no_bid

        going = gaps[:-1]
        while len(going):
            least = np.minimum.reduceat(bids, going)  # pieces that are done bid too much to matter
            merging = (least < self._no_bid).nonzero()[0]
            going, least = going.take(merging), least.take(merging)
            place, made = least & LONG_PIECE, self._merged_ids.take(least >> _PLACE_BITS)
            at = going + place
            end = at + self._lengths.take(made)
            bids[at + self._lengths.take(ids.take(at))] = self._swallowed
            ids[at] = ids[end - 1] = made
            neighbour = ids.take(at - 1)
            back = self._lengths.take(neighbour)
            beside = self._bids(np.array([made, neighbour]), np.array([ids.take(end), made]))
            bids[at], bids[at - back] = beside[0] + place, beside[1] + (place - back)
        bids[gaps[:-1]] = self._swallowed
        kept = (bids != self._swallowed).nonzero()[0]
        return ids.take(kept), np.diff(kept.searchsorted(gaps))

    def _bids(self, left: Ids, right: Ids) -> NDArray[np.signedinteger]:
        ranks = self._ranks.find(left.astype(np.int64) << 32 | right)
        bids: NDArray[np.signedinteger] = np.left_shift(ranks, _PLACE_BITS, dtype=self._bid_type)
        return bids


def byte_pairs(data: bytes) -> NDArray[np.uint16]:
    """Each byte and the next, as first + 256 * second."""
    return np.ndarray(len(data) - 1, "<u2", data, strides=(1,))
