"""What has passed, and what is next."""

import json

import pytest

from lessons_lib import course
from lessons_lib.exercises import check, progress
from lessons_lib.exercises.achieved import FILE, record, standings, what_is_next
from lessons_lib.exercises.exercise import find_exercise


@pytest.fixture
def mine(tmp_path, monkeypatch):
    course.lay_out(tmp_path)
    monkeypatch.chdir(tmp_path / "homework")
    return tmp_path


def test_a_pass_is_remembered_once_and_a_failure_is_not(mine):
    assert what_is_next(standings(mine)).startswith("Next: 00")
    first, second, *_ = standings(mine)[6].exercises
    for _ in range(2):
        check(first, find_exercise(first).solution)
    check(second, lambda *_: "wrong")
    record(question := next(iter(standings(mine)[6].questions)), question=True)
    assert (mine / FILE).read_text(encoding="utf-8") == f"exercise {first}\nquestion {question}\n"
    found = standings(mine)
    assert [sum(each.values()) for each in (found[6].exercises, found[6].questions)] == [1, 1]
    assert what_is_next(found) == f"Next: {found[6].title}, the exercise {second[3:]}"
    assert first[3:] in progress().markup


def test_a_check_that_passed_before_there_was_a_record_counts_and_damage_costs_one_line(mine):
    notebook = json.loads((mine / "01_decoding.ipynb").read_bytes())
    cell = next(each for each in notebook["cells"] if 'check("01.' in "".join(each["source"]))
    cell["outputs"] = [{"data": {"text/html": ['<div class="tito-note tito-good">']}}]
    (mine / "01_decoding.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    (mine / "02_trie_encoding.ipynb").write_bytes(b"{")
    found = standings(mine)
    assert (sum(found[1].exercises.values()), len(found)) == (1, len(course.learner_notebooks()))


def test_the_courses_own_notebooks_get_no_record(monkeypatch):
    monkeypatch.chdir(course.notebooks_folder())
    record("01.anything")
    assert not (course.notebooks_folder() / FILE).exists()
    assert "your own copy" in progress().markup
