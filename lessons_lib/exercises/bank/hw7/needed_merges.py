"""Exercise 2: shrinking a vocabulary without breaking its merges."""

import numpy as np

from lessons_lib.exercises.bank.hw7 import all_merges, are_merges, made_by, merges_of, random_merges
from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import subsets
from lessons_lib.tokenization.merging import Pair


def _merges_and_wanted(rng: np.random.Generator, size: int) -> Case:
    merges = random_merges(rng, size + 1)
    return merges, {token for token in [b"a", *made_by(merges)] if rng.random() < 0.35}


def _making(merges: list[Pair], tokens: set[bytes]) -> list[Pair]:
    return [(left, right) for left, right in merges if left + right in tokens]


def _needed_merges(merges: list[Pair], wanted: set[bytes]) -> list[Pair]:
    needed = set(wanted)
    for left, right in reversed(merges):
        if left + right in needed:
            needed |= {left, right}
    return _making(merges, needed)


def _one_level(merges: list[Pair], wanted: set[bytes]) -> list[Pair]:
    return _making(merges, wanted.union(*_making(merges, wanted)))


def _by_spelling(merges: list[Pair], wanted: set[bytes]) -> list[Pair]:
    return _making(merges, {t for t in made_by(merges) if any(t in whole for whole in wanted)})


def _up_to_the_last(merges: list[Pair], wanted: set[bytes]) -> list[Pair]:
    return merges[: max((merges.index(pair) + 1 for pair in _making(merges, wanted)), default=0)]


_LOWER = merges_of("l+o e+r lo+w w+e low+er")

EXERCISE = Exercise(
    solution=_needed_merges,
    examples=[
        (_LOWER, {b"low"}),
        (_LOWER, {b"lower"}),
        (_LOWER, {b"we", b"l"}),
        (_LOWER, {b"lo", b"low", b"er"}),
        (_LOWER, set()),
        (merges_of("c+d b+cd a+bcd abcd+abcd"), {b"abcdabcd"}),
        ([], {b"a"}),
    ],
    random_case=_merges_and_wanted,
    more_cases=lambda: [
        *((_LOWER, set(wanted)) for wanted in subsets(made_by(_LOWER))),
        *((merges, {b"".join(merges[-1])}) for merges in all_merges([b"a"], 3)),
        ([(b"a" * n, b"a") for n in range(1, 60)], {b"a" * 58}),
    ],
    hints=[
        "A wanted token needs its own merge. That merge needs its two parts, and they need theirs.",
        "A part is always made before it is used. Go through the merges from the last to the "
        "first, with a set of the tokens that are needed so far.",
    ],
    mistakes={
        _making: "You keep only the merges that make a wanted token. Their parts must be made too.",
        _one_level: "You keep the merges of a wanted token's parts, but not of their parts in "
        "turn. Follow them all the way down to bytes.",
        _by_spelling: "You keep every token that is spelled inside a wanted one. Keep only those "
        "that it is built from.",
        _up_to_the_last: "You cut off the end of the list. Merges that nothing needs can stand "
        "anywhere in it.",
        lambda merges, wanted: _needed_merges(merges, wanted)[::-1]: (
            "Your merges are in reverse. Their order is their rank, so keep it."
        ),
    },
    properties={
        "You list a merge twice.": lambda kept, *_: len(set(map(tuple, kept))) == len(kept),
        "A wanted token has lost its merge.": lambda kept, merges, wanted: (
            set(_making(merges, wanted)) <= set(map(tuple, kept))
        ),
        "One of your merges uses a part that no earlier one makes.": lambda kept, *_: are_merges(
            list(map(tuple, kept))
        ),
        "You keep {yours} merges, not {expected}.": length_of,
    },
    features={
        "nothing is wanted": lambda merges, wanted: not wanted,
        "a single byte is wanted": lambda merges, wanted: 1 in map(len, wanted),
        "several tokens are wanted": lambda merges, wanted: len(wanted) > 1,
        "a part of a part needs a merge": lambda *case: _one_level(*case) != _needed_merges(*case),
    },
    allows=lambda merges, wanted: (
        are_merges(merges)
        and len(set(made_by(merges))) == len(merges)
        and all(len(token) == 1 or token in made_by(merges) for token in wanted)
    ),
)
