"""Tell whether a folder, a roster's row and a student in the record are one person."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

# The kinds of id, from the one that is best to show.
CANVAS, ROSTER, EMAIL, FOLDER = "canvas", "roster", "email", "folder"
IMPORTED = "imported"  # the `student` cell of a row that the record had not seen
DOWNLOAD = "download"  # a Moodle folder's whole name, which the first release took for a student's
_PARTICIPANT = "participant in "


def participant_in(assignment: str) -> str:
    """The kind of Moodle's number for a student, which holds for one assignment only."""
    return _PARTICIPANT + assignment


def assignment_of(kind: str) -> str:
    return kind.removeprefix(_PARTICIPANT)


@dataclass(frozen=True)
class Person:
    name: str  # "" or "Participant 12" where it is not known
    ids: tuple[tuple[str, str], ...]  # (kind, value)
    listed: bool = False  # on a roster, which spells their name better than a file's name does

    def id(self, kind: str) -> str | None:
        return next((value for each, value in self.ids if each == kind), None)

    @property
    def label(self) -> str:
        """Their best lasting id, or else their name."""
        ids = map(self.id, (CANVAS, ROSTER, EMAIL, FOLDER, IMPORTED))
        return next(filter(None, ids), self.name or "unnamed")

    def __str__(self) -> str:
        return self.label if self.name in self.label else f"{self.name} ({self.label})"

    def joined(self, other: "Person") -> "Person":
        ids = tuple(dict.fromkeys(self.ids + other.ids))
        return replace(
            self, name=self.name if self.spellings or not other.name else other.name, ids=ids
        )

    def without(self, kind: str) -> "Person":
        return replace(self, ids=tuple(each for each in self.ids if each[0] != kind))

    @cached_property
    def kinds(self) -> set[str]:
        return {kind for kind, _ in self.ids} - {DOWNLOAD}

    @cached_property
    def numbers(self) -> set[tuple[str, str]]:
        return {each for each in self.ids if each[0].startswith(_PARTICIPANT)}

    @cached_property
    def lasting_ids(self) -> set[tuple[str, str]]:
        return {each for each in set(self.ids) - self.numbers if each[0] != DOWNLOAD}

    @cached_property
    def values(self) -> set[str]:
        """The ids whatever their kind, without the zeros that a spreadsheet drops."""
        return {value.casefold().lstrip("0") for _, value in set(self.ids) - self.numbers}

    @cached_property
    def spellings(self) -> set[str]:
        """The name's letters, either way round if it shows which is the family name.

        "Lovelace, Ada" is "Ada Lovelace", and "하늘 김" is "김하늘". "Li Wei" is not "Wei Li".
        """
        if re.fullmatch(r"Participant \d+( \(\d+\))?", self.name):
            return set()
        parts = self.name.split("," if "," in self.name else " ")
        turns = "," in self.name or re.fullmatch(
            "[가-힣]{2,} [가-힣]|[가-힣]+ [가-힣]{2,}", self.name
        )
        return {letters(self.name), letters("".join(parts[::-1])) if turns else ""} - {""}


@dataclass
class Matches:
    """Positions in the list of the known, by position in the list of the wanted."""

    found: dict[int, int] = field(default_factory=dict)
    ambiguous: dict[int, list[int]] = field(default_factory=dict)


def match(wanted: list[Person], known: list[Person]) -> Matches:
    """Who is who, by the surest sign. A name counts only if one person on each side has it."""
    matches = Matches()
    for position, person in enumerate(wanted):
        for sign in _SIGNS:
            if fits := [number for number, other in enumerate(known) if sign(person, other)]:
                break
        if len(fits) == 1 and (sign is not _same_name or _alone(known[fits[0]], wanted)):
            matches.found[position] = fits[0]
        elif fits:
            matches.ambiguous[position] = fits

    # "01" and "1" both fit a known "1", and only one of them can be that person.
    for number, count in Counter(matches.found.values()).items():
        rivals = [position for position, found in matches.found.items() if found == number]
        for position in rivals if count > 1 else []:
            person = wanted[position]
            others = (wanted[rival] for rival in rivals if rival != position)
            exact = {value for _, value in person.ids} & {value for _, value in known[number].ids}
            if not exact and any(_two_people(person, other) for other in others):
                matches.ambiguous[position] = [matches.found.pop(position)]
    return matches


def same_number(a: Person, b: Person) -> bool:
    """Whether Moodle gave them one number. The names show if it was for another assignment."""
    return bool(a.numbers & b.numbers) and names_agree(a, b) and not _lasting_ids_differ(a, b)


def names_agree(a: Person, b: Person) -> bool:
    """Whether someone who is known by an id or a number could have both names."""
    return not (a.spellings and b.spellings) or sorted(letters(a.name)) == sorted(letters(b.name))


def share_a_name(a: Person, b: Person) -> bool:
    if "," in a.name and "," in b.name:  # both say which is the family name
        return letters(a.name) == letters(b.name)
    return bool(a.spellings & b.spellings)


def letters(name: str) -> str:
    """What a file's name keeps of `name`.

    >>> letters("O'Brien, Anaïs"), letters("김, 하늘")
    ('obrienanais', '김하늘')
    """
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.casefold()))
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", bare))


def _same_id(a: Person, b: Person) -> bool:
    return bool(a.lasting_ids & b.lasting_ids)


def _same_id_of_another_kind(a: Person, b: Person) -> bool:
    return bool(a.values & b.values) and not _two_people(a, b)


def _same_name(a: Person, b: Person) -> bool:
    return share_a_name(a, b) and not _two_people(a, b)


def _alone(namesake: Person, wanted: list[Person]) -> bool:
    """Whether one of `wanted` has the name, not counting those who have no claim to it."""
    claims = (_same_name(each, namesake) or _same_id(each, namesake) for each in wanted)
    return sum(claims) == 1


def _two_people(a: Person, b: Person) -> bool:
    """Whether they have ids of one kind, and share none of that kind."""
    return bool(a.kinds & b.kinds - {kind for kind, _ in set(a.ids) & set(b.ids)})


def _lasting_ids_differ(a: Person, b: Person) -> bool:
    return _two_people(Person("", tuple(a.lasting_ids)), b)


_SIGNS: list[Callable[[Person, Person], bool]] = [
    _same_id,
    same_number,
    _same_id_of_another_kind,
    _same_name,
]
