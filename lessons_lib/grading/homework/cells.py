"""The little that grading reads from a notebook: each cell's ids, type, source and pictures."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

# What a cell is for. "added" is a cell of the student's that the assignment does not have.
Role = Literal["given", "answer", "test", "written", "added"]

PICTURE_TYPES = [f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "bmp", "svg+xml")]
_CORRECT = 'class="tito-note tito-good"'  # how `check` shows a right answer


@dataclass(frozen=True)
class Cell:
    id: str
    is_code: bool
    source: str
    grade_id: str = ""
    role: Role = "added"
    points: float = 0
    number: int = 0  # its place in the student's notebook, from 1
    pictures: dict[str, str] = field(default_factory=dict)  # pasted or drawn: data URLs by name
    shows_correct: bool = False  # its saved output is a check that passed
    language: str = "en"  # of the edition, for a cell of ours

    @property
    def is_students(self) -> bool:
        """Whether the assignment leaves this cell for the student to fill."""
        return self.role in ("answer", "written")

    @cached_property
    def defined_names(self) -> set[str]:
        """The functions and classes that the cell defines, even if it has a syntax error."""
        found = re.findall(r"^(?:(?:def|class) +(\w+)|(\w+) *= *lambda\b)", self.source, re.M)
        return {defined or assigned for defined, assigned in found}

    @cached_property
    def words(self) -> str:
        """The source, however it is spaced."""
        return " ".join(self.source.split())


def read_cells(content: bytes) -> list[Cell]:
    """The cells of a notebook file, however odd its metadata. ValueError if it is no notebook."""
    try:
        cells = json.loads(content)["cells"]
        return [_read_cell(cell, number) for number, cell in enumerate(cells, start=1)]
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("the file holds no list of cells") from error


def _read_cell(cell: dict[str, Any], number: int) -> Cell:
    metadata = _mapping(cell.get("metadata"))
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
    shown = [_mapping(_mapping(output).get("data")) for output in outputs]
    bundles = {f"output-{n}": bundle for n, bundle in enumerate(shown, start=1)}
    bundles |= _mapping(cell.get("attachments"))
    return Cell(
        id=str(cell.get("id", "")),
        is_code=cell.get("cell_type") == "code",
        source=source.encode("utf-8", "backslashreplace").decode("utf-8"),
        grade_id=str(_mapping(metadata.get("nbgrader")).get("grade_id", "")),
        number=number,
        pictures={name: url for name, bundle in bundles.items() if (url := _picture(bundle))},
        shows_correct=any(_CORRECT in _text(bundle.get("text/html")) for bundle in shown),
    )


def _picture(bundle: Any) -> str:
    for kind in PICTURE_TYPES:
        data = "".join(_text(_mapping(bundle).get(kind)).split())
        if re.fullmatch(r"[A-Za-z0-9+/=]+", data):
            return f"data:{kind};base64,{data}"
    return ""


def _text(value: Any) -> str:
    """A notebook stores a text whole, or as a list of lines."""
    return "".join(map(str, value)) if isinstance(value, list) else str(value or "")


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
