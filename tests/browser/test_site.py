"""The built site in a browser: its lessons, search and reference."""

import re
from importlib import import_module
from inspect import ismodule

import pytest
from playwright.sync_api import expect

from lessons_lib import course
from tests.browser.static_site import SMALLEST_SCALE, press_keys_until_it_redraws, target
from tests.notebooks.lessons import LESSONS

pytestmark = pytest.mark.extended


# The Korean half's test has every lesson at a phone's width.
@pytest.mark.parametrize("width", [1280, pytest.param(390, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lessons_widgets_move_by_keyboard_and_fit_the_page(visit, lesson, width):
    page = visit(f"notebooks/{lesson.stem}.html", width)
    assert not [url for url in visit.requests if "_frames" in url]
    widgets = page.locator(".moving-widget").all()
    assert widgets
    for number, widget in enumerate(widgets, 1):
        assert press_keys_until_it_redraws(page, widget), f"widget {number} did not move"
    assert not [url for url in visit.requests if url.startswith("http")]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(SMALLEST_SCALE) > 0.8
    assert "%|" not in "".join(page.locator(".cell_output").all_inner_texts())
    for image in page.locator("article img").all():
        assert " " in image.get_attribute("alt")


def test_a_frame_is_what_the_real_widget_draws(visit):
    widget = visit("notebooks/06_sampling.html").locator(".moving-widget").first
    widget.get_by_label("temperature").press("Home")  # at 0, the likeliest token takes all
    expect(widget.locator(".widget-screen")).to_contain_text("1.0000", timeout=60_000)
    expect(widget.locator("output").first).to_have_text("0.00")


@pytest.mark.parametrize("path", course.learner_notebooks(), ids=lambda path: path.stem)
def test_each_page_offers_its_notebook_and_has_its_pictures(visit, path):
    name = path.relative_to(course.notebooks_folder()).with_suffix(".html").as_posix()
    page = visit(f"notebooks/{name}")
    assert target(page.locator(".notebook-link a[download]")).read_bytes() == path.read_bytes()
    assert page.locator(".cell_output .tito").count() > 0


def test_the_highlights_of_a_search_leave_the_figures_whole(visit):
    page = visit("notebooks/02_trie_encoding.html?highlight=root%20color")
    expect(page.locator("span.highlighted").first).to_be_attached()
    assert page.locator("svg text", has_text="root").count() > 0
    assert page.locator("svg .highlighted, style .highlighted").count() == 0


def test_a_lesson_links_to_the_next(visit):
    page = visit("notebooks/01_decoding.html")
    page.locator('article a[href^="02_"]').last.click()
    expect(page.locator("h1")).to_contain_text("02")


def test_formulas_are_drawn(visit):
    assert visit("notebooks/homework/hw6_positions.html").locator("math").first.is_visible()


@pytest.mark.parametrize(
    ("query", "lesson"), [("trie", "02_"), ("04", "04_"), ("min-p", "06_"), ("hw3", "hw3_")]
)
def test_search_puts_the_lesson_first(visit, query, lesson):
    first = visit(f"search.html?q={query}").locator("#search-results a").first
    expect(first).to_have_attribute("href", re.compile(lesson), timeout=60_000)


@pytest.mark.parametrize("package", ["text", "tokenization", "models", "views", "widgets"])
def test_the_reference_has_every_public_name(visit, package):
    entries = visit("reference.html").locator("dt.sig").evaluate_all("all => all.map(e => e.id)")
    module = import_module(f"lessons_lib.{package}")
    for name in module.__all__:
        value = getattr(module, name)
        inside = [f".{each}" for each in value.__all__] if ismodule(value) else [""]
        assert {f"{module.__name__}.{name}{each}" for each in inside} <= set(entries)
