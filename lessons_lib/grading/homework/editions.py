"""The homework's cells in every form that was handed out, so that none counts as edited.

`editions/NAME.json` holds the cells that were new in that edition, and `ko/` the Korean ones.
"""

import json
import re
from pathlib import Path
from typing import NotRequired, TypedDict

from nbformat import NotebookNode

from lessons_lib._files import write_atomically
from lessons_lib._language import LANGUAGES
from lessons_lib.course import in_language, notebooks_folder
from lessons_lib.grading.homework.templates import read_solution, role_of

FOLDER = Path(__file__).parents[1] / "editions"


class Published(TypedDict):
    id: str
    is_code: bool
    source: str  # as the students receive it
    solution: NotRequired[str]


def published(solution: NotebookNode, template: NotebookNode) -> list[Published]:
    cells = []
    for solved, blank in zip(solution.cells, template.cells):
        cells.append(Published(id=blank.id, is_code=blank.cell_type == "code", source=blank.source))
        if role_of(solved) in ("answer", "written"):
            cells[-1]["solution"] = solved.source
    return cells


def recorded(assignment: str, language: str) -> list[Published]:
    files = sorted(in_language(FOLDER, language).glob("*.json"))
    return [cell for path in files for cell in json.loads(path.read_bytes()).get(assignment, [])]


def record(name: str) -> list[Path]:
    """Keep today's cells, where no earlier edition has them. Gives the files that it wrote."""
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError(f"NAME must be a plain name such as 2027-spring, not {name!r}")
    paths = {language: in_language(FOLDER, language) / f"{name}.json" for language in LANGUAGES}
    if any(path.exists() for path in paths.values()):
        raise FileExistsError(f"the edition {name} is recorded already; choose another name")
    news = {path: new for language, path in paths.items() if (new := _new_cells(language))}
    for path, new in news.items():
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, json.dumps(new, ensure_ascii=False, indent=1).encode() + b"\n")
    return list(news)


def _new_cells(language: str) -> dict[str, list[Published]]:
    found = {}
    for path in sorted(in_language(notebooks_folder(), language).glob("solutions/*.ipynb")):
        known = recorded(path.stem, language)
        today = published(*read_solution(path, language))
        if new := [cell for cell in today if cell not in known]:
            found[path.stem] = new
    return found
