"""Finding a student's notebook and rebuilding it. No kernel runs here."""

import copy

import pytest

from lessons_lib.course import notebooks_folder
from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.rebuild import rebuild
from lessons_lib.grading.intake.archives import in_folder
from lessons_lib.grading.intake.notebooks import copies_of, read_notebooks
from tests.grading.notebooks import FILE, Submission

ANSWER, CHECK = "hw1-completions-answer", "hw1-completions-check"


@pytest.fixture(scope="module")
def course():
    return load_assignments()


@pytest.fixture
def find(course, tmp_path):
    def find(submission=None, name=FILE):
        if submission:
            submission.save(tmp_path, name)
        notebooks, notes = copies_of(read_notebooks(list(in_folder(tmp_path)), course), course[0])
        rebuilt = rebuild(course[0], notebooks[0].cells) if notebooks else None
        return rebuilt, [str(note) for note in notes + (rebuilt.notes if rebuilt else [])]

    return find


def code(rebuilt):
    return [cell.source for cell in rebuilt.cells if cell.is_code]


@pytest.mark.parametrize("name", ["hw1 (1).ipynb", "숙제.ipynb", "hw2.ipynb", "hw1.ipynb.json"])
def test_a_notebook_is_known_by_its_cells(find, name):
    rebuilt, findings = find(Submission(), name)
    assert (rebuilt.answered, findings) == (6, [f"renamed ({name})"])


def test_of_several_copies_the_fullest_comes_first(find, tmp_path):
    Submission().save(tmp_path / "final", "mine.ipynb")
    Submission().save(tmp_path / ".ipynb_checkpoints")
    rebuilt, findings = find(Submission(blank=True))
    assert (rebuilt.answered, findings) == (6, [])


@pytest.mark.parametrize(
    "content",
    [b"", b"{", b"[]", b'{"cells": 3}', b'{"cells": [1]}', b"\x89PNG\xff", b"[" * 10**5],
    ids=lambda content: repr(content[:16]),
)
def test_a_corrupt_file_is_named(find, tmp_path, content):
    (tmp_path / FILE).write_bytes(content)
    assert find() == (None, [f"corrupt notebook ({FILE})"])


def test_a_lesson_or_an_archive_handed_in_by_mistake_is_named(find, tmp_path):
    lesson = notebooks_folder() / "03_bpe_training.ipynb"
    (tmp_path / lesson.name).write_bytes(lesson.read_bytes())
    (tmp_path / "hw1.zip").write_bytes(b"PK")
    others = ["not recognised (03_bpe_training.ipynb)", "not recognised (hw1.zip)"]
    assert find() == (None, ["missing notebook", *others])


def test_a_bom_and_windows_line_ends_change_nothing(find, tmp_path):
    expected = find(Submission())
    (tmp_path / FILE).write_bytes(
        b"\xef\xbb\xbf" + Submission().content().replace(rb"\n", rb"\r\n")
    )
    assert find() == expected


def test_lost_ids_and_moved_cells_change_nothing(find):
    expected = code(find(Submission())[0])
    submission = Submission().strip_ids()
    submission.cells.reverse()
    rebuilt, findings = find(submission)
    assert (code(rebuilt), findings) == (expected, [])


def test_the_masters_test_replaces_an_edited_or_deleted_one(find):
    def tests(submission):
        return [cell.source for cell in find(submission)[0].cells if cell.role == "test"]

    for submission in (Submission().delete(CHECK), Submission().set(CHECK, "pass")):
        assert tests(submission) == tests(Submission())


def test_points_come_from_the_master(find):
    submission = Submission()
    submission.cells[submission.position(CHECK)]["metadata"]["nbgrader"]["points"] = 100
    rebuilt, _ = find(submission)
    assert sum(cell.points for cell in rebuilt.cells if cell.role == "test") == 20


def test_a_pasted_copy_of_a_cell_runs_as_the_students_own(find):
    submission = Submission()
    pasted = copy.deepcopy(submission.cells[submission.position(ANSWER)])
    submission.cells.insert(submission.position(CHECK), pasted | {"id": "x", "source": "second"})
    sources = code(find(submission)[0])
    at = sources.index("second")
    assert sources[at - 1].startswith("def completions")
    assert "hidden_test" in sources[at + 1]


def test_an_import_typed_into_a_given_cell_is_kept(find):
    rebuilt, findings = find(Submission().set("hw1-setup", "import math"))
    assert code(rebuilt)[0] == "import math"
    assert findings == ["given cell edited (hw1-setup)"]
