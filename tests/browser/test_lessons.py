"""Every lesson in JupyterLab, in a real browser."""

import shutil

import nbformat
import pytest

from tests.browser import lab
from tests.browser.lesson_page import LAPTOP, run_and_work_every_widget
from tests.notebooks.lessons import LESSONS, each_of, read

pytestmark = pytest.mark.extended

ODD_TOKENS = """
from lessons_lib.views import token_chips
token_chips(["값$$", "$$", "$x$", "<s>", "<img/src=x>"])
"""


@pytest.fixture(scope="module")
def server(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    for path in LESSONS:
        shutil.copy(path, folder)
    odd = read(LESSONS[0])
    odd.cells = [nbformat.v4.new_code_cell(ODD_TOKENS)]
    nbformat.write(odd, folder / "odd.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")  # models in the cache are used; none is fetched
        with lab.jupyter_lab(folder, tmp_path_factory.mktemp("jupyter")) as running:
            yield running


# The site's tests move the widgets of every lesson.
@each_of(LESSONS, in_ci=("00", "02", "03", "06", "09", "12", "13", "14", "17"))
def test_it_runs_and_every_widget_answers(server, path):
    with lab.notebook_page(server, path.name, **LAPTOP) as page:
        run_and_work_every_widget(page, path)


def test_a_typed_step_outlasts_a_new_text_and_an_error(server):
    with lab.notebook_page(server, LESSONS[1].name) as page:
        lab.run_all(page)
        (widget,) = lab.widgets(page)
        readout, box = widget.locator(".widget-readout"), widget.locator("input")
        readout.fill("5")
        readout.press("Enter")
        lab.settle(page)
        for typed in ["", "7", "7 8 9 10 6 11", "7 x"]:
            box.fill(typed)
            lab.settle(page)
        assert readout.inner_text() == "5"
        assert "not 'x'" in widget.locator(".tito-problem").inner_text()
        assert widget.locator("code").last.inner_text() == "Hello world!"


def test_tokens_are_neither_formulas_nor_markup(server):
    with lab.notebook_page(server, "odd.ipynb") as page:
        lab.run_all(page)
        page.wait_for_timeout(2000)  # MathJax loads late
        chips = page.locator(".tito-chip").all_inner_texts()
        assert chips == ["값$$", "$$", "$x$", "<s>", "<img/src=x>"]
