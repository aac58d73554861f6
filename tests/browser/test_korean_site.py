"""The site's Korean half in a browser: the switch, the theme's words and search."""

import re
from urllib.parse import quote, unquote

import pytest
from playwright.sync_api import expect

from lessons_lib import course
from tests.browser.static_site import SITE, target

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


@pytest.mark.parametrize(
    ("typed", "ours"),
    [
        ("윈도우", "윈도"),
        ("윈도우를", "윈도"),
        ("빔서치", "빔 서치"),
        ("빔 탐색", "빔 서치"),
        ("빔써치", "빔 서치"),
        ("자기지도학습", "자기 지도 학습"),
        ("임배딩", "임베딩"),
        ("패널티", "페널티"),
        ("타겟", "타깃"),
        ("코퍼스", "말뭉치"),
        ("tokenisation", "tokenization"),
    ],
)
def test_search_takes_other_spellings_and_spacing(visit, typed, ours):
    pages = [{hit.partition("#")[0] for hit in hits(visit, query)} for query in (typed, ours)]
    assert pages[0] == pages[1] != set()


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize(
    ("name", "english", "korean"),
    [
        ("notebooks/06_sampling.html", "Temperature", "온도"),
        ("install.html", "The site", "정적 사이트"),
    ],
)
def test_the_switch_keeps_the_section(visit, name, english, korean, width):
    page = visit(name, width)
    heading = page.locator("h2", has_text=english).first
    heading.evaluate("heading => heading.scrollIntoView({behavior: 'instant'})")
    for label, title in [("한국어", korean), ("English", english)]:
        page.locator(".language-switch", has_text=label).click()
        expect(page.locator("h2", has_text=title).first).to_be_in_viewport(timeout=60_000)


def test_every_lesson_has_its_sections_in_both_languages():
    for name in NOTEBOOKS:
        pages = [(root / name).read_text("utf-8") for root in (SITE, SITE / "ko")]
        english, korean = (re.findall(r'id="(section-\d+-of-\d+)"', page) for page in pages)
        assert english == korean != [], name
