"""The files that belong to a CSV of grades, and take its name."""

import itertools
import shutil
from pathlib import Path

from lessons_lib.grading.store.entries import Entry


def record_file(out: Path) -> Path:
    return out.with_name(f"{out.stem}_record.sqlite")


def report_page(out: Path) -> Path:
    return out.with_name(f"{out.stem}_report.html")


def written_page(out: Path) -> Path:
    return out.with_name(f"{out.stem}_written.html")


def feedback_folder(out: Path) -> Path:
    return out.with_name(f"{out.stem}_feedback")


def feedback_page(out: Path, entry: Entry) -> Path:
    return feedback_folder(out) / entry.student.folder / f"{entry.assignment}.html"


def beside(out: Path, submissions: Path) -> set[Path]:
    """The grader's own folders, which are no student's even if they lie among them."""
    if not submissions.is_dir():
        return set()
    for top in submissions.iterdir():
        if top.is_dir() and out.resolve().is_relative_to(top.resolve()):
            raise ValueError(f"out must be outside the students' folders, not {out}")
    return {feedback_folder(path).resolve() for path in [out, *submissions.glob("*.csv")]}


def back_up(path: Path) -> None:
    """Copy `grades.csv` to `grades.backup-1.csv`, or to the next such name that is free."""
    names = (path.with_name(f"{path.stem}.backup-{n}{path.suffix}") for n in itertools.count(1))
    newest = None
    while (name := next(names)).exists():
        newest = name
    # While Excel holds the file, every attempt to replace it comes here with the same content.
    if newest is None or not newest.is_file() or newest.read_bytes() != path.read_bytes():
        shutil.copy2(path, name)
