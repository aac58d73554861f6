"""What the prose of lesson 13 says."""

import re

import numpy as np

from lessons_lib.views import model_diagram
from tests.notebooks.claiming import after
from tests.notebooks.claims.wording import listed


@after("by-hand-code")
def the_tiny_model_writes_spring_rain(vectors, shown, prose):
    assert listed([f"`({listed(row, ', ')})`" for row in vectors]) in prose["by-hand"]
    assert f"three embeddings are {listed(vectors @ [0, 1])}." in prose["by-hand"]
    assert shown == "'봄비<end>'"


@after("load", downloads=True)
def the_model_is_as_described(smol, prose):
    (tokens, width), blocks = smol.embeddings.shape, len(smol.blocks)
    sizes = (
        f"{tokens:,} tokens in place of three, {width} dimensions in place of two, and {blocks} "
    )
    assert sizes in prose["real-model"]
    assert f"{smol.n_heads} heads form {smol.n_groups} `groups`" in prose["forward-notes"]
    assert f"run {blocks} times over" in prose["encode-intro"]
    assert f"SmolLM2 has {blocks}," in repr(model_diagram())
    assert f"√{smol.head_dim} = {np.sqrt(smol.head_dim):g} " in prose["broken-others-intro"]


@after("compare")
def the_pieces_are_right_and_the_exercises_wait(shown, smol):
    assert shown.count(" yes") == (4 if smol else 3)
    assert shown.count("not written yet") == 3


@after("logits", downloads=True)
def the_logits_agree(gap, prose):
    assert gap < 0.001
    assert "below 0.001 is" in prose["logits-intro"]


@after("broken-encoders", downloads=True)
def longest_match_differs_only_on_rarer_words(encoders, smol, prompt):
    yours, longest, *_ = encoders(smol.tokenizer).values()
    assert yours(prompt) == longest(prompt)
    assert yours("a tangerine") != longest("a tangerine")


@after("gallery", downloads=True)
def each_fault_changes_the_text_and_a_shift_does_not(texts, write, positions):
    assert len(set(texts.values())) == len(texts)
    assert write(position=positions["shifted by 1,000"]) == texts["nothing broken"]


@after("same-text")
def the_trained_cut_surprises_least(shown, encoders, model, sentence):
    by_rank, longest, single_bytes = map(int, re.findall(r"total surprise (\d+)", shown))
    assert by_rank < longest < single_bytes
    *lossless, _ = encoders(model.tokenizer).values()
    assert {model.tokenizer.decode(encode(sentence)) for encode in lossless} == {sentence}


@after("page-run", downloads=True)
def the_page_writes_what_the_library_does_and_five_blocks_differ(pages, gpt2, fewer, prose):
    library, page, five = pages.values()
    assert library == page != five
    assert f'"{" ".join(five.split()[:5])}"' in prose["page-notice"]
    assert len(gpt2.blocks) == 6
    assert sum(name.endswith("ln_1.weight") for name in fewer) == 5


@after("gpt2-run", downloads=True)
def a_shift_leaves_gpt2_only_line_ends(shifts, prose):
    (_, right), (name, shifted) = shifts.items()
    assert right.strip()
    assert set(shifted) == {"\n"}
    assert f"begins at {name.split()[-1]} with" in prose["exercises"]
