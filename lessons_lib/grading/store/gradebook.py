"""The record and its CSV, kept in step."""

import shutil
import warnings
from contextlib import AbstractContextManager
from pathlib import Path

from lessons_lib._files import write_atomically
from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.intake.people import Person
from lessons_lib.grading.intake.sheets import is_damaged
from lessons_lib.grading.store import rows
from lessons_lib.grading.store.edits import take_in
from lessons_lib.grading.store.entries import Entry, Student
from lessons_lib.grading.store.files import back_up, record_file
from lessons_lib.grading.store.record import Record, RowVersion, open_record
from lessons_lib.grading.store.students import enrol, known_people


class Gradebook:
    """A term's marks, by the path of their CSV. It holds no file open, so any thread may use it."""

    def __init__(self, out: Path) -> None:
        self.out = out

    @classmethod
    def existing(cls, out: Path) -> "Gradebook":
        if not out.is_file() and not record_file(out).is_file():
            raise FileNotFoundError(
                f"grades must be the CSV that `lessons homework grade` wrote, but there is no {out}"
            )
        return cls(out)

    def transaction(self) -> AbstractContextManager[Record]:
        path = record_file(self.out)
        if not path.exists() and self.out.exists():
            rows.Table(self._read(), str(self.out))  # another file gets no record
            path.touch()
            shutil.copymode(self.out, path)  # private marks stay private
        return open_record(path)

    def entries(self) -> list[Entry]:
        """The whole term, by assignment and then by name, as of the last `sync`."""
        with self.transaction() as record:
            return list(record.entries().values())

    def course(self) -> list[Assignment]:
        with self.transaction() as record:
            return record.course()

    def people(self) -> list[Person]:
        if not record_file(self.out).exists():
            return []
        with self.transaction() as record:
            return list(known_people(record).values())

    def enrol(self, people: list[Person]) -> list[Student]:
        """The student that each of `people` is. If the CSV cannot be read, nothing changes."""
        with self.transaction() as record:
            table = self._table(record, self._read())
            if any(is_damaged(cells["student"]) for cells in table.rows().values()):
                enrol(record, people)  # one of them may be who a damaged name was
            take_in(record, table, self.out)  # first, so that its students keep their names
            return enrol(record, people)

    def sync(self) -> None:
        """Take in what was typed in the CSV, and bring the CSV up to date.

        The record commits first, so a kill at any point leaves a CSV whose rows it knows.
        """
        while True:
            with self.transaction() as record:
                found = self._read()
                content = self._merged(record, found)
            with self.transaction() as record:
                if self._read() == found:  # or else someone has just saved it
                    self._write(record, found, content)
                    return

    def _read(self) -> bytes:
        content = self.out.read_bytes() if self.out.exists() else b""
        return content if content.strip(b"\xef\xbb\xbf \r\n") else b""

    def _table(self, record: Record, found: bytes) -> rows.Table:
        last = record.last_csv()
        return rows.Table(found or last, str(self.out), last)

    def _merged(self, record: Record, found: bytes) -> bytes:
        table = self._table(record, found)
        places = {number: row for row, number in take_in(record, table, self.out).items()}
        latest = {each.entry: each for each in record.row_versions()}
        for number, entry in record.entries().items():
            cells = rows.cells_of(entry)
            version = RowVersion(rows.version_of(cells), number, cells, None)
            if latest.get(number) != version:
                record.keep_row_version(version)
            row = places.pop(number) if number in places else table.add_row()
            table.write(row, cells | {rows.VERSION: version.version})
        for row in places.values():  # retired. The rows below keep their places
            table.sheet.rows[row] = []
        return table.content()

    def _write(self, record: Record, found: bytes, content: bytes) -> None:
        last = record.last_csv()
        if content != found:
            try:
                if found not in (b"", last):
                    back_up(self.out)
                write_atomically(self.out, content)
            except OSError as error:
                raise OSError(
                    f"could not update {self.out} ({error}). Every mark is safe in "
                    f"{record_file(self.out)}: close the CSV if it is open, and try again"
                ) from error
        if content != last:
            record.keep_csv(content)
        if last and not found:
            warnings.warn(
                f"{self.out} was written again from its record; to start afresh, choose another "
                f"name or remove {record_file(self.out)} too",
                stacklevel=2,
            )
