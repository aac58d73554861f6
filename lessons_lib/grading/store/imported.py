"""A row that the record has never seen: the first release wrote it, or the instructor typed it."""

import re
from pathlib import Path

from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.intake.sheets import as_id, as_number, reads_as, tidy
from lessons_lib.grading.results import Finding, Grade, Mark, Note, WrittenAnswer
from lessons_lib.grading.store import rows
from lessons_lib.grading.store.entries import Student
from lessons_lib.grading.store.files import feedback_folder
from lessons_lib.grading.store.record import Record, RowVersion, Run


def import_row(
    record: Record, student: Student, assignment: Assignment, cells: rows.Cells, out: Path
) -> int:
    """Add an entry that gives back every one of `cells`, and return its number."""
    cells = {name: cell for name, cell in cells.items() if cell.strip()}
    by_hand = cells.get(rows.BY_HAND, "").split()
    page = feedback_folder(out) / student.folder / f"{assignment.name}.html"
    grade = _grade(student, assignment, cells, _points_on(page))
    digits = as_id(cells.get("seed", ""))
    seed = int(digits) if digits.isdecimal() else None
    number = record.add_entry(grade, Run(seed=seed, imported=True))
    if seed is not None and record.seed(assignment.name) is None:
        record.remember_seed(assignment.name, seed)

    # The score comes last: it was typed only if it is not the sum of what the exercises show.
    entry = record.entry(number)
    names = [name for name in cells if name not in rows.NOT_FOR_TYPING]
    for name in sorted(names, key=lambda name: name == "score"):
        if name in by_hand or not reads_as(cells[name], rows.cells_of(entry).get(name, "")):
            entry.typed[name] = cells[name]
    record.type_in(number, entry.typed)
    cells.pop(rows.VERSION, None)
    record.keep_row_version(RowVersion(rows.version_of(cells), number, cells, None))
    return number


def _grade(
    student: Student, assignment: Assignment, cells: rows.Cells, on_page: list[float]
) -> Grade:
    tests = assignment.cells("test")
    marks = []
    for position, test in enumerate(tests):
        points = as_number(cells.get(f"exercise_{position + 1}", ""))
        if len(on_page) == len(tests):
            points = on_page[position]
        # An exercise earns all its points or none, so any other number was typed.
        automatic = test.points if points == test.points else 0
        marks.append(Mark(assignment.title(test), automatic, test.points))
    status = tidy(cells.get("status", Finding.MISSING))
    findings = [] if status == "ok" else status.split("; ")
    notes = [Note(each) for part in findings for each in Finding if part.startswith(each)]
    answers = [
        WrittenAnswer(question.id, assignment.title(question), question.points)
        for question in assignment.cells("written")
    ]
    written_max = assignment.points("written")
    return Grade(student.id, assignment.name, marks, findings, {}, written_max, notes, answers)


def _points_on(page: Path) -> list[float]:
    """Each exercise's points on the first release's feedback page, which shows what was typed."""
    html = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    return [float(points) for points in re.findall(r"<h2>[✓✗] .*: (\d+) of \d+</h2>", html)]
