"""Grading again: what is run, what is remembered, and which copy counts."""

import sqlite3
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

from lessons_lib.grading.commands import homework_app
from lessons_lib.grading.store.files import record_file
from tests.grading.notebooks import FILE
from tests.grading.term import HW1, HW4, QUESTION, work


def test_absence_never_replaces_a_mark(term):
    term.grade({f"학생1/{HW4}.ipynb": work()})
    term.grade({"학생1": work(2), f"학생2/{HW4}.ipynb": work()})
    assert term.cells("score", "status", assignment=HW4) == {
        "학생1": ("20", "ok"),
        "학생2": ("20", "ok"),
    }
    assert term.cells("score", "status") == {
        "학생1": ("17", "ok"),
        "학생2": ("0", "missing notebook"),
    }


@pytest.mark.parametrize(
    ("copy", "status"),
    [
        (b"{", f"corrupt notebook ({FILE})"),
        (work(essay=None), "not started"),
        (b'{"cells": []}', "not graded"),
    ],
)
def test_a_later_copy_with_no_work_in_it_is_noted_and_not_used(term, copy, status):
    term.grade({"Ada": work(2)})
    with pytest.warns(UserWarning, match="the earlier marks stand"):
        [result] = term.grade({"Ada": copy})
    assert result.score == 17
    assert term.cells("status")["Ada"].startswith(f"later copy not used: {status}")
    term.grade({"Ada": work()})
    assert term.cells("score", "status") == {"Ada": ("20", "ok")}


def test_a_worse_copy_counts_and_says_what_the_earlier_one_scored(term):
    term.grade({"Ada": work()})
    with pytest.warns(UserWarning, match="an earlier copy scored 20"):
        term.grade({"Ada": work(5)})
    assert term.cells("score", "status") == {"Ada": ("13", "an earlier copy scored 20")}


def test_an_old_download_does_not_undo_late_work(term):
    on_time = term.unpacked({"Ada": work(5)})
    term.grade(on_time)
    term.grade({"Ada": work()})
    with pytest.warns(UserWarning, match="graded before a later one"):
        term.grade(on_time)
    assert term.cells("score") == {"Ada": "20"}
    with pytest.warns(UserWarning, match="an earlier copy scored 20"):
        term.grade(on_time, again=True)
    assert term.cells("score") == {"Ada": "13"}


def test_a_file_that_is_changed_back_counts(term):
    folder = term.unpacked({"Ada": None})
    for essay in ("first", "second", "first"):
        (folder / "Ada" / FILE).write_bytes(work(essay=essay))
        assert term.grade(folder)[0].answers[0].text == essay


def test_marks_given_by_hand_outlast_a_new_copy_which_is_pointed_out(term):
    term.grade({"Ada": work(2, 5)})
    term.type("Ada", exercise_2="1")
    term.mark("Ada", HW1, QUESTION, 4.5, "Good.")
    with pytest.warns(UserWarning, match="handed in again after marking"):
        term.grade({"Ada": work(essay="Rewritten.")})
    assert term.cells("exercise_2", "score", "written_score") == {"Ada": ("1", "18", "4.5")}
    [entry] = term.book.entries()
    assert (entry.total, entry.written_marks[QUESTION].answer) == (22.5, "Because.")


def test_only_what_changed_is_run(term):
    term.grade({"Ada": work(2), "Bo": work(2)})
    before = term.out.read_bytes()
    term.runs.clear()
    assert [each.score for each in term.grade({"Ada": work(2), "Bo": work(2)})] == [17, 17]
    assert (term.runs, term.out.read_bytes()) == ([], before)
    term.grade({"Ada": work(2), "Bo": work()})
    assert term.runs == [("Bo", 1)]


def test_more_time_goes_to_those_who_ran_out_of_it(term):
    submissions = term.unpacked({"Ada": work(), "Bo": work(2, essay="slow")})
    term.grade(submissions)
    term.runs.clear()
    for timeout in (30, 60, 30):
        term.grade(submissions, timeout=timeout)
    assert term.runs == [("Bo", 1)]


def test_a_failure_of_the_grader_is_tried_again(term, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("lessons_lib.grading.running.autograde.grade_notebook", lambda *_: 1 / 0)
        term.grade({"Ada": work()})
    assert term.cells("status")["Ada"].startswith("not graded (ZeroDivisionError")
    term.grade({"Ada": work()})
    assert term.cells("score", "status") == {"Ada": ("20", "ok")}


def test_an_assignment_remembers_its_seed(term):
    term.grade({"Ada": work()}, seed=9)
    term.grade({"Bo": work()})
    term.grade({f"Bo/{HW4}.ipynb": work()})
    with pytest.warns(UserWarning, match="had the seed 9"):
        term.grade({"Bo": work()}, seed=1)
    assert term.runs == [("Ada", 9), ("Bo", 9), ("Bo", 1), ("Bo", 1)]
    assert term.cells("seed") == {"Ada": "9", "Bo": "1"}


def test_the_command_tells_no_seed_from_the_seed_1(term):
    command = ["grade", str(term.unpacked({"Ada": work()})), "--out", str(term.out)]
    for options in (["--seed", "0"], [], ["--seed", "1"]):
        CliRunner().invoke(homework_app, command + options, catch_exceptions=False)
    assert term.runs == [("Ada", 0), ("Ada", 1)]


def test_an_interrupted_run_resumes(term):
    def interrupt(_):
        raise KeyboardInterrupt

    submissions = term.unpacked({f"학생{n}": work() for n in range(9)})
    with pytest.raises(KeyboardInterrupt):
        term.grade(submissions, progress=interrupt)
    finished = set(term.cells("score"))
    assert "학생0" in finished
    term.runs.clear()
    term.grade(submissions)
    assert {student for student, _ in term.runs} == {f"학생{n}" for n in range(9)} - finished


def test_a_damaged_or_later_record_is_refused_and_left_alone(term):
    term.grade({"Ada": work()})
    record = record_file(term.out)
    with closing(sqlite3.connect(record)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ValueError, match="a later release"):
        term.grade({"Bo": work()})
    record.write_bytes(b"not a database" * 100)
    with pytest.raises(ValueError, match="is damaged"):
        term.grade({"Bo": work()})
    assert (record.read_bytes()[:14], term.cells("score")) == (b"not a database", {"Ada": "20"})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_record_of_a_private_csv_is_private(term):
    term.out.touch(mode=0o600)
    term.grade({"Ada": work()})
    assert record_file(term.out).stat().st_mode & 0o777 == 0o600
