import pytest

from lessons_lib.text import load_held_out, load_stories
from lessons_lib.tokenization import BPETokenizer
from lessons_lib.widgets import extension_widget

OLD = BPETokenizer.from_merges([(b"a", b"b")], special_tokens=["<end>"])
STORIES, HELD_OUT, TEXT = load_stories("korean")[:5], load_held_out("korean"), "토끼가 먹었어요."


def open_widget():
    return extension_widget(OLD, OLD.extend(STORIES, 300), HELD_OUT, TEXT)


@pytest.mark.parametrize("added", [0, 50, 200, 300])
def test_it_shows_what_a_tokenizer_with_that_many_new_tokens_gives(added):
    widget = open_widget()
    widget.controls["added"].value = added
    shown, tokenizer = repr(widget.view), OLD.extend(STORIES, added)
    length = len(tokenizer.encode(HELD_OUT))
    earlier = len(OLD.extend(STORIES, max(added - 100, 0)).encode(HELD_OUT))
    assert f"held-out text {length:,} Tokens saved {len(OLD.encode(HELD_OUT)) - length:,}" in shown
    assert f"alone {earlier - length:,} New weights to train {768 * added:,}" in shown
    assert f"{len(tokenizer.encode(TEXT))} tokens: blue" in shown


def test_a_model_with_two_tables_pays_twice():
    widget = open_widget()
    widget.controls["weights_each"].index = 2
    assert "New weights to train 1,638,400" in repr(widget.view)


@pytest.mark.parametrize("other", [OLD, "gpt2", BPETokenizer.from_merges([]).extend("abcde", 4)])
def test_a_tokenizer_that_is_no_extension_is_refused(other):
    with pytest.raises(ValueError, match=r"extended must be (old\.extend|a BPETokenizer)"):
        extension_widget(OLD, other, HELD_OUT, TEXT)
