"""A download's students, as the roster knows them. Who could be either of two is neither."""

import re
import warnings
from dataclasses import replace

from lessons_lib.grading.intake.lms import MOODLE
from lessons_lib.grading.intake.people import (
    CANVAS,
    Person,
    letters,
    match,
    names_agree,
    participant_in,
)
from lessons_lib.grading.intake.rosters import Roster
from lessons_lib.grading.intake.submissions import Download, Submission


def with_roster(download: Download, roster: Roster) -> list[Submission]:
    """The submissions under the roster's names and ids, and an empty one for each absentee."""
    rows = {person: row for row, person in roster.people.items()}
    submissions = [
        each
        for submission in download.submissions
        if submission.person.id(CANVAS) not in roster.test_students
        for each in _for_each_member(submission, roster)
    ]
    listed, people = list(rows), [submission.person for submission in submissions]
    is_ours = download.lms == MOODLE and not _is_for_another_assignment(listed, people)
    if not is_ours:  # Moodle's numbers hold for one assignment, and nothing shows that it is this
        if download.lms == roster.kind == MOODLE:
            _warn(f"{roster.sheet.name} is another assignment's worksheet, so names were matched")
        listed = [person.without(participant_in(download.assignment)) for person in listed]

    matches, placed = match(people, listed), []
    for position, submission in enumerate(submissions):
        if (found := matches.found.get(position)) is not None:
            submission = _with_group(submission, listed[found], download)
            submission = replace(submission, person=listed[found].joined(submission.person))
            if is_ours and submission.stamp is not None:
                late, date = roster.handed_in(list(rows.values())[found])
                submission = replace(
                    submission, stamp=replace(submission.stamp, late=late, date=date)
                )
        elif fits := matches.ambiguous.get(position):
            either = " or ".join(str(listed[fit]) for fit in fits)
            _warn(f"cannot tell whether {submission.person} is {either} of {roster.sheet.name}")
        else:
            _warn(f"{submission.person} is not on the roster")
        placed.append(submission)
    present = set(matches.found.values())
    return placed + [Submission(each) for n, each in enumerate(listed) if n not in present]


def _for_each_member(submission: Submission, roster: Roster) -> list[Submission]:
    """Moodle names a group's folder by the group; before 4.1, each member's by both."""
    person, groups = submission.person, roster.groups()
    if not person.numbers:
        return [submission]
    for row, group in groups.items():
        member = roster.people[row]
        if member.numbers & person.numbers and letters(person.name) in (
            letters(group + member.name),
            letters(f"{group} Participant"),
        ):
            return [replace(submission, person=member, group=group)]
    members = [row for row, group in groups.items() if letters(group) == letters(person.name)]
    if len({groups[row] for row in members}) > 1:  # "1-1" and "11"
        members = [row for row in members if groups[row] == person.name]
    return [
        replace(submission, person=roster.people[row], group=groups[row]) for row in members
    ] or [submission]


def with_groups(download: Download, listed: list[Person]) -> list[Submission]:
    """The submissions, with Canvas's groups known by the names from an earlier roster."""
    found = match([each.person for each in download.submissions], listed).found
    return [
        _with_group(each, listed[found[position]], download) if position in found else each
        for position, each in enumerate(download.submissions)
    ]


def _with_group(submission: Submission, listed: Person, download: Download) -> Submission:
    name = submission.person.name
    if download.lms == CANVAS and not _is_made_of(name, listed.name):
        return replace(submission, group=name, others_unknown=True)
    return submission


def _is_made_of(in_a_file: str, name: str) -> bool:
    """Canvas runs a name's words together, and for a quiz drops the letters that are not ASCII.

    >>> _is_made_of("lovelaceada", "Ada Lovelace"), _is_made_of("adasteam", "Ada Lovelace")
    (True, False)
    """
    words = re.findall(r"[^\W_]+", name)
    forms = {letters(form) for w in words for form in (w, w.encode("ascii", "ignore").decode())}
    rest = letters(in_a_file)
    for form in sorted(forms, key=len, reverse=True):
        rest = rest.replace(form, "")
    return not rest or not words or sorted(letters(in_a_file)) == sorted(letters(name))


def _is_for_another_assignment(listed: list[Person], people: list[Person]) -> bool:
    if not any(each.numbers for each in listed):
        return False
    agreed = [names_agree(a, b) for a in listed for b in people if a.numbers & b.numbers]
    return sum(agreed) <= len(agreed) / 2  # a student may have changed their name


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
