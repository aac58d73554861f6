"""One notebook, in the results.json of Gradescope's autograder specification."""

import json

import pytest
from typer.testing import CliRunner

from lessons_lib.grading.commands import homework_app
from tests.grading.notebooks import FILE, Submission


def results(source, folder, *options):
    arguments = ["grade", str(source), "--results", str(folder / "results" / "results.json")]
    CliRunner().invoke(homework_app, [*arguments, *options], catch_exceptions=False)
    return json.loads((folder / "results" / "results.json").read_bytes())


def test_it_gives_each_exercises_points_and_words_and_keeps_no_record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Submission(language="ko").first_does("return []").save(tmp_path, "mine.ipynb")
    found = results(tmp_path / "mine.ipynb", tmp_path, "--seed", "4217")
    points = [(test["score"], test["max_score"]) for test in found["tests"]]
    assert (found["score"], points) == (17, [(2, 2), (0, 3), (4, 4), (4, 4), (7, 7)])
    assert all(found["tests"][1][key].isascii() is False for key in ("name", "output"))
    assert "4217" not in json.dumps(found)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.ipynb", "results"]


def test_an_upload_that_cannot_be_read_says_so(tmp_path):
    (tmp_path / "submission").mkdir()
    with pytest.raises(ValueError, match="no homework notebook; say which to grade"):
        results(tmp_path / "submission", tmp_path)
    (tmp_path / "submission" / FILE).write_bytes(b"{")
    found = results(tmp_path / "submission", tmp_path, "--assignment", "hw1")
    assert (found["score"], found["output"]) == (
        0,
        f"The file {FILE} could not be read as a notebook.",
    )
