"""Find what the instructor changed in the CSV, and put it in the record.

A row is compared with the version of it that was written, which its `row_version` names. So an
old copy that is saved over a newer one brings its own edits, and undoes nothing.
"""

import warnings
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.intake.people import IMPORTED, Person
from lessons_lib.grading.intake.sheets import as_number, is_damaged, tidy
from lessons_lib.grading.store import rows
from lessons_lib.grading.store.entries import Entry
from lessons_lib.grading.store.imported import import_row
from lessons_lib.grading.store.record import Record, RowVersion
from lessons_lib.grading.store.students import enrol, known_people


def take_in(record: Record, table: rows.Table, out: Path) -> dict[int, int]:
    """The entry that each row is, by the row's position. Other rows are the instructor's own."""
    return _Reader(record, table, out).read()


def _points_seen(entry: Entry, written: rows.Cells, saved: rows.Cells) -> dict[str, Any]:
    """What each typed mark overrules in the row as they had it, which may be an old one."""
    exercises = {f"exercise_{n}": points for n, points in enumerate(entry.points, start=1)}
    automatic = written.keys() & {*exercises, "written_score"}
    automatic -= set(written.get(rows.BY_HAND, "").split())
    shown = [as_number(saved[name]) if saved.get(name) else p for name, p in exercises.items()]
    return {name: as_number(written[name]) for name in automatic} | {"score": shown}


class _Reader:
    def __init__(self, record: Record, table: rows.Table, out: Path) -> None:
        self.record, self.out, self.place = record, out, table.sheet.place
        self.rows = table.rows()
        self.entries = record.entries(retired=True)
        self.versions = {each.version: each for each in record.row_versions()}
        self.history: dict[int, list[RowVersion]] = defaultdict(list)
        for each in self.versions.values():
            self.history[each.entry].append(each)
        self.students = list(known_people(record))

    @cached_property
    def course(self) -> list[Assignment]:
        return self.record.course()

    def read(self) -> dict[int, int]:
        owners = {row: self._by_version(cells) for row, cells in self.rows.items()}
        intact = set(owners.values())
        new = {}
        for row, cells in self.rows.items():
            if owners[row] is None:
                named = self._assignment(cells) if tidy(cells["student"]) else None
                student = self._student(row) if named else None
                if named and student:
                    owners[row] = self.record.find_entry(student, named.name)
                self._check_version(row, owners[row], intact)
                if named and owners[row] is None:
                    new[row] = (student or tidy(cells["student"]), named)

        found = {row: number for row, number in owners.items() if number is not None}
        for row, number in found.items():
            self._take_edits(row, number)
        found |= self._import(new)
        first: dict[int, int] = {}
        for row, number in sorted(found.items()):
            if first.setdefault(number, row) != row:
                raise self._twice(first[number], row)
        return found

    def _version(self, cells: rows.Cells) -> RowVersion | None:
        return self.versions.get(tidy(cells.get(rows.VERSION, "")).lower())

    def _by_version(self, cells: rows.Cells) -> int | None:
        """The entry that the row's version names, if the row is still about it."""
        version = self._version(cells)
        if version is None:
            return None
        written = version.written
        same = rows.names(cells["student"], written["student"])
        return (
            version.entry if same and tidy(cells["assignment"]) == written["assignment"] else None
        )

    def _check_version(self, row: int, owner: int | None, intact: set[int | None]) -> None:
        """A row may be a copy of another. If it has taken the other's place, marks have moved."""
        version = self._version(self.rows[row])
        if version and version.entry != owner and version.entry not in intact:
            raise ValueError(
                f"{self.place(row)}: this row was written for {version.written['student']} and "
                f"{version.written['assignment']}, but names another; undo the change (a sort "
                "must take in every column), or delete the row to have it written again"
            )

    def _assignment(self, cells: rows.Cells) -> Assignment | None:
        name = tidy(cells["assignment"])
        return next((each for each in self.course if each.is_called(name)), None) if name else None

    def _student(self, row: int) -> str | None:
        """The known student whom the row names, if there is one."""
        cell = self.rows[row]["student"]
        for fits in (lambda a, b: tidy(a) == tidy(b), rows.names):
            found = [student for student in self.students if fits(cell, student)]
            if len(found) == 1:
                return found[0]
            if found:
                raise self._unreadable(row, f"it may be {' or '.join(found[:5])}")
        if is_damaged(cell):
            raise self._unreadable(row, "a spreadsheet seems to have damaged it")
        return None

    def _take_edits(self, row: int, number: int) -> None:
        cells, entry = self.rows[row], self.entries[number]
        version = self._version(cells)
        if version is None or version.entry != number:
            version = self._nearest(cells, number)
        written = version.written if version else rows.cells_of(entry)
        seen = version.seen if version and version.seen else written

        typed = dict(entry.typed)
        for name in written.keys() - cells.keys():
            if not rows.is_ours(name):  # they deleted a column of their own
                typed.pop(name, None)
        for name, cell in cells.items():
            if name in rows.NOT_FOR_TYPING:
                continue
            was, last = written.get(name, ""), seen.get(name, "")
            if not rows.unchanged(cell, was) and not rows.unchanged(cell, last):
                typed[name] = cell
            elif not rows.is_ours(name):
                typed.setdefault(name, cell)
            if rows.unchanged(cell, was) and not rows.unchanged(cell, last) and typed.get(name):
                warnings.warn(
                    f"{self.place(row)} is from an older copy, so its {name} stays "
                    f"{typed[name]!r}; to change it, open the file afresh",
                    stacklevel=2,
                )
        typed = {name: cell for name, cell in typed.items() if cell.strip()}
        if typed != entry.typed:
            self.record.type_in(number, typed, _points_seen(entry, written, cells))
            if version:
                self.record.saw_row(version.version, cells)

    def _nearest(self, cells: rows.Cells, number: int) -> RowVersion | None:
        """For a row that names no version: the one that it differs least from, or the newest."""

        def differences(version: RowVersion) -> int:
            written = version.written
            changed = sum(not rows.unchanged(cells[name], written.get(name, "")) for name in cells)
            return changed + sum(not rows.is_ours(name) for name in written.keys() - cells.keys())

        return min(reversed(self.history[number]), key=differences, default=None)

    def _import(self, new: dict[int, tuple[str, Assignment]]) -> dict[int, int]:
        if not new:
            return {}
        if not self.versions and any(self.rows[row].get(rows.VERSION) for row in new):
            warnings.warn(
                f"{self.out} has lost its record, so a new one starts from its cells. The written "
                "answers and their comments are in the old one: keep the two files together",
                stacklevel=2,
            )
        names = list(dict.fromkeys(name for name, _ in new.values()))
        people = [Person(name, ((IMPORTED, name),)) for name in names]
        students = dict(zip(names, enrol(self.record, people)))
        found: dict[int, int] = {}
        for row, (name, assignment) in new.items():
            number = self.record.find_entry(students[name].id, assignment.name)
            if number is None:
                number = import_row(
                    self.record, students[name], assignment, self.rows[row], self.out
                )
            elif number in self.entries:
                self._take_edits(row, number)
            found[row] = number
        return found

    def _unreadable(self, row: int, why: str) -> ValueError:
        return ValueError(
            f"{self.place(row)}: cannot tell who {self.rows[row]['student']!r} is, as {why}; "
            "type the student again, and save as CSV UTF-8"
        )

    def _twice(self, first: int, second: int) -> ValueError:
        cells = self.rows[second]
        return ValueError(
            f"{self.place(second)}: {cells['student']} has a row for {cells['assignment']} "
            f"already ({self.place(first)}); keep one of the two"
        )
