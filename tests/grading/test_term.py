"""A term played at random, and real graders that are killed or share a CSV. No mark is lost."""

import contextlib
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from tests.grading.notebooks import Submission
from tests.grading.term import HW1, HW4, Term, course, saved, table, typed_in, without_column, work

STUDENTS = ["김하늘", "이바다", "007", "202631000123"]
COLUMNS = ["score", "exercise_2", "written_score", "note"]
NO_WORK = {"absent": None, "corrupt": b"{", "blank": work(essay=None)}
copies = st.sampled_from(list(NO_WORK)) | st.frozensets(st.integers(1, 5))
choices = st.randoms(use_true_random=False)


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


class PlayedTerm(RuleBasedStateMachine):
    """The model is three dictionaries. Excel holds its own copy, however old, until reopened."""

    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        folder = self.stack.enter_context(tempfile.TemporaryDirectory())
        self.patch = self.stack.enter_context(pytest.MonkeyPatch.context())
        self.term = Term(Path(folder), self.patch)
        self.wrong = {}  # by (student, assignment): the exercises that their latest work lost
        self.written = {}
        self.typed = {}  # by (student, assignment, column)
        self.numbers = itertools.count(100)

    @initialize()
    def begin(self):
        self.grade(dict.fromkeys(STUDENTS[:3], frozenset([2])), HW1, False)
        self.open_in_excel()

    @rule(
        handed_in=st.dictionaries(st.sampled_from(STUDENTS), copies, min_size=1),
        assignment=st.sampled_from([HW1, HW4]),
        killed=st.booleans(),
    )
    def grade(self, handed_in, assignment, killed):
        files = {}
        for student, copy in handed_in.items():
            essay = str(next(self.numbers))
            content = NO_WORK[copy] if copy in NO_WORK else work(*copy, essay=essay)
            files[f"{student}/{assignment}.ipynb"] = content
        self.term.book.sync()
        with self.killed_before_the_csv_is_written(killed):
            self.term.grade(files, assignment=assignment)
        for student, copy in handed_in.items():
            if copy not in NO_WORK:
                self.wrong[student, assignment] = copy

    @rule(choice=choices, points=st.integers(0, 10), killed=st.booleans())
    def mark(self, choice, points, killed):
        student, assignment = key = choice.choice(sorted(self.wrong))
        with self.killed_before_the_csv_is_written(killed):
            self.term.mark(*key, f"{assignment[:3]}-written-answer", points / 2)
        self.written[student, assignment] = points / 2

    @rule()
    def open_in_excel(self):
        self.term.book.sync()
        content = self.term.out.read_bytes()
        self.excel = table(content, ";" if b";" in content.split(b"\n")[0] else ",")

    @rule(
        choice=choices,
        column=st.sampled_from(COLUMNS),
        separator=st.sampled_from(",;"),
        encoding=st.sampled_from(["utf-8-sig", "utf-16", "cp949", "ascii"]),
    )
    def type_and_save(self, choice, column, separator, encoding):
        key = tuple(choice.choice(self.excel[1:])[:2])
        value = self.typed[*key, column] = f"{next(self.numbers)}.5"
        self.excel = typed_in(self.excel, *key, **{column: value})
        content = saved(self.excel, separator, encoding)
        content = content.replace(b"202631000123", b"2.02631E+11").replace(b"\n007", b"\n7")
        self.term.out.write_bytes(content)

    @rule(choice=choices, column=st.sampled_from([None, "score", "written_score", "status"]))
    def sort_and_delete(self, choice, column):
        self.term.book.sync()
        header, *lines = self.excel
        self.excel = [header, *choice.sample(lines, max(len(lines) - 1, 1))]
        if column in header:
            self.excel = without_column(self.excel, column)
        self.term.save(self.excel)

    @rule()
    def delete_the_csv(self):
        self.term.book.sync()
        self.term.out.unlink()

    @rule()
    def every_mark_is_in_the_csv(self):
        self.term.book.sync()
        content = self.term.out.read_bytes()
        header, *lines = table(content, ";" if b";" in content.split(b"\n")[0] else ",")
        rows = {tuple(line[:2]): dict(zip(header, line)) for line in lines}
        assert len(rows) == len(lines)
        assert {student for student, _ in rows} <= set(STUDENTS)
        assert {key[:2] for key in [*self.wrong, *self.typed]} <= set(rows)
        for key, row in rows.items():
            assert {name: row.get(name, "") for name in COLUMNS} == self.expected(key)

    def expected(self, key):
        [tests] = [each.cells("test") for each in course() if each.name == key[1]]
        wrong = self.wrong.get(key, range(1, 6))
        points = [test.points * (n not in wrong) for n, test in enumerate(tests, start=1)]
        points[1] = float(self.typed.get((*key, "exercise_2"), points[1]))
        cells = {
            "score": f"{sum(points):g}",
            "exercise_2": f"{points[1]:g}",
            "written_score": f"{self.written[key]:g}" if key in self.written else "",
            "note": "",
        }
        return {name: self.typed.get((*key, name), cell) for name, cell in cells.items()}

    @contextlib.contextmanager
    def killed_before_the_csv_is_written(self, killed):
        with self.patch.context() as patch, contextlib.suppress(Killed):
            if killed:
                patch.setattr("lessons_lib.grading.store.gradebook.write_atomically", kill)
            yield

    def teardown(self):
        with self.stack:
            if self.wrong:
                self.every_mark_is_in_the_csv()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("terms", [10, pytest.param(100, marks=pytest.mark.extended)])
def test_no_mark_or_typed_cell_is_ever_lost(terms):
    run_state_machine_as_test(
        PlayedTerm, settings=settings(max_examples=terms, stateful_step_count=20)
    )


def start_grader(folder, submissions):
    command = [sys.executable, "-c", "from lessons_lib.cli import main; main()"]
    command += ["homework", "grade", submissions]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)


def scores(folder):
    return {row[0]: row[2] for row in table((folder / "grades.csv").read_bytes())[1:]}


@pytest.mark.extended
def test_a_killed_grader_resumes(tmp_path):
    waits = "import time; time.sleep(8)"
    Submission().first_does("return []").save(tmp_path / "class" / "a")
    Submission().add(waits, after="hw1-setup").save(tmp_path / "class" / "b")
    with start_grader(tmp_path, "class") as grader:
        assert "17/20" in grader.stdout.readline()
        grader.kill()
    with start_grader(tmp_path, "class") as grader:
        assert "Notebooks run: 1." in grader.stdout.read()
    assert scores(tmp_path) == {"a": "17", "b": "20"}


@pytest.mark.extended
def test_two_graders_at_once_lose_nothing(tmp_path):
    for section, number in itertools.product("ab", range(4)):
        Submission().save(tmp_path / section / f"{section}{number}")
    with start_grader(tmp_path, "a") as first, start_grader(tmp_path, "b") as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert scores(tmp_path) == {f"{section}{n}": "20" for section in "ab" for n in range(4)}
