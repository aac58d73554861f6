"""A pattern as an automaton over bytes, made of two small tables in place of one huge one.

Characters that the pattern cannot tell apart are one *kind*. The first table reads UTF-8, and says
which kind each character is; its state, the *stage*, is 0 between characters. The second moves
the pattern's *state* on by one kind. So `\\w{100}` needs the stages of `\\w` once, not 100 times.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lessons_lib._language import tr
from lessons_lib.constraints._graph import MATCHED, Graph, Kinds
from lessons_lib.constraints._syntax import Ranges, parse
from lessons_lib.constraints.plain import Mask

Ints = NDArray[np.intp]

MAX_STATES = 100_000
MAX_CELLS = 16_000_000  # states times kinds

DEAD, START, BEFORE_SPACE = 0, 1, 2  # states. From the last, a space leads to START
SPACE = ((0x20, 0x21),)
NO_KIND = 0  # of broken UTF-8, and of the characters that the pattern has no use for
SURROGATES = slice(0xD800, 0xE000)
# For characters of 2, 3 and 4 bytes: the lowest code point, the first lead byte, and how many.
ENCODINGS = {2: (0x80, 0xC0, 32), 3: (0x800, 0xE0, 16), 4: (0x10000, 0xF0, 5)}


class Automaton:
    """`kind[stage, byte]` and `stage[stage, byte]` read a byte; `moves[state, kind]` follows it.

    A byte that leaves its character unfinished has the kind `self.wait`, which moves no state.
    """

    def __init__(self, pattern: str) -> None:
        try:
            tree, sets = parse(pattern)
            kind_of, kinds_in = _sort_into_kinds([*sets, SPACE])
            self.wait = int(kind_of.max()) + 1
            graph = Graph(kinds_in)
            start = graph.build(tree, then=MATCHED)
            starts = [start, graph.build(len(sets), then=start)]  # of START and BEFORE_SPACE
            most = min(MAX_STATES, MAX_CELLS // (self.wait + 1))
            self._ways_in, accepts = graph.deterministic(starts, most)
        except RecursionError:
            raise ValueError(tr("pattern has too many groups inside one another")) from None
        self.accepts = np.array(accepts)
        self.moves = self._table()
        reading = _utf8_reader(kind_of)
        self.kind = np.where(reading < 0, self.wait, reading)
        self.stage = np.maximum(-reading, 0)

    def after(self, state: int, stage: int, data: bytes) -> tuple[int, int]:
        for byte in data:
            state, stage = self.moves[state, self.kind[stage, byte]], self.stage[stage, byte]
        return int(state), int(stage)

    def kinds_ahead(self, usable_bytes: Iterable[int]) -> Mask:
        """[stage, kind]: whether those bytes can finish a character of that kind from there."""
        usable = np.fromiter(usable_bytes, np.intp)
        ahead = np.zeros((len(self.kind), self.wait + 1), dtype=bool)
        for stage in [*range(1, len(ahead)), 0]:  # each comes after the stages that it leads to
            following = self.stage[stage, usable]
            ahead[stage] = ahead[following[following > 0]].any(axis=0)
            ahead[stage, self.kind[stage, usable]] = True
        ahead[:, [NO_KIND, self.wait]] = False
        return ahead

    def can_accept(self, usable_kinds: Mask) -> Mask:
        """[state]: whether characters of those kinds can lead from there to a match."""
        usable = sum(1 << kind for kind in np.flatnonzero(usable_kinds).tolist())
        live, todo = self.accepts.tolist(), np.flatnonzero(self.accepts).tolist()
        while todo:
            for state, kinds in self._ways_in[todo.pop()]:
                if kinds & usable and not live[state]:
                    live[state] = True
                    todo.append(state)
        return np.array(live)

    def _table(self) -> NDArray[np.int32]:
        moves = np.full((len(self.accepts), self.wait + 1), DEAD, dtype=np.int32)
        moves[:, self.wait] = np.arange(len(moves))
        alike: defaultdict[Kinds, list[int]] = defaultdict(list)
        for target, ways in enumerate(self._ways_in):
            for state, kinds in ways:
                alike[kinds] += state, target
        for kinds, pairs in alike.items():
            columns = [kind for kind, bit in enumerate(f"{kinds:b}"[::-1]) if bit == "1"]
            moves[np.ix_(pairs[::2], columns)] = np.array(pairs[1::2])[:, None]
        return moves


def _sort_into_kinds(sets: list[Ranges]) -> tuple[Ints, list[Kinds]]:
    """The kind of each code point that four bytes can spell, and the kinds in each set."""
    edges = sorted({0, 0x140000, *chain.from_iterable(chain.from_iterable(sets))})
    place = {edge: index for index, edge in enumerate(edges)}
    owners: list[list[int]] = [[] for _ in edges[1:]]  # the sets that hold each stretch
    for index, ranges in enumerate(sets):
        for low, high in ranges:
            for owner in owners[place[low] : place[high]]:
                owner.append(index)
    kinds: dict[tuple[int, ...], int] = {(): NO_KIND}
    stretches = [kinds.setdefault(tuple(owner), len(kinds)) for owner in owners]
    kind_of = np.repeat(stretches, np.diff(edges))
    kind_of[SURROGATES] = NO_KIND
    kinds_in = [0] * len(sets)
    last = kind_of.max()  # a later kind holds only surrogates
    for indexes, kind in kinds.items():
        for index in indexes if kind <= last else ():
            kinds_in[index] |= 1 << kind
    return kind_of, kinds_in


def _utf8_reader(kind_of: Ints) -> Ints:
    """[stage, byte]: the kind of the character that the byte finishes, or minus the next stage."""
    rows = [np.zeros(256, dtype=np.intp)]
    rows[0][:0x80] = kind_of[:0x80]
    stages = {np.zeros(64, dtype=np.intp).tobytes(): NO_KIND}

    def stage_before(outcomes: Ints) -> int:
        if (key := outcomes.tobytes()) not in stages:
            stages[key] = -len(rows)
            rows.append(np.pad(outcomes, (0x80, 0x40)))
        return stages[key]

    for length, (lowest, lead, leads) in ENCODINGS.items():
        outcomes = kind_of[: leads * 64 ** (length - 1)].copy()
        outcomes[:lowest] = NO_KIND  # these have a shorter spelling, which is the only valid one
        for _ in range(length - 1):  # each byte after the first chooses among 64
            outcomes = np.array([stage_before(row) for row in outcomes.reshape(-1, 64)])
        rows[0][lead : lead + leads] = outcomes
    return np.array(rows)
