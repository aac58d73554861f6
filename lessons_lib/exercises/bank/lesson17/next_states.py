"""Exercise 2: the tokens that an automaton allows."""

from itertools import product

import numpy as np

from lessons_lib.exercises.bank.lesson17 import random_words
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import texts

Moves = list[dict[str, int]]
LOOP = [{"a": 1}, {"a": 1, "b": 0}]


def _moves_state_and_tokens(rng: np.random.Generator, size: int) -> Case:
    count = 2 + size // 3
    moves = [
        {letter: int(rng.integers(count)) for letter in "ab" if rng.random() < 0.7}
        for _ in range(count)
    ]
    return moves, int(rng.integers(count)), random_words(rng, size, 3)


def _path(moves: Moves, state: int, token: str) -> list[int]:
    """The states that the token's characters lead to, for as long as they find a move."""
    path = []
    for character in token:
        if character not in moves[state]:
            break
        state = moves[state][character]
        path.append(state)
    return path


def _next_states(moves: Moves, state: int, tokens: list[str]) -> dict[str, int]:
    paths = {token: _path(moves, state, token) for token in tokens}
    return {token: path[-1] for token, path in paths.items() if len(path) == len(token)}


def _keeps_what_fell_off(moves: Moves, state: int, tokens: list[str]) -> dict[str, int]:
    return {token: path[-1] for token in tokens if (path := _path(moves, state, token))}


def _never_goes_back(moves: Moves, state: int, tokens: list[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for token in tokens:
        found |= _next_states(moves, state, [token])
        state = [state, *_path(moves, state, token)][-1]
    return found


EXERCISE = Exercise(
    solution=_next_states,
    examples=[
        (LOOP, 0, ["a", "ab", "abb", "b"]),
        (LOOP, 1, ["b", "a", "bba", "baab", "c"]),
        (LOOP, 0, []),
        ([{"귤": 1, " ": 0}, {}], 0, [" 귤", "귤", "귤 "]),
        ([{"a": 1}, {}], 1, ["a"]),
    ],
    random_case=_moves_state_and_tokens,
    more_cases=lambda: [
        *(
            ([first, second], state, texts("ab", 3, 1))
            for first, second in product([{}, {"a": 0}, {"a": 1, "b": 0}, {"b": 1}], repeat=2)
            for state in (0, 1)
        ),
        (LOOP, 0, ["ab" * 150, "ab" * 150 + "b"]),
    ],
    hints=[
        "Start each token afresh from `state`, and follow one move for each of its characters.",
        "Write a helper that walks one token, and returns None as soon as a character has no "
        "move. Test its result with `is not None`, because 0 is a state.",
    ],
    mistakes={
        _keeps_what_fell_off: "You keep a token that starts well and then finds no move. "
        "Every one of its characters must have one.",
        _never_goes_back: "Each token starts where the one before it stopped. They are "
        "alternatives: start each from `state`.",
        lambda moves, state, tokens: {
            token: end for token, end in _next_states(moves, state, tokens).items() if end
        }: "You drop the tokens that end in state 0. To `if`, 0 is false: test `is not None`.",
        lambda moves, state, tokens: _next_states(moves, 0, tokens): "You always start from "
        "state 0. Start from `state`.",
    },
    properties={
        "You allow a token with a character that finds no move.": lambda result, *case: (
            set(result) <= set(_next_states(*case))
        ),
        "You leave out a token whose characters all find a move.": lambda result, *case: (
            set(result) >= set(_next_states(*case))
        ),
    },
    features={
        "`state` is not 0": lambda moves, state, tokens: state != 0,
        "a token ends in state 0": lambda *case: 0 in _next_states(*case).values(),
        "a token has several characters": lambda moves, state, tokens: max(map(len, tokens)) > 1,
    },
    allows=lambda moves, state, tokens: (
        all(tokens)
        and all(len(character) == 1 for row in moves for character in row)
        and {state, *(end for row in moves for end in row.values())} <= set(range(len(moves)))
    ),
)
