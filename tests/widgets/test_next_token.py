from unittest import mock

import ipywidgets
import numpy as np
import pytest

from lessons_lib.models.ngram import NGramModel, NGramRun, story_model
from lessons_lib.tokenization import BPETokenizer
from lessons_lib.widgets.sampling import next_token_widget
from tests.widgets.driver import descendants, loud_callbacks


def open_widget():
    return next_token_widget(story_model(), "My favourite fruit is", rng=np.random.default_rng(0))


def spelling_widget(prompt, context_length=100):
    letters = BPETokenizer.from_merges([], special_tokens=["<|endoftext|>"])
    model = NGramModel(letters, ["abcd", "abcd", "abxy"], order=2)
    model.context_length = context_length
    return next_token_widget(model, prompt, temperature=0)


def press(widget, *labels):
    for label in labels:
        buttons = (part for part in descendants(widget) if isinstance(part, ipywidgets.Button))
        with loud_callbacks():
            next(button for button in buttons if button.description == label).click()


def text(widget):
    return "".join(repr(widget.view).split("The next token")[0].split()[4:])


def test_the_learner_can_pick_draw_undo_and_start_again():
    widget = spelling_widget("a")
    press(widget, "Draw a token")
    widget.controls["temperature"].value = 1
    press(widget, "x")
    widget.controls["temperature"].value = 0
    press(widget, "Draw a token")
    assert text(widget) == "abxy"
    press(widget, "Undo", "Undo", "Draw a token")
    assert text(widget) == "abc"
    press(widget, "Start again", "Undo")
    assert text(widget) == "a"


def test_nothing_is_written_after_the_end_token():
    widget = spelling_widget("")
    press(widget, "Draw ten", "Draw a token", "·")
    assert text(widget).startswith("<|endoftext|>abcd<|endoftext|>Thatistheend")


def test_a_new_prompt_clears_the_text_and_changes_the_offer():
    widget = open_widget()
    press(widget, "␣banana")
    assert text(widget) == "Myfavouritefruitisbanana"
    widget.controls["prompt"].value = "내가 좋아하는 과일은"
    press(widget, "␣귤")
    assert text(widget) == "내가좋아하는과일은귤"


def test_sliders_do_not_run_the_model_and_a_new_token_is_fed_alone():
    widget = spelling_widget("ab")
    with mock.patch.object(NGramRun, "feed", autospec=True, side_effect=NGramRun.feed) as feed:
        widget.controls["temperature"].value = 1
        widget.controls["top_k"].value = 2
        assert "2 of 257 tokens" in repr(widget.view)
        press(widget, "c")
    assert [call.args[1] for call in feed.call_args_list] == [[ord("c")]]


def test_a_full_context_is_named_and_undo_recovers():
    widget = spelling_widget("a", context_length=2)
    press(widget, "Draw ten")
    assert "reads 1 to 2 tokens" in repr(widget.view)
    press(widget, "Undo")
    assert text(widget) == "ab"


def on_offer(widget):
    buttons = [part for part in descendants(widget) if isinstance(part, ipywidgets.Button)]
    return [button.description for button in buttons[4:] if not button.disabled]


@pytest.mark.parametrize(
    ("name", "value"), [("top_k", 2), ("top_k", 2.29), ("top_p", 0.6), ("min_p", 0.6)]
)
def test_a_token_that_a_filter_removed_is_not_on_offer(name, value):
    widget = open_widget()
    opening = widget.controls[name].value
    widget.controls[name].value = value
    assert on_offer(widget) == ["␣apple", "␣strawberry"]
    widget.controls[name].value = opening
    assert len(on_offer(widget)) == 8


def test_half_a_character_shows_as_hex():
    letters = BPETokenizer.from_merges([], special_tokens=["<|endoftext|>"])
    widget = next_token_widget(NGramModel(letters, ["a봄"]), "a", temperature=0)
    press(widget, "Draw a token", "Draw a token")
    assert text(widget) == "a⟨EBB4⟩"
    press(widget, "Draw a token")
    assert text(widget) == "a봄"


def test_a_draw_after_top_k_1_is_the_one_token_left():
    widget = open_widget()
    widget.controls["top_k"].value = 1
    for _ in range(5):
        press(widget, "Start again", "Draw a token")
        assert text(widget) == "Myfavouritefruitisapple"
