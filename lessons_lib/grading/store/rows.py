"""The CSV's rows and columns, wherever the instructor has moved them."""

import hashlib
import json
import re

from lessons_lib.grading.intake.sheets import (
    Sheet,
    as_id,
    as_text,
    damaged_from,
    is_damaged,
    open_quote,
    read_sheet,
    reads_as,
    tidy,
)
from lessons_lib.grading.store.entries import Entry, holds_points

Cells = dict[str, str]  # by column
FIRST = ["student", "assignment", "score", "max_score", "status", "written_score", "written_max"]
NAME, BY_HAND, VERSION = "student_name", "set_by_hand", "row_version"
NOT_FOR_TYPING = ("student", "assignment", BY_HAND, VERSION)
_SAVE_AS = "your spreadsheet: save the file as CSV UTF-8"


def is_ours(column: str) -> bool:
    ours = column in (*FIRST, "seed", NAME, BY_HAND, VERSION)
    return ours or bool(re.fullmatch(r"exercise_\d+", column))


def cells_of(entry: Entry) -> Cells:
    """The row for `entry`. What came from a student is escaped; what was typed is not."""
    cells = {
        "student": as_text(entry.student.id),
        "assignment": entry.assignment,
        "score": _points(entry.exercises_sum),
        "max_score": _points(entry.grade.max_score),
        "status": as_text(entry.status),
        "written_score": _points(entry.written_score),
        "written_max": _points(entry.grade.written_max),
        "seed": "" if entry.seed is None else str(entry.seed),
    }
    for number, mark in enumerate(entry.grade.marks, start=1):
        cells[f"exercise_{number}"] = _points(mark.score)
    if entry.student.name != entry.student.id:
        cells[NAME] = as_text(entry.student.name)
    cells[BY_HAND] = " ".join(entry.set_by_hand)
    return cells | entry.typed


def version_of(cells: Cells) -> str:
    """A name for exactly these cells. The letter keeps a spreadsheet from seeing a number."""
    filled = sorted(item for item in cells.items() if item[1])
    return "v" + hashlib.sha256(json.dumps(filled).encode()).hexdigest()[:12]


def unchanged(cell: str, written: str) -> bool:
    """Whether `cell` is what was written, for all that a spreadsheet has saved it since."""
    return reads_as(cell, written) or damaged_from(cell, written)


def names(cell: str, student: str) -> bool:
    """Whether `cell` may be what a spreadsheet has made of `student`."""
    return unchanged(cell, student) or as_id(cell) == student


def _points(value: float | None) -> str:
    return "" if value is None else f"{value:g}"


class Table:
    """The CSV. Rows and columns keep their places, since formulas refer to them."""

    def __init__(self, content: bytes, name: str, last_written: bytes = b"") -> None:
        self.sheet = (
            read_sheet(content, name, option=_SAVE_AS) if content else Sheet(name, [list(FIRST)])
        )
        self.header = self._find_header()
        if last_written and any(map(is_damaged, self.sheet.rows[self.header])):
            self._restore_headings(Table(last_written, name).columns)
        self.columns: dict[str, int] = self._name_columns()
        self._decimal_mark = self.sheet.decimal_mark

    def rows(self) -> dict[int, Cells]:
        """The cells of each row below the header, by its position."""
        rows = {
            row: {name: self.sheet.cell(row, column) for name, column in self.columns.items()}
            for row in range(self.header + 1, len(self.sheet.rows))
        }
        swallowed_row = re.compile(r"\n.*[,;\t](hw\d+_\w+[,;\t]|v[0-9a-f]{12}\b)")
        for row in rows:
            if any(map(swallowed_row.search, self.sheet.rows[row])):
                raise open_quote(self.sheet.place(row))
        return rows

    def add_row(self) -> int:
        self.sheet.rows.append([])
        return len(self.sheet.rows) - 1

    def write(self, row: int, cells: Cells) -> None:
        for name in cells:
            if name not in self.columns:
                self.columns[name] = self.sheet.width
                self.sheet.put(self.header, self.columns[name], name)
        for name, column in self.columns.items():
            old, new = self.sheet.cell(row, column), cells.get(name, "")
            if holds_points(name) and re.fullmatch(r"\d+\.\d+", new):
                new = new.replace(".", self._decimal_mark)
            keep = name not in ("student", NAME, "status") and reads_as(old, new)
            self.sheet.put(row, column, old if keep else new)

    def content(self) -> bytes:
        # Without the byte order mark, Excel garbles Hangul.
        return self.sheet.text().encode("utf-8-sig", "backslashreplace")

    def _find_header(self) -> int:
        for position, row in enumerate(self.sheet.rows):
            if {"student", "assignment"} <= set(map(_as_column, row)):
                return position
        raise ValueError(
            f"out must be a new file or an earlier CSV of grades, but {self.sheet.name} has no "
            "student and assignment columns; put their headings back, or choose another name"
        )

    def _restore_headings(self, earlier: dict[str, int]) -> None:
        """Under "??" for "비고", the column would pass for a new one, and the old for deleted."""
        headings = self.sheet.rows[self.header]
        for column, heading in enumerate(headings):
            fits = [
                name for name in earlier if damaged_from(heading, name) and name not in headings
            ]
            in_place = [name for name in fits if earlier[name] == column]
            if len(fits) > 1 and not in_place:
                raise ValueError(
                    f"{self.sheet.place(self.header)}: the heading {heading!r} may be "
                    f"{' or '.join(fits)}; type it again, and save as CSV UTF-8"
                )
            headings[column] = (in_place or fits or [heading])[0]

    def _name_columns(self) -> dict[str, int]:
        """Notes get typed under no heading, or under a repeated one. Such a column gets its own."""
        columns: dict[str, int] = {}
        for column in range(self.sheet.width):
            name = _as_column(self.sheet.cell(self.header, column))
            below = range(self.header + 1, len(self.sheet.rows))
            if not name and not any(self.sheet.cell(row, column) for row in below):
                continue
            while not name or name in columns:
                name = f"{name or 'column'}_{column + 1}"
                self.sheet.put(self.header, column, name)
            columns[name] = column
        return columns


def _as_column(heading: str) -> str:
    ours = tidy(heading).lower().replace(" ", "_")
    return ours if is_ours(ours) or holds_points(ours) else tidy(heading)
