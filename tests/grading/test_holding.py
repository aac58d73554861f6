"""A doubtful mark is held, the same in each place, until it is settled in the way that is named."""

import pytest
from typer.testing import CliRunner

from lessons_lib.grading.commands import homework_app
from lessons_lib.grading.pages.reports import write_pages
from lessons_lib.grading.results import Finding, Note
from lessons_lib.grading.store.holding import Why
from tests.grading.marked import a_grade, a_term, type_in, words
from tests.grading.term import HW1, QUESTION, course, typed_in, work

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROSTER = "id,name\n1,Ada\n2,Bo\n"


@pytest.fixture
def marked(term):
    """Ada has 17 + 4, and Bo handed in nothing."""
    term.roster = term.file(ROSTER)
    term.grade({"1": work(2)}, roster=term.roster)
    term.mark("1", HW1, QUESTION, 4)
    assert term.upload(term.roster) == ["21", "0"]
    return term


def play(term, steps):
    for step in steps:
        if isinstance(step, dict):
            term.type("1", **step)
            term.book.sync()
        elif isinstance(step, bytes):
            term.grade({"1": step})
        else:
            term.mark("1", HW1, QUESTION, step)


# What makes the mark doubtful, the reason, what settles it, and the mark then
CASES = {
    "45 for 4.5": ([{"written_score": "45"}], "RANGE", [{"written_score": "4.5"}], "21.5"),
    "an exercise too high": ([{"exercise_2": "4"}], "RANGE", [{"exercise_2": "3"}], "24"),
    "below zero": ([{"score": "-1"}], "RANGE", [{"score": ""}], "21"),
    "a word": ([{"score": "excused"}], "RANGE", [{"score": "1"}], "5"),
    "corrected under a score": (
        [{"score": "15"}, {"exercise_2": "3"}],
        "HIDDEN",
        [{"score": ""}],
        "24",
    ),
    "better work under a score": ([{"score": "15"}, work()], "HIDDEN", [{"score": "18"}], "22"),
    "better work under points": (
        [{"exercise_2": "1"}, work()],
        "HIDDEN",
        [{"exercise_2": ""}],
        "24",
    ),
    "screen under a typed mark": (
        [{"written_score": "2"}, 5],
        "HIDDEN",
        [{"written_score": ""}],
        "22",
    ),
    "rewritten": ([work(2, essay="New.")], "REWRITTEN", [3], "20"),
    "rewritten under a typed mark": (
        [{"written_score": "2"}, work(2, essay="New.")],
        "REWRITTEN",
        [{"written_score": "3"}],
        "20",
    ),
    "unmarked": ([None], "UNMARKED", [0], "17"),
    "a corrupt later copy": ([b"{"], "UNREAD", [{"score": "16"}], "20"),
    "a corrupt copy under a score": ([{"score": "16"}, b"{"], "HIDDEN", [{"score": "15"}], "19"),
    "the grader fails": ([b'{"cells": []}'], "UNREAD", [work()], "24"),
}


@pytest.mark.parametrize("case", CASES)
def test_it_is_held_until_it_is_settled(marked, case):
    doubt, why, remedy, total = CASES[case]
    play(marked, doubt)
    assert (marked.upload(marked.roster), marked.held()) == (["", "0"], {"1": why})
    assert Why[why].remedy.removesuffix(".") in marked.said
    play(marked, remedy)
    assert (marked.upload(marked.roster), marked.held()) == ([total, "0"], {})


@pytest.mark.parametrize(
    ("steps", "total"),
    [
        ([{"exercise_2": "3"}, {"score": "15"}], "19"),
        ([{"exercise_2": "3", "score": "15"}], "19"),
        ([{"score": "20"}, work()], "24"),
        ([{"exercise_2": "3"}, work()], "24"),
        ([work(essay=None)], "21"),
    ],
)
def test_a_choice_of_the_instructors_is_not_held(marked, steps, total):
    play(marked, steps)
    assert marked.upload(marked.roster) == [total, "0"]


def test_a_score_typed_in_an_old_copy_of_the_csv_does_not_hide_what_came_since(marked):
    left_open = marked.table()
    marked.grade({"1": work()})
    marked.save(typed_in(left_open, "1", score="15"))
    assert marked.held() == {"1": "HIDDEN"}


def test_a_blank_essay_is_0_and_a_file_that_is_no_notebook_is_held(term):
    roster = term.file(ROSTER + "3,Cy\n")
    term.grade({"1": work(essay=""), "2": b"{", "3/hw1.pdf": b"%PDF"}, roster=roster)
    term.grade({"1": work(essay="")}, roster=roster)
    assert term.upload(roster) == ["20", "", ""]
    assert term.upload(roster, "hw1", HW1, "--include-held", "--student", "3") == ["0"]
    assert term.upload(roster, "hw1", HW1, "--include-held") == ["20", "0", "0"]
    with pytest.raises(ValueError, match=r"student must be the id of one student .* not '9'"):
        term.upload(roster, "hw1", HW1, "--student", "9")


def test_work_that_matches_nobody_holds_those_who_seem_absent(marked):
    marked.grade({"Bob": work(essay="")})
    assert marked.held() == {"Bob": "UNPLACED", "2": "ABSENT"}
    assert marked.upload(marked.roster) == ["21", ""]


def test_points_lost_to_the_environment_are_held_and_a_flag_is_not(tmp_path):
    lost = Note(Finding.ENVIRONMENT, detail="No module named 'scipy'", exercise=2)
    copied = Note(Finding.COPIED, exercise=1)
    book = a_term(tmp_path, [a_grade("a", "", "x", [lost]), a_grade("b", "", notes=[copied])])
    for cells, count in [({}, 1), ({"exercise_2": "3"}, "none")]:
        type_in(book, "a", **cells)
        write_pages(book.out)
        assert f"need a look: {count}" in words((tmp_path / "g_report.html").read_text("utf-8"))


def test_grade_the_report_and_export_name_the_same_marks(marked, monkeypatch):
    monkeypatch.setattr("lessons_lib.grading.pages.reports.write_pages", write_pages)
    monkeypatch.setattr("lessons_lib.grading.homework.assignment.load_assignments", course)
    marked.type("1", written_score="45")
    status = marked.cells("status")
    command = ["grade", str(marked.unpacked({"Bob": work()})), "--out", str(marked.out)]
    result = CliRunner().invoke(homework_app, command, catch_exceptions=False)
    marked.upload(marked.roster)
    report = words(next(marked.folder.glob("*_report.html")).read_text(encoding="utf-8"))
    assert result.exit_code == 0
    for said in (result.output, marked.said, report):
        named = {why.name for why in Why if why.reason in said}
        assert named == {"RANGE", "UNPLACED", "ABSENT", "UNMARKED"}
        assert "Ada (1): written_score is 45, of 5" in said.replace(" :", ":")
    assert marked.cells("status") == status | {"Bob": "ok"}
