"""`merge_by_rank` for one piece, without looking at every pair again after each merge.

A merge changes only the pairs on its two sides. So a short piece keeps a list of its pairs' ranks
and mends those two. A long piece also keeps its parts in a linked list and its pairs in a heap,
which makes the time n log n where the plain version's is n².
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from itertools import pairwise, repeat
from operator import add
from typing import TypeVar

from lessons_lib._language import for_later, tr

NEVER = 2**30 - 1  # the rank of a pair that has no merge; Python compares larger ints more slowly
MAX_PIECE_BYTES = 4_000_000

Part = TypeVar("Part", str, bytes)
RankOf = Callable[[tuple[Part, Part], int], int]  # called as a dict's `get` is
Join = Callable[[Part, Part], Part]

_BYTES = [bytes([byte]) for byte in range(256)]
_SHORT = 64


def merge_piece(piece: bytes, rank_of: RankOf[bytes]) -> list[bytes]:
    """The parts of `piece`, once every merge is made.

    >>> merge_piece(b"xyz", {(b"y", b"z"): 0, (b"x", b"y"): 1}.get)
    [b'x', b'yz']
    """
    check_piece_size(len(piece))
    return merge_parts(list(map(_BYTES.__getitem__, piece)), rank_of, add)


def merge_parts(parts: list[Part], rank_of: RankOf[Part], join: Join[Part]) -> list[Part]:
    """The same from any parts, such as characters. It uses up the list."""
    ranks = list(map(rank_of, pairwise(parts), repeat(NEVER)))
    if len(parts) > _SHORT:
        return _merge_by_heap(parts, ranks, rank_of, join)
    while ranks and (lowest := min(ranks)) != NEVER:
        i = ranks.index(lowest)
        parts[i] = made = join(parts[i], parts.pop(i + 1))
        del ranks[i]
        if i > 0:
            ranks[i - 1] = rank_of((parts[i - 1], made), NEVER)
        if i < len(ranks):
            ranks[i] = rank_of((made, parts[i + 1]), NEVER)
    return parts


def check_piece_size(n_bytes: int) -> None:
    if n_bytes > MAX_PIECE_BYTES:
        message = for_later(
            "text holds a single word or run of {size:,} bytes; "
            "the limit is {limit:,}, so break it with spaces"
        )
        raise ValueError(tr(message, size=n_bytes, limit=MAX_PIECE_BYTES))


def _merge_by_heap(
    parts: list[Part], ranks: list[int], rank_of: RankOf[Part], join: Join[Part]
) -> list[Part]:
    n, nothing = len(parts), parts[0][:0]
    before, after = list(range(-1, n)), list(range(1, n + 1))
    ranks.append(NEVER)
    heap = [rank * n + i for i, rank in enumerate(ranks) if rank != NEVER]
    heapify(heap)
    while heap:
        rank, i = divmod(heappop(heap), n)
        if ranks[i] != rank:  # the pair has changed since it was pushed
            continue
        right = after[i]
        parts[i] = join(parts[i], parts[right])
        parts[right], ranks[right], ranks[i] = nothing, NEVER, NEVER
        after[i], before[after[right]] = after[right], i
        for a, b in (before[i], i), (i, after[i]):
            if a >= 0 and b < n:
                ranks[a] = rank_of((parts[a], parts[b]), NEVER)
                if ranks[a] != NEVER:
                    heappush(heap, ranks[a] * n + a)
    return [part for part in parts if part]
