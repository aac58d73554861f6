"""Whose answers are much like a classmate's. It is a reason to look, and changes no mark."""

from itertools import combinations

from lessons_lib.grading.homework.copying import MIN_BETWEEN, same_prose, shared_size
from lessons_lib.grading.store.entries import Entry, Likeness
from lessons_lib.grading.store.record import Record


def compare_all(record: Record, assignment: str) -> None:
    """Keep, for each student, the classmate whose work is most like theirs, if any is."""
    entries = {n: each for n, each in record.entries().items() if each.assignment == assignment}
    closest: dict[int, Likeness] = {}
    for (first, a), (second, b) in combinations(entries.items(), 2):
        if a.team and a.team == b.team:
            continue
        size, exercises, essay = _shared(a, b)
        for number, other in ((first, b), (second, a)) if size >= MIN_BETWEEN or essay else ():
            if number not in closest or size > closest[number].size:
                closest[number] = Likeness(other.student.id, size, exercises, essay)
    for number, entry in entries.items():
        if entry.alike != closest.get(number):
            record.update(number, alike=closest.get(number))


def _shared(a: Entry, b: Entry) -> tuple[int, list[int], bool]:
    sizes = {
        number: max(shared_size(x.code, y.code), shared_size(y.code, x.code))
        for number, (x, y) in enumerate(zip(a.grade.marks, b.grade.marks), start=1)
        if x.started and y.started
    }
    texts = [(x.text, y.text) for x, y in zip(a.grade.answers, b.grade.answers)]
    essay = any(same_prose(x, [y]) and same_prose(y, [x]) for x, y in texts)
    return sum(sizes.values()), [number for number, size in sizes.items() if size], essay
