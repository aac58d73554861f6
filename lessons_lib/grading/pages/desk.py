"""The written answers of a term, one question at a time, and the marks given to them."""

import hashlib
from pathlib import Path
from typing import Any

from lessons_lib.grading.intake.sheets import as_number
from lessons_lib.grading.pages import reports
from lessons_lib.grading.pages.rendering import render
from lessons_lib.grading.results import Finding, WrittenAnswer
from lessons_lib.grading.running.wording import points
from lessons_lib.grading.store import files
from lessons_lib.grading.store.entries import Entry, WrittenMark
from lessons_lib.grading.store.gradebook import Gradebook
from lessons_lib.grading.store.record import Record

MAX_COMMENT = 10_000  # characters


class Paper:
    """One answer, and whose it is: a student's, or that of a group's members."""

    def __init__(self, entry: Entry, answer: WrittenAnswer) -> None:
        self.entry, self.answer, self.members = entry, answer, dict[int, Entry]()
        self.mark = entry.written_marks.get(answer.question, WrittenMark(None))
        self.locked = "written_score" in entry.typed
        given = entry.written_score if self.locked else self.mark.points
        self.points = (
            entry.typed.get("written_score", "").strip() if given is None else f"{given:g}"
        )
        # What a tab saw, so that a save can tell its own changes from another tab's
        self.version = ".".join(map(_digest, [answer.text, self.points, self.mark.comment]))
        self.is_left = answer.question in entry.unmarked or entry.is_rewritten(answer)


class Desk:
    def __init__(self, grades: Path) -> None:
        self._book = Gradebook.existing(grades)
        self._course = {assignment.name: assignment for assignment in self._book.course()}
        self._book.sync()
        if not self._read():
            raise ValueError(
                f"{grades} has no written answers to mark; "
                "run `lessons homework grade` on the submissions, with it as --out"
            )

    def changed_at(self) -> str:
        """Differs once anything has been marked, typed or graded, here or elsewhere."""
        paths = [self._book.out, files.record_file(self._book.out)]
        return ".".join(str(path.stat().st_mtime_ns) for path in paths if path.exists())

    def open(self, question: str = "") -> dict[str, Any]:
        """Every answer to `question`: by default, to the first that has any left to mark."""
        warning, changed_at = self._sync(), self.changed_at()
        papers = self._read()
        left = {key: sum(paper.is_left for paper in each) for key, each in papers.items()}
        if question not in papers:
            question = next((key for key in papers if left[key]), next(reversed(papers)))
        assignment = self._course[papers[question][0].entry.assignment]
        cell = assignment.master[question]
        return {
            "questions": [
                {"id": key, "title": _title(each[0]), "left": left[key]}
                for key, each in papers.items()
            ],
            "question": question,
            "most": cell.points,
            "prompt": render(assignment.prompt(cell)),
            "model": render(cell.source),
            "answers": list(map(_shown, papers[question])),
            "warning": warning,
            "changed_at": changed_at,
        }

    def save(
        self, question: str, student: str, version: str, typed: str, comment: str
    ) -> dict[str, Any]:
        """Keep what a tab changed since `version`, unless someone else has changed it too.

        Gives the answer as it now stands, a `message` if a part was not kept, and a `warning` if
        only the record could be written. Raises ValueError if nothing can be kept.
        """
        if len(comment) > MAX_COMMENT:
            raise ValueError(f"A comment may have {MAX_COMMENT:,} characters at most.")
        self._sync()  # points may have been typed in the CSV meanwhile
        with self._book.transaction() as record:
            paper = self._paper(record, question, student)
            message = _merge(record, paper, version, typed.strip(), comment.strip())
        warning = self._sync()
        with self._book.transaction() as record:
            paper = self._paper(record, question, student)
        try:
            for entry in paper.members.values():
                reports.write_feedback(self._book.out, entry, self._course[entry.assignment])
        except OSError as error:
            warning = str(error)
        warning = warning and f"The mark is saved in the record, but: {warning}"
        return {"answer": _shown(paper), "message": message, "warning": warning}

    def close(self) -> int:
        """Bring the CSV and all the pages up to date. Gives how many answers are left to mark."""
        try:
            self._book.sync()
        finally:
            reports.write_pages(self._book.out)
        return sum(paper.is_left for papers in self._read().values() for paper in papers)

    def _sync(self) -> str:
        try:
            self._book.sync()
        except (OSError, ValueError) as error:
            return str(error)
        return ""

    def _read(self) -> dict[str, list[Paper]]:
        with self._book.transaction() as record:
            return self._papers(record)

    def _papers(self, record: Record) -> dict[str, list[Paper]]:
        papers: dict[str, dict[object, Paper]] = {}
        for number, entry in record.entries().items():
            assignment = self._course.get(entry.assignment)
            if assignment is None or not entry.has_work or entry.imported:
                continue
            for answer in entry.grade.answers:
                if answer.question in assignment.master:
                    paper = Paper(entry, answer)
                    key = (entry.team or number, paper.version, paper.locked, paper.is_left)
                    paper = papers.setdefault(answer.question, {}).setdefault(key, paper)
                    paper.members[number] = entry
        return {question: list(each.values()) for question, each in papers.items()}

    def _paper(self, record: Record, question: str, student: str) -> Paper:
        for paper in self._papers(record).get(question, []):
            if any(entry.student.id == student for entry in paper.members.values()):
                return paper
        raise ValueError("The record holds no such answer. Reload the page.")


def _merge(record: Record, paper: Paper, version: str, typed: str, comment: str) -> str:
    """Save the parts that can be. Gives what was not kept, and why."""
    text_seen, points_seen, comment_seen = [*version.split("."), "", ""][:3]
    text_now, points_now, comment_now = paper.version.split(".")
    answer, given, refusals = paper.answer, as_number(typed), []
    if text_seen != text_now:
        return "The student has handed in another answer since. Read it, and press Enter."
    typed = typed if given is None else f"{given:g}"
    new_points = _digest(typed) != points_seen and typed != paper.points
    new_comment = _digest(comment) != comment_seen and comment != paper.mark.comment
    if new_points and paper.locked:
        refusals.append(f"The {paper.points} typed in the CSV stands. Change it there.")
    elif new_points and typed and (given is None or not 0 <= given <= answer.max_score):
        raise ValueError(f"Points must be a number from 0 to {points(answer.max_score)}.")
    elif new_points and points_seen != points_now:
        refusals.append(f"Another tab gave {paper.points or 'no'} points. Enter replaces them.")
    new_points &= not refusals
    if new_comment and comment_seen != comment_now:
        refusals.append(f"Another tab wrote “{paper.mark.comment}”. Enter replaces that.")
        new_comment = False
    # With nothing changed, Enter says that the points hold for a rewritten answer too.
    confirms = new_points or (version == paper.version and not new_comment and not refusals)
    mark = WrittenMark(
        given if new_points else paper.mark.points,
        comment if new_comment else paper.mark.comment,
        answer.text if confirms else paper.mark.answer,
    )
    for number, entry in paper.members.items() if confirms or new_comment else ():
        record.mark_written(number, answer.question, mark)
        if confirms and paper.locked:
            basis = entry.basis | {"written_score": entry.basis_of("written_score")}
            record.update(number, basis=basis)
    return " ".join(refusals)


def _title(paper: Paper) -> str:
    return f"{paper.entry.assignment.partition('_')[0]} · {paper.answer.title}"


def _shown(paper: Paper) -> dict[str, Any]:
    entry, answer = paper.entry, paper.answer
    copied = any(note.finding == Finding.COPIED and not note.exercise for note in entry.grade.notes)
    remarks = {
        "Handed in late.": entry.late,
        "It holds a paragraph of the published model answer.": copied,
        "It changed after it was marked. Enter keeps the points.": entry.is_rewritten(answer),
        "Its points were typed in the CSV, and stand. Change them there.": paper.locked,
        "Nothing was written under the question.": not answer.text,
    }
    names = ", ".join(str(each.student) for each in paper.members.values())
    return {
        "student": entry.student.id,
        "name": f"{entry.team}: {names}" if entry.team else names,
        "lot": _digest(answer.question + entry.student.id),  # an order that gives no name away
        "version": paper.version,
        "text": render(answer.text, answer.pictures),
        "elsewhere": render(answer.elsewhere, answer.pictures),
        "remarks": [remark for remark, applies in remarks.items() if applies],
        "points": paper.points,
        "comment": paper.mark.comment,
        "locked": paper.locked,
        "left": paper.is_left,
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]
