"""An instructor's master notebook, made into an assignment. Its cells need no metadata.

A cell with `### BEGIN SOLUTION` is an answer, or in Markdown a written one. A cell that calls
`exercise` is a test, and its points are those of the heading above it.
"""

import copy
import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib._language import speaking, tr
from lessons_lib.course import in_language, notebooks_folder
from lessons_lib.exercises import authoring
from lessons_lib.exercises.stored import store
from lessons_lib.exercises.wording import briefly
from lessons_lib.grading.homework.assignment import Assignment, assemble
from lessons_lib.grading.homework.cells import Role
from lessons_lib.grading.homework.editions import Published, published
from lessons_lib.grading.homework.master_code import CALL, MasterCode
from lessons_lib.grading.homework.templates import blank_out, read_solution, role_of

HANDED_OUT = "handed_out"  # a folder beside the masters, with each form that a cell went out in
MAX_STORED = 1_000_000  # characters
_POINTS = re.compile(r"##.*\((\d+(?:\.\d+)?) ?(?:points?\b|점)")
_TOTAL = re.compile(r"\*\*(?:Points|배점):?\*\*([^*\n]*)")
_KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
_SETUP = """# {comment}
from lessons_lib import use_language
from lessons_lib.exercises import check, hint
from lessons_lib.exercises.stored import load_checks

use_language("{language}")
load_checks("{stored}")"""
_TEST = """check("{id}", {name})
### BEGIN HIDDEN TESTS
hidden_test("{id}", {name})
### END HIDDEN TESTS"""


@dataclass(frozen=True)
class Master:
    path: Path
    assignment: Assignment
    handout: NotebookNode
    language: str
    places: dict[str, int]  # the master's cell that each of the assignment's came from


def own_assignments(folder: Path | None, only: str | None) -> list[Assignment]:
    return [] if folder is None else [master.assignment for master in masters_in(folder, only)]


def masters_in(folder: Path, only: str | None) -> list[Master]:
    """If `only` is one's whole name, the others are not read: they may be half written."""
    if not (paths := sorted(p for p in folder.glob("*.ipynb") if not p.name.startswith("."))):
        raise FileNotFoundError(
            f"course must be a folder of master notebooks, and {folder} has none; "
            "`lessons homework new DIR` writes one"
        )
    return list(
        map(read_master, [path for path in paths if only in (path.stem, path.name)] or paths)
    )


def earlier_forms(path: Path) -> list[Published]:
    record = path.parent / HANDED_OUT / f"{path.stem}.json"
    return json.loads(record.read_bytes()) if record.is_file() else []


def read_master(path: Path) -> Master:
    """This runs the master's code, which is the instructor's own."""
    name = unicodedata.normalize("NFC", path.stem)
    if (notebooks_folder() / "solutions" / f"{name}.ipynb").exists():
        raise ValueError(f"{path} has the name of one of the course's assignments; rename it")
    try:
        cells = nbformat.reads(json.dumps(json.loads(path.read_bytes())), as_version=4).cells
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error}") from None
    in_korean = any(re.match(r"##.*\(\d[\d.]* ?점", cell.source) for cell in cells)
    language = "ko" if in_korean else "en"
    with speaking(language):
        return _Reader(path, name, language).read(cells)


class _Reader:
    def __init__(self, path: Path, name: str, language: str) -> None:
        self.path, self.name, self.language = path, name, language
        self.prefix = _as_id(name)
        self.cells: list[NotebookNode] = []
        self.places: dict[str, int] = {}
        self.written: dict[str, tuple[authoring.Written, int]] = {}  # with its cell, by its id
        self.code = MasterCode(path)
        self.number = 0  # of the cell that is being read
        self.points: float | None = None  # of the last heading, until a test takes them

    def read(self, cells: list[NotebookNode]) -> Master:
        code = {n: cell.source for n, cell in enumerate(cells, 1) if cell.cell_type == "code"}
        last = max((n for n, source in code.items() if CALL.search(source)), default=0)
        for self.number, cell in enumerate(cells, start=1):
            with self.code.blaming(self.number):
                runs = self.number in code and self.number <= last
                self._take(cell, self.code.run(cell.source, self.number) if runs else [])
        with self.code.blaming(self.number):
            self._start_a_task(None)
        self._add_the_checks()
        solution = new_notebook(cells=self.cells, metadata=_KERNEL)
        handout = copy.deepcopy(solution)
        for cell in handout.cells:
            with self.code.blaming(self.places[cell.id]):
                blank_out(cell)
        self._check_the_whole(cells, handout)
        today = published(solution, handout)
        for form in today:  # only the course's own solutions are public
            if not re.match(rf"{self.prefix}-hw\d+-", form["id"]):
                form.pop("solution", None)
        forms = {self.language: today + earlier_forms(self.path)}
        assignment = replace(
            assemble(self.name, solution, handout, forms),
            own={key: replace(each.exercise, id=key) for key, (each, _) in self.written.items()},
            code="\n".join(code.values()),
        )
        return Master(self.path, assignment, handout, self.language, self.places)

    def _take(self, cell: NotebookNode, calls: Sequence[authoring.Written | str] = ()) -> None:
        key = cell.get("id", str(self.number))
        is_theirs = "BEGIN SOLUTION" in cell.source or role_of(cell) in ("answer", "written")
        if calls and (is_theirs or len(calls) > 1):
            raise ValueError("give each exercise(…) or include(…) a cell of its own")
        if calls and isinstance(calls[0], str):
            self._include(calls[0])
        elif calls and isinstance(calls[0], authoring.Written):
            self._add_test(calls[0])
        elif cell.cell_type != "code" and is_theirs:
            self._add(cell, key, "written")
        elif cell.cell_type != "code":
            if (points := _points_of(cell)) is not None:
                self._start_a_task(points)
            self._add(cell, key, "given")
        elif "hidden_test(" in cell.source:  # copied from one of the course's solutions
            self._add(cell, key, "test")
        elif re.search(r"\bexercise\(|BEGIN HIDDEN", cell.source):
            raise ValueError("a test must be a call of exercise(…) that begins its line")
        else:
            self._add(cell, key, "answer" if is_theirs else "given")

    def _start_a_task(self, points: float | None) -> None:
        if self.points is not None:
            raise ValueError(
                f"the heading above gives {self.points:g} points, but nothing earns them; add a "
                "cell with exercise(…), or a Markdown cell with ### BEGIN SOLUTION"
            )
        self.points = points

    def _add(self, cell: NotebookNode, key: str, role: Role) -> None:
        cell_id = _as_id(f"{self.prefix}-{key}")
        if cell_id in self.places:
            raise ValueError(f"{key} is in the notebook already")
        flags = {"grade_id": cell_id, "schema_version": 3, "task": False}
        flags |= {"grade": role in ("test", "written"), "solution": role in ("answer", "written")}
        flags["locked"] = not flags["solution"]
        if flags["grade"]:
            if self.points is None:
                raise ValueError(
                    "this needs a heading of its own above, as in `## 1. Title (3 points)`"
                )
            flags["points"], self.points = (
                self.points if self.points % 1 else int(self.points),
                None,
            )
        make: Any = new_code_cell if cell.cell_type == "code" else new_markdown_cell
        self.cells.append(make(cell.source, id=cell_id, metadata={"nbgrader": flags}))
        if role == "given" and cell.get("attachments"):
            self.cells[-1].attachments = cell.attachments
        self.places[cell_id] = self.number

    def _add_test(self, written: authoring.Written) -> None:
        name = written.exercise.solution.__name__
        answer = next((c for c in reversed(self.cells) if role_of(c) != "given"), None)
        if (
            not answer
            or role_of(answer) != "answer"
            or not re.search(rf"(?m)^def {name}\b", answer.source)
        ):
            raise ValueError(
                f"the cell above must define {name}, with its body between ### BEGIN SOLUTION and "
                "### END SOLUTION, or the handout would give it away"
            )
        exercise_id = f"{self.prefix.replace('-', '_')}.{name}"
        self.written[exercise_id] = written, self.number
        self._add(new_code_cell(_TEST.format(id=exercise_id, name=name)), f"{name}-check", "test")

    def _include(self, exercise_id: str) -> None:
        """Its statement, answer and test; and once, its assignment's conventions and imports."""
        folder = in_language(notebooks_folder(), self.language) / "solutions"
        [path] = folder.glob(f"{exercise_id.partition('.')[0]}_*.ipynb")
        cells = read_solution(path, self.language)[0].cells
        call = re.compile(rf"hidden_test\(\s*\"{re.escape(exercise_id)}\"")
        end = next(at for at, cell in enumerate(cells) if call.search(cell.source))
        tasks = [at for at, cell in enumerate(cells[:end]) if _points_of(cell) is not None]
        shared = [cell for cell in cells[: tasks[0]] if not cell.id.endswith(("-title", "-how"))]
        position = 1 + sum(role_of(cell) in ("test", "written") for cell in self.cells)
        cells[tasks[-1]].source = re.sub(r"\d+", str(position), cells[tasks[-1]].source, count=1)
        for cell in [c for c in shared if _as_id(f"{self.prefix}-{c.id}") not in self.places]:
            self._take(cell)
        for cell in cells[tasks[-1] : end + 1]:
            self._take(cell)

    def _add_the_checks(self) -> None:
        if not any(role_of(cell) == "test" for cell in self.cells):
            raise ValueError(f"{self.path} has no cell that calls exercise(…) or include(…)")
        stored = store(
            (replace(w.exercise, id=key), w.shown) for key, (w, _) in self.written.items()
        )
        if len(stored) > MAX_STORED:
            raise ValueError(
                f"{self.path}: the examples and their results take over 1 MB; give fewer"
            )
        comment = tr("Run this first. It holds the results that the checks compare yours with.")
        self.number = 1
        self._add(
            new_code_cell(_SETUP.format(comment=comment, language=self.language, stored=stored)),
            "checks",
            "given",
        )
        self.cells[-1].metadata["jupyter"] = {"source_hidden": True}
        self.cells.insert(int(self.cells[0].cell_type == "markdown"), self.cells.pop())

    def _check_the_whole(self, master: list[NotebookNode], handout: NotebookNode) -> None:
        total = sum(cell.metadata.nbgrader.get("points", 0) for cell in self.cells)
        if stated := _TOTAL.search(master[0].source):
            numbers = [float(each) for each in re.findall(r"\d+(?:\.\d+)?", stated[1])] or [total]
            if total not in (numbers[0], sum(numbers)):
                raise ValueError(
                    f"{self.path}, cell 1: it says {stated[0].replace('*', '').strip()!r}, but the "
                    f"headings add up to {total:g}"
                )
        code = "".join(c.source for c in handout.cells if c.cell_type == "code")
        code = re.sub(r"""[\s"']""", "", code)
        for written, number in self.written.values():
            for case in written.hidden:
                parts = [re.sub(r"""[\s"']""", "", repr(each)) for each in case]
                if len("".join(parts)) >= 12 and all(part in code for part in parts):
                    raise ValueError(
                        f"{self.path}, cell {number}: the hidden input {briefly(case)} "
                        "is also in a cell that students get; keep it in this one"
                    )


def _points_of(cell: NotebookNode) -> float | None:
    found = _POINTS.match(cell.source.lstrip()) if cell.cell_type == "markdown" else None
    return float(found[1]) if found else None


def _as_id(name: str) -> str:
    """As nbformat allows a cell's id to be."""
    if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        return name
    words = re.sub(r"[^A-Za-z0-9_-]", "", name)[:50]
    return f"{words}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
