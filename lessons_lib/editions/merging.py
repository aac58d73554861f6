"""Bring a learner's notebook up to date, cell by cell. What they typed, added or ran stays."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from lessons_lib._language import tr

OFFER = "offered-"  # begins the id of a cell that shows our version under theirs
Cell = dict[str, Any]


@dataclass
class Merged:
    cells: list[Cell]
    updated: int = 0  # how many cells were changed, added or removed
    offered: list[str] = field(default_factory=list)  # the ids of those that both had changed


def source_of(cell: Cell) -> str:
    return "".join(cell.get("source", "")).replace("\r\n", "\n")


def digest(cell: Cell) -> str:
    text = f"{cell.get('cell_type')} {source_of(cell).strip()}"
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def digests(cells: list[Cell]) -> dict[str, str]:
    return {cell["id"]: digest(cell) for cell in cells if "id" in cell}


def merge(
    theirs: list[Cell], ours: list[Cell], base: Mapping[str, str], known: Collection[str]
) -> Merged:
    """`base` has the `digests` of the notebook as they last got it, and `known` every one of ours.

    >>> old, new = ({"id": "a", "cell_type": "code", "source": text} for text in ("x = 1", "x = 2"))
    >>> merge([old], [new], digests([old]), {digest(old)}).cells[0]["source"]
    'x = 2'
    """
    latest, merged = {cell["id"]: cell for cell in ours}, Merged([])
    # Each cell of ours, with the cells of their own that follow it
    groups: dict[str, list[Cell]] = {"": []}
    group = groups[""]
    for cell in theirs:
        key, is_untouched = cell.get("id", ""), digest(cell) in known
        if key in latest and key not in groups:
            group = groups[key] = [cell]
            if digest(cell) != digest(latest[key]) and is_untouched:
                group[0] = _with_our_source(cell, latest[key])
                merged.updated += 1
            elif digest(latest[key]) not in (digest(cell), base.get(key)):
                merged.offered.append(key)
        elif key in base and key not in latest and is_untouched:
            merged.updated += 1
        else:
            group.append(cell)

    order = list(groups)
    if [key for key in base if key in latest] != [key for key in latest if key in base]:
        order = ["", *(key for key in latest if key in groups)]
        merged.updated += order != list(groups)
    above = ""
    for key, cell in latest.items():
        if key not in groups and key not in base:  # one that they deleted stays deleted
            groups[key] = [cell]
            order.insert(order.index(above) + 1, key)
            merged.updated += 1
        above = key if key in groups else above

    offers = {key: _offer(latest[key]) for key in merged.offered}
    replaced = {cell["id"] for cell in offers.values()}
    for key in order:
        cells = [c for c in groups[key] if c.get("id") not in replaced]
        merged.cells += [*cells[:1], *([offers[key]] if key in offers else []), *cells[1:]]
    return merged


def _with_our_source(theirs: Cell, ours: Cell) -> Cell:
    ran = {key: theirs[key] for key in ("outputs", "execution_count") & theirs.keys() & ours.keys()}
    return ours | ran | {"metadata": theirs.get("metadata", {}) | ours.get("metadata", {})}


def _offer(ours: Cell) -> Cell:
    text = source_of(ours)
    if ours["cell_type"] == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        text = f"{fence}python\n{text}\n{fence}"
    note = tr(
        "**The course has changed the cell above, and so had you.** Yours was kept, and the new "
        "version is below. Take what you want from it, then delete this cell."
    )
    cell_id = f"{OFFER}{ours['id']}"[:64]
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": f"> {note}\n\n{text}"}
