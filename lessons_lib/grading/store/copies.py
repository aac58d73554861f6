"""Which of a student's copies counts: the latest that holds work. An LMS's word is final."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass

from lessons_lib.grading.intake.lms import Stamp
from lessons_lib.grading.intake.people import letters
from lessons_lib.grading.intake.submissions import Submission
from lessons_lib.grading.results import Finding, Grade, has_finding
from lessons_lib.grading.store.entries import (
    AFTER_MARKING,
    LOWER,
    NOT_USED,
    UNSURE,
    Entry,
    nothing_came,
    shows_work,
)
from lessons_lib.grading.store.record import Record, Run


@dataclass(frozen=True)
class Arrival:
    """What one run found for one student and one assignment."""

    student: str
    assignment: str
    run: Run
    submission: Submission
    again: bool

    def signs(self, other: Stamp | None) -> list[int] | None:
        """What shows it to be later or earlier than `other`; None unless both are an LMS's."""
        stamp = self.submission.stamp
        return stamp.signs(other) if stamp and other else None

    def is_before(self, other: Stamp | None) -> bool:
        return (self.signs(other) or [0])[0] < 0


def standing(record: Record, arrival: Arrival) -> Entry | None:
    """The student's entry, if running the copy that has arrived would add nothing to it."""
    number = record.find_entry(arrival.student, arrival.assignment)
    if number is None or (entry := record.entry(number)).retired:
        return None
    run, (*earlier, last) = arrival.run, record.runs(number)
    if run.copy != last.copy or not run.copy:
        if arrival.is_before(entry.stamp):
            _warn(entry, "the LMS has a later copy than this one, which still counts")
            return entry
        is_later = (
            arrival.again or run.origin == last.origin or any(arrival.signs(entry.stamp) or [])
        )
        if is_later or not run.copy or all(run.copy != each.copy for each in earlier):
            return None
        _warn(entry, "this copy was graded before a later one, which still counts")
        return entry
    more_time = run.timeout > last.timeout and has_finding(entry.grade, Finding.TIMEOUT)
    changed = (run.setup, run.seed) != (last.setup, last.seed)
    if arrival.again or changed or more_time or has_finding(entry.grade, Finding.NOT_GRADED):
        return None
    _note_delivery(record, number, arrival, entry.grade)
    return record.entry(number)


def receive(record: Record, arrival: Arrival, grade: Grade) -> Entry:
    """Put a result in the record. One that shows no work never replaces one that does."""
    number = record.find_entry(arrival.student, arrival.assignment)
    if number is None:
        number = record.add_entry(grade, arrival.run)
    elif (old := record.entry(number)).retired:
        record.sql("DELETE FROM written_marks WHERE entry = ?", number)
        record.update(number, late=False, doubted=False, notes=[], typed={}, more={})
        record.add_result(number, grade, arrival.run)
    elif nothing_came(grade) and not (nothing_came(old.grade) and grade.notes[1:]):
        return old
    elif old.has_work and not shows_work(grade):
        note = NOT_USED + grade.status
        record.update(number, notes=list(dict.fromkeys([*old.notes, note])))
        _warn(old, f"the earlier marks stand; {note}")
    elif arrival.is_before(old.unused) and not shows_work(grade):
        return old
    elif arrival.run.copy or grade.status != old.grade.status:
        _replace(record, number, arrival, grade)
    _note_delivery(record, number, arrival, grade)
    return record.entry(number)


def take_over(record: Record, assignment: str, new: Collection[str], seen: Collection[str]) -> None:
    """Work that matched nobody has now come under its owners' names. Its marks go with it.

    In this run, something came from the students in `seen`, and was run for those in `new`.
    """
    entries = {n: each for n, each in record.entries().items() if each.assignment == assignment}
    copies = {number: record.runs(number)[-1].copy for number in entries}
    for number, stray in entries.items():
        if stray.placed or not stray.has_work or not copies[number]:
            continue
        for other, owner in entries.items():
            renamed = owner.student.id in new and stray.student.id not in seen
            same = copies[other] == copies[number]
            signs = stray.stamp.signs(owner.stamp) if stray.stamp and owner.stamp else []
            their_group = owner.team and letters(owner.team) == letters(stray.student.name)
            if owner.placed and (
                (same and renamed) or (their_group and (same or signs[:1] == [-1]))
            ):
                record.type_in(other, stray.typed | owner.typed)
                for question, mark in (stray.written_marks | owner.written_marks).items():
                    record.mark_written(other, question, mark)
                record.update(number, retired=True)
                _warn(stray, f"this is now counted for {owner.student}")


def _replace(record: Record, number: int, arrival: Arrival, grade: Grade) -> None:
    old, last = record.entry(number), record.runs(number)[-1]
    record.add_result(number, grade, arrival.run)
    if old.imported:  # its marks were given to this work, which the record has not seen before
        if old.has_work:
            record.update(number, basis={k: v for k, v in old.basis.items() if k == "score"})
        record.type_in(number, _kept_from_the_csv(old, grade) | old.typed)
        return
    unused = [note for note in old.notes if note.startswith(NOT_USED)]
    if arrival.run.copy == last.copy:
        settled = [UNSURE, *unused] if arrival.again else []
        settled += [note for note in unused if Finding.NOT_GRADED in note]
        notes = [note for note in old.notes if note not in settled]
    else:
        record.update(number, late=False)
        notes = _notes_on_a_new_copy(old, grade)
        signs = arrival.signs(old.stamp)
        notes += [UNSURE] * (signs is not None and len(set(signs)) != 1 and not arrival.again)
    if arrival.is_before(old.unused) and shows_work(grade):
        notes += unused if old.has_work else [NOT_USED + old.grade.status]
    record.update(number, notes=list(dict.fromkeys(notes)))


def _note_delivery(record: Record, number: int, arrival: Arrival, grade: Grade) -> None:
    entry, came = record.entry(number), arrival.submission
    if came.stamp is None or nothing_came(grade) or arrival.is_before(entry.stamp):
        return
    record.update(number, lms_name=came.lms_name or entry.lms_name)
    record.update(number, team=came.group, others_unknown=came.others_unknown)
    if shows_work(grade):
        record.update(number, stamp=came.stamp)
    elif not arrival.is_before(entry.unused):
        record.update(number, unused=came.stamp)
    if came.stamp.late is not None and (shows_work(grade) or not entry.has_work):
        record.update(number, late=came.stamp.late)


def _notes_on_a_new_copy(old: Entry, grade: Grade) -> list[str]:
    notes = []
    if grade.score < old.grade.score:
        notes.append(LOWER.format(score=old.grade.score))
    if old.set_by_hand or old.written_marks:
        notes.append(AFTER_MARKING)
    for note in notes:
        _warn(old, note)
    return notes


def _kept_from_the_csv(old: Entry, grade: Grade) -> dict[str, str]:
    """Points that an imported row has and the notebook does not earn may have been typed."""
    kept = {}
    for number, (was, now) in enumerate(zip(old.grade.marks, grade.marks), start=1):
        column = f"exercise_{number}"
        if column in old.typed or not old.has_work:
            continue
        if now.score < was.score:
            kept[column] = f"{was.score:g}"
            _warn(old, f"{column} earns {now.score:g}; the CSV's {was.score:g} stands, set by hand")
        elif now.score > was.score:
            _warn(old, f"{column} goes from {was.score:g} to {now.score:g}")
    return kept


def _warn(entry: Entry, message: str) -> None:
    warnings.warn(f"{entry.student}, {entry.assignment}: {message}", stacklevel=2)
