"""Before an instructor's own assignment goes out: its solutions pass, and its stubs fail."""

import json
import re
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import nbformat

from lessons_lib._files import write_atomically
from lessons_lib.grading.homework.assignment import named
from lessons_lib.grading.homework.cells import Cell
from lessons_lib.grading.homework.editions import Published
from lessons_lib.grading.homework.own import (
    HANDED_OUT,
    Master,
    earlier_forms,
    masters_in,
)
from lessons_lib.grading.intake.request import DEFAULT_SEED, DEFAULT_TIMEOUT
from lessons_lib.grading.results import Mark
from lessons_lib.grading.running import confinement
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings


def checked_handouts(course: Path, assignment: str | None) -> dict[str, bytes]:
    """Each handout, by its file's name. Its cells are recorded, so that none counts as edited."""
    masters = masters_in(course, assignment)
    if assignment is not None:
        chosen = named(assignment, [master.assignment for master in masters])
        masters = [master for master in masters if master.assignment is chosen]
    confined = False  # the code is the instructor's, but it should meet what a student's will
    with suppress(confinement.NoConfinementError):
        confinement.require(course)
        confined = True
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = Settings(DEFAULT_TIMEOUT, DEFAULT_SEED, Path(scratch), confined=confined)
        for master in masters:
            _rehearse(master, settings)
    for master in masters:
        _record(master)
    return {master.path.name: f"{nbformat.writes(master.handout)}\n".encode() for master in masters}


def _rehearse(master: Master, settings: Settings) -> None:
    assignment = master.assignment

    def marks(answers: dict[str, Cell]) -> list[Mark]:
        """With a comment added, a stub counts as an attempt, and is tried as one."""
        cells = [
            replace(answers[key], source=f"{answers[key].source}\n# tried")
            if cell.role == "answer"
            else cell
            for key, cell in assignment.template.items()
        ]
        numbered = [replace(cell, role="added", number=master.places[cell.id]) for cell in cells]
        return grade_notebook("", numbered, assignment, settings).marks

    right, stubs = marks(assignment.master), marks(assignment.template)
    for test, mark, stub in zip(assignment.cells("test"), right, stubs):
        place = f"{master.path}, cell {master.places[test.id]}"
        if mark.score < mark.max_score:
            raise ValueError(
                f"{place}: the solution fails in a notebook of its own, as a student's would run. "
                + mark.feedback
            )
        if stub.score or re.search("(Syntax|Indentation)Error", stub.feedback):
            raise ValueError(
                f"{place}: the stub must be Python, and must fail. See that the "
                f"answer lies between ### BEGIN SOLUTION and ### END SOLUTION. {stub.feedback}"
            )


def _record(master: Master) -> None:
    forms = earlier_forms(master.path)
    for cell in master.assignment.template.values():
        if (form := Published(id=cell.id, is_code=cell.is_code, source=cell.source)) not in forms:
            forms.append(form)
    (folder := master.path.parent / HANDED_OUT).mkdir(exist_ok=True)
    write_atomically(folder / f"{master.path.stem}.json", json.dumps(forms, indent=1).encode())
