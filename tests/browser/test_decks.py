"""The site's decks, in a browser with no network."""

import pytest

from tests.browser.static_site import SITE
from tools.notebooks import LESSONS

pytestmark = pytest.mark.extended

# Each slide as reveal.js shows it: whether anything leaves the slide, and its scale.
MEASURE = """() => Reveal.getSlides().map((slide, number) => {
    Reveal.slide(number);
    const room = document.querySelector(".slides").getBoundingClientRect();
    const parts = [...slide.querySelectorAll("h2, .content, .content :not(svg *)")];
    const boxes = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width);
    const stage = slide.querySelector(".stage");
    const leaves = boxes.some((box) => box.right > room.right + 1 || box.bottom > room.bottom + 1);
    const spills = stage.scrollWidth > stage.clientWidth + 1;
    return [leaves || spills, Number(stage.firstElementChild.style.zoom)];
})"""
SMALLEST = 0.8  # code is then over 10 px, on a slide of 1,200


def open_deck(visit, name):
    page = visit(name)
    page.wait_for_function("Reveal.isReady()")
    return page


@pytest.mark.parametrize("root", ["", "ko/"])
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_slide_fits_and_can_be_read(visit, root, lesson):
    deck = f"slides/{lesson.stem}.html"
    lesson_page = SITE / root / "notebooks" / f"{lesson.stem}.html"
    assert f'href="../{deck}"' in lesson_page.read_text(encoding="utf-8")
    page = open_deck(visit, root + deck)
    slides = page.evaluate(MEASURE)
    assert len(slides) > 5
    assert [n for n, (overflows, zoom) in enumerate(slides) if overflows or zoom < SMALLEST] == []
    assert page.locator(".opening .content").first.text_content().endswith("?")
    if not lesson.name.startswith("00"):
        assert page.locator(".opening").count() >= 2  # the belief's show of hands
        assert page.locator(".fragment.answer").count() >= 4


def test_a_slide_that_overflows_is_noticed(visit):
    page = open_deck(visit, "slides/06_sampling.html")
    page.evaluate("document.querySelectorAll('.content')[3].style.zoom = 12")
    assert [n for n, (overflows, _) in enumerate(page.evaluate(MEASURE)) if overflows] == [3]


def test_a_widget_links_to_the_live_one_and_the_speaker_has_notes(visit):
    page = open_deck(visit, "ko/slides/06_sampling.html")
    address = page.locator("a.live").first.evaluate("link => link.href")
    assert address.startswith(f"{SITE.as_uri()}/live/")
    assert address.endswith("path=ko/06_sampling.ipynb#cell-id=sliders")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator(".speaker-controls-notes").get_by_text("챗봇").first.wait_for()
    opened.value.close()
