"""BPE training in NumPy: the merges of `training_plain`, without a Python loop over the words.

1. All words lie end to end in one array, as a linked list in which each symbol holds the key of its
   pair with the next. A merge rewrites keys and links at all the pair's positions at once.
2. Each pair keeps an array of its positions. The new pairs that a merge makes with its
   neighbours are grouped, and counted, by one sort.
3. A pair's count can only fall, so the heap is lazy: nothing is corrected until a pair comes to
   the top. Then it is recounted, and either wins or goes back in.
4. Most pairs are too rare ever to win, so those below a floor stay out of the heap. When the
   heap runs empty, everything is counted afresh with a lower floor.
"""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lessons_lib.tokenization.training_plain import Pair, Symbol, Word

Ints: TypeAlias = NDArray[np.int64]
# -count, the two symbols' sort keys, the pair's key, and the positions where the pair was last seen
Entry: TypeAlias = tuple[int, bytes, bytes, int, Ints]

# A pair's key is left id << 32 | right id. These are NumPy's integers, which arrays take sooner.
_HALF, _RIGHT, _LEFT = np.int64(32), np.int64(2**32 - 1), np.int64(-(2**32))
_NOTHING = 0  # the id between two words, and the key of a symbol that a merge has swallowed
_FLOOR_RATIO = 64  # the floor is the greatest count divided by this
_INVERT = bytes(range(254, -1, -1)) + b"\x00"


def fast_merges(word_counts: Mapping[Word[Symbol], int]) -> Iterator[Pair[Symbol]]:
    """The pairs that `merge_steps` picks. Counts are positive, and add up to less than 2**63.

    >>> list(fast_merges({("l", "o", "w"): 5, ("l", "o"): 2}))
    [('l', 'o'), ('lo', 'w')]
    """
    return (pair for pair, _ in counted_merges(word_counts))


def counted_merges(word_counts: Mapping[Word[Symbol], int]) -> Iterator[tuple[Pair[Symbol], int]]:
    """The same, each with its count as it is picked."""
    symbols = list(dict.fromkeys(chain.from_iterable(word_counts)))
    ids = {symbol: i for i, symbol in enumerate(symbols, 1)}
    text = np.fromiter(map(ids.__getitem__, chain.from_iterable(word_counts)), np.int64)
    return _merges(_LinkedWords(text, word_counts, word_counts.values()), symbols)


def fast_byte_merges(piece_counts: Mapping[str, int]) -> Iterator[Pair[bytes]]:
    """The same, for the bytes of each piece, which need no tuple made of them.

    >>> list(fast_byte_merges({"low": 5, "lo": 2}))
    [(b'l', b'o'), (b'lo', b'w')]
    """
    pieces = list(map(str.encode, piece_counts))
    text = np.frombuffer(b"".join(pieces), np.uint8).astype(np.int64) + 1
    symbols = [bytes([byte]) for byte in range(256)]
    return (pair for pair, _ in _merges(_LinkedWords(text, pieces, piece_counts.values()), symbols))


def _merges(words: "_LinkedWords", alphabet: list[Symbol]) -> Iterator[tuple[Pair[Symbol], int]]:
    symbols = dict(enumerate(alphabet, 1))
    ids: dict[Symbol, int] = {symbol: i for i, symbol in symbols.items()}
    sort_keys = [b"", *map(_sort_key, ids)]
    while len(positions := words.pair_positions()):
        pairs = words.group(positions, len(sort_keys))
        floor = max(1, int(pairs.counts.max()) // _FLOOR_RATIO)
        heap = list(pairs.entries(floor, sort_keys))
        heapq.heapify(heap)
        while heap:
            _, left_key, right_key, key, positions = entry = heapq.heappop(heap)
            holding = words.keys[positions] == key
            if np.count_nonzero(holding) < len(positions):
                positions = positions[holding]
                count = int(np.add.reduce(words.weights[positions]))
                if count < floor:
                    continue
                entry = (-count, left_key, right_key, key, positions)
                if heap and heap[0] < entry:
                    heapq.heappush(heap, entry)
                    continue
            left, right = divmod(key, 1 << 32)
            yield (symbols[left], symbols[right]), -entry[0]
            joined = symbols[left] + symbols[right]
            new_id = ids.setdefault(joined, len(sort_keys))
            if left == right:
                positions = words.without_overlaps(positions)
            touched = words.merge(positions, new_id)
            if new_id in symbols:  # An old symbol, spelled in a second way: its counts have risen.
                break
            symbols[new_id] = joined
            sort_keys.append(_sort_key(joined))
            for entry in words.group_new(touched, new_id).entries(floor, sort_keys):
                heapq.heappush(heap, entry)


def _sort_key(symbol: Symbol) -> bytes:
    """A key that sorts the greatest symbol first.

    UTF-8 keeps the order of characters and never uses the byte 0xFF. So inverting it reverses the
    order, and a last 0xFF puts "ab" before its prefix "a".
    """
    text = symbol.decode("latin-1") if isinstance(symbol, bytes) else symbol
    return text.encode("utf-8", "surrogatepass").translate(_INVERT) + b"\xff"


class _Groups:
    """Positions sorted by their pair, with each pair's count."""

    def __init__(self, keys: Ints, order: Ints, positions: Ints, weights: Ints) -> None:
        self.keys, self.positions = keys[order], positions[order]
        is_edge = np.empty(len(keys) + 1, dtype=bool)
        is_edge[0] = is_edge[-1] = True
        np.not_equal(self.keys[1:], self.keys[:-1], out=is_edge[1:-1])
        self.edges = is_edge.nonzero()[0]
        self.counts = np.add.reduceat(weights[self.positions], self.edges[:-1])

    def entries(self, floor: int, sort_keys: list[bytes]) -> Iterator[Entry]:
        kept = (self.counts >= floor).nonzero()[0]
        if not len(kept):
            return
        starts, ends = self.edges[kept], self.edges[1:][kept]
        for key, count, start, end in zip(
            self.keys[starts].tolist(), self.counts[kept].tolist(), starts.tolist(), ends.tolist()
        ):
            left, right = divmod(key, 1 << 32)
            if left != _NOTHING and right != _NOTHING:
                positions = self.positions[start:end]
                yield -count, sort_keys[left], sort_keys[right], key, positions


class _LinkedWords:
    """Symbols as a doubly linked list. A pair's position is that of its left symbol."""

    def __init__(self, text: Ints, words: Iterable[Sized], counts: Iterable[int]) -> None:
        lengths = np.fromiter(map(len, words), np.int64)
        ids = np.insert(text, np.append(0, lengths.cumsum()), _NOTHING)
        # Columns of one table: a merge then finds all it needs at a position in one read of memory.
        self.keys, self.weights, self.before, self.after = np.empty((len(ids), 4), np.int64).T
        self.keys[:] = ids << _HALF | np.append(ids[1:], _NOTHING)
        self.weights[:] = np.append(0, np.fromiter(counts, np.int64).repeat(lengths + 1))
        self.before[:] = np.arange(-1, len(ids) - 1)
        self.after[:] = np.arange(1, len(ids) + 1)

    def pair_positions(self) -> Ints:
        return np.flatnonzero(np.logical_and(self.keys & _LEFT, self.keys & _RIGHT))

    # Both sorts are stable, so each pair's positions stay ascending. They sort by a number that
    # tells the pairs apart in as few bits as it can, since NumPy sorts 16 bits in linear time.

    def group(self, positions: Ints, n_ids: int) -> _Groups:
        keys = self.keys[positions]
        numbers = (keys >> _HALF) * n_ids + (keys & _RIGHT) - (n_ids + 1)
        small = numbers.astype(np.min_scalar_type(numbers.max()))
        return _Groups(keys, small.argsort(kind="stable"), positions, self.weights)

    def group_new(self, positions: Ints, new_id: int) -> _Groups:
        """Each of these pairs holds `new_id`, so left less right is enough to tell them apart."""
        keys = self.keys[positions]
        numbers = (keys >> _HALF) - keys  # the cast drops the left half of `keys`
        small = numbers.astype(np.int16 if new_id < 2**15 else np.int32)
        return _Groups(keys, small.argsort(kind="stable"), positions, self.weights)

    def without_overlaps(self, positions: Ints) -> Ints:
        """In a run such as zzzzz, every other position, counting from the left."""
        index = np.arange(len(positions))
        continues_run = np.append(False, self.after[positions[:-1]] == positions[1:])
        run_start = np.maximum.accumulate(np.where(continues_run, 0, index))
        is_even: NDArray[np.bool_] = (index - run_start) % 2 == 0
        return positions[is_even]

    def merge(self, positions: Ints, new_id: int) -> Ints:
        """Merge the pair at `positions`, and return the positions of the pairs that this makes."""
        swallowed = self.after[positions]
        following = self.after[swallowed]
        as_left = new_id << 32
        self.keys[positions] = self.keys[swallowed] & _RIGHT | as_left
        self.keys[swallowed] = _NOTHING
        self.after[positions], self.before[following] = following, positions
        preceding = self.before[positions]
        lefts = self.keys[preceding] & _LEFT
        self.keys[preceding] = lefts | new_id
        # Where two new symbols touch, the left one is in `positions` already.
        return np.concatenate((preceding[lefts != as_left], positions))
