"""A learner with a tablet, in the exported site. Only the loopback address can be reached."""

import json
import re
import shutil
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lessons_lib import course
from lessons_lib.editions import browser
from lessons_lib.editions.browser import address
from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings
from lessons_lib.models import load_model
from lessons_lib.models.transformer import Transformer
from tests.browser import lab
from tests.grading.notebooks import FILE, Submission
from tests.models.checkpoints import write_model
from tools.pyodide.visiting import serving, visitor

pytestmark = pytest.mark.extended
PATIENTLY = {"timeout": 240_000}
LESSON = "03_bpe_training.ipynb"
ANSWER = """
from lessons_lib.exercises import check
def tokens_saved(words, pair):
    saved = 0
    for word, count in words.items():
        i = 0
        while i < len(word) - 1:
            found = tuple(word[i : i + 2]) == tuple(pair)
            saved, i = saved + count * found, i + 1 + found
    return saved
check("03.tokens_saved", tokens_saved)
""".strip()
TRAIN = """
import numpy as np
from lessons_lib.models.transformer import TrainingText, Transformer
from lessons_lib.tokenization import load_tokenizer
tokenizer = TrainingText.stories("korean").tokenizer
tokenizer.save("내 토크나이저.json")
model = Transformer.untrained(tokenizer, rng=np.random.default_rng(0))
model.save("mine.safetensors")
model.save("mine.safetensors")
print(tokenizer.encode("봄비가 온다"), model.logits([1, 2])[1, :3])
"""
LOAD = """
from lessons_lib.models.transformer import Transformer
from lessons_lib.tokenization import load_tokenizer
ids = load_tokenizer("내 토크나이저.json").encode("봄비가 온다")
print(ids, Transformer.load("mine.safetensors").logits([1, 2])[1, :3])
"""


@pytest.fixture(autouse=True)
def _chromium():
    if lab.find_chromium() is None:
        pytest.skip("Chromium is not on PATH")


def next_version(site, dist, tmp_path, monkeypatch):
    """Publishes again, with a fix in the library and in every notebook."""
    package = tmp_path / "next" / "lessons_lib"
    shutil.copytree(course.PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "fix.py").write_text("FIXED = 'the new library'", "utf-8")
    monkeypatch.setattr(browser.packages, "PACKAGE", package)
    monkeypatch.setattr(browser, "changes", lambda *_: {"Time:": "Fixed:", "예상 시간:": "Fixed:"})
    shutil.rmtree(site)
    browser.export(site, dist)


def test_a_lesson_is_done_and_outlasts_a_reload_and_a_new_version(
    site, dist, tmp_path, monkeypatch
):
    site = shutil.copytree(site, tmp_path / "site")
    (tmp_path / "내 글.txt").write_bytes("봄비가 온다\r\n".encode("cp949") * 100)
    with visitor(site) as visit:
        page, visit.server.max_age = visit.page, 0  # as if ten minutes passed between visits
        visit.open(address(LESSON, "ko", "widget"))
        slider = visit.cell("widget").locator(".noUi-base")
        expect(slider).to_be_in_viewport(**PATIENTLY)
        expect(page.locator("#course-bar")).to_contain_text("이 브라우저에만 남습니다")
        assert visit.megabytes() <= 32
        view = visit.cell("widget").locator(".tito-widget .widget-html-content").last
        before = view.inner_text()
        slider.tap(position={"x": slider.bounding_box()["width"] * 0.8, "y": 2}, force=True)
        expect(view).not_to_have_text(before, use_inner_text=True, **PATIENTLY)

        own = "from lessons_lib.widgets import own_text_widget\nown_text_widget('the default')"
        visit.run("own-text", own)
        with page.expect_file_chooser() as chooser:
            visit.cell("own-text").locator(".widget-upload").tap()
        chooser.value.set_files(tmp_path / "내 글.txt")
        expect(visit.cell("own-text").locator(".tito-good")).to_contain_text("CP949", **PATIENTLY)

        hint = 'from lessons_lib.exercises import hint\nhint("03.tokens_saved")'
        assert "힌트" in visit.run("exercise-tokens-saved", hint)
        visit.run("exercise-tokens-saved", ANSWER)
        passed = visit.cell("exercise-tokens-saved").locator(".tito-good")
        expect(passed).to_be_visible(**PATIENTLY)
        saved = visit.run("exercise-undo-merges", TRAIN)
        assert re.fullmatch(r"\[[\d, ]+\] \[[-\d. ]+\]\s*", saved)
        page.screenshot(path=tmp_path / "lesson.png")
        assert lab.errors_shown(page) == []
        visit.wait_until_stored(saved.strip())

        page.reload()
        visit.wait_for_notebook()
        expect(visit.cell("exercise-tokens-saved")).to_contain_text("saved + count * found")
        expect(visit.cell("exercise-tokens-saved").locator(".tito-good")).to_be_attached()

        visit.open(address("01_decoding.ipynb"))  # only read, so it takes the fix
        page.wait_for_timeout(1500)
        page.goto("about:blank")
        next_version(site, dist, tmp_path, monkeypatch)
        visit.open(address("01_decoding.ipynb"))
        expect(visit.cell("title")).to_contain_text("Fixed:", **PATIENTLY)
        visit.open(address(LESSON, "ko"))
        expect(visit.cell("exercise-tokens-saved")).to_contain_text("saved + count * found")
        assert visit.run("exercise-undo-merges", LOAD) == saved
        assert "the new library" in visit.run("own-text", "from lessons_lib import fix\nfix.FIXED")

        archive = visit.download(page.get_by_role("button", name="내 작업 모두 내려받기").tap)
        with zipfile.ZipFile(archive) as work:
            assert work.testzip() is None
            assert "saved + count * found" in work.read(f"ko/{LESSON}").decode()
            assert {"ko/내 토크나이저.json", f"homework/{FILE}"} < {*work.namelist()}
            assert work.read("ko/progress.txt") == b"exercise 03.tokens_saved\n"
            model = work.extract("ko/mine.safetensors", tmp_path)
        assert visit.hosts_asked() == {visit.server.origin}

    there = [float(number) for number in saved.rpartition("[")[2].strip("] \n").split()]
    assert Transformer.load(model).logits([1, 2])[1, :3] == pytest.approx(there, abs=1e-5)


class Hub(SimpleHTTPRequestHandler):
    """Like the hub, it lets any page read a range of a file, at another address."""

    def do_GET(self):
        self.server.sent.append(self.path)
        name = self.path.rpartition("/")[2]
        file = Path(self.directory, name)
        if self.server.is_down or not file.is_file():
            return self.answer(503 if self.server.is_down else 404)
        if "/resolve/" in self.path:
            return self.answer(302, Location=f"/cdn/{name}")
        content = file.read_bytes()
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        part = content[first : last + 1]
        span = f"bytes {first}-{first + len(part) - 1}/{len(content)}"
        return self.answer(206, part, **{"Content-Range": span})

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        allowed = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}
        for name, value in {**allowed, "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def test_a_model_comes_on_request_and_a_downloaded_homework_is_graded(site, tmp_path):
    folder, home = write_model(tmp_path / "model", "gpt2"), Submission()
    best = load_model(folder).logits([1, 2, 3]).argmax(axis=1).tolist()
    with visitor(site) as visit, serving(partial(Hub, directory=folder)) as hub:
        page, hub.is_down = visit.page, True
        visit.open(address(f"homework/{FILE}"))
        answers = [cell["id"] for cell in home.cells if cell["id"].endswith("-answer")]
        spare = answers[0]
        ask = f"""import os
from lessons_lib.models import load_model
from lessons_lib.views import load_or_skip
os.environ["HF_ENDPOINT"] = "{hub.origin}"
real = load_or_skip(load_model, "distilbert/distilgpt2", section="A real model")
real and real.logits([1, 2, 3]).argmax(axis=1).tolist()"""
        visit.run(spare, ask)
        cell = visit.cell(spare)
        button = cell.get_by_role("button", name="Download (354.2 MB)")
        expect(button).to_be_visible(**PATIENTLY)
        assert hub.sent == []
        button.tap()
        expect(cell.locator(".tito-problem")).to_contain_text("HTTP 503", **PATIENTLY)
        hub.is_down = False
        button.tap()
        expect(cell.locator(".tito-good")).to_contain_text("Run this cell again", **PATIENTLY)
        assert cell.locator(".progress-bar").evaluate("bar => bar.style.width") == "100%"
        page.screenshot(path=tmp_path / "model.png")
        asked = len(hub.sent)
        assert str(best) in visit.run(spare)
        assert len(hub.sent) == asked
        assert "has no file" in visit.run(
            spare, "from lessons_lib.hub import fetch\nfetch('a/b', 'absent.json')"
        )

        for name in answers:
            visit.type(name, home.source(name))
        page.get_by_role("menuitem", name="File").tap()
        handed_in = visit.download(page.get_by_role("menuitem", name="Download", exact=True).click)
        content = Path(handed_in).read_bytes()
        assert visit.hosts_asked() <= {visit.server.origin, hub.origin}

    assert json.loads(content)["metadata"]["kernelspec"]["name"] == "python"
    settings, hw1 = Settings(timeout=60, seed=1, scratch=tmp_path), load_assignments()[0]
    there, here = (
        grade_notebook("학생1", read_cells(each), hw1, settings)
        for each in (content, home.content())
    )
    assert there.score == here.score == 20
    assert (there.notes, there.answers) == (here.notes, here.answers)
