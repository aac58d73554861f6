"""One assignment across the class, for the report."""

import math
import re
import statistics
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.results import Finding, Mark, Trouble
from lessons_lib.grading.store.entries import UNSURE, Entry
from lessons_lib.grading.store.holding import Hold, Why, held_marks

MAX_DIAGNOSES = 3  # for each exercise
MAX_BARS = 25
MAX_PAIRS = 30
_TROUBLES = {
    Trouble.ERROR: "Stopped with `{error}`.",
    Trouble.ENVIRONMENT: "Needs a package or a file that the grading machine lacks.",
    Trouble.TIMEOUT: "Ran out of time.",
    Trouble.CRASH: "Crashed Python.",
    Trouble.DISK: "Wrote too much to files.",
}
_NAMED = {  # which hold no mark
    Finding.NOT_STARTED: "The blank template: perhaps they did not save.",
    Finding.STRAY: "If it should count, grade it in a folder named by their id.",
    Finding.BORROWED: "It keeps its points until you decide.",
    Finding.COPIED: "It keeps its points until you decide.",
    Finding.TIMEOUT: "An endless loop, or a right answer that is slow.",
    Finding.KERNEL_DIED: "Python crashed.",
    Finding.FILLS_THE_DISK: "The rest of the notebook was graded.",
}


@dataclass(frozen=True)
class _Result:
    mark: Mark
    points: float | None  # that count
    language: str


@dataclass(frozen=True)
class ExerciseSummary:
    title: str
    passed: int
    not_started: int
    diagnoses: list[tuple[str, int]]  # the commonest, each with its number of students


@dataclass(frozen=True)
class Pair:
    """Two students' work, or one's and the public solution."""

    entry: Entry
    other: Entry | None
    parts: list[tuple[str, str, str]]  # (a title, the one's text, the other's)


@dataclass(frozen=True)
class Summary:
    entries: list[Entry]
    assignment: Assignment | None

    @property
    def worked(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.has_work or entry.set_by_hand]

    @property
    def scores(self) -> list[float]:
        return [entry.score for entry in self.worked if entry.score is not None]

    @property
    def max_score(self) -> float:
        return max(entry.grade.max_score for entry in self.entries)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.mean(self.scores)

    @property
    def unmarked(self) -> int:
        return sum(len(entry.unmarked) for entry in self.entries)

    @property
    def spread(self) -> dict[int, int]:
        """How many students have each score, by the least score of a bar."""
        step = max(1, math.ceil(self.max_score / MAX_BARS))
        within = (min(max(score, 0), self.max_score) for score in self.scores)
        counts = Counter(int(score // step) * step for score in within)
        return {least: counts[least] for least in range(0, int(self.max_score) + 1, step)}

    @property
    def exercises(self) -> list[ExerciseSummary]:
        results: dict[int, list[_Result]] = {}
        for entry in sorted(self.worked, key=lambda entry: entry.imported):
            for number, (mark, points) in enumerate(zip(entry.grade.marks, entry.points)):
                results.setdefault(number, []).append(_Result(mark, points, entry.grade.language))
        return [_exercise(each) for each in results.values()]

    @property
    def held(self) -> dict[Why, list[Hold]]:
        holds = groupby(held_marks(self.entries), lambda hold: hold.why)
        return {why: list(theirs) for why, theirs in holds}

    @property
    def pairs(self) -> list[Pair]:
        """The closest pairs of classmates, and then the answers that are the public solution."""
        by_id = {entry.student.id: entry for entry in self.entries}
        pairs: dict[object, Pair] = {}
        for entry in sorted(self.entries, key=lambda each: -(each.alike.size if each.alike else 0)):
            if entry.alike and (other := by_id.get(entry.alike.student)):
                marks = [
                    (entry.grade.marks[n - 1], other.grade.marks[n - 1])
                    for n in entry.alike.exercises
                ]
                parts = [(a.title, a.code, b.code) for a, b in marks]
                essays = zip(entry.grade.answers, other.grade.answers) if entry.alike.essay else ()
                parts += [(a.title, a.text, b.text) for a, b in essays]
                pairs.setdefault(
                    frozenset([entry.student, other.student]), Pair(entry, other, parts)
                )
        public = [Pair(entry, None, self._public(entry)) for entry in self.entries]
        return [*list(pairs.values())[:MAX_PAIRS], *[p for p in public if p.parts][:MAX_PAIRS]]

    def _public(self, entry: Entry) -> list[tuple[str, str, str]]:
        if (assignment := self.assignment) is None:
            return []
        copied = {note.exercise for note in entry.grade.notes if note.finding == Finding.COPIED}
        marks = enumerate(zip(entry.grade.marks, assignment.cells("test")), start=1)
        parts = [
            (mark.title, mark.code, answer.source)
            for number, (mark, test) in marks
            if number in copied and (answer := assignment.answer_for(test))
        ]
        essays = zip(entry.grade.answers, assignment.cells("written")) if 0 in copied else ()
        return parts + [(theirs.title, theirs.text, ours.source) for theirs, ours in essays]

    @property
    def named(self) -> list[tuple[Entry, list[tuple[str, str]]]]:
        """What is worth knowing and holds no mark: (what was found, what to make of it)."""
        reasons = [(entry, _reasons(entry)) for entry in self.entries]
        return [(entry, found) for entry, found in reasons if found]


def _exercise(results: list[_Result]) -> ExerciseSummary:
    failed = [each for each in results if each.points is None or each.points < each.mark.max_score]
    causes = [(*_cause(each.mark), each.language) for each in failed if each.mark.started]
    samples = {code: _without_values(code) for code, _, _ in causes}
    samples |= {code: words for code, words, language in causes if language == "en"}
    counts = Counter(code for code, _, _ in causes if code)
    return ExerciseSummary(
        results[0].mark.title,
        passed=len(results) - len(failed),
        not_started=sum(not each.mark.started for each in failed),
        diagnoses=[(samples[code], count) for code, count in counts.most_common(MAX_DIAGNOSES)],
    )


def _cause(mark: Mark) -> tuple[str, str]:
    """Why an answer failed: a key to count by, and the words for it."""
    if mark.diagnosis_code or not mark.problems:
        return mark.diagnosis_code, mark.diagnosis
    problem = mark.problems[0]
    words = _TROUBLES[problem.trouble].format(error=problem.error.partition(":")[0])
    return words, words


def _without_values(code: str) -> str:
    """A diagnosis's code is its first finding in English, with gaps; or a clause about the input.

    >>> _without_values("`{code}` is not defined."), _without_values("two scores tie")
    ('`…` is not defined.', 'The failure depends on whether two scores tie.')
    """
    words = re.sub(r"\{[a-z_]+([!:][^{} ]+)?\}", "…", code)
    is_sentence = words[:1].isupper() or words.endswith((".", "?"))
    return words if is_sentence else f"The failure depends on whether {words}."


def _reasons(entry: Entry) -> list[tuple[str, str]]:
    reasons = []
    for finding, advice in _NAMED.items():
        notes = [note for note in entry.grade.notes if note.finding == finding]
        if finding in (Finding.TIMEOUT, Finding.KERNEL_DIED):
            notes *= entry.grade.score < entry.grade.max_score  # or it cost them nothing
        if notes:
            reasons.append(("; ".join(map(str, notes)), advice))
    copies = [note for note in entry.notes if note not in (*entry.unread_copies, UNSURE)]
    return reasons + [(note, "The latest copy that holds work counts.") for note in copies]
