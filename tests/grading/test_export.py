"""Marks and feedback, back to a mock of each LMS."""

import zipfile

import pytest

from tests.grading import lms
from tests.grading.term import HW1, HW4, QUESTION, saved, table, work


def export(term, roster, column, assignment="hw1", out=None):
    return term.export(roster, column, assignment, out=out), term.said


def changes(before, after, separator=","):
    """The cells of `after` that differ, by their (row, column) in `before`."""
    old, new = table(before.read_bytes(), separator), table(after, separator)
    columns = [old[0].index(heading) for heading in new[0]]
    return {
        (row, column): cell
        for row, (was, now) in enumerate(zip(old, new, strict=True))
        for column, cell in zip(columns, now, strict=True)
        if was[column] != cell
    }


def pages(term, taken_by):
    with zipfile.ZipFile(term.folder / "upload_feedback.zip") as archive:
        return {taken_by(name): archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def canvas(term):
    roster = term.file(lms.CANVAS_SHEET)
    term.grade(lms.CANVAS_FILES, roster=roster)
    return roster


@pytest.mark.parametrize("column", ["Homework 1 (77)", "homework 1"])
def test_canvas_gets_one_column_and_its_pages(term, canvas, column):
    term.type("101", written_score="4.5", exercise_5="6")
    sheet, said = export(term, canvas, column)
    assert table(sheet)[0] == [*table(canvas.read_bytes())[0][:5], "Homework 1 (77)"]
    assert changes(canvas, sheet) == {(3, 5): "23.5", (5, 5): "0"}
    assert "not marked. Mark it, with lessons homework mark:\n  김, 하늘 (102)\n\n" in said
    assert "given 0:\n  Lovelace, Ada (103)\n\n" in said
    assert "(101)" not in said
    assert pages(term, lms.canvas_takes) == {("101", "5001"): "101: 23.5"}


def test_moodle_gets_marks_comments_and_its_pages(term):
    roster = term.file(lms.moodle_sheet().replace("-,-,\n", "-,-,Theirs\n", 1))
    term.grade(lms.moodle_files(), roster=roster)
    term.mark("s1@example.org", HW1, QUESTION, 4.5, "<s> is a token.\n좋아요")
    term.type("s2@example.org", written_score="1", comment="- see me", private="not for them")
    sheet, _ = export(term, roster, "Grade")
    assert changes(roster, sheet) == {
        (1, 4): "24.5",
        (1, 9): "Theirs<br>&lt;s&gt; is a token.<br>좋아요",
        (2, 4): "18",
        (2, 9): "- see me",
        (3, 4): "0",
    }
    assert pages(term, lms.moodle_takes) == {
        11: "s1@example.org: 24.5",
        12: "s2@example.org: 18.0",
        13: "s3@example.org: 0",
    }
    assert export(term, term.file(sheet), "Grade")[0] == sheet
    assert "fresh worksheet" in term.said
    assert "Allow updating records that have been modified more recently" in term.said

    term.mark("s1@example.org", HW1, QUESTION, 4.5, "Better put.")
    term.type("s2@example.org", comment="")
    uploaded = term.file(sheet)
    assert changes(uploaded, export(term, uploaded, "Grade")[0]) == {
        (1, 9): "Theirs<br>Better put.",
        (2, 9): "",
    }


@pytest.mark.parametrize("numbers", [(21, 22, 23), (12, 11, 13)])
def test_another_assignments_worksheet_is_refused(term, numbers):
    first = term.file(lms.moodle_sheet())
    term.grade(lms.moodle_files(), roster=first)
    term.grade(
        lms.moodle_files(numbers, f"{HW4}.ipynb"), roster=term.file(lms.moodle_sheet(numbers))
    )
    with pytest.raises(ValueError, match=f"is the worksheet of {HW1}; download that of {HW4}"):
        export(term, first, "Grade", "hw4")
    with pytest.raises(ValueError, match="is the worksheet of another assignment"):
        export(term, term.file(lms.moodle_sheet((31, 32, 33))), "Grade", "hw4")
    assert not list(term.folder.glob("upload*"))


@pytest.mark.parametrize("heading", ["Scale", "Шкала"])
def test_a_worksheet_that_is_graded_by_a_scale_is_refused(term, heading):
    sheet = lms.moodle_sheet().replace("Maximum Grade", heading).replace("25.00", '"Fail\nPass"')
    term.grade(lms.moodle_files(), roster=term.file(sheet))
    with pytest.raises(ValueError, match=r"graded by a scale.*Point, with a maximum of 25"):
        export(term, term.file(sheet), "Grade")


def test_a_class_graded_with_no_roster_is_matched_by_its_numbers(term):
    term.grade(lms.moodle_files((12, 11)))
    roster = term.file(lms.moodle_sheet())
    sheet, said = term.export(roster, "Grade", HW1, "--include-held"), term.said
    assert changes(roster, sheet) == {(1, 4): "17", (2, 4): "20"}
    assert "no row in the grades:\n  Ada O'Lovelace" in said


def test_a_name_that_two_share_is_never_guessed(term):
    term.grade({"김하늘": work(), "Ada Lovelace": work(2, essay=""), "Guest": work()})
    roster = term.file(lms.CANVAS_SHEET)
    sheet, said = export(term, roster, "Homework 1")
    assert changes(roster, sheet) == {(5, 5): "17"}
    assert "not on the sheet:\n  Guest\n  김하늘\n" in said
    assert "(101)" in said
    assert "(102)" in said


def test_a_mark_on_the_sheet_gives_way_only_to_a_whole_one(term, canvas):
    sheet, said = export(term, canvas, "Homework 4")
    assert changes(canvas, sheet) == {}
    assert "Lovelace, Ada (103): EX" in said
    term.type("101", written_score="5")
    term.type("102", score="=C2+1")
    sheet, said = export(term, canvas, "Homework 4")
    assert changes(canvas, sheet) == {(3, 6): "25"}
    assert "김, 하늘 (101): 7.00" in said
    assert "김, 하늘 (102): score is =C2+1" in said


def test_the_sheet_keeps_its_separator_its_decimal_mark_and_its_text(term, canvas):
    text = lms.CANVAS_SHEET.replace("25.00", '"100,00"').replace(",B,", ',"=e\u0301\r\n2",')
    roster = term.file(saved(table(text.encode()), ";", "utf-8"))
    term.type("101", written_score="4.5")
    sheet, said = export(term, roster, "Homework 1")
    assert changes(roster, sheet, ";") == {(3, 5): "24,5", (5, 5): "0"}
    assert sheet.startswith(b"Student;")
    assert "out of 100 and the assignment out of 25" in said


def test_a_plain_list_gains_the_column(term):
    term.grade({"7": work(2, essay="")})
    sheet, _ = export(term, term.file("id,name\n7,Ada\n"), "hw1")
    assert table(sheet) == [["id", "name", "hw1"], ["7", "Ada", "17"]]
    assert not list(term.folder.glob("*.zip"))


def test_what_is_wrong_is_named_and_nothing_is_written(term, canvas):
    for column in ("Homework 9", "ID"):
        with pytest.raises(ValueError, match=r"column must name .*'Homework 1 \(77\)'"):
            export(term, canvas, column)
    with pytest.raises(ValueError, match="no grades for hw4"):
        export(term, canvas, "Homework 4", assignment="hw4")
    with pytest.raises(ValueError, match="another file than the grades"):
        export(term, canvas, "Homework 1", out=term.out)
    term.out = term.folder / "nothing.csv"
    with pytest.raises(OSError, match=r"there is no .*nothing\.csv"):
        export(term, canvas, "Homework 1")
    assert not list(term.folder.glob("upload*"))
