import asyncio
import dataclasses
import re
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from lessons_lib.attention import attend
from lessons_lib.generation import generate
from lessons_lib.models import load_model
from lessons_lib.models.ngram import NGramModel
from lessons_lib.views.sampling import continuations
from lessons_lib.widgets import playground_widget
from tests.models.checkpoints import write_model

PROMPT = "Once"


@cache
def tiny_llama():
    with tempfile.TemporaryDirectory() as folder:
        model = load_model(write_model(Path(folder), "llama", max_position_embeddings=256))
    return dataclasses.replace(model, name="tiny")


def spelling(text):
    """A sampler that spells `text`, one byte a token, and then ends."""
    return lambda logits, ids: [*text.encode(), 256][len(ids) - len(PROMPT)]


def open_widget():
    return playground_widget(
        tiny_llama(),
        PROMPT,
        encoders={"bytes": lambda text: list(text.encode())},
        positions={"right": tiny_llama().position, "none": lambda x, positions: x},
        embeds={"right": tiny_llama().embed, "zero": lambda ids: 0 * tiny_llama().embed(ids)},
        attends={"right": attend, "deaf": lambda q, k, v: 0 * q},
        samplers={"the end": lambda logits, ids: 256},
    )


def counting_widget(**menus):
    """The widget, and a list that gains every id that the model reads."""
    read = []

    def embed(ids):
        read.extend(ids.tolist())
        return tiny_llama().embed(ids)

    return playground_widget(tiny_llama().replace(embed=embed), PROMPT, **menus), read


def new_text(view):
    return re.search(r'<span style="background:[^"]*">(.*?)</span>', view.markup, re.S)[1]


def record_frames(widget, monkeypatch):
    frames, show = [], widget.show
    monkeypatch.setattr(widget, "show", lambda view: (frames.append(view), show(view)))
    return frames


def test_it_shows_what_generate_writes():
    model, widget = tiny_llama(), playground_widget(tiny_llama(), PROMPT)
    options = {"rng": np.random.default_rng(0), "temperature": 0.7, "top_k": 50}
    ids = generate(model, list(PROMPT.encode()), max_new_tokens=30, **options)
    text = "".join(map(model.tokenizer.stream_decoder().push, ids))
    assert new_text(widget.view).replace("\n", "↵") in continuations("", {"": text}).markup
    assert widget.controls["sampler"].label == "the sliders"
    assert "tiny writes" in repr(widget.view)
    assert "Tokens written: 30." in repr(widget.view)


def test_text_streams_in_whole_characters(monkeypatch):
    widget, _ = counting_widget(samplers={"spell": spelling("봄비!")})
    frames = record_frames(widget, monkeypatch)
    widget.controls["sampler"].label = "spell"
    assert [new_text(frame) for frame in frames] == ["", "봄", "봄", "봄", "봄비", "봄비!", "봄비!"]
    assert "It chose the end token." in repr(widget.view)
    assert widget.controls["temperature"].disabled
    widget.controls["length"].value = 5
    assert new_text(widget.view) == "봄"
    assert "An unfinished character is held back." in repr(widget.view)


def test_bytes_that_spell_nothing_are_marked_and_explained():
    widget, _ = counting_widget(samplers={"stray": lambda logits, ids: 0xFF})
    widget.controls["sampler"].label = "stray"
    assert "\ufffd" not in widget.view.markup
    assert "⟨?⟩ stands for bytes" in repr(widget.view)


def test_sliders_that_change_no_token_do_not_run_the_model():
    widget, read = counting_widget()
    widget.controls["temperature"].value = 0
    greedy = new_text(widget.view)
    read.clear()
    for name, value in {"top_k": 5, "top_p": 0.5, "min_p": 0.2, "seed": 3}.items():
        widget.controls[name].value = value
        assert new_text(widget.view) == greedy
    widget.controls["length"].value = 10
    assert read == []
    assert "had to read: 0." in repr(widget.view)


def test_the_model_runs_only_from_the_first_changed_token():
    widget, read = counting_widget(samplers={"a": spelling("red fox"), "b": spelling("red hen")})
    widget.controls["sampler"].label = "a"
    read.clear()
    widget.controls["sampler"].label = "b"
    assert bytes(read) == b"hen"
    widget.controls["sampler"].label = "a"
    assert bytes(read) == b"hen"


def test_other_positions_or_ids_do_run_the_model():
    widget, read = counting_widget(
        encoders={"right": tiny_llama().tokenizer.encode, "broken": lambda text: [1, 2]},
        positions={"right": tiny_llama().position, "broken": lambda x, positions: x},
    )
    for menu, first_read in [("position", list(b"Once")), ("encode", [1, 2])]:
        before = new_text(widget.view)
        read.clear()
        widget.controls[menu].label = "broken"
        assert read[: len(first_read)] == first_read
        assert new_text(widget.view) != before


@pytest.mark.parametrize("menu", ["encoders", "embeds", "positions", "attends", "samplers"])
@pytest.mark.parametrize(
    ("piece", "message"),
    [(lambda *_: 1 / 0, "“mine” raised ZeroDivision"), (lambda *_: None, "None")],
)
def test_a_faulty_piece_shows_its_error_in_place(menu, piece, message):
    widget = playground_widget(tiny_llama(), PROMPT, **{menu: {"mine": piece}})
    if menu == "samplers":
        widget.controls["sampler"].label = "mine"
    assert message in str(widget.error)


def test_an_ngram_model_is_named_and_has_no_positions():
    model = NGramModel(tiny_llama().tokenizer, ["Once upon a time"])
    assert "4-gram model of 257 tokens writes" in repr(playground_widget(model, PROMPT).view)
    with pytest.raises(ValueError, match="only in a pretrained model"):
        playground_widget(model, PROMPT, positions={"none": lambda x, positions: x})
    with pytest.raises(ValueError, match=r"samplers must be a Mapping.str, Callable"):
        playground_widget(model, PROMPT, samplers=[max])


@pytest.mark.parametrize(("menu", "broken"), [("embed", "zero"), ("attend", "deaf")])
def test_embedding_and_attention_can_be_swapped(menu, broken):
    widget = open_widget()
    right = new_text(widget.view)
    assert right == new_text(playground_widget(tiny_llama(), PROMPT).view)
    widget.controls[menu].label = broken
    assert new_text(widget.view) != right


def test_the_loop_can_be_swapped_and_is_cut_off_at_the_length():
    def endless(model, ids, sampler, length):
        while True:
            yield "la"

    def faulty(model, ids, sampler, length):
        yield 1 / 0

    widget = playground_widget(tiny_llama(), PROMPT, writers={"endless": endless, "mine": faulty})
    assert new_text(widget.view) == "la" * 30
    widget.controls["write"].label = "mine"
    assert "“mine” raised ZeroDivisionError" in str(widget.error)


def test_of_several_quick_changes_only_the_last_is_written():
    async def drag(widget):
        for seed in range(1, 6):
            widget.controls["seed"].set_state({"value": seed})  # as the browser does
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    (dragged, read), (stepped, read_for_one) = counting_widget(), counting_widget()
    asyncio.run(drag(dragged))
    stepped.controls["seed"].value = 5
    assert (read, new_text(dragged.view)) == (read_for_one, new_text(stepped.view))


def test_any_of_several_end_ids_ends_the_text():
    model = dataclasses.replace(tiny_llama(), end_ids=(256, ord("!")))
    widget = playground_widget(model, PROMPT, samplers={"spell": spelling("hi! there")})
    widget.controls["sampler"].label = "spell"
    assert new_text(widget.view) == "hi"
    assert "It chose the end token." in repr(widget.view)
