"""Exercise 1: how many cuts a word has."""

from collections.abc import Callable, Collection
from itertools import product

from lessons_lib.exercises.bank.lesson14 import BANANA, word_and_pieces
from lessons_lib.exercises.exercise import Effort, Exercise
from lessons_lib.exercises.inputs import subsets


def _ways(word: str, pieces: Collection[str], combine: Callable[[list[int]], int]) -> list[int]:
    ways = [1]
    for end in range(1, len(word) + 1):
        ways.append(combine([ways[end - len(p)] for p in pieces if word.endswith(p, 0, end)]))
    return ways


def _count_cuts(word: str, pieces: list[str]) -> int:
    return _ways(word, pieces, sum)[-1]


def _counts_the_boxes(word: str, pieces: list[str]) -> int:
    return sum(_ways(word, pieces, len)[1:])


EXERCISE = Exercise(
    solution=_count_cuts,
    examples=[
        ("바나나", list(BANANA)),
        ("", ["a"]),
        ("a", []),
        ("ab", ["a"]),
        ("ab", ["b"]),
        ("ab", ["ab"]),
        ("abc", ["a", "ab", "bc"]),
        ("aaaaa", ["a", "aa"]),
        ("abcdefghij", ["abcdefghij", "a", "bcdefghij"]),
    ],
    random_case=word_and_pieces,
    effort=Effort(
        cases=[("a" * 60, ["a", "aa", "aaa"]), ("a" * 81, ["a", "aa", "aaa"])],
        max_steps=200_000,
        diagnosis="Your counts are right, but you visit the cuts one by one, and a word of 60 "
        "letters can have too many. Keep one count for each position, and use it again.",
    ),
    more_cases=lambda: [
        *product(["aba", "abab", "aab", "baa"], subsets(["a", "b", "ab", "ba", "aba"])),
        ("ab" * 30, ["ab" * 25, "ab" * 5, "a"]),
    ],
    hints=[
        "Keep a list with, for each position, the number of ways to reach it. There is one way "
        "to reach position 0.",
        "It is `forward_sums` with every probability set to 1: for each piece that ends at a "
        "position, add the count at the place where that piece starts.",
    ],
    mistakes={
        _counts_the_boxes: "You count the pieces that fit. A cut is a whole row of them, so "
        "each piece brings as many cuts as there are ways to reach its start.",
        lambda word, pieces: int(_count_cuts(word, pieces) > 0): "You find out whether there "
        "is a cut, but not how many there are. Add the ways up.",
        lambda word, pieces: _count_cuts(word, list({*pieces, *word})): "You take every "
        "character for a piece. Here only those in `pieces` are.",
        lambda word, pieces: _count_cuts(word, pieces) if word else 0: "The empty word has one "
        "cut: the one with no pieces.",
    },
    properties={
        "You and the lattice disagree on whether this word can be cut at all.": (
            lambda count, word, pieces: (count > 0) == (_count_cuts(word, pieces) > 0)
        ),
    },
    features={
        "the word is empty": lambda word, pieces: not word,
        "a character of the word is no piece": lambda word, pieces: set(word) - set(pieces),
        "the word has several cuts": lambda word, pieces: _count_cuts(word, pieces) > 1,
    },
    allows=lambda word, pieces: all(pieces) and len(set(pieces)) == len(pieces),
)
