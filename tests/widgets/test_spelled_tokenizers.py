"""The widgets that take a tokenizer or a model, with Unigram and with byte-fallback BPE."""

import json

import numpy as np
import pytest
from tokenizers import Tokenizer

from lessons_lib import widgets
from lessons_lib.models.ngram import NGramModel
from lessons_lib.text import load_stories
from lessons_lib.tokenization.protocol import after_a_space
from tests.tokenization.peers import load_document
from tests.tokenization.test_spelled_json import document_of
from tests.tokenization.test_trained_at_home import by_recipe


@pytest.fixture(
    scope="module", params=[("BPE", "Llama 2"), ("BPE", "Mistral"), ("Unigram", "T5")], ids=str
)
def tokenizer(request, tmp_path_factory):
    peer = Tokenizer.from_str(json.dumps(document_of(*request.param)))
    peer.add_special_tokens(["<|endoftext|>"])
    return load_document(tmp_path_factory.mktemp("tokenizer"), peer)


def test_the_viewers_show_spaces_and_bytes(tokenizer):
    for widget in (
        widgets.token_viewer_widget(tokenizer, "a 똠"),
        widgets.tokenizer_comparison_widget({"it": tokenizer}, "a 똠"),
    ):
        assert "똠 EB 98 A0" in repr(widget.view)
        assert "▁" not in repr(widget.view)


@pytest.mark.parametrize("word", ["rabbit", "똠a", "", "two words", "z" * 500, "㍿" * 9])
@pytest.mark.parametrize("space", ["", " "])
def test_the_stepper_takes_any_word(tokenizer, word, space):
    widget = widgets.merge_stepper_widget(tokenizer, space + word)
    for done in (0, 1, 99):
        widget.controls["done"].value = done
        assert widget.error is None


def test_the_steppers_last_step_is_what_encode_gives(tokenizer):
    ids = tokenizer.encode("sweetly")
    view = repr(widgets.merge_stepper_widget(tokenizer, " sweetly", merges=99).view)
    if hasattr(tokenizer, "scores"):
        cut = " | ".join(tokenizer.token_bytes(i).decode() for i in ids)
        assert f"The best cut is ␣{cut[1:]}" in view
    else:
        assert [int(word) for word in view.split() if word in map(str, ids)][-1] == ids[-1]
        assert "these are the tokens" in view
    assert "Cut off" not in view


@pytest.mark.parametrize("recipe", ["the quick tour", "a suffix", "bytes that it saw"])
def test_the_stepper_takes_bpe_with_an_unknown_token(tmp_path, recipe):
    tokenizer = load_document(tmp_path, by_recipe(recipe))
    view = repr(widgets.merge_stepper_widget(tokenizer, " theжrain", merges=99).view)
    assert "[UNK]" in view
    assert "these are the tokens" in view


def test_neighbours_find_a_word_without_doubling_its_space(tokenizer):
    [own] = tokenizer.encode(after_a_space(tokenizer, "a"))
    assert tokenizer.token_bytes(own) == b" a"
    table = np.random.default_rng(0).normal(size=(tokenizer.vocab_size, 4))
    assert f"its own, {own:,}" in repr(widgets.neighbours_widget(tokenizer, table, "a").view)


def test_the_widgets_of_a_model(tokenizer):
    model = NGramModel(tokenizer, load_stories("english")[:2])
    for widget in (
        widgets.next_token_widget(model, "The"),
        widgets.surprise_widget(model, "The rabbit ate a sweet pear."),
        widgets.pipeline_widget(model, "The"),
        widgets.playground_widget(model, "The"),
    ):
        assert widget.error is None
