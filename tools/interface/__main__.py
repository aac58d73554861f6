"""Fails if a documented name, a flag or an exercise id of the last release is broken.

pyproject.toml names that release. A break that is meant passes once the newest version in
CHANGELOG.md names it, in backticks, under "To upgrade".
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

from tools.interface import names

ROOT = Path(__file__).parents[2]


def git(root, *arguments, check=True):
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=check)


def unpack(root, commit, folder):
    """Writes the release to `folder`. False if the clone is shallow, and cannot fetch it."""
    if git(root, "cat-file", "-e", commit, check=False).returncode:
        if git(root, "rev-parse", "--is-shallow-repository").stdout.strip() != b"true":
            sys.exit(f"pyproject.toml's last-release, {commit}, is no commit of this repository")
        if git(root, "fetch", "--depth=1", "origin", commit, check=False).returncode:
            return False
    zipfile.ZipFile(io.BytesIO(git(root, "archive", "--format=zip", commit).stdout)).extractall(
        folder
    )
    return True


def surface(root):
    command = [sys.executable, Path(__file__).with_name("surface.py")]
    return json.loads(subprocess.check_output(command, env={**os.environ, "PYTHONPATH": str(root)}))


def surface_breaks(old, new):
    for name, was in old.items():
        if name not in new:
            yield name, "it is gone"
        elif was not in (new[name], "required"):
            yield name, f"it was {was}, and is {new[name]}"
    for name, now in new.items():
        command = name.partition(" --")[0].partition(" argument ")[0]
        if now == "required" and name not in old and command in old:
            yield name, "it is new, and required"


def unannounced(breaks, changelog):
    newest = changelog.split("\n## ")[1]
    steps = newest.partition("\n### To upgrade")[2].partition("\n### ")[0]
    return [f"{name}: {how}" for name, how in breaks if f"`{name}`" not in steps]


def main():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    commit = settings["tool"]["lessons"]["last-release"]
    with tempfile.TemporaryDirectory() as folder:
        if not unpack(ROOT, commit, folder):
            return print("Not compared: this clone is shallow. Run `git fetch --unshallow` first.")
        old = Path(folder)
        breaks = [*names.breaks(old, ROOT), *surface_breaks(surface(old), surface(ROOT))]
    if found := unannounced(breaks, (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")):
        sys.exit("\n".join([f"These break the release {commit[:7]}:", *found]))
    print(f"Nothing of the release {commit[:7]} is broken without notice.")


if __name__ == "__main__":
    main()
