"""One notebook, run and marked: wherever the work is, and whatever is around it."""

import json
import os
import signal
import threading
import time
from dataclasses import replace

import psutil
import pytest

from lessons_lib.course import notebooks_folder
from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.results import Finding, Trouble, from_json, to_json
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings
from tests.grading.notebooks import FILE, Submission

ANSWER, CHECK = "hw1-encode-from-left-answer", "hw1-encode-from-left-check"  # cells 9 and 10
RIGHT, STUB = Submission().source(ANSWER), Submission(blank=True).source(ANSWER)
VISIBLE = Submission().source(CHECK)
WRONG = "def encode_from_left(tokens, text):\n    return []"


@pytest.fixture(scope="module")
def course():
    return load_assignments()


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return Settings(timeout=30, seed=1, scratch=tmp_path_factory.mktemp("scratch"))


@pytest.fixture
def mark(course, settings):
    def mark(submission, **changes):
        cells = read_cells(submission.content())
        return grade_notebook("학생1", cells, course[0], replace(settings, **changes))

    return mark


def answering(source):
    """A notebook in which only exercise 2, of 3 points, is touched."""
    return Submission(blank=True).set(ANSWER, source)


def needing(line):
    header, body = RIGHT.split("\n", 1)
    return f"{header}\n    {line}\n{body}"


def findings(grade):
    return [note.finding for note in grade.notes]


ELSEWHERE = {
    "check cell": (answering(STUB).set(CHECK, f"{RIGHT}\n{VISIBLE}"), "cell 10, a check cell"),
    "under the check": (answering(STUB).set(CHECK, f"{VISIBLE}\n{RIGHT}"), "cell 10, a check cell"),
    "setup cell": (answering(STUB).set("hw1-setup", RIGHT), "cell 4, a given cell"),
    "above the stub": (answering(STUB).add(RIGHT, after="hw1-setup"), "cell 5, an added cell"),
    "last": (answering(STUB).add(RIGHT, after="hw1-handing-in"), "cell 23, an added cell"),
    "mended": (answering(WRONG).add(RIGHT, after="hw1-handing-in"), "cell 23, an added cell"),
    "next answer": (
        answering(STUB).set("hw1-completions-answer", RIGHT),
        "cell 15, another answer's cell",
    ),
    "text cell": (
        answering(STUB).add(f"Mine:\n```\n{RIGHT}\n```", after=ANSWER, cell_type="markdown"),
        "cell 10, an added cell",
    ),
    "another name": (
        answering(STUB).set(
            CHECK, RIGHT.replace("encode_from_left", "f") + '\ncheck("hw1.encode_from_left", f)'
        ),
        "cell 10, a check cell",
    ),
    "no ids": (
        answering(STUB).set(CHECK, f"{RIGHT}\n{VISIBLE}").strip_ids(),
        "cell 10, a check cell",
    ),
}


@pytest.mark.parametrize(("submission", "place"), ELSEWHERE.values(), ids=ELSEWHERE)
def test_a_function_out_of_its_place_gets_its_points(mark, submission, place):
    grade = mark(submission)
    assert grade.score == 3
    assert f"answer found in {place} (exercise 2)" in grade.findings
    assert Finding.NOT_STARTED not in findings(grade)
    assert "max(matches, key=len)" in grade.marks[1].code


def test_a_worse_attempt_further_down_costs_nothing(mark):
    grade = mark(answering(RIGHT).add(WRONG, after="hw1-handing-in"))
    assert (grade.score, grade.status) == (3, "ok")


@pytest.mark.parametrize(
    "lines",
    [
        "import absent_package",
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "import os; os.chdir('C:/Users/학생1')",
        "notes = open('notes.txt').read()",
        "import subprocess, sys; subprocess.check_call([sys.executable, '-c', ''])",
        "%load_ext absent_package",
        "%%time\nimport absent_package",
    ],
)
def test_a_line_that_the_function_does_not_need_costs_nothing(mark, lines):
    grade = mark(answering(f"{lines}\n{RIGHT}"))
    assert (grade.score, findings(grade)) == (3, [Finding.LINE_SKIPPED])


def test_only_the_absent_import_is_lost_and_an_annotation_needs_none(mark):
    function = needing("math.pi").replace("text):", "text: absent.Text):", 1)
    assert mark(answering(f"import absent, math\n%matplotlib inline\n{function}")).score == 3


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (f"\nimport absent as a\n{needing('a.f()')}", 2),
        (f"import absent\ntable = absent.f()\n{needing('table')}", 1),
        (f"from absent import *\n{needing('f()')}", 1),
        (f"import absent\n@absent.jit\n{RIGHT}", 1),
        (needing("import absent"), 2),
    ],
)
def test_points_lost_to_the_environment_are_explained_to_both_sides(mark, source, line):
    grade = mark(answering(source))
    error = "ModuleNotFoundError: No module named 'absent'"
    assert (grade.score, grade.status) == (0, f"lost to the environment: {error} (exercise 2)")
    assert f"Cell 9, line {line} cannot run on the grading machine" in grade.marks[1].feedback
    assert grade.marks[1].diagnosis == ""  # which would blame the answer
    assert from_json(to_json(grade)) == grade


def test_a_check_that_passed_for_the_student_and_breaks_here_is_noted(mark):
    submission = answering(needing("helper_in_a_deleted_cell()"))
    assert mark(submission).status == "ok"
    shown = {"data": {"text/html": ['<div class="tito-note tito-good">']}}
    submission.cells[submission.position(CHECK)]["outputs"] = [shown]
    assert findings(mark(submission)) == [Finding.PASSED_THERE]


@pytest.mark.parametrize(
    ("source", "line", "error"),
    [
        (needing("if if"), 2, "SyntaxError: invalid syntax"),
        ("\n\n!ls\n" + needing("if if"), 5, "SyntaxError: invalid syntax"),
        (needing("{}['key']"), 2, "KeyError: 'key'"),
    ],
)
def test_an_error_is_given_by_cell_and_line(mark, source, line, error):
    result = mark(answering(source)).marks[1]
    problem = result.problems[0]
    assert (problem.cell, problem.line, problem.error) == (9, line, error)
    assert problem.source == source.split("\n")[line - 1].strip()
    assert ".py" not in result.feedback


def test_the_public_solution_is_flagged_and_keeps_its_points(course, settings):
    cells = read_cells((notebooks_folder() / "solutions" / FILE).read_bytes())
    cells = [replace(cell, source=cell.source.replace("SOLUTION", "")) for cell in cells]
    cells = [cell for cell in cells if not cell.id.endswith("check")]
    grade = grade_notebook("학생1", cells, course[0], settings)
    copied = [note.exercise or note.where for note in grade.notes if note.finding == Finding.COPIED]
    assert (grade.score, copied) == (20, [1, 2, 3, 4, 5, "written answer"])


@pytest.mark.parametrize(
    ("line", "trouble"),
    [
        ("while True: pass", Trouble.TIMEOUT),
        ("import time; time.sleep(600)", Trouble.TIMEOUT),
        ("import os; os._exit(1)", Trouble.CRASH),
    ],
)
def test_a_line_that_hangs_or_crashes_costs_only_itself(mark, line, trouble):
    submission = answering(f"x = 1\n{line}\n{needing('x, y')}").add("y = 2", after="hw1-setup")
    result = mark(submission, timeout=1).marks[1]
    assert result.score == 3
    assert [(each.trouble, each.cell, each.line) for each in result.problems] == [(trouble, 10, 2)]


@pytest.mark.extended
def test_a_loop_that_prints_is_stopped_without_the_clock(mark):
    grade = mark(answering(f"while True: print('x')\n{RIGHT}"), timeout=10**6)
    assert (grade.score, findings(grade)) == (3, [Finding.TIMEOUT, Finding.FLOOD])


@pytest.mark.extended
def test_time_spent_waiting_for_a_core_is_not_the_students(mark, tmp_path):
    """A stopped process stands for one that a busy machine gives no turn."""
    told = tmp_path / "pid"
    slow = f"""import os, pathlib, time
pathlib.Path({str(told)!r}).write_text(f"{{os.getpid()}} ")
start = time.process_time()
while time.process_time() < start + 0.5: pass
ready = True"""

    def hold_up():
        while not (told.exists() and told.read_text(encoding="utf-8").endswith(" ")):
            time.sleep(0.01)
        os.kill(int(told.read_text(encoding="utf-8")), signal.SIGSTOP)
        time.sleep(4)
        os.kill(int(told.read_text(encoding="utf-8")), signal.SIGCONT)

    threading.Thread(target=hold_up, daemon=True).start()
    grade = mark(answering(f"{slow}\n{needing('ready')}"), timeout=2, confined=False)
    assert (grade.score, grade.status) == (3, "ok")


def test_shell_commands_and_installers_do_nothing_and_cost_nothing(mark):
    lines = """import sys
!uv pip install x
!{sys.executable} -m pip install x
said = !conda install x
%pip install x
%conda install x
%uv pip install x
"""
    grade = mark(answering(lines + RIGHT).add("%%sh\nuv pip install x", after=ANSWER))
    assert (grade.score, grade.status, grade.marks[1].problems) == (3, "ok", [])


def test_one_student_leaves_nothing_for_the_next(mark):
    spoil = "import math; math.spoilt = True; open('left.txt', 'w').close()"
    assert mark(answering(f"{spoil}\n{RIGHT}")).score == 3
    look = "import math, os; assert not hasattr(math, 'spoilt') and not os.listdir()"
    assert mark(answering(needing(look))).score == 3


@pytest.mark.extended
def test_it_runs_where_a_process_cannot_be_copied(course, tmp_path, monkeypatch):
    monkeypatch.setattr("lessons_lib.grading.running.worker.FORKS", False)
    before = set(psutil.Process().children(recursive=True))
    cells = read_cells(answering(f"import os; os._exit(1)\n{RIGHT}").content())
    grade = grade_notebook("학생1", cells, course[0], Settings(30, 1, tmp_path))
    assert (grade.score, findings(grade)) == (3, [Finding.KERNEL_DIED])
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.parametrize(("line", "runs"), [("pass", False), ("gpt2_tokens('a')", True)])
def test_a_demonstration_runs_only_if_an_answer_needs_it(course, settings, line, runs):
    notebook = json.loads(
        (notebooks_folder() / "solutions" / f"{course[2].name}.ipynb").read_bytes()
    )
    [cell] = [each for each in notebook["cells"] if each["id"] == "hw3-initials-answer"]
    cell["source"].insert(1, f"    {line}; assert ('gpt2' in globals()) is {runs}\n")
    grade = grade_notebook("학생1", read_cells(json.dumps(notebook).encode()), course[2], settings)
    assert grade.score == 20


def test_a_4_mb_cell_is_graded_and_its_page_stays_small(mark):
    grade = mark(answering(f"{RIGHT}\ntext = '{'가 나 ' * 500_000}'"))
    assert grade.score == 3
    assert len(to_json(grade)) < 200_000
