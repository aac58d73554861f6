"""Homework that was exported to Colab, done there and downloaded."""

import json

import pytest

from lessons_lib.editions import colab
from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings
from tests.grading.notebooks import FILE, Submission


def as_colab_saves(notebook):
    """It writes nbformat 4.0, where a cell has no id, and keeps an id in the metadata."""
    cells = [
        {**{k: v for k, v in cell.items() if k != "id"}, "metadata": {"id": cell["metadata"]["id"]}}
        for cell in notebook["cells"]
    ]
    saved = {"nbformat": 4, "nbformat_minor": 0, "metadata": {"colab": {}}, "cells": cells}
    return json.dumps(saved).encode()


@pytest.mark.parametrize(("blank", "score"), [(False, 20), (True, 0)])
def test_it_grades_like_one_done_at_home(tmp_path, blank, score):
    colab.export(tmp_path, "https://example.org/course")
    notebook = json.loads((tmp_path / "homework" / FILE).read_bytes())
    home = Submission(blank=blank)
    for cell in notebook["cells"]:
        if cell["id"].endswith("-answer"):
            cell["source"] = home.source(cell["id"])
    settings, hw1 = Settings(timeout=30, seed=1, scratch=tmp_path), load_assignments()[0]
    there, here = (
        grade_notebook("학생1", read_cells(content), hw1, settings)
        for content in (as_colab_saves(notebook), home.content())
    )
    assert there.score == here.score == score
    assert (there.notes, there.answers) == (here.notes, here.answers)
