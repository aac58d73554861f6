"""The marks that may be wrong through no choice of the instructor's, and so are not exported."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from lessons_lib.grading.intake.people import Person, share_a_name
from lessons_lib.grading.intake.sheets import as_number
from lessons_lib.grading.results import Finding, Note
from lessons_lib.grading.store.entries import UNSURE, Entry

TO_ACCEPT = (
    "To send a held mark as it stands, export with --include-held, and --student ID for one."
)


class Why(Enum):
    """A reason, and the way to settle it."""

    UNPLACED = (
        "The work matches nobody on the roster, or two people",
        "Grade it again with this assignment's own --roster, or in a folder named by their id.",
    )
    ABSENT = (
        "Nothing came under their name, but other work may be theirs",
        "Grade that work in a folder named by their id, or type their score.",
    )
    RIVALLED = (
        "Work that is not placed has their name or their group's, and may be a later copy",
        "Settle whose that is.",
    )
    UNREAD = (
        "A file could not be read or graded",
        "Grade another copy, or the same with --again; or type their score.",
    )
    ENVIRONMENT = (
        "An answer fails here, and may be right",
        "Install what it needs and grade with --again, or type its points.",
    )
    ORDER = (
        "The LMS does not show which of two copies is the later",
        "Grade the download that should count with --again.",
    )
    RANGE = ("Points that were typed are out of range, or no number", "Correct them in the CSV.")
    HIDDEN = (
        "Points that were typed hide a later change",
        "Clear the cell to count the change, or type other points.",
    )
    REWRITTEN = (
        "The written answer changed after it was marked",
        "Mark it again, with lessons homework mark.",
    )
    UNMARKED = ("The written answer is not marked", "Mark it, with lessons homework mark.")

    def __init__(self, reason: str, remedy: str) -> None:
        self.reason, self.remedy = reason, remedy


@dataclass(frozen=True)
class Hold:
    entry: Entry
    why: Why
    detail: str = ""


def held_marks(entries: list[Entry]) -> list[Hold]:
    """Every reason to hold a mark among the entries of one assignment, the gravest first."""
    unplaced = [each for each in entries if not each.placed and not each.is_absent]
    unclaimed = [str(each.student) for each in unplaced]
    unclaimed += [f"the group {each.team}" for each in entries if each.others_unknown]
    whose = f"that of {', '.join(unclaimed[:3])}{', …' * bool(unclaimed[3:])}"
    holds = []
    for entry in entries:
        if not entry.is_absent:
            holds += [Hold(entry, *reason) for reason in _reasons(entry, unplaced)]
        elif unclaimed:
            holds.append(Hold(entry, Why.ABSENT, whose))
    return sorted(holds, key=lambda hold: list(Why).index(hold.why))


def _reasons(entry: Entry, unplaced: list[Entry]) -> Iterator[tuple[Why, str]]:
    names = [Person(name, ()) for name in (entry.student.name, entry.team)]
    rivals = [
        each
        for each in unplaced
        if any(share_a_name(n, Person(each.student.name, ())) for n in names)
    ]
    if not entry.placed:
        yield Why.UNPLACED, ""
    elif rivals:
        yield Why.RIVALLED, f"that of {rivals[0].student}"
    if not entry.typed.keys() & {"score", "score_by_hand"}:
        yield from _about_the_files(entry)
    if UNSURE in entry.notes:
        yield Why.ORDER, ""
    for column in entry.set_by_hand:
        yield from _about_a_typed_cell(entry, column)
    if any(map(entry.is_rewritten, entry.grade.answers)):
        yield Why.REWRITTEN, ""
    if entry.unmarked:
        yield Why.UNMARKED, ""


def _about_the_files(entry: Entry) -> Iterator[tuple[Why, str]]:
    def found(*findings: Finding) -> list[Note]:
        return [note for note in entry.grade.notes if note.finding in findings]

    unread = found(Finding.NOT_GRADED, Finding.CORRUPT, Finding.UNRECOGNISED)
    could_gain = entry.score != entry.grade.max_score or not entry.grade.has_essay
    if reasons := [*map(str, unread if could_gain else []), *entry.unread_copies]:
        yield Why.UNREAD, "; ".join(reasons)
    failures = found(Finding.ENVIRONMENT, Finding.PASSED_THERE)
    if lost := [note for note in failures if f"exercise_{note.exercise}" not in entry.typed]:
        yield Why.ENVIRONMENT, "; ".join(map(str, lost))


def _about_a_typed_cell(entry: Entry, column: str) -> Iterator[tuple[Why, str]]:
    cell, most = entry.typed[column], entry.most(column)
    if (typed := as_number(cell)) is None or not 0 <= typed <= most:
        yield Why.RANGE, f"{column} is {cell.strip()}, of {most:g}"
        return
    now = entry.basis_of(column)
    then = entry.basis.get(column, now)
    without = entry.exercises_sum if isinstance(now[1], list) else now[1]
    if column == "written_score":  # a change of its text has a reason of its own
        hides = then[1] != without and without not in (None, typed)
    else:
        hides = then != now and (without != typed or bool(entry.unread_copies))
    if hides:
        otherwise = "" if without is None else f", and would now be {without:g}"
        yield Why.HIDDEN, f"{column} is {typed:g}{otherwise}"
