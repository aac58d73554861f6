"""Grades that earlier releases stored. Never write these files again to make a test pass.

`0.1/` is the first release's own output, after a score, a written score and a comment were typed
in and the class was graded again. `record-1/` is a term in version 1 of the record.
`record-1-corrected/` and `record-2/` are one term in versions 1 and 2: an exercise was corrected
after a score was typed, and an essay was rewritten after its points were.
"""

import shutil
from pathlib import Path

import pytest

from lessons_lib.grading.store.files import feedback_folder, record_file
from tests.grading.term import HW1, HW4, QUESTION, table, typed_in, work

STORED = Path(__file__).parent / "stored"
FIRST = table((STORED / "0.1" / "grades.csv").read_bytes())


def test_the_first_releases_csv_is_taken_in_with_every_value_as_it_was(term):
    term.save(FIRST)
    term.grade({f"학생1/{HW4}.ipynb": work()})
    assert [row[: len(FIRST[0])] for row in term.table()[: len(FIRST)]] == FIRST
    totals = {each.student.id: each.total for each in term.book.entries() if each.imported}
    assert totals == {"007": 17, "=1+1": 0, "학생1": 24.5, "학생2": 18.5, "학생3": 0}


def test_it_reads_the_same_with_other_headings_and_number_formats(term):
    header, *lines = FIRST
    lines = [[{"9": "9.0", "4.5": "4.50E+00"}.get(cell, cell) for cell in line] for line in lines]
    term.save([[name.replace("_", " ").title() for name in header], *lines])
    term.book.sync()
    found = {each.student.id: (each.total, each.seed) for each in term.book.entries()}
    assert (found["학생1"], found["학생2"]) == ((24.5, 9), (18.5, 9))


def test_its_seed_and_its_marks_outlast_late_work(term):
    term.save(FIRST)
    term.grade({"학생1": None, "학생3": work(5), "=1+1": work()})
    assert {seed for _, seed in term.runs} == {9}
    cells = term.cells("score", "written_score", "comment")
    assert cells["학생1"] == ("20", "4.5", "잘했어요")
    assert (cells["학생3"][0], cells["'=1+1"][0]) == ("13", "20")


def test_points_that_may_have_been_typed_in_it_stand(term):
    rows = typed_in(FIRST, "007", exercise_2="3", score="20")
    term.save(typed_in(rows, "학생2", exercise_2="1.5", score="19"))
    with pytest.warns(UserWarning, match="007, .*exercise_2 earns 0; the CSV's 3 stands"):
        term.grade({"007": work(2), "학생2": work(2)})
    cells = term.cells("exercise_2", "score")
    assert (cells["007"], cells["학생2"]) == (("3", "20"), ("1.5", "19"))


def test_its_feedback_page_shows_which_points_were_taken_off_by_hand(term):
    term.save(typed_in(FIRST, "학생1", exercise_5="0", score="13"))
    page = feedback_folder(term.out) / "학생1" / f"{HW1}.html"
    page.parent.mkdir(parents=True)
    shutil.copy(STORED / "0.1" / "feedback.html", page)
    term.grade({"학생1": work()})
    assert term.cells("score", "set_by_hand")["학생1"] == ("13", "exercise_5 written_score")


@pytest.mark.parametrize("first_folder", ["007", "학생9"])
def test_a_name_that_excel_took_for_a_number_is_one_student(term, first_folder):
    term.save([["7", *row[1:]] if row[0] == "007" else row for row in FIRST])
    for student in (first_folder, "007"):
        term.grade({student: work(2)})
    assert "7" not in term.cells("score")
    assert term.cells("score")["007"] == "17"


def test_a_roster_finds_its_students_and_renames_none(term):
    term.save(FIRST)
    term.grade({f"a_101_5_{HW4}.ipynb": work()}, roster=term.file("id,name\n101,학생1\n"))
    assert [row[0] for row in term.table()] == [*(row[0] for row in FIRST), "학생1"]


def test_a_name_that_excel_lost_is_found_among_the_folders_or_asked_for(term):
    term.save([["???", *row[1:]] if row[0] == "007" else row for row in FIRST])
    with pytest.raises(ValueError, match="line 2: cannot tell who"):
        term.grade({"Ada": work()})
    term.grade({"김하늘": None}, assignment="hw1")
    assert term.cells("score")["김하늘"] == "17"


def test_the_first_releases_csv_left_open_undoes_nothing(term):
    term.save(FIRST)
    term.grade({"학생3": work()})
    term.save(typed_in(FIRST, "학생3", written_score="2"))
    term.book.sync()
    assert term.cells("score", "status", "written_score")["학생3"] == ("20", "ok", "2")


def test_a_version_1_record_opens_whole(term):
    shutil.copy(STORED / "record-1" / "grades.csv", term.out)
    shutil.copy(STORED / "record-1" / "grades_record.sqlite", record_file(term.out))
    before = term.table()
    term.book.sync()
    assert [row[: len(before[0])] for row in term.table()] == before

    entries = {each.student.id: each for each in term.book.entries()}
    assert {key: (each.student.name, each.total, each.late) for key, each in entries.items()} == {
        "101": ("학생1", 17.5, False),
        "102": ("학생2", 22.5, True),
        "103": ("학생3", 0, False),
    }
    first, second = entries["101"], entries["102"]
    assert first.written_marks[QUESTION].comment == "좋은 예입니다."
    assert first.grade.answers[0].text.endswith("토큰 <s> is not 토큰.")
    assert "This is longest match." in first.grade.marks[4].feedback
    assert (second.set_by_hand, second.comment) == (["exercise_2", "written_score"], "- see me")
    assert second.lms_name == "학생2_LATE_102_5002_feedback.html"

    term.grade({"학생3_103_5003_hw1.ipynb": work()})
    assert (term.runs, term.cells("score")["103"]) == ([("103", 9)], "20")


@pytest.mark.parametrize("folder", ["record-1-corrected", "record-2"])
def test_a_stored_term_opens_whole_with_its_doubts_and_its_order_of_copies(term, folder):
    shutil.copy(STORED / folder / "grades.csv", term.out)
    shutil.copy(STORED / folder / "grades_record.sqlite", record_file(term.out))
    before = term.table()
    assert term.held() == {"101": "HIDDEN", "102": "REWRITTEN"}
    assert term.table() == before
    assert [(each.total, each.comment) for each in term.book.entries()] == [
        (19, "늦었습니다"),
        (23, ""),
        (0, ""),
    ]
    with pytest.warns(UserWarning, match="the LMS has a later copy"):
        term.grade({"학생2_102_5002_hw1.ipynb": work(5)})
    assert term.cells("score")["102"] == "20"
