"""A chunk of text, between finding its distinct pieces and getting their ids."""

import numpy as np
from numpy.typing import NDArray

from lessons_lib.tokenization._fast.characters import Mask
from lessons_lib.tokenization._fast.distinct import distinct_pieces
from lessons_lib.tokenization._fast.hashing import Ints

_LONGEST = 15  # bytes; the repeats of longer pieces are left for the whole batch to find


class Chunk:
    """`data`, with a piece starting at each of `cuts`, and (place, id) for each added token.

    Attributes:
        starts, lengths: of its distinct pieces, less those of one byte, which need no work.
    """

    def __init__(self, data: bytes, cuts: Mask, added: list[tuple[int, int]]) -> None:
        self.data, self._cuts, self._added = data, cuts, added
        bounds = (cuts[:-1] != cuts[1:]).nonzero()[0]  # a cut that is not followed by one, and back
        starts = bounds[::2].copy()
        lengths = bounds[1::2] + 1 - starts
        distinct, rows = distinct_pieces(data, starts, lengths, _LONGEST)
        self.starts, self.lengths = starts[distinct], lengths[distinct]
        self._all_starts, self._rows = starts.astype(np.int32), rows.astype(np.int32)

    def ids(self, store: NDArray[np.object_], offsets: Ints, counts: Ints) -> list[int]:
        """Each distinct piece has `counts` ids at `offsets` in `store`, after the 256 bytes'."""
        # Each byte's place holds an index into the store. A piece writes its tokens over its first
        # places, and its other places go unused.
        places, used = np.frombuffer(self.data, np.uint8).astype(np.int32), self._cuts[:-1]
        starts, rows = self._all_starts.astype(np.intp), self._rows.astype(np.intp)
        offsets, counts = offsets.take(rows), counts.take(rows)
        places[starts] = offsets
        several = (counts > 1).nonzero()[0]
        more = counts[several] - 1
        nth = np.arange(1, more.sum() + 1) - (more.cumsum() - more).repeat(more)
        later = starts[several].repeat(more) + nth
        places[later], used[later] = offsets[several].repeat(more) + nth, True

        positions = used.nonzero()[0]
        ids = store.take(places.take(positions))
        if self._added:
            added_places, added_ids = zip(*self._added)
            ids = np.insert(ids, positions.searchsorted(added_places), added_ids)
        result: list[int] = ids.tolist()
        return result
