"""The Korean README and manual pages keep up with the English ones."""

import calendar
import re

import pytest
from markdown_it import MarkdownIt

from tools.translation import korean, pages


def each_page(test):
    """Extended, as only someone with Korean can mend a failure."""
    return pytest.mark.extended(pytest.mark.parametrize("page", pages.ORIGINALS)(test))


def links(source):
    """The (text, address) of each link."""
    return re.findall(r"(?<!!)\[([^]]+)\]\(([^)]+)\)", source)


def with_months_as_numbers(source):
    for number, name in enumerate(calendar.month_name[1:], 1):
        source = re.sub(rf"{name}(?= \d{{4}})", str(number), source)
    return source


def test_every_korean_page_has_an_original():
    found = {f"docs/ko/{path.name}" for path in (pages.ROOT / "docs/ko").glob("*.md")}
    assert found - pages.ORIGINALS.keys() == {"docs/ko/glossary.md"}


@each_page
def test_the_english_has_not_changed_since_the_page_was_written(page):
    english = pages.original(page)
    faults = list(pages.faults(page, english, pages.recorded().get(page, {})))
    assert not faults, "\n".join(faults)


@each_page
def test_no_english_is_left_and_no_mark_would_show(page):
    assert list(korean.markdown_faults(pages.read(page))) == []


@each_page
def test_each_section_has_the_numbers_of_its_original(page):
    english, translated = map(pages.sections, [pages.original(page), pages.read(page)])
    assert len(english) == len(translated)
    faults = [
        f"{heading}: {fault}"
        for (heading, original), text in zip(english.items(), translated.values())
        for fault in korean.number_faults(with_months_as_numbers(original), text)
    ]
    assert faults == []


@each_page
def test_links_lead_to_a_section_and_say_when_it_is_in_english(page):
    for text, address in links(pages.read(page)):
        if address == "../../deployments/github-pages":  # on GitHub, each fork's own site
            continue
        name, _, anchor = address.partition("#")
        target = (pages.ROOT / page).parent / name if name else pages.ROOT / page
        assert target.exists(), address
        if target.suffix == ".md":
            in_korean = "ko" in (target.parent.name, *target.name.split("."))
            assert in_korean != (text.endswith("(영어)") or text == "English"), address
            headings = pages.sections(target.read_text(encoding="utf-8"))
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in ["", *anchors], address


@each_page
def test_a_page_says_how_it_was_translated(page):
    shown = " ".join(MarkdownIt().render(pages.read(page)).split())
    assert "언어 모델이 영어판을 번역" in shown
    assert "원어민의 검수를 거치지 않았습니다" in shown


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Python 3.11", "Python 3.12", ['"Installing" has changed']),
        ("# a comment", "# another", ['"Colab" has changed']),
        ("## Colab", "## Kaggle", ['"Kaggle" is new', '"Colab" is gone']),
        ("needs Python", "needs\nPython", []),
    ],
)
def test_a_change_is_named_by_its_section(old, new, said):
    english = "# Installing\nIt needs Python 3.11.\n## Colab\n```\n# a comment\n```\n"
    faults = pages.faults("docs/ko/install.md", english.replace(old, new), pages.digests(english))
    assert [fault.partition(". Update docs/ko/install.md")[0] for fault in faults] == [
        f"docs/install.md: the section {each}" for each in said
    ]
