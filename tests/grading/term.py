"""A term to play with: real files, and a stand-in for running notebooks so that it is quick."""

import csv
import io
import itertools
import json
import zipfile
from dataclasses import replace
from functools import cache

from typer.testing import CliRunner

from lessons_lib.grading import grade
from lessons_lib.grading.commands import homework_app
from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.store.entries import WrittenMark
from lessons_lib.grading.store.holding import held_marks
from tests.grading.notebooks import FILE, HW1

HW4 = "hw4_sampling"
QUESTION = "hw1-written-answer"


def work(*wrong, essay="Because."):
    """A notebook that loses the exercises `wrong`. In hw1 they are worth 2, 3, 4, 4 and 7."""
    cell = {"cell_type": "code", "source": json.dumps([wrong, essay])}
    return json.dumps({"cells": [cell]}).encode()


def zipped(files, day=None):
    """`day` is the one in March on which the files were changed."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 3, day, 9, 0, 0)) if day else name, data)
    return content.getvalue()


def table(content, separator=","):
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=separator))


def saved(rows, separator=",", encoding="utf-8-sig"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding, "replace")


def typed_in(rows, student, assignment=HW1, **cells):
    """`rows` with `cells` typed into one student's row, under new headings if need be."""
    header, *lines = rows
    header = [*header, *(name for name in cells if name not in header)]
    lines = [dict(itertools.zip_longest(header, line, fillvalue="")) for line in lines]
    [line] = [x for x in lines if (x["student"], x["assignment"]) == (student, assignment)]
    line.update(cells)
    return [header, *([line[name] for name in header] for line in lines)]


def without_column(rows, name):
    position = rows[0].index(name)
    return [row[:position] + row[position + 1 :] for row in rows]


def mark(book, student, assignment, question, points, comment=""):
    """Give an essay its points, as the marking screen does."""
    with book.transaction() as record:
        number = record.find_entry(student, assignment)
        [answer] = record.entry(number).grade.answers
        record.mark_written(number, question, WrittenMark(points, comment, answer.text))
    book.sync()


@cache
def course():
    return load_assignments()


class Term:
    def __init__(self, folder, monkeypatch):
        from lessons_lib.grading.store.gradebook import Gradebook

        self.folder, self.out = folder, folder / "성적 표.csv"
        self.book = Gradebook(self.out)
        self.runs = []  # (student, seed) for each notebook that was run
        self._numbers = itertools.count()
        for module in ("jobs", "homework.assignment"):
            monkeypatch.setattr(f"lessons_lib.grading.{module}.load_assignments", course)
        monkeypatch.setattr("lessons_lib.grading.running.autograde.grade_notebook", self.run)
        monkeypatch.setattr("lessons_lib.grading.running.autograde.prepare", lambda *_: None)
        monkeypatch.setattr("lessons_lib.grading.running.confinement.require", lambda *_: None)
        monkeypatch.setattr("lessons_lib.grading.pages.reports.write_pages", self._write_pages)

    def run(self, student, cells, assignment, settings):
        from lessons_lib.grading.results import Finding, Note, WrittenAnswer, with_notes
        from lessons_lib.grading.running.autograde import ungraded

        self.runs.append((student, settings.seed))
        wrong, essay = json.loads(cells[0].source)
        blank = ungraded(student, assignment, [])
        if essay is None:
            return with_notes(blank, [Note(Finding.NOT_STARTED)])
        marks = [
            replace(mark, score=0 if number in wrong else mark.max_score)
            for number, mark in enumerate(blank.marks, start=1)
        ]
        [question] = assignment.cells("written")
        answers = [WrittenAnswer(question.id, "Explain", question.points, essay)]
        notes = [Note(Finding.TIMEOUT)] if essay == "slow" else []
        return with_notes(replace(blank, marks=marks, answers=answers), notes)

    def _write_pages(self, out):
        from lessons_lib.grading.store.files import feedback_page

        for entry in self.book.entries():
            page = feedback_page(out, entry)
            page.parent.mkdir(parents=True, exist_ok=True)
            page.write_text(f"{entry.student.id}: {entry.total}", encoding="utf-8")

    def unpacked(self, files):
        """A new folder. A name with no dot is a student's, and gets their hw1."""
        folder = self.folder / f"download {next(self._numbers)}"
        for name, content in files.items():
            path = folder / name if "." in name else folder / name / FILE
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is not None:
                path.write_bytes(content)
        return folder

    def file(self, content, suffix=".csv"):
        path = self.folder / f"file {next(self._numbers)}{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def archive(self, files, day=None):
        return self.file(zipped(files, day), ".zip")

    def grade(self, submissions, **options):
        source = self.unpacked(submissions) if isinstance(submissions, dict) else submissions
        return grade(source, self.out, **options)

    def mark(self, *what):
        mark(self.book, *what)

    def export(self, roster, column, assignment=HW1, *more, out=None):
        """The sheet to upload. What the command printed is then in `said`."""
        out = out or self.folder / "upload.csv"
        options = ["--grades", self.out, "--assignment", assignment, "--column", column]
        arguments = ["export", *map(str, [roster, *options, "--out", out, *more])]
        self.said = CliRunner().invoke(homework_app, arguments, catch_exceptions=False).output
        return out.read_bytes()

    def upload(self, roster, column="hw1", *more):
        """The cells under `column` in that sheet."""
        rows = table(self.export(roster, column, *more))
        at, place = next(
            (r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x.startswith(column)
        )
        return ["".join(row[place : place + 1]) for row in rows[at + 1 :]]

    def held(self, assignment=HW1):
        """By student, the names of the reasons for which their mark is held."""
        self.book.sync()
        held = {}
        for hold in held_marks([e for e in self.book.entries() if e.assignment == assignment]):
            held.setdefault(hold.entry.student.id, []).append(hold.why.name)
        return {student: " ".join(reasons) for student, reasons in held.items()}

    def table(self):
        return table(self.out.read_bytes())

    def save(self, rows, **style):
        self.out.write_bytes(saved(rows, **style))

    def type(self, student, assignment=HW1, **cells):
        self.save(typed_in(self.table(), student, assignment, **cells))

    def cells(self, *columns, assignment=HW1):
        """By student: the cell in one column, or a tuple of those in several."""
        header, *lines = self.table()
        rows = [dict(zip(header, line)) for line in lines]
        rows = [row for row in rows if row.get("assignment") == assignment]
        found = {row["student"]: tuple(row.get(name, "") for name in columns) for row in rows}
        assert len(found) == len(rows), "a student has two rows"
        return found if len(columns) > 1 else {student: cell for student, [cell] in found.items()}
