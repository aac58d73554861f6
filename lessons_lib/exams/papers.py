"""An exam's questions, and a draw of them for each student. All follows from the secret seed."""

import hashlib
import re
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from lessons_lib.exercises.questions import LESSONS, Draw, Question, questions_of
from lessons_lib.exercises.questions.question import OPTIONS

DEFAULT_COUNT = 10
VARIANTS = 20  # of each question, in the bank


@dataclass(frozen=True)
class Item:
    """A question as it is printed."""

    id: str
    draw: Draw
    options: list[str]

    @property
    def letter(self) -> str:
        return "ABCD"[self.options.index(self.draw.answer)]


def lessons_in(ranges: str, offered: list[str] = LESSONS) -> list[str]:
    """Those of `offered` that are in a list such as "01-03,06".

    >>> lessons_in("00-02, 6")
    ['01', '02', '06']
    """
    numbers: set[int] = set()
    for part in ranges.split(","):
        found = re.fullmatch(r"\s*(\d\d?)(?:\s*[-–~]\s*(\d\d?))?\s*", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
        if not first <= last <= int(offered[-1]) or last < int(offered[0]):
            raise ValueError(
                f"lessons must be from {offered[0]} to {offered[-1]}, as in 01-06 or 01-03,06, "
                f"not {ranges!r}"
            )
        numbers.update(range(first, last + 1))
    return [lesson for lesson in offered if int(lesson) in numbers]


def choose(lessons: list[str], count: int | None, seed: int) -> list[Question]:
    """`count` questions, spread evenly over the lessons, in the order of the course."""
    rng, every = _rng(seed, "questions"), [questions_of(lesson) for lesson in lessons]
    piles = [[pile[i] for i in rng.permutation(len(pile))] for pile in every]
    rounds = zip_longest(*(piles[i] for i in rng.permutation(len(piles))))
    dealt = [question for each in rounds for question in each if question]
    if count is not None and not 1 <= count <= len(dealt):
        raise ValueError(f"questions must be from 1 to {len(dealt)} for these lessons, not {count}")
    return [each for pile in every for each in pile if each in dealt[: count or DEFAULT_COUNT]]


def paper(questions: list[Question], seed: int, student: str) -> list[Item]:
    """It depends on no other student, and its answers are spread evenly over the options."""
    rng = _rng(seed, "options", student)
    places = rng.permutation(np.resize(rng.permutation(OPTIONS), len(questions)))
    draws = [each.draw(_rng(seed, "paper", student, each.id)) for each in questions]
    return [
        Item(question.id, draw, draw.options(rng, int(place)))
        for question, draw, place in zip(questions, draws, places)
    ]


def variants(question: Question, seed: int) -> list[Item]:
    """Draws that differ, for an LMS to deal out."""
    rng = _rng(seed, "bank", question.id)
    draws = (question.draw(rng) for _ in range(3 * VARIANTS))
    different = list({(each.wording, each.answer): each for each in draws}.values())[:VARIANTS]
    places = rng.permutation(len(different)) % OPTIONS
    return [Item(question.id, d, d.options(rng, int(at))) for d, at in zip(different, places)]


def _rng(*parts: object) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()))
