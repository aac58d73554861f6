"""Who is in the class: Canvas's gradebook, Moodle's grading worksheet, or a plain list."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from lessons_lib.grading.intake.lms import MOODLE
from lessons_lib.grading.intake.people import CANVAS, EMAIL, ROSTER, Person, participant_in
from lessons_lib.grading.intake.sheets import (
    Sheet,
    as_id,
    is_damaged,
    read_sheet,
    read_workbook,
    tidy,
)

MAX_MEGABYTES = 20
PLAIN = "plain"

# Headings, in lower case and with only their letters
_ID = r"(student|user)?(id|number)|studentno|idnumber|학번|아이디"
_NAME = r"(student|full)?name|student|이름|성명|전체이름"
_EMAIL = r"email(address)?|이메일(주소)?"
_LAST_NAME = r"(last|family)name|surname|성"
_FIRST_NAME = r"(first|given)name|이름"
_PARTICIPANT = re.compile(r"([^\W\d][^\d]*?) ?(\d+)")  # "Participant 12", in the site's language
_LATE = re.compile(r"\blate\b|늦|지각", flags=re.IGNORECASE)
_GROUP = r"group|그룹|모둠|팀|gruppe|groupe|grupo|gruppo|groep|グループ|小组"
_HANDED_IN = r"lastmodifiedsubmission|.*제출.*수정.*|.*수정.*제출.*"
_TEST_STUDENT = ("Student, Test", "Test Student", "학생, 테스트", "테스트 학생")


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    kind: str  # CANVAS, MOODLE or PLAIN
    header: int | None  # its position; a plain list may have none
    people: dict[int, Person]  # by the position of their row
    naming: set[int]  # the columns that say who a row is
    test_students: list[str] = field(default_factory=list)  # Canvas's ids for its Student View

    def column(self, heading: str) -> int | None:
        return _column(self.sheet, self.header, heading)

    def of(self, assignment: str) -> "Roster":
        """With Moodle's numbers taken to be those of `assignment`."""
        kinds = {k: participant_in(assignment) for p in self.people.values() for k, _ in p.numbers}
        people = {
            row: replace(person, ids=tuple((kinds.get(kind, kind), v) for kind, v in person.ids))
            for row, person in self.people.items()
        }
        return replace(self, people=people)

    def groups(self) -> dict[int, str]:
        """The group of each row that has one, in Moodle's worksheet for group submissions."""
        return {row: name for row in self.people if (name := self._moodles(row, _GROUP))}

    def handed_in(self, row: int) -> tuple[bool | None, float]:
        """Whether Moodle's worksheet calls the work late, and its date or 0."""
        status = self._moodles(row, "status|상태")
        return bool(_LATE.search(status)) if status else None, _date(self._moodles(row, _HANDED_IN))

    def _moodles(self, row: int, heading: str) -> str:
        column = self.column(heading) if self.kind == MOODLE else None
        return "" if column is None else tidy(self.sheet.cell(row, column))


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    if not path.is_file():
        raise FileNotFoundError(f"roster must be a CSV or an .xlsx, but there is no {path}")
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise ValueError(f"roster must be at most {MAX_MEGABYTES} MB, and {path} is larger")
    content = path.read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{path} is an old .xls, or has a password; save it as .xlsx or as CSV")
    if content.startswith(b"PK\x03\x04"):
        sheet = read_workbook(content, str(path))
    else:
        sheet = read_sheet(content, str(path), encoding, option="--encoding NAME")
    roster = _canvas(sheet) or _moodle(sheet) or _plain(sheet)
    if not roster.people:
        raise ValueError(
            "roster must be Canvas's gradebook, Moodle's grading worksheet or a list with the "
            f"columns id and name, but no student was found in {path}"
        )
    first: dict[tuple[str, str], int] = {}
    for row, person in roster.people.items():
        for key in person.ids:
            if roster.people[first.setdefault(key, row)] != person:
                raise ValueError(
                    f"{sheet.place(row)}: {key[1]} is on line {sheet.lines[first[key]]} too; "
                    "give each student an id of their own"
                )
    return roster


def _date(cell: str) -> float:
    """Of a date as Moodle writes it in English or in Korean."""
    if korean := re.search(r"(\d{4})년 ?(\d+)월 ?(\d+)일.*?(\d+):(\d+)", cell):
        year, month, day, hour, minute = map(int, korean.groups())
        if half := re.search("오전|AM|(오후|PM)", cell):
            hour = hour % 12 + 12 * bool(half[1])
        cell = f"{year}-{month}-{day} {hour}:{minute}"
    for form in (
        "%A, %d %B %Y, %I:%M %p",
        "%A, %B %d, %Y, %I:%M %p",
        "%A, %d %B %Y, %H:%M",
        "%Y-%m-%d %H:%M",
    ):
        with suppress(ValueError):
            return datetime.strptime(cell, form).timestamp()
    return 0


def _canvas(sheet: Sheet) -> Roster | None:
    for header in range(len(sheet.rows)):
        user = _column(sheet, header, "id")
        others = [_column(sheet, header, heading) for heading in ("sisuserid", "sisloginid")]
        names = _name_columns(sheet, header)
        has_section = _column(sheet, header, "section") is not None
        has_student = _column(sheet, header, "student") is not None
        if user is None or (others == [None, None] and not (has_section and has_student)):
            continue
        people, tests = {}, []
        for row in _rows_below(sheet, header):
            name, number = _name(sheet, row, names), _id(sheet, row, user)
            login = "" if others[1] is None else sheet.cell(row, others[1])
            if name in _TEST_STUDENT or re.fullmatch("[0-9a-f]{40}", login):  # in any language
                tests.append(number)
            elif number:
                ids = [(CANVAS, number), *_other_ids(sheet, row, others)]
                people[row] = Person(name, tuple(ids), listed=True)
        return Roster(sheet, CANVAS, header, people, _present(user, *others, *names), tests)
    return None


def _moodle_identifier(sheet: Sheet) -> tuple[int, int] | None:
    """The row and column of that heading. It follows the site's language, and may be "ID"."""
    for header in range(len(sheet.rows)):
        if (column := _column(sheet, header, "identifier|식별자")) is not None:
            return header, column
    header, *rows = _full_rows(sheet) or [0]
    if not rows or len(_filled(sheet, header)) < 5:
        return None
    column = min(_filled(sheet, header))
    maximum = r"\d+[.,]00" if _column(sheet, header, _ID) == column else r"\d{1,3}([.,]\d+)?"
    columns = ({tidy(sheet.cell(row, n)) for row in rows} for n in range(sheet.width))
    has_maximum = any(len(cells) == 1 and re.fullmatch(maximum, min(cells)) for cells in columns)
    return (header, column) if has_maximum else None


def _moodle(sheet: Sheet) -> Roster | None:
    if (identifier := _moodle_identifier(sheet)) is None:
        return None
    header, column = identifier
    rows = _rows_below(sheet, header)
    numbers = {row: _PARTICIPANT.fullmatch(tidy(sheet.cell(row, column))) for row in rows}
    numbered = {row: found for row, found in numbers.items() if found}
    if len({found[1].lower() for found in numbered.values()}) != 1:
        return None
    email = _email_column(sheet, list(numbered))
    others = [_column(sheet, header, "idnumber|학번"), email]
    names = _name_columns(sheet, header)
    if not names and _column(sheet, header, "identifier") is None:
        names = [] if _column(sheet, header, "status|상태") == column + 1 else [column + 1]
    people = {}
    for row, found in numbered.items():
        ids = [(participant_in(""), found[2]), *_other_ids(sheet, row, others)]
        name = _name(sheet, row, names)
        if name in ("", found[0]):  # the submissions are anonymous
            name = f"Participant {found[2]}"
        people[row] = Person(name, tuple(ids), listed=True)
    return Roster(sheet, MOODLE, header, people, _present(column, *others, *names))


def _plain(sheet: Sheet) -> Roster:
    full = _full_rows(sheet)
    header = next((row for row in full if _is_plain_header(sheet, row)), None)
    rows = _rows_below(sheet, header) if header is not None else _bare_rows(sheet, full)
    if not rows:
        return Roster(sheet, PLAIN, header, {}, set())
    columns = _filled(sheet, full[0] if header is None else header)
    email, names = _email_column(sheet, rows), _name_columns(sheet, header)
    column = _column(sheet, header, "학번|studentid|id")
    if column is None:
        column = _column(sheet, header, _ID)
    if column is None:  # the one with the most digits, or else the addresses, or else the first
        digits = {n: sum(c.isdigit() for row in rows for c in sheet.cell(row, n)) for n in columns}
        unnamed = [n for n in columns if n not in names] or columns
        column = max(unnamed, key=lambda n: (digits[n] * (n != email), n == email))
    names = names or [n for n in columns if n not in (column, email)][:1]
    has_digit = [any(map(str.isdigit, sheet.cell(row, column))) for row in rows]
    only_words = not has_digit[0] and tidy(sheet.cell(rows[0], column))
    if header is None and only_words and len(rows) > 1 and all(has_digit[1:]):
        header, *rows = rows
        warnings.warn(f"{sheet.place(header)} has no id, and was read as headings", stacklevel=2)

    people = {}
    for row in rows:
        name, number = _name(sheet, row, names), _id(sheet, row, column)
        if name and not number:
            raise ValueError(f"{sheet.place(row)}: {name} has no id; give them one")
        if number and (name or row in full or any(map(str.isdigit, number))):
            ids = _other_ids(sheet, row, [column, email])
            people[row] = Person(name, tuple(dict.fromkeys(ids)), listed=True)
    return Roster(sheet, PLAIN, header, people, _present(column, email, *names))


def _bare_rows(sheet: Sheet, full: list[int]) -> list[int]:
    """With no headings, a row is a student's unless it fills only the first cell, as titles do."""
    filled = (row for row in range(len(sheet.rows)) if _filled(sheet, row))
    return [row for row in filled if row in full or row > full[0] or _filled(sheet, row) != [0]]


def _is_plain_header(sheet: Sheet, row: int) -> bool:
    return _column(sheet, row, "|".join([_ID, _NAME, _EMAIL, _LAST_NAME])) is not None


def _column(sheet: Sheet, header: int | None, heading: str) -> int | None:
    cells = [] if header is None else sheet.rows[header]
    letters = (re.sub(r"[\W_]", "", tidy(cell).lower()) for cell in cells)
    return next((n for n, cell in enumerate(letters) if re.fullmatch(heading, cell)), None)


def _name_columns(sheet: Sheet, header: int | None) -> list[int]:
    last, first = _column(sheet, header, _LAST_NAME), _column(sheet, header, _FIRST_NAME)
    if last is not None and first is not None:
        return [last, first]
    return list(_present(_column(sheet, header, _NAME)))


def _email_column(sheet: Sheet, rows: list[int]) -> int | None:
    for column in range(sheet.width):
        cells = list(filter(None, (tidy(sheet.cell(row, column)) for row in rows)))
        if cells and all(re.fullmatch(r"\S+@\S+", cell) for cell in cells):
            return column
    return None


def _present(*columns: int | None) -> set[int]:
    return {column for column in columns if column is not None}


def _filled(sheet: Sheet, row: int) -> list[int]:
    return [column for column, cell in enumerate(sheet.rows[row]) if tidy(cell)]


def _full_rows(sheet: Sheet) -> list[int]:
    """The rows of the table itself. A title above it, or a note below, fills one cell."""
    counts = [len(_filled(sheet, row)) for row in range(len(sheet.rows))]
    least = 2 if sum(count > 1 for count in counts) > 1 or counts == [2] else 1
    return [row for row, count in enumerate(counts) if count >= least]


def _rows_below(sheet: Sheet, header: int) -> list[int]:
    rows = range(header + 1, len(sheet.rows))
    return [row for row in rows if _filled(sheet, row) and sheet.rows[row] != sheet.rows[header]]


def _name(sheet: Sheet, row: int, columns: list[int]) -> str:
    name = ", ".join(filter(None, (tidy(sheet.cell(row, column)) for column in columns)))
    return "" if is_damaged(name) else name


def _id(sheet: Sheet, row: int, column: int) -> str:
    cell = tidy(sheet.cell(row, column))
    if is_damaged(cell):
        raise ValueError(
            f"{sheet.place(row)}: a spreadsheet has damaged the id {cell!r}; download the roster "
            "again, or format the column as text and type the ids again"
        )
    return as_id(cell)


def _other_ids(sheet: Sheet, row: int, columns: list[int | None]) -> list[tuple[str, str]]:
    whole = [n for n in columns if n is not None and not is_damaged(sheet.cell(row, n))]
    cells = filter(None, (_id(sheet, row, column) for column in whole))
    return [(EMAIL, cell.lower()) if "@" in cell else (ROSTER, cell) for cell in cells]
