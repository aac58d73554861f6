"""The report, the written answers and the feedback, drawn from the record."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib._language import speaking
from lessons_lib.grading.pages.rendering import render
from lessons_lib.grading.pages.reports import write_pages
from lessons_lib.grading.results import Finding, Note, Problem, Trouble
from tests.grading.marked import MARKUP, QUESTION, a_grade, a_term, feedback, type_in, words
from tests.grading.notebooks import HW1
from tests.grading.term import mark


def read(book, page):
    return (book.out.parent / f"g_{page}.html").read_text(encoding="utf-8")


def test_the_students_page_has_every_mark_comment_and_the_total(tmp_path):
    book = a_term(tmp_path)
    mark(book, "학생1", HW1, QUESTION, 4.5, "Good example.")
    type_in(book, "학생2", exercise_2="1", written_score="2", comment="See me.")
    write_pages(book.out)
    first, second, third = (words(feedback(book, f"학생{n}")) for n in (1, 2, 3))
    assert "Total 24.5 of 25 Code 20 of 20 Written 4.5 of 5" in first
    assert "6. Written 4.5 of 5 From your instructor Good example." in first
    assert "Total 20 of 25 Code 18 of 20 Set by hand" in second
    assert (
        "2. Title 2 1 of 3 Set by hand by your instructor. The automatic mark was 3 of 3" in second
    )
    assert "From your instructor See me." in second
    assert "Total 20 of 25 So far, without the written points." in third


def test_essays_are_rendered_with_their_pictures_and_markup_stays_text(tmp_path):
    book = a_term(tmp_path)
    mark(book, "학생2", HW1, QUESTION, 1, MARKUP)
    write_pages(book.out)
    for page in (feedback(book, "학생1") + feedback(book, "학생2"), read(book, "written")):
        assert "<code>star</code> differ: <strong>[4, 2, 3]</strong>" in page
        assert page.count("<img") == page.count('<img src="data:image/png') == 1
        assert "<script" not in page
        assert page.count("&lt;script&gt;") == 2


@pytest.mark.extended
def test_every_word_of_a_korean_page_is_korean_and_the_next_page_is_not(tmp_path):
    notes = [Note(each, exercise=number) for each in Finding for number in (0, 2)]
    notes.append(Note(Finding.BORROWED, detail="the reference solution"))
    grade = a_grade("학생1", "글 ![](없는-그림)", notes=notes)
    problems = [Problem(each, cell=cell) for each in Trouble for cell in (0, 3)]
    grade.marks[0] = replace(grade.marks[0], problems=problems, code="코드", facts=[["가", "나"]])
    titles = dict.fromkeys([HW1, "6. Written", *(mark.title for mark in grade.marks)], "제목")
    book = a_term(tmp_path, [replace(grade, language="ko", titles=titles), a_grade("학생2")])
    mark(book, "학생1", HW1, QUESTION, 4, "좋아요")
    type_in(book, "학생1", exercise_3="1")
    with speaking("ko"):  # as when an instructor grades from a Korean notebook
        write_pages(book.out)
    assert '<html lang="ko">' in feedback(book, "학생1")
    assert re.findall("[A-Za-z]+", words(feedback(book, "학생1"))) == []
    assert '<html lang="en">' in feedback(book, "학생2")
    assert re.findall("[가-힣]+", words(feedback(book, "학생2"))) == ["학생"]
    assert "A picture that is not in the notebook" in read(book, "written")


def test_the_report_counts_scores_passes_and_diagnoses(tmp_path):
    lost = Note(Finding.ENVIRONMENT, detail="No module named 'scipy'", exercise=2)
    harmless = Note(Finding.TIMEOUT, "added cell")
    grades = [
        a_grade("학생1", notes=[harmless]),
        a_grade("학생2", wrong="b"),
        a_grade("학생3", wrong="a"),
        a_grade("학생4", wrong="a", notes=[lost]),
        a_grade("학생5", wrong="b"),
    ]
    book = a_term(tmp_path, grades)
    type_in(book, "학생5", exercise_2="3")
    write_pages(book.out)
    report = words(read(book, "report"))
    assert "Median for the code 17 of 20 Mean 18.2 Essays to mark 5" in report
    assert "15 16 3 17 18 19 2 20" in report  # three at 17, and two at 20
    assert "2. Title 2 40% passed, 2 of 5 2 × Mistake a . 1 × Mistake b . 3. Title 3 100%" in report
    assert f"type its points. 학생4 : {lost}" in report
    assert "학생5 20 – 20 exercise_2 ok" in report


class Elements(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.found += [tag, *(name for name, _ in attrs)]


PIECES = [MARKUP, "[a](javascript:b)", "![a](b.png)", "$", "$$", r"\text{", r"\href{a}{b}", "}"]
PIECES += ["`", "```", "\n", "\n\n", "> ", "* ", "|", "&lt;b", '"', "<a href=b>", "[a]: b", "x^2"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_becomes_a_script_a_link_or_a_fetch(text):
    assert not {"script", "a", "img", "href", "src", "onerror"} & set(Elements(render(text)).found)


@pytest.mark.parametrize(
    "text",
    [
        "0.5*0.5*0.5",
        "p*q*r is (1-p)*(1-q)*.5",
        "2**3 or n**2",
        "확률*확률*확률",
        "__init__",
        "$5 or $6",
    ],
)
def test_arithmetic_and_names_stay_as_typed(text):
    assert (
        render(f"So {text}, *not* **that**.")
        == f"<p>So {text}, <em>not</em> <strong>that</strong>.</p>\n"
    )
    assert render(f"`{text}`") == f"<p><code>{text}</code></p>\n"


def test_a_formula_is_set_and_a_huge_text_is_kept_whole():
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in render("So $x^2$.")
    assert render("*a" * 2_000_000) == f"<pre>{'*a' * 2_000_000}</pre>"
