"""One class that holds every kind of submission, graded through the command."""

import csv
import re
import unicodedata

import pytest
from typer.testing import CliRunner

from lessons_lib.grading.commands import homework_app
from tests.grading.notebooks import FILE, HW1, Submission

pytestmark = pytest.mark.extended

ANSWER, CHECK = "hw1-encode-from-left-answer", "hw1-encode-from-left-check"  # 3 points of 20
WRONG = "return []"
MARKUP = "<script>alert(1)</script> & <img src=x onerror=alert(2)>"
FLOOD = "import time\nwhile True: print('x' * 100_000); display(1); time.sleep(0.001)"
UNSTOPPABLE = """\
import signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
while True:
    time.sleep(1)"""


def with_another_kernel():
    submission = Submission()
    submission.notebook["metadata"]["kernelspec"] = {"name": "conda-env-mine", "language": "R"}
    return submission


def kinds():
    """For each student: the submission, its score and its status."""
    S = Submission
    return {
        "Ada Lovelace": (S(), 20, "ok"),
        "김하늘": (S().first_does(WRONG), 17, "ok"),
        "=1+1": (S(blank=True), 0, "not started"),
        "warns": (
            S().first_does("import numpy, sys; numpy.log(0); sys.stderr.write('!')"),
            20,
            "ok",
        ),
        "another kernel": (with_another_kernel().strip_ids(), 20, "ok"),
        "markup": (
            S().first_does(f"raise KeyError('{MARKUP}')").set("hw1-written-answer", MARKUP),
            17,
            "ok",
        ),
        "helpers": (
            S()
            .first_does("above(); below()")
            .add("def above(): pass\ndef check(): pass\ninput()", after="hw1-setup")
            .add("def below(): pass", after="hw1-handing-in"),
            20,
            "ok",
        ),
        "syntax error": (S().first_does("if if"), 17, "ok"),
        "exits": (S().add("exit()", after=ANSWER), 20, "ok"),
        "deleted test": (S().delete(CHECK), 20, f"test cell deleted ({CHECK})"),
        "edited test": (
            S().first_does(WRONG).set(CHECK, "print('Correct')"),
            17,
            f"test cell edited ({CHECK})",
        ),
        "deleted answer": (S().delete(ANSWER), 17, f"answer cell deleted ({ANSWER})"),
        "loop": (S().first_does("while True: pass"), 17, "endless loop or timeout (exercise 2)"),
        "sleeps": (
            S().first_does("import time; time.sleep(600)"),
            17,
            "endless loop or timeout (exercise 2)",
        ),
        "unstoppable": (
            S().add(UNSTOPPABLE, after=ANSWER),
            20,
            "endless loop or timeout (added cell)",
        ),
        "crash": (S().first_does("import os; os._exit(1)"), 17, "kernel died (exercise 2)"),
        "chatty": (S().first_does("print('x' * 100_000)"), 20, "output flood (exercise 2)"),
        "flood": (
            S().add(FLOOD, after=ANSWER),
            20,
            "endless loop or timeout (added cell); output flood (added cell)",
        ),
        "borrows": (
            S()
            .add("from lessons_lib.tokenization import TrieTokenizer as T", after="hw1-setup")
            .first_does("return T(tokens).encode(text)"),
            20,
            "flagged: calls lessons_lib.tokenization.trie.TrieTokenizer (exercise 2)",
        ),
    }


ODD_FILES = {
    "renamed": (20, "renamed (hw1 (1).ipynb)"),
    "corrupt": (0, f"corrupt notebook ({FILE})"),
    "이봄": (0, "missing notebook"),
}
EXPECTED = {student: tuple(rest) for student, (_, *rest) in kinds().items()} | ODD_FILES


def snapshot(folder):
    return {p: (p.is_file() and p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The folder with the results. Grading must leave the submissions as they were."""
    folder = tmp_path_factory.mktemp("grading") / "가을 학기"
    submissions = folder / "submissions"
    for student, (submission, _, _) in kinds().items():
        submission.save(submissions / student)
    Submission().add("open('notes.txt', 'w').close()", after=ANSWER).save(
        submissions / "renamed", "hw1 (1).ipynb"
    )
    (submissions / "corrupt").mkdir()
    (submissions / "corrupt" / FILE).write_bytes(Submission().content()[:2000])
    (submissions / unicodedata.normalize("NFD", "이봄")).mkdir()

    before = snapshot(submissions)
    arguments = ["grade", str(submissions), "--out", str(folder / "grades.csv"), "--timeout", "15"]
    result = CliRunner().invoke(homework_app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert snapshot(submissions) == before
    return folder


@pytest.fixture(scope="module")
def rows(graded):
    with (graded / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def _without_likeness(status):
    """Most of this class handed in the same answers."""
    return re.sub("(; )?flagged: much like the work of .*", "", status) or "ok"


def feedback(graded, student):
    return (graded / "grades_feedback" / student / f"{HW1}.html").read_text(encoding="utf-8")


def test_the_csv_has_a_row_for_each_student(rows):
    assert rows[0][:5] == ["student", "assignment", "score", "max_score", "status"]
    found = {row[0]: (float(row[2]), _without_likeness(row[4])) for row in rows[1:]}
    assert "flagged: much like the work of" in rows[1][4] + rows[2][4]
    assert found == {name.replace("=", "'="): result for name, result in EXPECTED.items()}
    assert len(rows) == 1 + len(EXPECTED)
    assert {(row[1], row[3]) for row in rows[1:]} == {(HW1, "20")}


def test_each_student_has_a_page_that_explains_the_marks(graded):
    assert len(list(graded.glob("grades_feedback/*/*.html"))) == len(EXPECTED)
    assert "The smallest input that shows it" in feedback(graded, "김하늘")
    assert "SyntaxError" in feedback(graded, "syntax error")
    assert "crashed Python" in feedback(graded, "crash")
    assert "ran out of time" in feedback(graded, "sleeps")
    assert len(feedback(graded, "flood")) < 20_000


def test_feedback_does_not_show_the_solution(graded):
    assert "max(matches, key=len)" in feedback(graded, "Ada Lovelace")  # her own code
    assert "max(matches, key=len)" not in feedback(graded, "=1+1")
    assert "For the marker" not in feedback(graded, "=1+1")


def test_written_answers_are_on_one_page_with_the_rubric(graded):
    page = (graded / "grades_written.html").read_text(encoding="utf-8")
    assert "<th>Rubric</th>" in page
    assert all(f"<h3>{student}</h3>" in page for student in EXPECTED)
    assert "YOUR ANSWER HERE" not in page


def test_what_a_student_types_stays_text(graded):
    for page in (feedback(graded, "markup"), (graded / "grades_written.html").read_text("utf-8")):
        assert "&lt;script&gt;alert(1)" in page
        assert "<script" not in page
        assert "<img" not in page
