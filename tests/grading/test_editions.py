"""Homework that was handed out by an earlier release is graded as it was."""

import json
import shutil
from pathlib import Path

import pytest

from lessons_lib.grading.homework import assignment as masters
from lessons_lib.grading.homework import editions, templates
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.homework.essays import written_answer
from lessons_lib.grading.homework.rebuild import rebuild
from lessons_lib.grading.results import Finding
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings
from tests.grading.notebooks import FILE, HW1, Submission

RELEASED = Path(__file__).parent / "stored" / "0.1"
NAMES = sorted(path.name for path in (RELEASED / "homework").glob("*.ipynb"))


@pytest.fixture(scope="module")
def reworded(tmp_path_factory):
    """The course, after every given cell has changed and each closing cell has been replaced."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "solutions").mkdir()
    for path in (masters.notebooks_folder() / "solutions").glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if not cell["metadata"]["nbgrader"]["solution"]:
                first, *rest = "".join(cell["source"]).split("\n")
                prose = cell["cell_type"] == "markdown"
                cell["source"] = "\n".join([first, "# Reworded", *([] if prose else rest)])
        last = notebook["cells"][-1]
        last["id"] = last["metadata"]["nbgrader"]["grade_id"] = "another-ending"
        (folder / "solutions" / path.name).write_text(json.dumps(notebook), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(masters, "notebooks_folder", lambda: folder)
        return {f"{each.name}.ipynb": each for each in masters.load_assignments()}


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return Settings(30, 1, tmp_path_factory.mktemp("scratch"))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("keep_ids", [True, False])
def test_no_released_cell_counts_as_edited_or_as_an_essay(reworded, name, keep_ids):
    notebook = json.loads((RELEASED / "homework" / name).read_bytes())
    if not keep_ids:
        notebook["cells"] = [cell | {"id": "", "metadata": {}} for cell in notebook["cells"]]
    assignment = reworded[name]
    rebuilt = rebuild(assignment, read_cells(json.dumps(notebook).encode()))
    assert (rebuilt.notes, rebuilt.answered) == ([], 0)
    answer = written_answer(assignment, rebuilt, assignment.cells("written")[0])
    assert (answer.text, answer.elsewhere) == ("", "")


@pytest.mark.extended
@pytest.mark.parametrize("name", NAMES)
def test_the_released_solutions_in_the_released_template_get_full_marks(reworded, settings, name):
    blank, solved = (
        read_cells((RELEASED / d / name).read_bytes()) for d in ("homework", "solutions")
    )
    cells = [
        theirs if theirs.id.endswith("-answer") else ours for ours, theirs in zip(blank, solved)
    ]
    grade = grade_notebook("학생1", cells, reworded[name], settings)
    assert grade.score == 20, grade.marks
    assert {note.finding for note in grade.notes} == {Finding.COPIED}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """An instructor's clone, with the first assignment in both languages and no edition."""
    for part in ("solutions", "ko/solutions"):
        (tmp_path / part).mkdir(parents=True)
        shutil.copy(masters.notebooks_folder() / part / FILE, tmp_path / part)
    for module in (masters, editions, templates):
        monkeypatch.setattr(module, "notebooks_folder", lambda: tmp_path)
    monkeypatch.setattr(editions, "FOLDER", tmp_path)
    return tmp_path


def replace_in(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_a_recorded_korean_cell_does_not_count_as_edited_once_it_is_reworded(clone):
    def notes():
        cells = read_cells(Submission(blank=True, language="ko").content())
        return rebuild(masters.load_assignments()[0], cells).notes

    spring = editions.record("spring")
    assert spring == [clone / "spring.json", clone / "ko" / "spring.json"]
    replace_in(clone / "ko" / "solutions" / FILE, "import check, hint", "import hint, check")
    assert notes() == []

    [autumn] = editions.record("autumn")
    assert [cell["id"] for cell in json.loads(autumn.read_bytes())[HW1]] == ["hw1-setup"]
    spring[1].unlink()
    assert [note.finding for note in notes()] == [Finding.GIVEN_EDITED]


def test_an_edition_is_never_replaced_or_written_elsewhere(clone):
    (clone / "ko" / "spring.json").write_bytes(b"{}")
    with pytest.raises(FileExistsError, match="spring is recorded already"):
        editions.record("spring")
    with pytest.raises(ValueError, match="plain name"):
        editions.record("ko/autumn")
    assert [path.read_bytes() for path in clone.rglob("*.json")] == [b"{}"]


def test_a_translation_that_lacks_a_cell_is_named(clone, capsys):
    replace_in(clone / "solutions" / FILE, "hw1-how", "hw1-new")
    templates.write_templates()
    assert capsys.readouterr().out.count("only one language has hw1-how, hw1-new") == 1
