"""What a learner left in a clone's notebooks, where earlier releases had them work."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path

_NOT_WORK = {".ipynb_checkpoints", "__pycache__", "solutions", "ko"}


def committed(path: Path) -> bytes | None:
    """The file as git has it, if git has it."""
    return _git(path.parent, "show", f"HEAD:./{path.name}")


def changed(folder: Path) -> set[Path]:
    """The files below `folder` that are not as they were committed, or never were."""
    listed = _git(folder, "diff", "HEAD", "--name-only", "--relative", "-z")
    if listed is None or not _git(folder, "ls-files", "--", "*.ipynb"):  # it is no clone
        return set()
    listed += _git(folder, "ls-files", "--others", "-z") or b""
    names = {Path(name.decode(errors="surrogateescape")) for name in listed.split(b"\0") if name}
    return {folder / n for n in names if (folder / n).is_file() and not _NOT_WORK & {*n.parts}}


def work_in(path: Path) -> bytes:
    """After `git stash pop`, a notebook may hold the marks of a conflict. Take their side."""
    content = path.read_bytes()
    with suppress(ValueError):
        if path.suffix != ".ipynb" or json.loads(content):
            return content
    return _git(path.parent, "show", f":3:./{path.name}") or content


def _git(folder: Path, *arguments: str) -> bytes | None:
    with suppress(OSError):  # git is not installed
        run = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
        return run.stdout if run.returncode == 0 else None
    return None
