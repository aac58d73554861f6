import re

import numpy as np

from lessons_lib.models import load_model
from lessons_lib.views.constraints import masked_step
from lessons_lib.widgets import constraint_widget


def open_widget():
    return constraint_widget(load_model("ngram"), "My favourite fruit is", r" (banana|peach)\.")


def struck_out(widget):
    return re.findall(r"<s [^>]*>(.*?)</s>", widget.view.markup)


def test_it_opens_with_the_favourite_struck_out():
    widget = open_widget()
    assert struck_out(widget)[:2] == ["␣apple", "␣strawberry"]
    assert "The new text: ␣banana ␣banana Step 1 of 3" in repr(widget.view)


def test_the_last_step_is_the_end_token():
    widget = open_widget()
    widget.controls["step"].value = 99
    assert "Tokens allowed: 1 of" in repr(widget.view)
    assert "␣banana . <|endoftext|> That is the end token" in repr(widget.view)


def test_a_broken_pattern_is_explained_and_can_be_mended():
    widget = open_widget()
    widget.controls["pattern"].value = " (apple"
    assert "( at position 1 with no partner" in repr(widget.view)
    widget.controls["pattern"].value = " (apple)"
    assert widget.error is None
    assert "␣apple" not in struck_out(widget)


def test_a_text_that_does_not_end_says_so():
    widget = open_widget()
    widget.controls["pattern"].value = "[0-9]{500}"
    widget.controls["step"].value = 30
    assert "The text has not ended" in repr(widget.view)


def test_a_small_share_is_not_shown_as_none():
    before, allowed = np.array([1 - 3e-7, 3e-7]), np.array([False, True])
    view = masked_step(lambda i: b"a", [1], before, allowed * 1.0, allowed)
    assert "gave them 0.00003% of" in repr(view)
