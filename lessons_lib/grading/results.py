"""What grading finds out about one notebook. It goes to the record as JSON, and comes back."""

import json
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any


class Finding(StrEnum):
    """Something unusual about a submission. The value is its words in the CSV's status."""

    # The files
    MISSING = "missing notebook"
    CORRUPT = "corrupt notebook"
    UNRECOGNISED = "not recognised"
    RENAMED = "renamed"
    COPIES = "{detail} copies, graded the best"
    STRAY = "another assignment's notebook, not graded"
    LATE = "late"
    NOT_GRADED = "not graded"
    # The cells
    NOT_STARTED = "not started"
    ANSWER_DELETED = "answer cell deleted"
    TEST_DELETED = "test cell deleted"
    TEST_EDITED = "test cell edited"
    GIVEN_EDITED = "given cell edited"
    ELSEWHERE = "answer found in {detail}"
    # The run
    TIMEOUT = "endless loop or timeout"
    KERNEL_DIED = "kernel died"
    FLOOD = "output flood"
    FILLS_THE_DISK = "stopped for writing too much"
    LINE_SKIPPED = "line skipped: {detail}"
    ENVIRONMENT = "lost to the environment: {detail}"
    BORROWED = "flagged: calls {detail}"
    PASSED_THERE = "fails here, but its saved check passed"
    COPIED = "flagged: same as the public solution"


@dataclass(frozen=True)
class Note:
    """A finding, and the file, cell or exercise that it concerns.

    >>> str(Note(Finding.COPIES, "hw1 (1).ipynb", detail="2"))
    '2 copies, graded the best (hw1 (1).ipynb)'
    """

    finding: Finding
    where: str = ""
    detail: str = ""
    exercise: int = 0  # its number, if the note is about one
    cell: int = 0  # its place in the student's notebook, if the note is about one

    def __str__(self) -> str:
        words = self.finding.format(detail=self.detail)
        where = self.where or (f"exercise {self.exercise}" if self.exercise else "")
        return f"{words} ({where})" if where else words


class Trouble(StrEnum):
    ERROR = "error"
    ENVIRONMENT = "environment"  # the grading machine lacks a package or a file
    TIMEOUT = "timeout"
    CRASH = "crash"
    DISK = "disk"  # it wrote more than its folder may hold


@dataclass(frozen=True)
class Problem:
    """A line of the student's that did not run to its end."""

    trouble: Trouble
    error: str = ""  # such as "KeyError: 'a'"
    cell: int = 0  # 0 for the test itself
    line: int = 0
    source: str = ""  # that line

    @staticmethod
    def from_values(values: dict[str, Any]) -> "Problem":
        return replace(Problem(**values), trouble=Trouble(values["trouble"]))


@dataclass(frozen=True)
class Mark:
    """The result of one exercise."""

    title: str
    score: float
    max_score: float
    feedback: str = ""
    code: str = ""
    flag: str = ""
    diagnosis: str = ""  # what is wrong with the answer, as the student reads it
    diagnosis_code: str = ""  # the same for every student who makes it, in any language
    started: bool = True
    facts: list[list[str]] = field(default_factory=list)  # the failing input, as [label, value]
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class WrittenAnswer:
    """All that a student wrote for one question."""

    question: str  # the id of the question's answer cell, such as "hw1-written-answer"
    title: str
    max_score: float
    text: str = ""  # Markdown
    pictures: dict[str, str] = field(default_factory=dict)  # data URLs, by their address in `text`
    elsewhere: str = ""  # Markdown: their other text in the notebook, and code near the question


@dataclass(frozen=True)
class Grade:
    """One student's result on one assignment. The scores cover the automatic points only."""

    student: str
    assignment: str
    marks: list[Mark]
    findings: list[str] = field(default_factory=list)  # the parts of the status
    written: dict[str, str] = field(default_factory=dict)  # answers, by the question's title
    written_max: float = 0
    notes: list[Note] = field(default_factory=list)  # the findings, for code to decide on
    answers: list[WrittenAnswer] = field(default_factory=list)  # one for each question
    language: str = "en"  # the notebook's, and so that of the feedback and the diagnoses
    titles: dict[str, str] = field(default_factory=dict)  # in that language, by their English

    @property
    def has_essay(self) -> bool:
        return any(answer.text for answer in self.answers)

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)

    @property
    def status(self) -> str:
        """Everything unusual about the submission, or "ok"."""
        return "; ".join(self.findings) or "ok"


def has_finding(grade: Grade, *findings: Finding) -> bool:
    return any(note.finding in findings for note in grade.notes)


def with_notes(grade: Grade, notes: list[Note]) -> Grade:
    """`grade` with `notes` ahead of its own, in its status too."""
    return replace(
        grade,
        notes=list(dict.fromkeys([*notes, *grade.notes])),
        findings=list(dict.fromkeys([*map(str, notes), *grade.findings])),
    )


def to_json(grade: Grade) -> str:
    values = asdict(grade)
    for note in values["notes"]:
        note["finding"] = note["finding"].name
    return json.dumps(values)


def from_json(text: str) -> Grade:
    values: dict[str, Any] = json.loads(text)
    for mark in values["marks"]:
        mark["problems"] = [Problem.from_values(each) for each in mark.get("problems", [])]
    values["marks"] = [Mark(**mark) for mark in values["marks"]]
    values["answers"] = [WrittenAnswer(**answer) for answer in values["answers"]]
    values["notes"] = [
        Note(**note | {"finding": Finding[note["finding"]]}) for note in values["notes"]
    ]
    return Grade(**values)
