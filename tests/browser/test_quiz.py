"""The quiz works by keyboard alone, and the focus never leaves it."""

import nbformat
import pytest

from tests.browser import lab
from tests.notebooks.lessons import LESSONS, read

pytestmark = pytest.mark.extended

QUIZ = """
from lessons_lib import use_language
from lessons_lib.exercises import quiz
use_language("ko")
quiz("06")
"""


def test_a_learner_answers_and_moves_on_by_keyboard(chromium, tmp_path_factory):
    folder, notebook = tmp_path_factory.mktemp("lessons"), read(LESSONS[0])
    notebook.cells = [nbformat.v4.new_code_cell(QUIZ)]
    nbformat.write(notebook, folder / "quiz.ipynb")
    with (
        lab.jupyter_lab(folder, tmp_path_factory.mktemp("jupyter")) as server,
        lab.notebook_page(server, "quiz.ipynb") as page,
    ):
        lab.run_all(page)
        widget = page.locator(".tito-quiz")

        def press(*keys):
            """Gives the place of the button that has the focus afterwards."""
            for key in keys:
                page.keyboard.press(key)
            lab.settle(page)
            return widget.locator("button").evaluate_all("b => b.indexOf(document.activeElement)")

        widget.locator("button").first.focus()
        assert press("Tab", "Enter") == 1
        assert "정답:" in widget.inner_text()
        assert press("Tab", "Tab", "Tab", "Space") == 0
        assert "4문제 중 2번" in widget.inner_text()
        assert "정답:" not in widget.inner_text()
        assert widget.bounding_box()["height"] <= 560
        assert lab.errors_shown(page) == []
