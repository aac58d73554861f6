"""What the term holds about one student on one assignment, and the marks that follow from it."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Any

from lessons_lib.grading.intake.lms import Stamp
from lessons_lib.grading.intake.sheets import as_number
from lessons_lib.grading.results import Finding, Grade, WrittenAnswer, has_finding

_COMMENT_COLUMNS = ("comment", "comments", "written_comment")

# Notes about a student's other copies
NOT_USED = "later copy not used: "
LOWER = "an earlier copy scored {score:g}"
AFTER_MARKING = "handed in again after marking"
UNSURE = "may be the earlier of two copies"


@dataclass(frozen=True)
class Student:
    id: str  # what the CSV's `student` column shows
    name: str  # the id again, where no name is known
    folder: str  # for their pages: no other student's, and valid on any system

    def __str__(self) -> str:
        return self.id if self.name in self.id else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class WrittenMark:
    points: float | None  # None for a comment alone
    comment: str = ""
    answer: str = ""  # as it read when it was marked: a later copy may differ


@dataclass(frozen=True)
class Likeness:
    """The classmate whose work is most like this."""

    student: str  # their id
    size: int  # of all that the two share
    exercises: list[int]  # by number
    essay: bool


@dataclass(frozen=True)
class Entry:
    """A row of the CSV. A number is None where the instructor typed something else in its place."""

    student: Student
    grade: Grade  # the automatic result
    seed: int | None = None
    late: bool = False
    imported: bool = False  # read from a CSV, so `grade` has points but no feedback or answers
    notes: list[str] = field(default_factory=list)  # about the student's other copies
    typed: dict[str, str] = field(default_factory=dict)  # the instructor's cells, by column
    written_marks: dict[str, WrittenMark] = field(default_factory=dict)  # by the question's id
    lms_name: str = ""  # under which the LMS takes their feedback back
    stamp: Stamp | None = None  # of the LMS's latest copy that held work
    unused: Stamp | None = None  # and of its latest that held none
    team: str = ""  # the group that handed it in
    others_unknown: bool = False  # who else is in that group
    placed: bool = True  # False if there is a roster, and this work is not surely of someone on it
    retired: bool = False  # it has turned out to be someone else's, and is counted there
    basis: dict[str, list[Any]] = field(default_factory=dict)  # `basis_of` a cell when it was typed
    sent: list[str] = field(default_factory=list)  # the comments that have gone to the LMS
    alike: Likeness | None = None

    @property
    def assignment(self) -> str:
        return self.grade.assignment

    @property
    def findings(self) -> list[str]:
        late = [Finding.LATE.value] if self.late else []
        alike = [f"flagged: much like the work of {self.alike.student}"] if self.alike else []
        return [*late, *self.grade.findings, *self.notes, *alike]

    @property
    def status(self) -> str:
        return "; ".join(self.findings) or "ok"

    @property
    def has_work(self) -> bool:
        return shows_work(self.grade)

    @property
    def is_absent(self) -> bool:
        """Whether nothing was handed in, and no mark was given by hand."""
        return nothing_came(self.grade) and not self.set_by_hand and not self.written_marks

    @property
    def unread_copies(self) -> list[str]:
        """The notes on later copies that may hold work."""
        unused = (note for note in self.notes if note.startswith(NOT_USED))
        return [note for note in unused if Finding.NOT_STARTED not in note]

    @property
    def comments(self) -> list[str]:
        """All that the instructor wrote to the student."""
        texts = [*(mark.comment for mark in self.written_marks.values()), self.comment]
        return [text.strip() for text in texts if text.strip()]

    @property
    def comment(self) -> str:
        """What the instructor typed for the student, in a column named `comment`."""
        cells = (cell for name, cell in self.typed.items() if name.lower() in _COMMENT_COLUMNS)
        return "\n".join(cells)

    @property
    def set_by_hand(self) -> list[str]:
        """The columns of marks that the instructor typed in, such as `exercise_2` and `score`."""
        return sorted(column for column in self.typed if holds_points(column))

    @property
    def points(self) -> list[float | None]:
        """What counts for each exercise."""
        return [
            self._typed_or(f"exercise_{number}", mark.score)
            for number, mark in enumerate(self.grade.marks, start=1)
        ]

    @property
    def exercises_sum(self) -> float | None:
        return _sum(self.points)

    @property
    def score(self) -> float | None:
        """What counts for the code. The first release kept a typed score in `score_by_hand`."""
        return self._typed_or("score", self._typed_or("score_by_hand", self.exercises_sum))

    @property
    def written_score(self) -> float | None:
        """What counts for the written answers, or None before any is marked."""
        return self._typed_or("written_score", self.screen_points)

    @property
    def screen_points(self) -> float | None:
        given = [mark.points for mark in self.written_marks.values() if mark.points is not None]
        return sum(given) if given else None

    @property
    def unmarked(self) -> list[str]:
        """The ids of the written questions that wait for their points. A blank one is 0."""
        if "written_score" in self.typed or not self.has_work:
            return []
        marked = {key for key, mark in self.written_marks.items() if mark.points is not None}
        written = [
            each for each in self.grade.answers if each.text or each.elsewhere or self.imported
        ]
        return [answer.question for answer in written if answer.question not in marked]

    def is_rewritten(self, answer: WrittenAnswer) -> bool:
        """Whether the points that count for `answer` were given to another text."""
        if "written_score" in self.typed:
            now = self.basis_of("written_score")
            return bool(self.basis.get("written_score", now)[0] != now[0])
        mark = self.written_marks.get(answer.question)
        return mark is not None and mark.points is not None and mark.answer != answer.text

    def basis_of(self, column: str) -> list[Any]:
        """What points typed in `column` overrule: the work, and the points that it has without."""
        if column == "written_score":
            return [_digest([answer.text for answer in self.grade.answers]), self.screen_points]
        for number, mark in enumerate(self.grade.marks, start=1):
            if column == f"exercise_{number}":
                return [_digest(mark.code), mark.score]
        return [_digest(self.unread_copies), self.points]

    def most(self, column: str) -> float:
        marks = {f"exercise_{n}": mark.max_score for n, mark in enumerate(self.grade.marks, 1)}
        return (marks | {"written_score": self.grade.written_max}).get(column, self.grade.max_score)

    @property
    def total(self) -> float | None:
        """The code's points and the written ones so far."""
        return _sum([self.score, self._typed_or("written_score", self.written_score or 0)])

    @property
    def max_total(self) -> float:
        return self.grade.max_score + self.grade.written_max

    def _typed_or(self, column: str, otherwise: float | None) -> float | None:
        return as_number(self.typed[column]) if column in self.typed else otherwise


def holds_points(column: str) -> bool:
    return bool(re.fullmatch(r"score|score_by_hand|written_score|exercise_\d+", column))


def shows_work(grade: Grade) -> bool:
    """Whether the points were earned or lost by answers, and are not a zero for want of any."""
    nothing = (Finding.MISSING, Finding.CORRUPT, Finding.NOT_STARTED, Finding.NOT_GRADED)
    return grade.score > 0 or not has_finding(grade, *nothing)


def nothing_came(grade: Grade) -> bool:
    unread = has_finding(grade, Finding.UNRECOGNISED, Finding.CORRUPT)
    return has_finding(grade, Finding.MISSING) and not unread


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _sum(parts: list[float | None]) -> float | None:
    numbers = [part for part in parts if part is not None]
    return sum(numbers) if len(numbers) == len(parts) else None
