"""The folders of grading/ are its steps, and none imports from a later one."""

import re
from pathlib import Path

import lessons_lib.grading

STEPS = ["results", "homework", "intake", "running", "store", "pages"]


def test_each_step_imports_only_from_those_before_it():
    for at, step in enumerate(STEPS[1:], start=1):
        for path in (Path(lessons_lib.grading.__file__).parent / step).glob("*.py"):
            used = re.findall(r"from lessons_lib\.grading\.(\w+)", path.read_text(encoding="utf-8"))
            assert set(used) <= set(STEPS[: at + 1]), path
