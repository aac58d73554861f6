"""Gather what a student wrote for a question, wherever in the notebook they wrote it."""

import ast
import hashlib
import re
from dataclasses import replace
from keyword import iskeyword
from urllib.parse import unquote

from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.homework.cells import PICTURE_TYPES, Cell
from lessons_lib.grading.homework.rebuild import Rebuilt
from lessons_lib.grading.results import WrittenAnswer

_ASKS_FOR_HELP = re.compile(r"^(hint|check)\(.*$", re.MULTILINE)
_HTML_PICTURE = re.compile(r"""<img\s[^<>]{0,200}?src=["']([^"'<>]+)["'][^<>]{0,200}>""")
_DATA_URL = re.compile(rf"data:(?:{'|'.join(map(re.escape, PICTURE_TYPES))});base64,[\w+/=]+", re.A)
_ATTACHMENT = re.compile(r"\]\(<?attachment:([^<>\n]{1,200}?\.\w{3,4}|[\w-]{1,200})>?(?=[ )])")
MAX_PARSED = 20_000  # characters


def written_answer(assignment: Assignment, rebuilt: Rebuilt, question: Cell) -> WrittenAnswer:
    """The answer is all their prose from the question down to the next exercise or question."""
    ids = ["", *assignment.master]
    graded = [cell for cell in assignment.master.values() if cell.role in ("test", "written")]
    starts = [ids.index(assignment.task(cell).id) for cell in graded]
    start = ids.index(assignment.task(question).id)
    end = min((each for each in starts if each > start), default=len(ids))
    other_answers = {cell.id for cell in assignment.cells("written")} - {question.id}

    pictures: dict[str, str] = {}
    answer: list[str] = []
    elsewhere: list[str] = []
    for place, cell_id in enumerate(ids):
        near = start <= place < end
        cells = [cell for cell in rebuilt.added[cell_id] if cell.role == "added"]
        if cell_id in rebuilt.submitted and cell_id not in other_answers:
            cells = [*_own_part(assignment, cell_id, rebuilt.submitted[cell_id]), *cells]
        for cell in cells:
            if (prose := _prose(cell)) is not None:
                (answer if near else elsewhere).append(_with_pictures(prose, cell, pictures))
            elif near and _ASKS_FOR_HELP.sub("", cell.source).strip():
                elsewhere.append(_fenced(cell.source) + _with_pictures("", cell, pictures))
    return WrittenAnswer(
        question.id,
        assignment.title(question),
        question.points,
        text=_joined(answer),
        pictures=pictures,
        elsewhere=_joined(elsewhere),
    )


def _own_part(assignment: Assignment, cell_id: str, theirs: Cell) -> list[Cell]:
    """What the student typed into one of our cells, without the words that it came with."""
    master = assignment.master[cell_id]
    if master.is_code and not theirs.is_code:
        return []
    if assignment.handed_out(cell_id, theirs) or master.role == "answer":
        return [] if master.is_code else [replace(theirs, source="", is_code=False)]
    editions = assignment.editions[cell_id]
    ours = {line.strip() for cell in editions for line in cell.source.split("\n")} - {""}
    source = _lines_among(ours).sub("", theirs.source)
    if master.is_code:
        return [replace(theirs, source=source, pictures={})]
    as_text = _uncommented(source) if theirs.is_code else None
    return [replace(theirs, source=as_text or source, is_code=False)]


def _lines_among(ours: set[str]) -> re.Pattern[str]:
    """Matches a line of ours, and also a longer one of ours that the student typed on from."""
    whole = [rf"[ \t]*+{re.escape(line)}[ \t]*+$\n?" for line in ours]
    longer = sorted((line for line in ours if len(line.split()) > 2), key=len, reverse=True)
    begun = [f"{re.escape(line)} *" for line in longer]
    return re.compile(rf"^(?=.)(?:{'|'.join([*whole, *begun, '(?!)'])})", re.MULTILINE)


def _prose(cell: Cell) -> str | None:
    """A text cell's text, or a code cell's if it holds only comments, a string or sentences."""
    if not cell.is_code:
        return cell.source
    source = _ASKS_FOR_HELP.sub("", cell.source).strip()
    if (comments := _uncommented(source)) is not None:
        return comments
    if quoted := re.fullmatch(r"""("{3}|'{3})(.*)\1""", source, re.DOTALL):
        return quoted[2]
    # Sentences begin with plain words, and are not Python.
    opening = re.match(r"([^\W\d]\w*),? +(\w+),? +(\w+)", source)
    if opening and not iskeyword(opening[1]) and not _parses(source):
        return source
    return None


def _uncommented(source: str) -> str | None:
    lines = source.strip().split("\n")
    if any(line.strip() and not line.startswith("#") for line in lines):
        return None
    text = "\n".join(line.lstrip("#").strip() for line in lines)
    return _ASKS_FOR_HELP.sub("", text)


def _parses(source: str) -> bool:
    try:
        ast.parse(source[:MAX_PARSED])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _with_pictures(text: str, cell: Cell, pictures: dict[str, str]) -> str:
    """`text`, in which each picture has an address of its own, entered in `pictures`."""

    def enter(url: str) -> str:
        address = f"picture-{hashlib.sha256(url.encode()).hexdigest()[:12]}"
        pictures[address] = url
        return address

    def attached(found: re.Match[str]) -> str:
        url = cell.pictures.get(found[1]) or cell.pictures.get(unquote(found[1]))
        return f"]({enter(url)}" if url else found[0]

    text = _HTML_PICTURE.sub(r"![](\1)", text)
    text = _DATA_URL.sub(lambda found: enter(found[0]), text)
    text = _ATTACHMENT.sub(attached, text)
    # A picture that the text does not mention is shown under it.
    unplaced = [address for address in map(enter, cell.pictures.values()) if address not in text]
    return text + "".join(f"\n\n![]({address})" for address in unplaced)


def _fenced(code: str) -> str:
    fence = "~" * max([3, *(len(run) + 1 for run in re.findall("~+", code))])
    return f"{fence}\n{code.strip()}\n{fence}"


def _joined(parts: list[str]) -> str:
    return "\n\n".join(part.strip("\n").rstrip() for part in parts if part.strip())
