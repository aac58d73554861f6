"""What a student's page says, in their language. `pages/feedback.html` only lays it out."""

from dataclasses import dataclass, field

from lessons_lib._language import tr
from lessons_lib.grading.results import Finding, Mark, Note, Problem, WrittenAnswer
from lessons_lib.grading.running.wording import describe_note, points, problem_headline
from lessons_lib.grading.store.entries import Entry


@dataclass(frozen=True)
class Part:
    """An exercise or a written question."""

    title: str
    result: str  # such as "3 of 4"
    state: str  # for its colour: right, partly, wrong or open
    remarks: list[str]
    mark: Mark | None = None
    problems: list[tuple[str, Problem]] = field(default_factory=list)
    answer: WrittenAnswer | None = None
    comment: str = ""


@dataclass(frozen=True)
class FeedbackView:
    title: str
    student: str
    totals: list[tuple[str, str, str]]  # (label, points, a remark)
    comment: str
    notes: list[str]
    parts: list[Part]
    labels: dict[str, str]


def feedback_view(entry: Entry, title: str) -> FeedbackView:
    """Call it while `speaking` the language of the entry's grade."""
    general = [Note(Finding.LATE)] * entry.late + [n for n in entry.grade.notes if not n.exercise]
    parts = [_exercise(entry, number) for number in range(1, len(entry.grade.marks) + 1)]
    parts += [_question(entry, answer) for answer in entry.grade.answers]
    labels = {
        "language": entry.grade.language,
        "comment": tr("From your instructor"),
        "input": tr("The smallest input that shows it:"),
        "code": tr("Your code"),
        "elsewhere": tr("Also in your notebook"),
        "cells": tr("Cells are counted from the top of your notebook, text cells too."),
    }
    title, notes = entry.grade.titles.get(entry.assignment, title), _described(general)
    return FeedbackView(
        title, str(entry.student), _totals(entry), entry.comment, notes, parts, labels
    )


def _totals(entry: Entry) -> list[tuple[str, str, str]]:
    grade, by_hand = entry.grade, set(entry.set_by_hand)
    adjusted = bool(by_hand - {"written_score"})
    code = _by_hand(grade.score, grade.max_score) if adjusted else ""
    totals = [(tr("Code"), _of(entry.score, grade.max_score), code)]
    if not grade.written_max:
        return totals
    waiting = bool(entry.unmarked)
    written = (
        entry.written_score if waiting or "written_score" in by_hand else entry.written_score or 0
    )
    so_far = tr("So far, without the written points.") if waiting else ""
    return [
        (tr("Total"), _of(entry.total, entry.max_total), so_far),
        *totals,
        (tr("Written"), _of(written, grade.written_max), tr("Not marked yet.") if waiting else ""),
    ]


def _exercise(entry: Entry, number: int) -> Part:
    mark, counted = entry.grade.marks[number - 1], entry.points[number - 1]
    remarks = [mark.diagnosis] if mark.diagnosis else []
    if f"exercise_{number}" in entry.set_by_hand:
        remarks.insert(0, _by_hand(mark.score, mark.max_score))
    elif mark.score == mark.max_score:
        remarks.append(tr("Right on every input that was tried."))
    elif not mark.started and entry.has_work:
        remarks.append(tr("Not started."))
    remarks += _described([note for note in entry.grade.notes if note.exercise == number])
    problems = [(problem_headline(each), each) for each in mark.problems]
    result, state = _of(counted, mark.max_score), _state(counted, mark.max_score)
    return Part(_title(entry, mark.title), result, state, remarks, mark, problems)


def _question(entry: Entry, answer: WrittenAnswer) -> Part:
    mark = entry.written_marks.get(answer.question)
    given = None if mark is None else mark.points
    if "written_score" in entry.set_by_hand:  # which stands for all the questions together
        given = entry.written_score if len(entry.grade.answers) == 1 else None
    return Part(
        _title(entry, answer.title),
        _of(given, answer.max_score),
        _state(given, answer.max_score),
        remarks=[]
        if answer.text or entry.imported
        else [tr("No answer was found under the question.")],
        answer=answer,
        comment="" if mark is None else mark.comment,
    )


def _title(entry: Entry, english: str) -> str:
    return entry.grade.titles.get(english, english)


def _described(notes: list[Note]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(describe_note, notes))))


def _by_hand(automatic: float, most: float) -> str:
    return tr(
        "Set by hand by your instructor. The automatic mark was {points} of {most}.",
        points=points(automatic),
        most=points(most),
    )


def _of(given: float | None, most: float) -> str:
    return tr("{points} of {most}", points=points(given), most=points(most))


def _state(given: float | None, most: float) -> str:
    if given is None:
        return "open"
    return "right" if given >= most else "partly" if given > 0 else "wrong"
