"""The comparison with the last release fails on a documented name, and on no other."""

import subprocess

import pytest

from tools.interface import names
from tools.interface.__main__ import surface_breaks, unannounced, unpack

RELEASE = {
    "lessons_lib/__init__.py": "",
    "lessons_lib/topic/__init__.py": "from .parts import Box, cut\n__all__ = ['Box', 'cut']",
    "lessons_lib/topic/parts.py": """
def cut(text, size=2): ...
def shown(a): ...
def helper(b): ...
wrapped = wrap(helper)
class Base:
    def open(self): ...
class Box(Base):
    def __init__(self, width):
        self.width = width
        self.cache = {}
""",
    "lessons_lib/lazy/__init__.py": "",
    "lessons_lib/lazy/__init__.pyi": "from .drawing import draw as draw",
    "lessons_lib/lazy/drawing.py": "def draw(figure): ...",
    "docs/page.md": "from lessons_lib.topic.parts import shown, wrapped\nprint(box.width)",
}


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("def cut(", "def snip(", ["topic.cut"]),
        ("size=2", "size=3", ["topic.cut"]),
        ("size=2", "*, size=2", ["topic.cut"]),
        ("def shown(a)", "def shown(a, b)", ["topic.parts.shown"]),
        ("def open", "def shut", ["topic.Box.open"]),
        ("self, width", "self, wide", ["topic.Box.__init__"]),
        ("self.width", "self.wide", ["topic.Box.width"]),
        ("draw(figure)", "draw()", ["lazy.draw"]),
        ("from .drawing import draw as draw", "", ["lazy.draw"]),
        ("size=2", "size=2, *, more=0", []),
        ("def helper(b)", "def other()", []),
        ("self.cache", "self.memory", []),
        ("wrapped = wrap(helper)", "def wrapped(b): ...", []),
        ("Base", "Parent", []),
    ],
)
def test_only_a_documented_name_can_break(tmp_path, old, new, broken):
    for name, text in RELEASE.items():
        for folder, source in [("old", text), ("new", text.replace(old, new))]:
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(source, encoding="utf-8")
    found = {path for path, _ in names.breaks(tmp_path / "old", tmp_path / "new")}
    assert found == {f"lessons_lib.{path}" for path in broken}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"go --port": None}, ["go --port"]),
        ({"go --port": "by default 2"}, ["go --port"]),
        ({"go --must": "required"}, ["go --must"]),
        ({"01.decode": None}, ["01.decode"]),
        ({"go argument 1": "by default None", "go --may": "by default 0"}, []),
        ({"stop": "a command", "stop argument 1": "required"}, []),
    ],
)
def test_flags_and_exercise_ids(change, broken):
    old = {"go": "a command", "go argument 1": "required", "go --port": "by default 1"}
    old["01.decode"] = "an exercise of 2"
    new = {name: value for name, value in (old | change).items() if value}
    assert [name for name, _ in surface_breaks(old, new)] == broken


def test_only_the_newest_steps_to_upgrade_excuse_a_break():
    changelog = "# Log\n## 2\n`a`\n### To upgrade\n`b`\n### More\n`c`\n## 1\n### To upgrade\n`d`"
    found = unannounced([(name, "gone") for name in "abcd"], changelog)
    assert found == ["a: gone", "c: gone", "d: gone"]


def test_a_shallow_clone_fetches_the_release_and_a_full_one_must_have_it(tmp_path):
    def git(*arguments):
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *author, *arguments], cwd=origin, text=True).strip()

    origin, clone = tmp_path / "origin", tmp_path / "clone"
    origin.mkdir()
    git("init", "-q")
    for version in "12":
        (origin / "version").write_text(version, encoding="utf-8")
        git("add", ".")
        git("commit", "-q", "--no-gpg-sign", "--no-verify", "-m", version)
    git("clone", "-q", "--depth=1", origin.as_uri(), clone)
    assert unpack(clone, git("rev-parse", "HEAD~"), tmp_path / "release")
    assert (tmp_path / "release" / "version").read_bytes() == b"1"
    assert not unpack(clone, "1" * 40, tmp_path)
    with pytest.raises(SystemExit, match="no commit of this repository"):
        unpack(origin, "1" * 40, tmp_path)
