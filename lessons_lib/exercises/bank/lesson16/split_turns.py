"""Exercise 2: the turns in a row of ids."""

from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import rows


def _random_turns(rng: np.random.Generator, size: int) -> Case:
    start, end, *words = rng.permutation(10).tolist()
    ids = []
    for _ in range((size + 1) // 2):
        inside, after = (rng.choice(words, rng.integers(most)).tolist() for most in (4, 2))
        ids += [start, *inside, end, *after]
    return ids + [start, words[0]] * int(rng.integers(2)), start, end


def _split_turns(ids: list[int], start: int, end: int) -> list[list[int]]:
    turns: list[list[int]] = []
    inside = False
    for token_id in ids:
        if token_id == start:
            turns.append([])
            inside = True
        elif token_id == end:
            inside = False
        elif inside:
            turns[-1].append(token_id)
    return turns


def _is_well_formed(ids: list[int], start: int, end: int) -> bool:
    markers = [token_id for token_id in ids if token_id in (start, end)]
    return start != end and markers == ([start, end] * len(markers))[: len(markers)]


EXERCISE = Exercise(
    solution=_split_turns,
    examples=[
        ([1, 7, 8, 2, 5, 1, 9], 1, 2),
        ([1, 7, 2, 1, 8, 8, 2], 1, 2),
        ([5, 1, 7, 2, 5, 6], 1, 2),
        ([1, 2, 1], 1, 2),
        ([4, 1, 2, 0, 3, 4, 1, 2, 0], 4, 0),
        ([0, 3, 9], 0, 9),
        ([1, 0, 2], 1, 2),
        ([7, 8], 1, 2),
        ([], 1, 2),
    ],
    random_case=_random_turns,
    more_cases=lambda: [
        *product(rows(range(3), 5), [1], [0]),
        ([70_000, 7, 70_001, 5, 70_000, 70_002], 70_000, 70_001),
        ([1, *[11, 12, 21] * 100, 2], 1, 2),
    ],
    hints=[
        "Walk through the ids once, and keep a variable that says whether a turn is open.",
        "Add a new, empty list to the result as soon as you meet `start`, and append to it "
        "until `end`. Then an open last turn needs no special care.",
    ],
    mistakes={
        lambda ids, start, end: _split_turns(ids, start, end)[: ids.count(end)]: "You lose "
        "the last turn when it is still open. Add a turn when it starts, not when it ends.",
        lambda ids, start, end: _split_turns([i for i in ids if i != end], start, end): "You "
        "keep the ids that stand between one turn's `end` and the next `start`.",
        lambda ids, start, end: [turn for turn in _split_turns(ids, start, end) if turn]: "You "
        "leave out empty turns. A turn with no ids is still a turn: give `[]` for it.",
    },
    properties={
        "You give {yours} turns, not {expected}.": length_of,
        "One of your turns holds a marker.": lambda turns, ids, start, end: (
            not any(start in turn or end in turn for turn in turns)
        ),
    },
    features={
        "the last turn is open": lambda ids, start, end: ids.count(start) > ids.count(end),
        "a turn is empty": lambda *case: [] in _split_turns(*case),
        "an id comes before the first turn": lambda ids, start, end: ids[0] != start,
        "there is more than one turn": lambda ids, start, end: ids.count(start) > 1,
    },
    allows=_is_well_formed,
)
