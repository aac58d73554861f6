"""Exercise 2: skipping ahead through the text that an automaton forces."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows

Moves = list[dict[str, int]]

PEARS = [{"p": 1}, {"e": 2}, {"a": 3}, {"r": 4, "c": 5}, {"s": 6}, {"h": 6}, {}]
LONG = [*({"ab"[state % 2]: state + 1} for state in range(40)), {}]


def _all_lead_to_a_match(moves: Moves, accepting: list[int]) -> bool:
    live = set(accepting)
    for _ in moves:
        live |= {state for state, row in enumerate(moves) if live & set(row.values())}
    return live == set(range(len(moves)))


def _random_automaton(rng: np.random.Generator, size: int) -> Case:
    order = rng.permutation(size + 1).tolist()
    moves: Moves = [{} for _ in order]
    for state, following in zip(order, order[1:]):
        moves[state][str(rng.choice(["a", "b"]))] = following
        if rng.random() < 0.2:
            moves[state]["c"] = int(rng.choice(order))
    accepting = sorted({order[-1], *(state for state in order if rng.random() < 0.15)})
    return moves, accepting, order[rng.integers(2)]


def _forced_text(moves: Moves, accepting: list[int], state: int) -> tuple[str, int]:
    text = ""
    while state not in accepting and len(moves[state]) == 1:
        [(character, state)] = moves[state].items()
        text += character
    return text, state


def _only_the_first(moves: Moves, accepting: list[int], state: int) -> tuple[str, int]:
    text = _forced_text(moves, accepting, state)[0][:1]
    return text, moves[state].get(text, state)


def _passes_the_end(moves: Moves, accepting: list[int], state: int) -> tuple[str, int]:
    text = ""
    while len(moves[state]) == 1 and len(text) < len(moves):
        [(character, state)] = moves[state].items()
        text += character
    return text, state


def _counts_states(moves: Moves, accepting: list[int], state: int) -> tuple[str, int]:
    thinned = [dict([*row.items()][:1]) if len({*row.values()}) == 1 else row for row in moves]
    return _forced_text(thinned, accepting, state)


def _reached(moves: Moves, state: int, text: str) -> int | None:
    for character in text:
        if character not in moves[state]:
            return None
        state = moves[state][character]
    return state


EXERCISE = Exercise(
    solution=_forced_text,
    examples=[
        *((PEARS, [4, 6], state) for state in (0, 3, 4, 5, 6)),
        (PEARS, [2, 6], 0),
        ([{"a": 1}, {"0": 2, "1": 2}, {}], [2], 0),
        ([{}, {"귤": 2}, {" ": 0}], [0], 1),
        ([{"a": 1}, {"a": 0, "b": 1, "c": 2}, {}], [2], 0),
        (LONG, [40], 0),
    ],
    random_case=_random_automaton,
    more_cases=lambda: [
        *product(
            rows([{}, {"a": 1}, {"a": 0}, {"a": 0, "b": 1}], 2, 2), [[0], [1], [0, 1]], [0, 1]
        ),
        ([*({"a": state + 1} for state in range(300)), {}], [300, 290], 0),
    ],
    hints=[
        "Count the choices in a state: one for each move, and one more if the text may end there.",
        "Loop for as long as the state has exactly one move and is not in `accepting`. "
        "`next(iter(row.items()))` gives a dictionary's only pair.",
    ],
    mistakes={
        _passes_the_end: "You go on through a state where the text may end. Ending is a choice "
        "too, so nothing is forced there.",
        _only_the_first: "You stop after one character. The next state may force another.",
        lambda moves, accepting, state: (_forced_text(moves, accepting, state)[0], state): "The "
        "text is right, but give the state in which it ends, not the one where it began.",
        _counts_states: "Two characters that lead to the same state are still a choice. Count "
        "the moves, not the states that they reach.",
    },
    properties={
        "Your text does not lead to the state that you give.": lambda result, moves, _, state: (
            _reached(moves, state, result[0]) == result[1]
        ),
        "You stop where the next character is still forced.": lambda result, moves, accepting, _: (
            not _forced_text(moves, accepting, result[1])[0]
        ),
        "You go on past a state that offers a choice.": lambda result, *case: (
            len(result[0]) <= len(_forced_text(*case)[0])
        ),
    },
    features={
        "nothing is forced": lambda *case: not _forced_text(*case)[0],
        "the text may end where the forced part stops": lambda moves, accepting, state: (
            _forced_text(moves, accepting, state)[1] in accepting
        ),
        "the forced text ends in state 0": lambda *case: _forced_text(*case)[1] == 0,
    },
    allows=lambda moves, accepting, state: (
        {state, *(end for row in moves for end in row.values())} <= set(range(len(moves)))
        and all(len(character) == 1 for row in moves for character in row)
        and _all_lead_to_a_match(moves, accepting)
    ),
)
