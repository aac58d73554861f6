"""What runs in a notebook's kernel runs in the grader, though it goes a statement at a time."""

from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings
from tests.grading.notebooks import Submission

ANSWER = "hw1-encode-from-left-answer"

# Cells that end by making `value` 7, and that run in this order in one notebook
CELLS = {
    "await": "import asyncio\nvalue = await asyncio.sleep(0, 7)",
    "async with": "lock = asyncio.Lock()\nasync with lock:\n    value = 7",
    "time and await": "%%time\nvalue = await asyncio.sleep(0, 7)",
    "capture": "\n%%capture shown\nprint(1)\nvalue = 7",
    "two magics": "%%capture\n%%time\nvalue = 7",
    "line magic": "%time value = 7",
    "writefile": ("%%writefile mine.py\nseven = 7", "from mine import seven as value"),
    "run": ("%%writefile script.py\nvalue = 7", "%run script.py"),
    "future": '"""Mine."""\nfrom __future__ import annotations, division\nvalue: Absent = 7',
    "class": (
        "import dataclasses, pickle, typing\n@dataclasses.dataclass\nclass Box:\n"
        "    most: typing.ClassVar[int] = 4\n    size: int\n"
        "value = pickle.loads(pickle.dumps(Box(3))).size + Box.most"
    ),
    "decorator": (
        "import functools\n@functools.singledispatch\ndef size(x): return 0\n"
        "@size.register\ndef _(x: int): return x\nvalue = size(7)"
    ),
    "string": 'value = len("""\n%a\n\n!b""")',
    "string and magic": '%matplotlib inline\nvalue = len("""\n%a\n\n!b""")',
    "indented": "    value = 3\n    value += 4",
    "prompts": ">>> value = 7",
    "main": 'if __name__ == "__main__":\n    value = 7',
}


def test_an_answer_may_rest_on_any_of_ipythons_dialect(tmp_path):
    submission = Submission(blank=True).set(ANSWER, Submission().source(ANSWER))
    submission.first_does("assert not failed, failed")
    sources = ["failed, value = [], None"]
    for name, cells in CELLS.items():
        sources += [cells] if isinstance(cells, str) else cells
        sources.append(f"failed += [{name!r}] * (value != 7)\nvalue = None")
    for source in reversed(sources):
        submission.add(source, after="hw1-setup")
    settings = Settings(timeout=30, seed=1, scratch=tmp_path)
    grade = grade_notebook(
        "학생1", read_cells(submission.content()), load_assignments()[0], settings
    )
    assert (grade.score, grade.status) == (3, "ok"), grade.marks[1].feedback
