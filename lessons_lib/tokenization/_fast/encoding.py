"""The encoder that `BPETokenizer.encode` runs: the plain one's ids, from array operations.

Python spends longer on stepping through a loop than on the work in it, so each stage handles a
whole chunk of text in a few NumPy calls:

1. Mark the bytes at which pieces start (`splitting`).
2. Cut again between any two bytes that no merge joins. Under GPT-2 that turns Korean words, which
   are mostly rare, into short fragments that come again and again.
3. Find the distinct pieces (`distinct`): in a book, most are repeats.
4. Merge only those, from many chunks together (`merging`); the longest few take a heap
   (`merging_heap`).
5. Copy each distinct piece's ids to every place where it stood.

A short text would not repay the fixed cost of those calls, and goes to `words` instead.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, reduce
from itertools import accumulate, chain, islice, starmap
from operator import iadd

import numpy as np
from numpy.typing import NDArray

from lessons_lib.tokenization._fast import merging_heap
from lessons_lib.tokenization._fast.characters import Mask, look_up
from lessons_lib.tokenization._fast.chunk import Chunk
from lessons_lib.tokenization._fast.distinct import distinct_pieces, slices
from lessons_lib.tokenization._fast.hashing import Ints
from lessons_lib.tokenization._fast.merging import LONG_PIECE, MergeTable, byte_pairs
from lessons_lib.tokenization._fast.splitting import chunks, piece_starts, rules_of
from lessons_lib.tokenization._pipeline.pre_tokenizers import Step, add_space, cut
from lessons_lib.tokenization.merging import Pair

# Bytes at a time. A chunk's arrays stay in the processor's cache, and the next chunk reuses their
# memory. The pieces of a whole batch are merged together, since more text has more repeats.
CHUNK, BATCH = 1 << 18, 1 << 22
# A piece takes a round of array operations for each merge. That pays only while enough pieces
# share the round, so the longest few take a heap, and so does any of more than LONG_PIECE bytes.
LONGEST_FEW = 10

Added = list[tuple[int, int]]  # for each added token: the texts before it, and its id


class FastEncoder:
    """Encodes stretches of text, and passes on the ids of the added tokens between them."""

    def __init__(
        self,
        vocab: Mapping[bytes, int],
        ranks: Mapping[Pair, int],
        whole_pieces: Mapping[bytes, int],
        steps: Sequence[Step],
        makes_every_token: bool = False,  # whether a token's own bytes always merge into it
    ) -> None:
        self._vocab, self._ranks, self._whole, self._steps = vocab, ranks, whole_pieces, steps
        self._single_tokens = vocab if makes_every_token else whole_pieces
        self._adds_space = list(steps[:1]) == [add_space]
        self._patterns = steps[self._adds_space :]
        self.knows_pattern = rules_of(self._patterns) is not None

    @cached_property
    def _table(self) -> MergeTable:
        """Built for the first long text, so that loading does not wait for it."""
        return MergeTable(self._vocab, self._ranks)

    @cached_property
    def _int_objects(self) -> NDArray[np.object_]:
        """One int for each id. A list that shares them takes 8 bytes a token, and not 40."""
        ids = np.array(list(self._vocab.values()))
        objects = np.empty(ids.max() + 2, object)  # the last is for bytes that have no token
        objects[ids] = ids.astype(object)  # new ones, which lie together in memory
        return objects

    def encode(self, segments: Iterable[str | int]) -> list[int]:
        ids: list[int] = []
        cut_up = starmap(self._cut_up, self._chunks(segments))
        while batch := list(islice(cut_up, BATCH // CHUNK)):
            reduce(iadd, self._encode_batch(batch), ids)
        return ids

    def encode_piece(self, piece: bytes) -> list[int]:
        if (token_id := self._single_tokens.get(piece)) is not None:
            return [token_id]
        return list(map(self._vocab.__getitem__, merging_heap.merge_piece(piece, self._ranks.get)))

    def may_join(self, lefts: Container[int], rights: Container[int]) -> bool:
        """Whether one of these bytes and one of those after it may end up in one token."""
        joins = (right[0] in rights and left[-1] in lefts for left, right in self._ranks)
        return bool(self._whole) or any(joins)

    def _chunks(self, segments: Iterable[str | int]) -> Iterator[tuple[list[str], Added]]:
        """Texts to be encoded apart, but in one chunk, and the added tokens among them."""
        texts: list[str] = []
        added: Added = []
        size = 0.0
        for segment in segments:
            if isinstance(segment, int):
                added.append((len(texts), segment))
                continue
            sample = segment[::61]
            width = len(sample.encode()) / len(sample)  # bytes for each character, roughly
            for group in self._groups(segment, int(CHUNK / width) + 1):
                texts += group
                size += width * sum(map(len, group))
                if size >= CHUNK:
                    yield texts, added
                    texts, added, size = [], [], 0
        if texts or added:
            yield texts, added

    def _groups(self, text: str, size: int) -> Iterator[list[str]]:
        if self.knows_pattern:
            [text] = add_space(text) if self._adds_space else [text]
            yield from ([chunk] for chunk in chunks(text, size))
        else:
            pieces = iter(cut(text, self._steps))
            while group := list(islice(pieces, 1024)):
                yield group

    def _cut_up(self, texts: list[str], added: Added) -> Chunk:
        encoded = list(map(str.encode, texts))
        data = b"".join(encoded)
        text_starts = np.fromiter([0, *map(len, encoded)], np.intp).cumsum()
        places = [(int(text_starts[texts_before]), token_id) for texts_before, token_id in added]
        return Chunk(data, self._cuts(texts, data, text_starts), places)

    def _encode_batch(self, batch: list[Chunk]) -> Iterator[list[int]]:
        data = b"".join(chunk.data for chunk in batch)
        firsts = accumulate((len(chunk.data) for chunk in batch), initial=0)
        starts = np.concatenate([chunk.starts + first for chunk, first in zip(batch, firsts)])
        lengths = np.concatenate([chunk.lengths for chunk in batch])
        distinct, rows = distinct_pieces(data, starts, lengths)
        capped = lengths[distinct].clip(max=LONG_PIECE + 1).astype(np.uint16)
        order = capped.argsort(kind="stable")  # shortest first; 16 bits sort quickly
        offsets, counts = np.empty((2, len(order)), np.intp)
        store, offsets[order], counts[order] = self._merge(
            data, starts[distinct[order]], lengths[distinct[order]]
        )
        objects = self._int_objects.take(store)
        for chunk, own in zip(batch, np.split(rows, np.cumsum([len(c.starts) for c in batch]))):
            yield chunk.ids(objects, offsets.take(own), counts.take(own))

    def _cuts(self, texts: list[str], data: bytes, text_starts: Ints) -> Mask:
        """Whether a piece starts at each byte, with one more True for the end."""
        if not data:
            return np.ones(1, bool)
        if self.knows_pattern:
            cuts = piece_starts(texts, data, self._patterns)
        else:
            cuts = np.zeros(len(data) + 1, bool)
            cuts[text_starts] = True
        if len(data) > merging_heap.MAX_PIECE_BYTES:
            merging_heap.check_piece_size(int(np.diff(cuts.nonzero()[0]).max()))
        if not self._whole:  # which must see each piece uncut
            cuts[1:-1] |= look_up(self._table.never_joined, byte_pairs(data))
        return cuts

    def _merge(self, data: bytes, starts: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints]:
        """The bytes' ids and then the pieces'; for each piece, where its ids are and how many.

        The pieces come shortest first.
        """
        whole = np.full(len(starts), -1)
        if self._whole:
            whole[:] = [self._whole.get(piece, -1) for piece in slices(data, starts, lengths)]
        found, rest = (whole >= 0).nonzero()[0], (whole < 0).nonzero()[0]
        longest = LONG_PIECE if self._table.ids_tell_lengths else 0
        n_short = np.count_nonzero(lengths[rest[: max(len(rest) - LONGEST_FEW, 0)]] <= longest)
        short, long = rest[:n_short], rest[n_short:]

        counts = np.ones_like(starts)
        array = np.frombuffer(data, np.uint8)
        merged, counts[short] = self._table.merge(array, starts[short], lengths[short])
        rows = list(map(cache(self.encode_piece), slices(data, starts[long], lengths[long])))
        counts[long] = list(map(len, rows))
        from_heap = np.fromiter(chain.from_iterable(rows), np.intp)

        store = np.concatenate([self._table.byte_ids, whole[found], merged, from_heap])
        stored, offsets = np.concatenate([found, rest]), np.empty_like(starts)
        offsets[stored] = 256 + counts[stored].cumsum() - counts[stored]
        return store, offsets, counts
