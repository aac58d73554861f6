"""The students' notebooks, made from the solutions. The cells are in nbgrader's format."""

import copy
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lessons_lib._language import LANGUAGES, speaking, tr
from lessons_lib.course import in_language, notebooks_folder
from lessons_lib.grading.homework.cells import Role, read_cells

_REGION = re.compile(r"^([ \t]*).*BEGIN (SOLUTION|HIDDEN TESTS)(?s:.*?)END \2.*$", re.MULTILINE)


def role_of(cell: NotebookNode) -> Role:
    flags = cell.metadata.get("nbgrader", {})
    if flags.get("solution"):
        return "written" if flags.get("grade") else "answer"
    return "test" if flags.get("grade") else "given"


def read_solution(path: Path, language: str = "en") -> tuple[NotebookNode, NotebookNode]:
    """The notebook at `path`, and its template."""
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
        template = copy.deepcopy(notebook)
        with speaking(language):
            for cell in template.cells:
                blank_out(cell)
    except ValueError as error:
        problem = str(error).partition("\n")[0]
        raise ValueError(f"{path} is not in nbgrader's format: {problem}") from error
    return notebook, template


def blank_out(cell: NotebookNode) -> None:
    """Take out the answer, the hidden tests and the outputs, and lock what is given."""
    role, flags = role_of(cell), cell.metadata.get("nbgrader", {})
    is_theirs = role in ("answer", "written")
    stub = [tr("YOUR ANSWER HERE")]
    if cell.cell_type == "code":
        stub = ["# " + tr("YOUR CODE HERE"), "raise NotImplementedError()"]
        cell.outputs, cell.execution_count = [], None
    kinds = {kind for _, kind in _REGION.findall(cell.source)}
    if kinds - {{"test": "HIDDEN TESTS", "given": ""}.get(role, "SOLUTION")}:
        raise ValueError(f"the cell {cell.id} is not of the kind that its BEGIN line is for")
    source = _REGION.sub(lambda at: "\n".join(at[1] + s for s in stub * is_theirs), cell.source)
    if re.search("(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)", source):
        raise ValueError(f"the cell {cell.id} has a BEGIN or an END line without its pair")
    if flags.get("grade") and not isinstance(flags.get("points"), int | float):
        raise ValueError(f"the cell {cell.id} is graded, and has no points")
    cell.source = "\n".join(stub) if is_theirs and not kinds else source.rstrip()
    if role != "given" or flags.get("locked"):
        cell.metadata.update({"deletable": False} | ({} if is_theirs else {"editable": False}))


def template_text(solution: Path, language: str = "en") -> str:
    """What the template of the notebook at `solution` should hold."""
    text: str = nbformat.writes(read_solution(solution, language)[1])
    return text + "\n"


def write_templates() -> None:
    """Bring homework/ up to date with solutions/, in each language."""
    for language in LANGUAGES:
        folder = in_language(notebooks_folder(), language)
        for solution in sorted(folder.glob("solutions/*.ipynb")):
            template = folder / "homework" / solution.name
            template.parent.mkdir(exist_ok=True)
            template.write_text(template_text(solution, language), encoding="utf-8", newline="\n")
            print(f"Wrote {template}")
            if odd := _cell_ids(solution) ^ _cell_ids(
                notebooks_folder() / "solutions" / solution.name
            ):
                print(f"Do not hand it out: only one language has {', '.join(sorted(odd))}")


def _cell_ids(path: Path) -> set[str]:
    return {cell.id for cell in read_cells(path.read_bytes())} if path.is_file() else set()
