"""The record's students: each is one person, under every id that they have come with."""

import itertools
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator

from lessons_lib.grading.intake.lms import MOODLE
from lessons_lib.grading.intake.people import (
    Person,
    assignment_of,
    match,
    names_agree,
    participant_in,
    same_number,
    share_a_name,
)
from lessons_lib.grading.intake.rosters import Roster
from lessons_lib.grading.store.entries import Student
from lessons_lib.grading.store.record import Record

_MAX_FOLDER = 60  # characters, of up to four bytes each
_DEVICES = re.compile(r"(?i)(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?")


def known_people(record: Record) -> dict[str, Person]:
    """Everyone in the record, by the id that the CSV shows."""
    ids = defaultdict(list)
    for number, kind, value in record.sql("SELECT * FROM ids ORDER BY rowid"):
        ids[number].append((kind, value))
    students = record.sql("SELECT number, id, name, listed FROM students")
    return {label: Person(name, tuple(ids[n]), bool(listed)) for n, label, name, listed in students}


def enrol(record: Record, people: list[Person]) -> list[Student]:
    """The student that each of `people` is, who is added if they are new."""
    known = known_people(record)
    labels = list(known)
    matches = match(people, list(known.values()))
    students, gave_way = [], set()
    for position, person in enumerate(people):
        if position in matches.found:
            label = labels[matches.found[position]]
        else:
            namesakes = [known[labels[number]] for number in matches.ambiguous.get(position, [])]
            _object(person, namesakes)
            shared = sum(person.label == other.label for other in people) > 1
            label = _add(record, person, numbered=shared)
        for other in labels if person.listed else []:
            if names_agree(person, known[other]):
                for kind, value in person.numbers & known[other].numbers:
                    _hand_over(record, kind, value, other, to=label)
                    gave_way.add(other)
        students.append(_update(record, label, person))
    emptied = "NOT listed AND number NOT IN (SELECT student FROM entries)"
    # Only those: anyone else with no entry may be waiting for another grader's result.
    for label in gave_way - {student.id for student in students}:
        record.sql(f"DELETE FROM students WHERE id = ? AND {emptied}", label)
    record.sql("DELETE FROM ids WHERE student NOT IN (SELECT number FROM students)")
    return students


def entries_on(record: Record, roster: Roster, assignment: str) -> dict[int, int]:
    """The entry for each row of a grade sheet. What the sheet shows of who is who is kept."""
    known, listed = known_people(record), list(roster.people.values())
    _check_worksheet(roster, assignment, list(known.values()))
    labels, rows, found = list(known), list(roster.people), {}
    for position, number in match(listed, list(known.values())).found.items():
        row, person = listed[position], known[labels[number]]
        entry = record.find_entry(labels[number], assignment)
        # Without worksheets, namesakes who took turns to hand in were taken for one student.
        theirs = {each for each in person.numbers if each[0] == participant_in(assignment)}
        joined = (not person.listed and len(person.numbers) > 1) or theirs - row.numbers
        if row.numbers and joined and sum(share_a_name(row, each) for each in listed) > 1:
            record.update(entry or 0, doubted=True)
        else:
            record.sql("UPDATE students SET listed = 1 WHERE id = ?", labels[number])
        if entry is not None and not record.entry(entry).retired:
            found[rows[position]] = entry
    return found


def _check_worksheet(roster: Roster, assignment: str, known: list[Person]) -> None:
    """Moodle numbers the students anew for each assignment, which shows whose sheet this is."""

    def fits(name: str) -> int:
        rows = roster.of(name).people.values()
        return sum(any(same_number(row, each) for each in known) for row in rows)

    names = {assignment_of(kind) for person in known for kind, _ in person.numbers}
    if roster.kind != MOODLE or not names:
        return
    best = max(sorted(names | {assignment}, key=lambda name: name != assignment), key=fits)
    numbers = {number for row in roster.people.values() for number in row.numbers}
    numbered = [each for each in known if each.id(participant_in(assignment)) and each.listed]
    renumbered = not any(each.numbers & numbers for each in known) and any(
        row.lasting_ids & each.lasting_ids for row in roster.people.values() for each in numbered
    )
    if best != assignment or renumbered:
        whose = "another assignment" if best == assignment else best
        raise ValueError(
            f"{roster.sheet.name} is the worksheet of {whose}; download that of {assignment}"
        )


def _object(person: Person, namesakes: list[Person]) -> None:
    if namesakes and (person.listed or not all(each.listed for each in namesakes)):
        warnings.warn(
            f"{person} may be {' or '.join(map(str, namesakes))}, graded before, and gets rows of "
            "their own; to join them, grade each download again with its --roster",
            stacklevel=2,
        )


def _add(record: Record, person: Person, *, numbered: bool) -> str:
    taken = record.sql("SELECT id, folder FROM students")
    labels = {label for label, _ in taken}
    folders = {folder.casefold() for _, folder in taken}  # Windows and macOS ignore case
    label = person.label
    if person.numbers and (numbered or label in labels):
        label = f"{label} ({min(person.numbers)[1]})"
    label = next(each for each in _numbered(label) if each not in labels)
    folder = next(each for each in _numbered(_folder_name(label)) if each.casefold() not in folders)
    record.insert(
        "INSERT INTO students (id, name, folder) VALUES (?, ?, ?)",
        label,
        person.name or label,
        folder,
    )
    return label


def _update(record: Record, label: str, person: Person) -> Student:
    [(number, name, folder)] = record.sql(
        "SELECT number, name, folder FROM students WHERE id = ?", label
    )
    for kind, value in person.ids:
        record.sql("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", number, kind, value)
    if person.listed:
        record.sql("UPDATE students SET listed = 1 WHERE number = ?", number)
    if person.spellings and person.listed:
        if name != label and not names_agree(person, Person(name, ())):
            warnings.warn(f"{label} was {name}, and the roster says {person.name}", stacklevel=2)
        name = person.name
    if person.label != label and person.label.lstrip("0") == label:  # Excel made 7 of 007
        name = person.label if name == label else name
        label, folder = person.label, _folder_name(person.label)
    record.sql(
        "UPDATE students SET id = ?, name = ?, folder = ? WHERE number = ?",
        *(label, name, folder, number),
    )
    return Student(label, name, folder)


def _hand_over(record: Record, kind: str, value: str, holder: str, *, to: str) -> None:
    """A worksheet has said whose Moodle number this is. The work that came under it is theirs."""
    numbers = dict(record.sql("SELECT id, number FROM students"))
    old, new, theirs = numbers[holder], numbers[to], "WHERE student = ? AND assignment = ?"
    # If they have an entry already, this one stays behind, in doubt.
    record.sql(f"UPDATE entries SET doubted = 1 {theirs}", old, assignment_of(kind))
    record.sql(
        f"UPDATE OR IGNORE entries SET student = ?, doubted = 0 {theirs}",
        *(new, old, assignment_of(kind)),
    )
    record.sql("DELETE FROM ids WHERE student = ? AND kind = ? AND value = ?", old, kind, value)


def _folder_name(label: str) -> str:
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$', "_", label[:_MAX_FOLDER])
    return f"_{name}" if _DEVICES.fullmatch(name) else name


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in itertools.count(2))
