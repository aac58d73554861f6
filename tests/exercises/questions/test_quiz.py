"""The quiz, driven through its buttons."""

import numpy as np
import pytest

from lessons_lib.course import FIRST_LESSON
from lessons_lib.exercises import quiz
from lessons_lib.exercises.achieved import FILE
from lessons_lib.exercises.questions import as_html, questions_of
from lessons_lib.exercises.questions.quiz import Quiz


@pytest.fixture
def recorded():
    return []


@pytest.fixture
def widget(recorded):
    return Quiz(questions_of("06"), np.random.default_rng(0), recorded.append)


def choose(widget, option):
    widget.choices[widget.options.index(option)].click()


def shows(part, text):
    return as_html(text, inline=True).markup in part.value


def test_a_wrong_choice_gets_its_own_reply_and_the_working(widget):
    assert widget.reply.value == ""
    for option, reply in widget.drawn.wrong.items():
        assert shows(widget.labels[widget.options.index(option)], option)
        choose(widget, option)
        assert [each for each in widget.drawn.wrong.values() if shows(widget.reply, each)] == [
            reply
        ]
        assert shows(widget.reply, widget.drawn.working)


def test_only_the_first_choice_of_a_draw_counts(widget, recorded):
    choose(widget, next(iter(widget.drawn.wrong)))
    choose(widget, widget.drawn.answer)
    assert recorded == []
    assert "Right so far: 0 of 4." in widget.reply.value
    before = widget.asked.value
    widget.fresh.click()
    assert widget.asked.value != before
    assert widget.reply.value == ""
    assert {choice.description for choice in widget.choices} == {"Choose"}
    choose(widget, widget.drawn.answer)
    choose(widget, widget.drawn.answer)
    assert recorded == ["06.temperature"]


def test_it_asks_every_question_and_then_begins_again(widget, recorded):
    for number in range(1, 5):
        assert f"Question {number} of 4" in widget.asked.value
        choose(widget, widget.drawn.answer)
        assert f"Right so far: {number} of 4." in widget.reply.value
        widget.next.click()
    assert recorded == [question.id for question in questions_of("06")]
    assert "Question 1 of 4" in widget.asked.value


def test_a_reader_with_no_kernel_gets_the_options_and_no_answer(widget):
    still = widget._repr_mimebundle_()["text/html"]
    assert still.count("<li>") == 4
    assert widget.drawn.working not in still


def test_each_quiz_has_its_own_numbers_unless_it_is_given_an_rng():
    assert len({quiz("01").asked.value for _ in range(3)}) > 1
    assert len({quiz("01", rng=np.random.default_rng(1)).asked.value for _ in range(2)}) == 1


def test_a_right_answer_reaches_the_learners_progress(tmp_path, monkeypatch):
    (tmp_path / FIRST_LESSON).touch()
    monkeypatch.chdir(tmp_path)
    widget = quiz("06")
    choose(widget, widget.drawn.answer)
    assert (tmp_path / FILE).read_text(encoding="utf-8") == "question 06.temperature\n"
