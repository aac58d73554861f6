"""What must hold for every assignment in notebooks/solutions."""

import re
import shutil

import nbformat
import pytest

from lessons_lib._language import LANGUAGES
from lessons_lib.course import in_language, notebooks_folder
from lessons_lib.exercises.exercise import all_exercises
from lessons_lib.grading import grade
from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.templates import template_text
from lessons_lib.grading.results import Finding
from tests.notebooks.lessons import read, read_stored

SOLUTIONS = notebooks_folder() / "solutions"
HOMEWORK = notebooks_folder() / "homework"
NAMES = sorted(path.stem for path in SOLUTIONS.glob("*.ipynb"))
HEADING = re.compile(r"## \d+\. .+ \((\d+) points, about (\d+) minutes\)\n")


@pytest.fixture(scope="module")
def course():
    return {assignment.name: assignment for assignment in load_assignments()}


@pytest.fixture(params=NAMES)
def assignment(course, request):
    return course[request.param]


def names_in(language, part):
    folder = in_language(notebooks_folder(), language) / part
    return sorted(path.stem for path in folder.glob("*.ipynb"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_template_has_a_solution(language):
    assert names_in(language, "homework") == names_in(language, "solutions") != []


@pytest.mark.parametrize(
    ("language", "name"),
    [
        pytest.param(each, name, marks=[pytest.mark.extended] * (each != "en"))
        for each in LANGUAGES
        for name in names_in(each, "solutions")
    ],
)
def test_the_template_is_not_stale(language, name):
    folder = in_language(notebooks_folder(), language)
    template = folder / "homework" / f"{name}.ipynb"
    text = template_text(folder / "solutions" / template.name, language)
    fresh = nbformat.reads(text, as_version=4).cells
    # Just regenerated, or else as stored: the file itself may hold a learner's answers.
    up_to_date = fresh in (read(template).cells, read_stored(template).cells)
    assert up_to_date, "run python -m lessons_lib.grading.templates"


def test_the_template_gives_nothing_away(assignment):
    for cell in assignment.template.values():
        assert not re.search("BEGIN|hidden_test|For the marker", cell.source)
        if cell.role == "answer":
            assert "raise NotImplementedError" in cell.source
        if cell.role == "written":
            assert cell.source == "YOUR ANSWER HERE"


def test_every_cell_has_an_id_that_no_other_assignment_uses(assignment):
    for cell in assignment.master.values():
        assert cell.id == cell.grade_id
        assert cell.id.startswith(f"{assignment.short_name}-")


def test_the_points_and_minutes_that_students_read_are_true(assignment):
    graded = assignment.cells("test") + assignment.cells("written")
    headings = [HEADING.match(assignment.prompt(cell)) for cell in graded]
    assert [int(heading[1]) for heading in headings] == [cell.points for cell in graded]
    opening = " ".join(next(iter(assignment.master.values())).source.split())
    assert f"about {sum(int(heading[2]) for heading in headings)} minutes" in opening
    assert f"{assignment.points('test')} for the code" in opening
    assert f"{assignment.points('written')} for the written answer" in opening


def test_it_has_conventions_four_exercises_and_a_question_with_a_rubric(assignment):
    assert any(cell.source.startswith("## Conventions") for cell in assignment.cells("given"))
    assert len(assignment.cells("test")) >= 4
    [question] = assignment.cells("written")
    rubric = assignment.prompt(question).partition("| Rubric | Points |")[2]
    assert sum(map(int, re.findall(r"\| (\d+) \|$", rubric, re.MULTILINE))) == question.points


def test_each_exercise_is_checked_graded_and_knows_three_mistakes(assignment):
    ids = []
    for cell in assignment.cells("test"):
        visible, hidden = re.findall(r'^(?:check|hidden_test)\(\s*"(.+?)"', cell.source, re.M)
        assert visible == hidden
        assert len(all_exercises()[hidden].mistakes) >= 3
        ids.append(hidden)
    in_bank = [name for name in all_exercises() if name.startswith(f"{assignment.short_name}.")]
    assert sorted(ids) == sorted(in_bank)


@pytest.mark.extended
def test_the_solution_gets_full_marks_and_the_blank_zero(assignment, tmp_path):
    for student, folder in {"blank": HOMEWORK, "solved": SOLUTIONS}.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        shutil.copy(folder / f"{assignment.name}.ipynb", tmp_path / "class" / student)
    blank, solved = grade(tmp_path / "class", tmp_path / "grades.csv", seed=2026)
    assert solved.score == assignment.points("test"), solved.marks
    assert {note.finding for note in solved.notes} == {Finding.COPIED}
    assert (blank.score, blank.status) == (0, "not started")
    assert {mark.feedback for mark in blank.marks} == {"Not started."}
