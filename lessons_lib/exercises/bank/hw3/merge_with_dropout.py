"""Exercise 4: BPE dropout."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise, repeat

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import HUGE, rows
from lessons_lib.tokenization.training_plain import merge_pair

Ranks = dict[tuple[bytes, bytes], int]
Candidate = tuple[int, int]  # a merge's rank, and where it applies


def _ranked(*merges: str) -> Ranks:
    pairs = (merge.encode().split(b"+") for merge in merges)
    return {(left, right): rank for rank, (left, right) in enumerate(pairs)}


def _piece_ranks_and_draws(rng: np.random.Generator, size: int) -> Case:
    piece = "".join(rng.choice(list("aab"), 2 + size // 2))
    symbols, merges = ["a", "b"], []
    for _ in range(2 + size // 2):
        left, right = rng.choice(symbols, 2)
        if left + right not in symbols:
            symbols.append(left + right)
            merges.append(f"{left}+{right}")
    # The draws end in 5 and p does not, so no draw equals p.
    draws = (2 * rng.integers(10, size=len(piece) * (len(piece) - 1) // 2) + 1) / 20
    return piece.encode(), _ranked(*merges), int(rng.integers(6)) / 10, draws.tolist()


def _merge(
    piece: bytes, ranks: Ranks, choose: Callable[[list[bytes], list[Candidate]], Candidate | None]
) -> list[bytes]:
    parts = [bytes([byte]) for byte in piece]
    while True:
        candidates = [(ranks[pair], i) for i, pair in enumerate(pairwise(parts)) if pair in ranks]
        chosen = choose(parts, candidates) if candidates else None
        if chosen is None:
            return parts
        i = chosen[1]
        parts[i : i + 2] = [parts[i] + parts[i + 1]]


def _merge_with_dropout(
    piece: bytes,
    ranks: Ranks,
    p: float,
    draws: Iterable[float],
    *,
    order: Callable[[Candidate], tuple[int, int]] = lambda candidate: candidate,
) -> list[bytes]:
    unused = iter(draws)
    return _merge(
        piece,
        ranks,
        lambda _, found: min([c for c in found if next(unused) >= p], key=order, default=None),
    )


def _draws_for_every_pair(piece: bytes, ranks: Ranks, p: float, draws: list[float]) -> list[bytes]:
    unused = iter(draws)

    def choose(parts: list[bytes], candidates: list[Candidate]) -> Candidate | None:
        survives = [next(unused) >= p for _ in parts[1:]]
        return min([(rank, i) for rank, i in candidates if survives[i]], default=None)

    return _merge(piece, ranks, choose)


def _starts_the_draws_again(
    piece: bytes, ranks: Ranks, p: float, draws: list[float]
) -> list[bytes]:
    return _merge(
        piece,
        ranks,
        lambda _, found: min([c for c, u in zip(found, draws) if u >= p], default=None),
    )


def _draws_for_the_best(piece: bytes, ranks: Ranks, p: float, draws: list[float]) -> list[bytes]:
    unused = iter(draws)
    return _merge(piece, ranks, lambda _, found: min(found) if next(unused) >= p else None)


def _drops_for_good(piece: bytes, ranks: Ranks, p: float, draws: list[float]) -> list[bytes]:
    unused, dropped = iter(draws), set()

    def choose(parts: list[bytes], candidates: list[Candidate]) -> Candidate | None:
        survivors = []
        for rank, i in candidates:
            if rank in dropped or next(unused) < p:
                dropped.add(rank)
            else:
                survivors.append((rank, i))
        return min(survivors, default=None)

    return _merge(piece, ranks, choose)


def _merges_every_occurrence(
    piece: bytes, ranks: Ranks, p: float, draws: list[float]
) -> list[bytes]:
    parts, unused = [bytes([byte]) for byte in piece], iter(draws)
    while survivors := [pair for pair in pairwise(parts) if pair in ranks and next(unused) >= p]:
        parts = list(merge_pair(tuple(parts), min(survivors, key=ranks.__getitem__)))
    return parts


def _plainly(piece: bytes, ranks: Ranks) -> list[bytes]:
    return _merge_with_dropout(piece, ranks, 0, repeat(1))


def _can_be_merged(piece: bytes, ranks: Ranks, p: float, draws: list[float]) -> bool:
    return (
        len(draws) >= len(piece) * (len(piece) - 1) // 2
        and all(0 <= u <= 1 for u in [p, *draws])
        and all(len(pair) == 2 and all(pair) for pair in ranks)
        and len(set(ranks.values())) == len(ranks)
    )


_LOW = _ranked("o+w", "l+o", "l+ow")

EXERCISE = Exercise(
    solution=_merge_with_dropout,
    examples=[
        (b"low", _LOW, 0.5, [0.9, 0.7, 0.6]),
        (b"low", _LOW, 0.5, [0.9, 0.2, 0.6]),
        (b"low", _LOW, 0.5, [0.9, 0.7, 0.1]),
        (b"low", _LOW, 0.5, [0.1, 0.7, 0.6]),
        (b"low", _LOW, 0.5, [0.1, 0.2, 0.6]),
        (b"cow", _LOW, 0.5, [0.1, 0.7, 0.6]),
        (b"aaa", _ranked("a+a"), 0.0, [0.5, 0.5, 0.5]),
        ("é".encode(), {(b"\xc3", b"\xa9"): 0}, 1.0, [0.9]),
        (b"", _LOW, 0.5, []),
        (b"ow", _LOW, 0.5, [0.5]),
        (b"l", _LOW, 0.5, []),
        (b"low", _LOW, 0.8, [0.7, 0.9, 0.75]),
        (b"lo ow", _LOW, 0.5, [0.1, 0.9, 0.9, *[0.1] * 7]),
        (b"lo ow", _LOW, 0.5, [0.9, 0.9, *[0.1] * 8]),
        (b"owow", _LOW, 0.5, [0.9, 0.9, *[0.1] * 4]),
        (b"owow", _LOW, 0.5, [0.1, 0.9, *[0.1] * 4]),
        (b"abc", _ranked("a+b", "a+bc"), 0.0, [0.5] * 3),
        (b"abc", _ranked("a+b", "b+c"), 0.1, [0.2, 0.9, 0.5]),
        (b"abc", {(b"a", b"b"): 49_999, (b"b", b"c"): 10_000}, 0.0, [0.5] * 3),
        (b"abc", _ranked("b+c", "a+b"), 0.1, [0.9, 0.2, 0.5]),
        (b" A\xff\0\n", {(b" ", b"A"): 1, (b"\xff", b"\0"): 0}, 0.1, [0.5] * 10),
        (b"a" * 16, _ranked("a+a", "aa+aa", "aaaa+aaaa"), 0.1, [0.5] * 120),
    ],
    random_case=_piece_ranks_and_draws,
    more_cases=lambda: [
        *(
            (piece, _ranked("a+a", "a+b", "aa+b", "ab+a"), 0.5, [*draws, *[0.9] * 3])
            for piece in (b"aaab", b"aaba", b"abab")
            for draws in rows([0.0, 0.9], 4, 4)
        ),
        (b"abc", {(b"a", b"b"): HUGE, (b"b", b"c"): HUGE - 1}, 0.0, [0.0] * 3),
        (b"ow", _LOW, 1e-12, [1e-13]),
    ],
    hints=[
        "Write plain merging by rank first, and try it with `p = 0`. Dropout only thins out "
        "each round's candidates.",
        "Looping over `bytes` gives integers, and `bytes([number])` turns one back. Make "
        "`iter(draws)` once, before the first round: `next` then gives each draw once.",
        "Ask whether a pair is in `ranks` before you take a draw for it. Keep each "
        "survivor's rank and position together, so that the least of them is the one to merge.",
    ],
    mistakes={
        lambda piece, ranks, *_: _merge_with_dropout(piece, ranks, 0, repeat(1)): "You never "
        "drop a merge. A candidate sits out the round when its draw is below `p`.",
        lambda piece, ranks, p, draws: _merge_with_dropout(
            piece, ranks, -p, [-u for u in draws]
        ): "You keep a candidate when its draw is below `p`. That is when it is dropped.",
        _draws_for_every_pair: "You use up a draw on every pair of neighbours. Only a pair "
        "that is in `ranks` takes one.",
        _starts_the_draws_again: "You start from the first draw in every round. Use each "
        "draw once, and carry on from where the last round stopped.",
        _draws_for_the_best: "You draw only for the best candidate, and stop if it is "
        "dropped. Every candidate gets a draw, and the best survivor is merged.",
        partial(_merge_with_dropout, order=lambda c: (c[1], c[0])): "You merge the leftmost "
        "survivor. Take the one with the lowest rank: position only breaks ties.",
        partial(_merge_with_dropout, order=lambda c: (c[0], -c[1])): "Among survivors of "
        "equal rank you take the rightmost. Take the leftmost.",
        lambda piece, ranks, p, draws: _merge_with_dropout(piece, ranks, p + 1e-9, draws): (
            "You drop a candidate whose draw equals `p`. Only a draw below `p` drops it."
        ),
        _drops_for_good: (
            "A pair that you drop stays dropped. It sits out one round only, and takes a new "
            "draw in the next."
        ),
        _merges_every_occurrence: (
            "You merge every occurrence of the winning pair. Merge one, and start a new round."
        ),
        lambda piece, ranks, *rest: _merge_with_dropout(
            piece, {pair: rank for pair, rank in ranks.items() if rank}, *rest
        ): (
            "You lose the merge of rank 0, which Python counts as false. Ask whether the pair "
            "is in `ranks`."
        ),
        partial(_merge_with_dropout, order=lambda c: (-c[0], c[1])): (
            "You merge the survivor of highest rank. The lowest goes first."
        ),
        lambda piece, *_: [bytes([byte]) for byte in piece]: (
            "Nothing is ever merged. The keys of `ranks` are tuples of two `bytes`: is that "
            "what you look up?"
        ),
    },
    properties={
        "Your result is not a list of `bytes`. Looping over `bytes` gives integers.": (
            lambda parts, *_: (
                isinstance(parts, list | tuple) and all(isinstance(part, bytes) for part in parts)
            )
        ),
        "Joining your parts does not give the piece back.": lambda parts, piece, *_: (
            b"".join(parts) == piece
        ),
        "One of your parts is made by no merge in `ranks`.": lambda parts, piece, ranks, *_: all(
            len(part) == 1 or part in map(b"".join, ranks) for part in parts
        ),
        "You make fewer merges than these draws allow. Follow them by hand: each candidate "
        "takes one draw in each round, until none survives.": lambda parts, *case: (
            len(parts) <= len(_merge_with_dropout(*case))
        ),
        "You make more merges than these draws allow. Follow them by hand: each candidate "
        "takes one draw in each round, until none survives.": lambda parts, *case: (
            len(parts) >= len(_merge_with_dropout(*case))
        ),
    },
    features={
        "the piece is empty": lambda piece, *_: not piece,
        "the piece holds a byte beyond ASCII": lambda piece, *_: not piece.isascii(),
        "`p` is above 0": lambda piece, ranks, p, draws: p > 0,
        "a draw equals `p`": lambda piece, ranks, p, draws: p in draws,
        "a dropped candidate changes the result": lambda piece, ranks, *rest: (
            _merge_with_dropout(piece, ranks, *rest) != _plainly(piece, ranks)
        ),
        "a round has several candidates": lambda piece, ranks, *_: (
            sum(pair in ranks for pair in pairwise(bytes([byte]) for byte in piece)) > 1
        ),
        "there is more than one merge to make": lambda piece, *rest: (
            len(piece) - len(_merge_with_dropout(piece, *rest)) > 1
        ),
        "`ranks` is not listed in order of rank": lambda piece, ranks, *_: (
            list(ranks.values()) != sorted(ranks.values())
        ),
    },
    allows=_can_be_merged,
    may_change=["draws"],
)
