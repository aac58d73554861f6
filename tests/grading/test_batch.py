"""Grading from end to end, and what it refuses before it starts."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from lessons_lib.grading import grade
from lessons_lib.grading.results import Finding
from tests.grading.notebooks import FILE, HW1, Submission

STORED = Path(__file__).parent / "stored"


def test_a_notebook_saved_from_the_first_release_still_gets_its_marks(tmp_path):
    """JupyterLab saved this one, with exercise 5 wrong. Never change it to make the test pass."""
    (tmp_path / "class" / "김하늘").mkdir(parents=True)
    shutil.copy(STORED / f"{HW1}.json", tmp_path / "class" / "김하늘" / FILE)
    [result] = grade(tmp_path / "class", tmp_path / "grades.csv")
    assert [mark.score for mark in result.marks] == [2, 3, 4, 4, 0]
    assert (result.student, result.score, result.max_score) == ("김하늘", 13, 20)
    assert result.status == "ok"
    assert result.marks[4].feedback.startswith("This is longest match.")
    [answer] = result.written.values()
    assert answer.endswith("토큰 <s> is not 토큰.")


def test_a_korean_notebook_saved_from_version_0_2_still_gets_its_marks(tmp_path):
    """JupyterLab saved this one, with exercise 5 not started. Never change it either."""
    (tmp_path / "class" / "학생1").mkdir(parents=True)
    shutil.copy(STORED / "0.2" / "hw1_in_korean.json", tmp_path / "class" / "학생1" / FILE)
    [result] = grade(tmp_path / "class", tmp_path / "grades.csv")
    assert [mark.score for mark in result.marks] == [2, 3, 4, 4, 0]
    # Its answers are the solutions, with an idle statement added.
    assert (result.language, {note.finding for note in result.notes}) == ("ko", {Finding.COPIED})
    [answer] = result.written.values()
    assert answer.endswith("모델은 id를 받으므로 구별합니다.")


@pytest.mark.extended
def test_the_kernel_is_this_python(tmp_path, monkeypatch):
    decoy = tmp_path / "jupyter" / "kernels" / "python3"
    decoy.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Python 3", "language": "python"}
    (decoy / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    line = f"assert sys.prefix == {sys.prefix!r}"
    Submission().first_does(f"import sys; {line}").save(tmp_path / "class" / "Ada")
    [result] = grade(tmp_path / "class", tmp_path / "grades.csv", seed=77)
    assert result.score == 20


@pytest.fixture
def absent(tmp_path):
    """A class of one who handed in nothing, so that no kernel is needed."""
    (tmp_path / "class" / "Ada").mkdir(parents=True)
    return tmp_path / "class"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"assignment": "hw99"}, f"assignment must be one of {HW1}.*not 'hw99'"),
        ({"timeout": 0}, "timeout must be .* not 0"),
        ({"seed": -1}, "seed must be .* not -1"),
        ({}, "submissions must hold homework notebooks"),
    ],
)
def test_bad_options_are_named(absent, options, message):
    with pytest.raises(ValueError, match=message):
        grade(absent, absent.parent / "grades.csv", **options)
    assert list(absent.parent.iterdir()) == [absent]


def test_bad_paths_are_named(absent, tmp_path):
    with pytest.raises(OSError, match=r"submissions must be a folder.*nowhere"):
        grade(tmp_path / "nowhere", tmp_path / "grades.csv")
    with pytest.raises(ValueError, match="a folder for each student"):
        grade(absent / "Ada", tmp_path / "grades.csv")
    with pytest.raises(OSError, match="out must be a file"):
        grade(absent, tmp_path)
    with pytest.raises(ValueError, match="out must be a CSV"):
        grade(absent, tmp_path / "grades.xlsx")
    with pytest.raises(ValueError, match="outside the students' folders"):
        grade(absent, absent / "Ada" / "grades.csv")


def test_another_file_is_not_overwritten(absent, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_bytes(b"name,email\n")
    with pytest.raises(ValueError, match="choose another name"):
        grade(absent, roster, assignment="hw1")
    assert roster.read_bytes() == b"name,email\n"


def test_the_feedback_folder_is_not_taken_for_a_student(absent):
    for _ in range(2):
        grades = grade(absent, absent / "grades.csv", assignment="hw1")
    assert [(each.student, each.status) for each in grades] == [("Ada", "missing notebook")]


def test_a_notebook_in_no_folder_is_reported(absent, tmp_path):
    Submission().save(absent, "Bo.ipynb")
    with pytest.warns(UserWarning, match=r"not graded.*Bo\.ipynb"):
        grade(absent, tmp_path / "grades.csv", assignment=HW1)


def test_a_fault_in_one_submission_does_not_stop_the_batch(absent, tmp_path, monkeypatch):
    Submission().save(absent / "Aaron")
    monkeypatch.setattr(
        "lessons_lib.grading.running.autograde.grade_notebook", lambda *_, **__: 1 / 0
    )
    aaron, ada = grade(absent, tmp_path / "grades.csv")
    assert aaron.status.startswith("not graded (ZeroDivisionError")
    assert ada.status == "missing notebook"


def test_a_page_with_the_instructors_comments_is_backed_up(absent, tmp_path):
    folder = tmp_path / "grades_feedback" / "Ada"
    for _ in range(2):
        grade(absent, tmp_path / "grades.csv", assignment="hw1")
    [page] = folder.iterdir()
    edited = page.read_bytes().replace(b"</body>", b"See me after class.</body>")
    page.write_bytes(edited)
    grade(absent, tmp_path / "grades.csv", assignment="hw1")
    assert (folder / f"{HW1}.backup-1.html").read_bytes() == edited
