"""The learner's own copy of the course: make it, and bring it up to date without losing work."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from lessons_lib import course
from lessons_lib._files import write_atomically
from lessons_lib.editions import clone
from lessons_lib.editions.merging import Cell, Merged, digest, digests, merge

STATE = (
    ".course.json"  # what this copy was given, so that a change can be told to be theirs or ours
)
BACKUPS = "backups"
RELEASED = Path(__file__).with_name("released.json")  # the same for the releases that kept no STATE


@dataclass
class Update:
    """What became of the notebooks, by their paths in the learner's folder."""

    total: int = 0
    copied: list[str] = field(default_factory=list)
    merged: dict[str, Merged] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)
    brought: list[str] = field(default_factory=list)  # from the clone
    backup: Path | None = None
    last: str = course.FIRST_LESSON  # where they left off


def bring_up_to_date(folder: Path, language: str = "en") -> Update:
    """Each file is replaced whole and the state comes last, so after a kill this can run again."""
    originals = course.originals(folder, language)
    source = course.in_language(course.notebooks_folder(), language)
    if folder.resolve().is_relative_to(course.notebooks_folder().resolve()):
        raise ValueError(f"DIR must be a folder of your own, and {folder} is the course's")
    left_behind = clone.changed(source) if course.in_checkout() else set()
    state: dict[str, Any] = {"notebooks": {}, "brought": {}, "last": course.FIRST_LESSON}
    state |= _read(folder / STATE)
    update, worked = Update(len(originals)), {}
    for path in sorted(left_behind - set(originals.values())):
        _bring(path, folder / path.relative_to(source), folder, state, update)
    for copy, original in originals.items():
        name = copy.relative_to(folder).as_posix()
        content = original.read_bytes()
        entry = state["notebooks"].setdefault(name, {})
        history = _released().get(name if language == "en" else f"{language}/{name}", [])
        known = {*entry.get("known", []), *(each for cells in history for each in cells.values())}
        if original in left_behind:
            content = clone.committed(original) or content
        ours = _parsed(content).get("cells", [])
        if not _was_run(ours):  # or else it is a learner's, in a download that git does not know
            known |= set(digests(ours).values())
        copy.parent.mkdir(parents=True, exist_ok=True)
        saved_at = _worked_on(copy, entry, known)
        if original in left_behind and _bring(original, copy, folder, state, update, known):
            entry.pop("base", None)
            saved_at = original.stat().st_mtime_ns
        if saved_at:
            worked[name] = saved_at
        outcome = course.write_if_absent(copy, content)
        update.copied += [name] * (outcome == "written")
        bases = [entry["base"]] if "base" in entry else [*history, digests(ours)]
        if outcome != "kept" or _merge_into(copy, ours, bases, known, folder, update):
            entry |= {"base": digests(ours), "known": sorted(known), "at": copy.stat().st_mtime_ns}
    state["last"] = max(worked, key=worked.__getitem__, default=state["last"])
    update.last = state["last"] if (folder / state["last"]).is_file() else course.FIRST_LESSON
    write_atomically(folder / STATE, json.dumps(state).encode())
    return update


def _merge_into(
    copy: Path,
    ours: list[Cell],
    bases: list[dict[str, str]],
    known: set[str],
    folder: Path,
    update: Update,
) -> bool:
    """False if `copy` is left alone, as it cannot be read or is not this notebook."""
    name, notebook = copy.relative_to(folder).as_posix(), _read(copy)
    theirs = digests(notebook.get("cells", []))
    if not theirs.keys() & digests(ours).keys():
        update.unreadable.append(name)
        return False
    # Of several releases, it is from the one that it is most like, and of equals the earliest.
    base = min(bases, key=lambda cells: len(cells.items() ^ theirs.items()))
    merged = merge(notebook["cells"], ours, base, known)
    if merged.cells != notebook["cells"]:
        _back_up(copy, folder, update)
        text = json.dumps(notebook | {"cells": merged.cells}, ensure_ascii=False, indent=1)
        write_atomically(copy, f"{text}\n".encode(errors="backslashreplace"))
        update.merged[name] = merged
    return True


def _bring(
    path: Path,
    copy: Path,
    folder: Path,
    state: dict[str, Any],
    update: Update,
    known: set[str] | None = None,
) -> bool:
    """Bring a file from the clone, once. True if it replaced `copy`, which held no work."""
    content, name = clone.work_in(path), copy.relative_to(folder).as_posix()
    if state["brought"].get(name) == (seal := hashlib.sha256(content).hexdigest()):
        return False
    state["brought"][name], target = seal, copy
    is_free = (
        known is not None and _parsed(content) and _read(copy) and not _holds_work(copy, known)
    )
    while target.exists() and not is_free and target.read_bytes() != content:
        target = target.with_stem(f"{target.stem} (from the clone)")
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, content)
    update.brought.append(target.relative_to(folder).as_posix())
    return target == copy


def _back_up(copy: Path, folder: Path, update: Update) -> None:
    if update.backup is None:
        update.backup = folder / BACKUPS / time.strftime("%Y-%m-%d_%H-%M-%S")
        while update.backup.exists():
            update.backup = update.backup.with_name(f"{update.backup.name}+")
    (backup := update.backup / copy.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(backup, copy.read_bytes())


def _worked_on(copy: Path, entry: dict[str, Any], known: set[str]) -> int:
    """When they saved it, if they have since the last start; or else 0."""
    saved_at = copy.stat().st_mtime_ns if copy.is_file() else 0
    return saved_at * (saved_at != entry["at"] if "at" in entry else _holds_work(copy, known))


def _holds_work(copy: Path, known: set[str]) -> bool:
    cells = _read(copy).get("cells", [])
    return _was_run(cells) or any(digest(cell) not in known for cell in cells)


def _was_run(cells: list[Cell]) -> bool:
    return any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


def _read(path: Path) -> dict[str, Any]:
    return _parsed(path.read_bytes()) if path.is_file() else {}


def _parsed(content: bytes) -> dict[str, Any]:
    """A notebook or the state, or nothing if it is damaged."""
    with suppress(ValueError, TypeError, AttributeError):
        found: dict[str, Any] = json.loads(content)
        digests([{"id": "", **cell} for cell in found.get("cells", [])])
        return found
    return {}


@cache
def _released() -> dict[str, list[dict[str, str]]]:
    """For each notebook, the `digests` of versions 0.1 and 0.2."""
    found: dict[str, list[dict[str, str]]] = json.loads(RELEASED.read_bytes())
    return found
