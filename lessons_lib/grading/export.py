"""Back to the LMS: its own grade sheet with one column filled, and a zip of the feedback pages."""

import html
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lessons_lib._files import write_atomically
from lessons_lib.grading.homework.assignment import named
from lessons_lib.grading.intake.lms import MOODLE, moodle_feedback_name
from lessons_lib.grading.intake.people import CANVAS
from lessons_lib.grading.intake.rosters import PLAIN, Roster, read_roster
from lessons_lib.grading.intake.sheets import as_number, reads_as, tidy
from lessons_lib.grading.pages import reports
from lessons_lib.grading.store import files
from lessons_lib.grading.store.entries import Entry
from lessons_lib.grading.store.gradebook import Gradebook
from lessons_lib.grading.store.holding import Hold, held_marks
from lessons_lib.grading.store.students import entries_on

# Why a student is named
ABSENT = "No work to grade, so given 0"
KEPT = "Left as the sheet has it, as they are excused there, or have a mark there and no work here"
NO_NUMBER = "Not filled in, as the mark is no number"
NOT_GRADED = "Unmatched: on the sheet, with no row in the grades"
NOT_LISTED = "Unmatched: in the grades, but not on the sheet"
REPLACED = "Had another mark on the sheet"
NO_PAGE = "No page in the zip, which needs a file that they handed in through the LMS"
FOR_MOODLE = (
    "Before each upload, export from a fresh worksheet: Moodle skips a row that is newer than the "
    "sheet. As it cannot read a date that is not English, on such a site also tick the box "
    '"Allow updating records that have been modified more recently in Moodle than in the '
    'spreadsheet".'
)

_COMMENTS = r".*(feedback|피드백|comment|coment|kommentar|フィードバック|反馈).*"


@dataclass
class Exported:
    filled: int = 0
    feedback: Path | None = None  # the zip, if there is an LMS to take it
    named: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    held: list[Hold] = field(default_factory=list)
    advice: str = ""


def export(
    roster_file: Path,
    grades: Path,
    assignment: str,
    heading: str,
    out: Path,
    *,
    include_held: bool = False,
    students: Sequence[str] = (),
    encoding: str | None = None,
) -> Exported:
    """Write `roster_file` to `out`, with each student's total in the column `heading`."""
    book = Gradebook.existing(grades)
    name = named(assignment, book.course()).name
    if out.resolve() == grades.resolve():
        raise ValueError(f"out must be another file than the grades, not {out}")
    roster = read_roster(roster_file, encoding).of(name)
    sheet, column = roster.sheet, _column_to_fill(roster, heading)
    book.sync()
    result = Exported(advice=FOR_MOODLE * (roster.kind == MOODLE))
    with book.transaction() as record:
        numbers = entries_on(record, roster, name)
        everyone = {n: each for n, each in record.entries().items() if each.assignment == name}
        if not everyone:
            raise ValueError(f"{grades} has no grades for {name}; grade it first")
        _check_maximum(roster, column, next(iter(everyone.values())).max_total)
        entries = {row: everyone[number] for row, number in numbers.items()}
        rows = [_row_of(each, roster, entries) for each in students] or list(roster.people)

    result.named[NOT_GRADED] = [str(roster.people[row]) for row in rows if row not in entries]
    result.held = held_marks(list(everyone.values()))
    if students:
        chosen = {entries[row].student for row in rows if row in entries}
        result.held = [hold for hold in result.held if hold.entry.student in chosen]
    else:
        unlisted = [everyone[number] for number in everyone if number not in numbers.values()]
        result.named[NOT_LISTED] = [str(entry.student) for entry in unlisted]
    held = set() if include_held else {hold.entry.student for hold in result.held}
    sent = {r: entries[r] for r in rows if r in entries and entries[r].student not in held}
    for row, entry in sent.items():
        total = _total(entry, tidy(sheet.cell(row, column)), result)
        if total is not None:
            sheet.put(row, column, f"{total:g}".replace(".", sheet.decimal_mark))
            result.filled += 1
        _put_comments(roster, row, entry, column)
    with book.transaction() as record:
        for row, entry in sent.items():
            record.update(numbers[row], sent=list(dict.fromkeys(entry.sent + entry.comments)))

    _keep_only(roster, rows, column)
    out.parent.mkdir(parents=True, exist_ok=True)
    encoding = "utf-8" if sheet.plain_utf8 else "utf-8-sig"  # both LMSs take either
    write_atomically(out, sheet.text().encode(encoding, "backslashreplace"))
    reports.write_pages(grades)
    _zip_feedback(roster, sent, grades, out.with_name(f"{out.stem}_feedback.zip"), result)
    return result


def _row_of(student: str, roster: Roster, entries: dict[int, Entry]) -> int:
    by_label = [row for row, entry in entries.items() if entry.student.id == tidy(student)]
    by_id = [
        row
        for row, person in roster.people.items()
        if tidy(student).casefold() in {value.casefold() for _, value in person.ids}
    ]
    if len(found := by_label or by_id) != 1:
        raise ValueError(
            f"student must be the id of one student on {roster.sheet.name}, not {student!r}"
        )
    return found[0]


def _keep_only(roster: Roster, rows: list[int], column: int) -> None:
    """An LMS takes every cell that it is sent for the truth, however old the sheet is."""
    sheet, others = roster.sheet, roster.people.keys() - rows
    if roster.kind == CANVAS:  # the columns up to Section say who a row is
        last = max(*roster.naming, roster.column("section") or 0)
        columns = [n for n in range(sheet.width) if n <= last or n == column]
        sheet.rows = [[row[n] for n in columns if n < len(row)] for row in sheet.rows]
    sheet.rows = [cells for row, cells in enumerate(sheet.rows) if row not in others]


def _column_to_fill(roster: Roster, heading: str) -> int:
    """The column with that heading. Canvas's "Homework 1 (77)" also answers to "Homework 1"."""
    sheet = roster.sheet
    if roster.header is None:
        raise ValueError(f"roster must have a row of headings, such as id,name: {sheet.name}")
    headings = [tidy(cell) for cell in sheet.rows[roster.header]]
    wanted = re.escape(tidy(heading))
    for pattern in (wanted, f"(?i){wanted}", rf"(?i){wanted} \(\d+\)"):
        found = [n for n, cell in enumerate(headings) if cell and re.fullmatch(pattern, cell)]
        if found:
            break
    if not found and roster.kind == PLAIN and tidy(heading):
        sheet.put(roster.header, sheet.width, heading)
        return sheet.width - 1
    if len(found) != 1 or found[0] in roster.naming:
        choices = [cell for n, cell in enumerate(headings) if cell and n not in roster.naming]
        raise ValueError(
            f"column must name one column for marks in {sheet.name}, not {heading!r}; "
            f"it has {', '.join(map(repr, choices))}"
        )
    return found[0]


def _total(entry: Entry, on_sheet: str, result: Exported) -> float | None:
    """What to put in the student's cell, if anything. Absence never replaces a mark."""
    has_mark = on_sheet not in ("", "-")
    differs = has_mark and not reads_as(on_sheet, f"{entry.total or 0:g}")
    reason, total = None, entry.total
    if total is None:
        reason = NO_NUMBER
    elif (has_mark and as_number(on_sheet) is None) or (entry.is_absent and differs):  # EX, N/A
        reason, total = KEPT, None
    elif entry.is_absent or differs:
        reason = ABSENT if entry.is_absent else REPLACED
    if reason:
        was = f": {on_sheet}" if reason in (KEPT, REPLACED) else ""
        result.named[reason].append(f"{entry.student}{was}")
    return total


def _check_maximum(roster: Roster, column: int, ours: float) -> None:
    sheet, first = roster.sheet, min(roster.people)
    cells = []
    if roster.kind == CANVAS:  # its row of points possible comes before the students
        cells = [sheet.cell(row, column) for row in range((roster.header or 0) + 1, first)]
    elif roster.kind == MOODLE:
        cells = [sheet.cell(first, column + 1)]  # the maximum, or a scale's items, a line each
        if roster.column("scale|척도|skala|escala|barème") is not None or "\n" in cells[0].strip():
            raise ValueError(
                f"{sheet.name} is graded by a scale, and Moodle would drop points; in the "
                f"assignment's settings choose the grade type Point, with a maximum of {ours:g}"
            )
    for maximum in filter(None, map(as_number, cells)):
        if maximum != ours:
            warnings.warn(
                f"the column is out of {maximum:g} and the assignment out of {ours:g}; the marks "
                "are not scaled",
                stacklevel=2,
            )


def _put_comments(roster: Roster, row: int, entry: Entry, marks_column: int) -> None:
    """Moodle reads its comment column as HTML. What was written there in Moodle stays."""
    column = roster.column(_COMMENTS) if roster.kind == MOODLE else None
    if column is None or column == marks_column:
        return

    def as_html(comment: str) -> str:
        return html.escape(comment, quote=False).replace("\n", "<br>")

    there = roster.sheet.cell(row, column)
    for ours in sorted(map(as_html, entry.sent + entry.comments), key=len, reverse=True):
        pattern = re.escape(ours).replace("<br>", "<br ?/?>")
        there = re.sub(rf"(^|<br ?/?>|(?<=<p>)){pattern}(?=$|<br|</p>)", "", there)
    theirs = re.sub(r"^<br ?/?>|<p></p>", "", there)
    if entry.comments or there != roster.sheet.cell(row, column):
        parts = filter(str.strip, [theirs, *map(as_html, entry.comments)])
        roster.sheet.put(row, column, "<br>".join(parts))


def _zip_feedback(
    roster: Roster, entries: dict[int, Entry], grades: Path, path: Path, result: Exported
) -> None:
    pages, without = {}, []
    for row, entry in entries.items():
        name, person = entry.lms_name, roster.people[row]
        if roster.kind == MOODLE:
            name = moodle_feedback_name(person.name, min(person.numbers)[1])
        page = files.feedback_page(grades, entry)
        if name and page.is_file():
            pages[name] = page
        elif entry.has_work:
            without.append(str(entry.student))
    if without and (pages or roster.kind != PLAIN):
        result.named[NO_PAGE] = without
    if pages or path.exists():  # an earlier zip may hold a page that is now held
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, page in pages.items():
                archive.writestr(name, page.read_bytes())
        write_atomically(path, content.getvalue())
        result.feedback = path if pages else None
