"""The site's Korean half in a browser: the switch, the theme's words, search and widgets."""

import re
from urllib.parse import quote, unquote

import pytest
from playwright.sync_api import expect

from lessons_lib import course
from tests.browser.static_site import SITE, SMALLEST_SCALE, press_keys_until_it_redraws, target
from tests.notebooks.lessons import LESSONS
from tools.translation.cells import in_korean
from tools.translation.korean import HANGUL

pytestmark = pytest.mark.extended

NOTEBOOKS = {
    path.relative_to(course.notebooks_folder().parent).with_suffix(".html").as_posix(): path
    for path in course.learner_notebooks()
}
THEME_WORDS = """() => {
    document.querySelectorAll("article, script, .toc-tree, .sidebar-tree").forEach(e => e.remove());
    const labels = [...document.body.querySelectorAll("*")].flatMap(
        e => ["title", "aria-label", "placeholder"].map(name => e.getAttribute(name)));
    return [document.body.textContent, ...labels].join(" ");
}"""


def hits(visit, query):
    page = visit(f"ko/search.html?q={quote(query)}")
    expect(page.locator(".search-summary")).to_contain_text("검색", timeout=60_000)
    links = page.locator("#search-results li > a").all()
    return [unquote(link.get_attribute("href")) for link in links]


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize(
    "name",
    [
        "index.html",
        "install.html",
        "teaching.html",
        "search.html",
        "notebooks/01_decoding.html",
        "notebooks/homework/hw1_decoding_and_tries.html",
    ],
)
def test_the_switch_leads_to_the_same_page_and_back(visit, name, width):
    page = visit(name, width)
    for label, language, path in [("한국어", "ko", SITE / "ko"), ("English", "en", SITE)]:
        switch = page.locator(".language-switch", has_text=label)
        expect(switch).to_be_in_viewport(ratio=1)
        switch.click()
        page.wait_for_url((path / name).as_uri())
        expect(page.locator("html")).to_have_attribute("lang", language)


@pytest.mark.parametrize(
    ("name", "front"), [("marking.html", "ko/index.html"), ("ko/glossary.html", "index.html")]
)
def test_a_page_in_one_language_switches_to_the_front_page(visit, name, front):
    assert target(visit(name).locator(".language-switch")) == SITE / front


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_korean_page_offers_the_korean_notebook(visit, name):
    page = visit(f"ko/{name}")
    link = page.get_by_role("link", name="이 노트북 내려받기")
    assert target(link).read_bytes() == in_korean(NOTEBOOKS[name]).read_bytes()
    assert target(page.locator(".language-switch")) == SITE / name


def test_a_link_to_an_english_section_reaches_it(visit):
    page = visit("ko/grading.html")
    page.get_by_role("link", name="격리된 환경(영어)").click()
    expect(page.locator(":target > h2")).to_contain_text("Confinement")


@pytest.mark.parametrize("name", ["install.html", "search.html"])
def test_the_theme_speaks_korean(visit, name):
    words = visit(f"ko/{name}").evaluate(THEME_WORDS)
    assert re.findall("[A-Za-z]+", re.sub("Text In, Text Out|Furo", "", words)) == []


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        ("트라이", "02_"),
        ("04강", "04_"),
        ("온도", "06_"),
        ("temperature", "06_"),
        ("과제 3", "hw3_"),
        ("인과마스크", "09_"),
    ],
)
def test_search_puts_the_lesson_first(visit, query, lesson):
    assert lesson in hits(visit, query)[0]


@pytest.mark.parametrize(
    ("word", "particles"),
    [
        ("토큰", "을 으로부터 이라는 이랑 조차 에서만은 들의"),
        ("트라이", "가 로 란"),  # these three only look as if they end in a particle
        ("온도", "는 도"),
        ("길이", "를 에"),
        ("밑", "을 이"),
        ("BPE", "는 에서"),
        ("어휘 사전", "의"),
    ],
)
def test_a_particle_in_the_query_changes_nothing(visit, word, particles):
    bare = hits(visit, word)
    assert bare
    for particle in particles.split():
        assert hits(visit, word + particle) == bare, particle


def test_search_finds_a_word_that_the_page_has_only_with_a_particle(visit):
    assert re.findall(r"터널\w*", visit("ko/install.html").inner_text("article")) == ["터널을"]
    assert "install.html" in hits(visit, "터널")
    assert "install.html" in hits(visit, "터널이")


def test_search_needs_every_word(visit):
    assert hits(visit, "온도")
    assert hits(visit, "터널 온도") == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lessons_widgets_move_and_fit_a_phone(visit, lesson):
    count = visit(f"notebooks/{lesson.stem}.html").locator(".moving-widget").count()
    page = visit(f"ko/notebooks/{lesson.stem}.html", 390)
    widgets = page.locator(".moving-widget").all()
    assert len(widgets) == count
    for number, widget in enumerate(widgets, 1):
        assert press_keys_until_it_redraws(page, widget), f"widget {number} did not move"
    assert HANGUL.search("".join(page.locator(".moving-widget label > span").all_inner_texts()))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(SMALLEST_SCALE) > 0.8


def test_a_moved_widget_shows_a_korean_frame(visit):
    page = visit("ko/notebooks/15_a_tokenizer_for_your_language.html")
    widget = page.locator(".moving-widget").first
    widget.get_by_label("새 토큰 수").press("Home")
    frame = widget.locator(".widget-screen")
    expect(frame).to_contain_text(re.compile(r"줄어든 토큰 수\s*0\D"), timeout=60_000)
