"""What every lesson must have, read from the stored notebooks."""

import re

import nbformat
import pytest

from lessons_lib.course import notebooks_folder
from lessons_lib.exercises.exercise import all_exercises
from tests.notebooks.lessons import LESSONS, read, read_stored

NOTEBOOKS = [p for p in sorted(notebooks_folder().rglob("*.ipynb")) if "checkpoint" not in p.name]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def source(path, kind):
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == kind)


@each(NOTEBOOKS)
def test_it_is_valid_and_stored_without_outputs(path):
    notebook = read_stored(path)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@each(NOTEBOOKS)
def test_its_links_to_other_files_lead_somewhere(path):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", source(path, "markdown")):
        assert (path.parent / target).exists(), target


@each(LESSONS[1:])
def test_it_has_the_shape_of_a_lesson(path):
    prose, code = source(path, "markdown"), source(path, "code")
    assert prose.startswith(f"# {path.name[:2]} · ")
    assert re.search(r"\*\*Time:\*\* about \d+ minutes", prose)
    for part in ["**Predict", "## Test this", "## Exercises", "## Recap", "## Sources"]:
        assert part in prose
    for part in ["show_source(", "_widget("]:
        assert part in code


@each(LESSONS)
def test_it_is_not_a_test_suite(path):
    assert len(re.findall(r"^\s*assert\b", source(path, "code"), flags=re.MULTILINE)) <= 2


@each(LESSONS[1:])
def test_it_sets_its_exercises_from_the_bank(path):
    checked = set(re.findall(r'\bcheck\("([^"]+)"', source(path, "code")))
    assert checked == {name for name in all_exercises() if name.startswith(f"{path.name[:2]}.")}
    assert 2 <= len(checked) <= 3


@each(LESSONS[1:])
def test_it_asks_its_own_questions_just_before_the_recap(path):
    cells = read(path).cells
    before = cells[[cell.id for cell in cells].index("recap") - 1]
    assert before.source.endswith(f'quiz("{path.name[:2]}")')
