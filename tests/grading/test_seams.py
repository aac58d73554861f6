"""The record and the real pages together: what the instructor gives is what the student reads."""

import zipfile
from pathlib import Path

import pytest

from lessons_lib.grading.export import export
from lessons_lib.grading.pages.reports import write_pages
from lessons_lib.grading.store.files import feedback_folder
from tests.grading.term import HW1, HW4, QUESTION, course, table, typed_in, work

STORED = Path(__file__).parent / "stored" / "0.1"
FIRST = table((STORED / "grades.csv").read_bytes())


@pytest.fixture
def term(term, monkeypatch):
    monkeypatch.setattr("lessons_lib.grading.pages.reports.write_pages", write_pages)
    monkeypatch.setattr("lessons_lib.grading.homework.assignment.load_assignments", course)
    return term


def page(term, student):
    return feedback_folder(term.out) / student / f"{HW1}.html"


def redrawn(term, student):
    term.book.sync()
    write_pages(term.out)
    return page(term, student).read_text(encoding="utf-8")


def test_a_first_releases_term_is_graded_again_marked_and_exported(term):
    term.save(typed_in(FIRST, "007", exercise_2="1.5"))
    term.grade({"학생1": work(), "007": work(2)})
    term.mark("007", HW1, QUESTION, 3, "Give an example.")
    upload = term.folder / "upload.csv"
    export(term.file("id,name\n1,학생1\n007,학생7\n"), term.out, "hw1", "HW1", upload)
    # The first release's score of 17 for 007 was not typed, but it is what the CSV said.
    assert [row[2] for row in table(upload.read_bytes())] == ["HW1", "24.5", "20"]
    assert all(words in redrawn(term, "학생1") for words in ("24.5 of 25", "잘했어요"))
    assert all(words in redrawn(term, "007") for words in ("20 of 25", "Give an example."))
    term.type("007", score="")
    assert "21.5 of 25" in redrawn(term, "007")


def test_what_is_taken_back_from_an_imported_row_leaves_its_page(term):
    term.save(FIRST)
    page(term, "007").parent.mkdir(parents=True)
    old = "<p>The first release's feedback.</p>"
    page(term, "007").write_text(old, encoding="utf-8")
    assert redrawn(term, "007") == old

    term.type("007", written_score="1", comment="Meant for another student.")
    assert "Meant for another student." in redrawn(term, "007")
    term.type("007", written_score="", comment="")
    assert "Meant for another student." not in redrawn(term, "007")
    [backup] = page(term, "007").parent.glob("*.backup-*")
    assert backup.read_text(encoding="utf-8") == old


def test_a_page_whose_record_is_lost_is_backed_up_before_it_is_drawn_again(term):
    term.grade({"학생1": work(essay="The only copy of this essay.")})
    next(term.folder.glob("*.sqlite")).unlink()
    term.type("학생1", written_score="4")
    with pytest.warns(UserWarning, match="lost its record"):
        assert "24 of 25" in redrawn(term, "학생1")
    [backup] = page(term, "학생1").parent.glob("*.backup-*")
    assert "The only copy of this essay." in backup.read_text(encoding="utf-8")


def test_namesakes_get_their_own_pages_through_two_moodle_assignments(term):
    header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\n"
    for name, numbers in {HW1: {"a": 11, "b": 12}, HW4: {"a": 22, "b": 21}}.items():
        lines = [f"Participant {n},학생1,{s}@example.org,,,25.00,\n" for s, n in numbers.items()]
        roster = term.file(header + "".join(lines))
        files = {
            f"학생1_{number}_assignsubmission_file_/{name}.ipynb": work(essay=f"{name} by {who}")
            for who, number in numbers.items()
        }
        term.grade(term.archive(files), roster=roster)
        term.mark("b@example.org", name, f"{name[:3]}-written-answer", 0)
        term.type("a@example.org", name, written_score="4.5", comment=f"On {name}")
        result = export(roster, term.out, name, "Grade", term.folder / "upload.csv")
        _, *rows = table((term.folder / "upload.csv").read_bytes())
        assert [(row[4], row[6]) for row in rows] == [("24.5", f"On {name}"), ("20", "")]
        with zipfile.ZipFile(result.feedback) as archive:
            for who, number in numbers.items():
                text = archive.read(f"학생1_{number}_assignsubmission_file_/feedback.html").decode()
                assert f"{name} by {who}".replace("_", "") in text.replace("_", "")
                assert (f"On {name}" in text) == (who == "a")
    assert len(term.book.entries()) == 4


def test_namesakes_get_their_own_pages_through_two_canvas_assignments(term):
    roster = term.file(
        "Student,ID,SIS User ID,Section,hw1 (7),hw4 (8)\n    Points Possible,,,,25,25\n"
        "학생1,101,1,A,,\n학생1,102,2,A,,\n"
    )
    for name, marked in {HW1: "101", HW4: "102"}.items():
        term.grade(term.archive({f"학생1_{n}_5_{name}.ipynb": work() for n in (101, 102)}))
        term.type(marked, name, written_score="4.5")
        result = export(roster, term.out, name, name[:3], term.folder / f"{name}.csv")
        cells = [row[4:] for row in table((term.folder / f"{name}.csv").read_bytes())[2:]]
        assert cells == [["24.5" if student == marked else ""] for student in ("101", "102")]
        with zipfile.ZipFile(result.feedback) as archive:
            assert b"24.5 of 25" in archive.read(f"학생1_{marked}_5_feedback.html")
