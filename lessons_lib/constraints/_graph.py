"""From a pattern's tree to its states: Thompson's construction, then the subset construction.

A state is the set of nodes that the text may have reached. Past a lookahead the text is in two
places at once, so until the lookahead is settled a state holds a `Pending` pair of states.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._syntax import Ahead, Either, Repeat, Series, Tree

MAX_WORK = 2_500_000  # steps of the construction

Kinds = int  # a set of kinds of character, with a bit for each
MATCHED, SEEN = 0, 1  # the nodes where the pattern ends, and where a lookahead does


class Pending(NamedTuple):
    main: "State"
    ahead: "State"
    wanted: bool


State = frozenset[int | Pending]
Moves = list[tuple[Kinds, State]]  # no kind is in two of them
NOWHERE: State = frozenset()


class Graph:
    """A node reads one character, or forks, or looks ahead."""

    def __init__(self, kinds_in: list[Kinds]) -> None:
        self.kinds_in, any_kind = kinds_in, 0
        for kinds in kinds_in:
            any_kind |= kinds
        self.reads = {MATCHED: (0, MATCHED), SEEN: (any_kind, SEEN)}  # node: kinds, next node
        self.forks: dict[int, tuple[int, ...]] = {}
        self.looks: dict[int, tuple[int, int, bool]] = {}  # node: main, ahead, wanted
        self.work = 0
        self._nodes: dict[object, int] = {"matched": MATCHED, "seen": SEEN}
        self._reached: dict[tuple[int | Pending, ...], State] = {}
        self._moves: dict[State, Moves] = {}

    def build(self, tree: Tree, then: int) -> int:
        """The node from which a match of `tree` leads to the node `then`."""
        self._spend(3)
        if isinstance(tree, int):
            node = self._node((tree, then))
            self.reads[node] = self.kinds_in[tree], then
            return node
        if isinstance(tree, Series):
            for part in reversed(tree.parts):
                then = self.build(part, then)
            return then
        if isinstance(tree, Either):
            return self._fork(*[self.build(option, then) for option in tree.options])
        if isinstance(tree, Ahead):
            look = then, self.build(tree.part, SEEN), tree.wanted
            self.looks[node := self._node(look)] = look
            return node
        assert isinstance(tree, Repeat)  # the reader keeps anchors only for a schema's patterns
        node = then
        if tree.most is None:
            node = self._node(object())
            self.forks[node] = then, self.build(tree.part, node)
        else:
            for _ in range(tree.most - tree.least):
                node = self._fork(then, self.build(tree.part, node))
        for _ in range(tree.least):
            node = self.build(tree.part, node)
        return node

    def deterministic(
        self, starts: list[int], most: int
    ) -> tuple[list[list[tuple[int, Kinds]]], list[bool]]:
        """For each state, the moves into it and whether it accepts. `starts` follow state 0."""
        states = [NOWHERE, *(self._reach((node,)) for node in starts)]
        numbers = {state: states.index(state) for state in states}
        ways_in: list[list[tuple[int, Kinds]]] = [[] for _ in states]
        for number, state in enumerate(states):  # which grows as states are found
            for kinds, target in self._moves_from(state):
                if (found := numbers.setdefault(target, len(states))) == len(states):
                    states.append(target)
                    ways_in.append([])
                ways_in[found].append((number, kinds))
            if len(states) > most:
                raise _too_large()
        return ways_in, [_accepts(state) for state in states]

    def _node(self, key: object) -> int:
        """Nodes that do the same are one, so that alternatives share their common endings."""
        return self._nodes.setdefault(key, len(self._nodes))

    def _fork(self, *targets: int) -> int:
        self.forks[node := self._node(("fork", targets))] = targets
        return node

    def _spend(self, steps: int) -> None:
        self.work += steps
        if self.work > MAX_WORK:
            raise _too_large()

    def _reach(self, nodes: tuple[int | Pending, ...]) -> State:
        """The state at `nodes`, once every fork is taken and every lookahead is begun."""
        if (known := self._reached.get(nodes)) is not None:
            return known
        found: list[int | Pending] = []
        seen = set(todo := list(nodes))
        while todo:
            node = todo.pop()
            if isinstance(node, Pending) or node in self.reads:
                found.append(node)
            elif node in self.looks:
                main, ahead, wanted = self.looks[node]
                found += _settled(self._reach((main,)), self._reach((ahead,)), wanted)
            else:
                todo += [target for target in self.forks[node] if target not in seen]
                seen.update(self.forks[node])
        self._spend(len(seen) + len(found) // 2)
        self._reached[nodes] = state = frozenset(found)
        return state

    def _moves_from(self, state: State) -> Moves:
        targets: defaultdict[Kinds, tuple[int | Pending, ...]] = defaultdict(tuple)
        following = defaultdict(list)
        for node in state:
            if isinstance(node, Pending):
                for kinds, target in self._moves_of_both(node):
                    targets[kinds] += tuple(target)
            else:
                kinds, then = self.reads[node]
                following[kinds].append(then)
        for kinds, nodes in following.items():
            targets[kinds] += tuple(nodes)
        self._spend(4 + len(state))
        return [(kinds, self._reach(nodes)) for kinds, nodes in self._apart(targets) if kinds]

    def _moves_of_both(self, pending: Pending) -> Moves:
        for state in pending.main, pending.ahead:
            if state not in self._moves:
                self._moves[state] = self._moves_from(state)
        moves = []
        for kinds, main in self._moves[pending.main]:
            self._spend(2 + len(self._moves[pending.ahead]))
            for theirs, ahead in [*self._moves[pending.ahead], (kinds, NOWHERE)]:
                if both := kinds & theirs:
                    kinds ^= both
                    if target := _settled(main, ahead, pending.wanted):
                        moves.append((both, target))
        return moves

    def _apart(
        self, targets: dict[Kinds, tuple[int | Pending, ...]]
    ) -> Iterable[tuple[Kinds, tuple[int | Pending, ...]]]:
        """The same moves, with sets of kinds that overlap cut into parts that do not."""
        parts: dict[Kinds, tuple[int | Pending, ...]] = {}
        covered = 0
        for kinds, nodes in targets.items():
            if kinds & covered:
                self._spend(len(parts) // 8)
                for theirs in [theirs for theirs in parts if theirs & kinds]:
                    before = parts.pop(theirs)
                    parts[theirs & kinds] = before + nodes
                    if theirs & ~kinds:
                        parts[theirs & ~kinds] = before
                    self._spend(1 + len(before) // 8)
            if kinds & ~covered:
                parts[kinds & ~covered] = nodes
            covered |= kinds
        return parts.items()


def _settled(main: State, ahead: State, wanted: bool) -> State:
    """`main` if the lookahead has come out as wanted, nothing if not, and until then both."""
    if SEEN in ahead or not ahead:
        return main if bool(ahead) == wanted else NOWHERE
    return frozenset([Pending(main, ahead, wanted)]) if main else NOWHERE


def _accepts(state: State) -> bool:
    for node in state:
        if isinstance(node, Pending):
            if _accepts(node.main) and _accepts(node.ahead) == node.wanted:
                return True
        elif node in (MATCHED, SEEN):
            return True
    return False


def _too_large() -> ValueError:
    message = for_later(
        "pattern needs too large an automaton; lower its counts, such as {example} or a schema's "
        "maxLength and maxItems, or use fewer parts that can match the same text"
    )
    return ValueError(tr(message, example="{1000}"))
