"""Korean lessons in JupyterLab, with the models that are in the cache."""

import re
import shutil

import pytest

from tests.browser import lab
from tests.browser.lesson_page import LAPTOP, run_and_work_every_widget
from tests.notebooks.lessons import LESSONS, each_of
from tools.translation import catalogues
from tools.translation.cells import in_korean

pytestmark = pytest.mark.extended

# Those whose widgets have the most words. The site's build runs every lesson.
WORDIEST = [in_korean(LESSONS[number]) for number in (2, 5, 6, 9, 14)]


@pytest.fixture(scope="module")
def server(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("korean")
    for path in WORDIEST:
        shutil.copy(path, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        with lab.jupyter_lab(folder, tmp_path_factory.mktemp("jupyter")) as running:
            yield running


def english_phrases():
    """The longer stretches of the library's messages that their Korean does not keep."""
    for message, korean in catalogues.read_all().items():
        english = message[-1] if isinstance(message, tuple) else message
        for phrase in re.findall(r"[A-Za-z]+(?: [A-Za-z]+){4,}", english):
            if phrase not in korean:
                yield phrase


@each_of(WORDIEST, in_ci=("05", "06"))
def test_it_runs_and_answers_in_korean(server, path):
    with lab.notebook_page(server, path.name, **LAPTOP) as page:
        run_and_work_every_widget(page, path)
        shown = " ".join(page.locator(".jp-OutputArea-output").all_text_contents())
    assert "아직 풀지 않았습니다" in shown
    assert [phrase for phrase in english_phrases() if phrase in shown] == []
