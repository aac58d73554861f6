"""What the prose of lesson 17 says."""

import json
import re

import numpy as np
import pytest

from lessons_lib.constraints import Constraint, json_pattern
from lessons_lib.constraints.plain import completions, stays_on_trie
from lessons_lib.generation import generate
from lessons_lib.sampling import softmax
from tests.notebooks.claiming import after
from tests.notebooks.claims.wording import spelled

FAVOURITE = "My favourite fruit is"


@after("fruit")
def the_last_two_fruits_share_everything(logits, probs, prose):
    *_, banana, tangerine = softmax(logits)
    held = f"{banana + tangerine:.1f}"
    said = f"{banana:.1f} / {held} = {probs[2]:.3f}, and 귤 gets {probs[3]:.3f}"
    assert said in prose["striking"]
    assert np.isclose(probs[2], 2 * probs[3])
    assert not probs[np.argsort(-logits)[:2]].any()


@after("source-trie")
def three_tokens_stay_on_the_trie(choices, shown, prose):
    staying, falling = shown.count("': True"), shown.count("': False")
    said = f"{spelled(staying).title()} of the {spelled(staying + falling)} stay"
    assert said in prose["trie-notice"]
    assert [stays_on_trie(choices, text) for text in ("pear", "pears")] == [True, False]


@after("naive")
def decoded_tokens_forbid_korean(texts, gpt2_tokenizer, shown, prose):
    assert shown.startswith(f"0 of {len(texts)}")
    assert f"Not one of the {len(texts):,} is allowed" in prose["half-notice"]
    ids = gpt2_tokenizer.encode("귤")
    a, b, c = (gpt2_tokenizer.token_bytes(i).hex().upper() for i in ids)
    assert f"three tokens, the bytes `{a}`, `{b}` and `{c}`" in prose["half-notice"]
    assert {texts[i] for i in ids} == {"\ufffd"}


@after("source-completions")
def each_missing_byte_has_64_values(shown, prose):
    one, two = (len(list(completions(data))) for data in (b"\xea\xb7", b"\xea"))
    assert f"become {one} syllables, and `EA` alone {one} × {one} = {two:,}" in prose["half-notice"]
    assert "귣귤귥" in shown


@after("three-bytes")
def only_the_second_row_has_two_ways_on(rows):
    assert [sum(row[1:]) for row in rows] == [1, 2, 1, 1]


@after("timing")
def the_state_is_all_that_matters(price, gpt2_tokenizer):
    short, long = (price.allowed(gpt2_tokenizer.encode(text)) for text in ("7", "1200"))
    assert (short == long).all()
    assert short[gpt2_tokenizer.encode(" wo")].tolist() == [True]


@after("widget")
def the_widgets_answers(model, prose):
    prompt = model.tokenizer.encode(FAVOURITE)
    opening, changed = (
        Constraint(model.tokenizer, pattern, end_id=model.end_id)
        for pattern in (r" (banana|peach)\.", r" (bandana)\.")
    )
    *ids, _ = generate(model, prompt, max_new_tokens=30, temperature=0, constraint=opening)
    assert np.flatnonzero(opening.allowed(ids)).tolist() == [model.end_id]
    assert softmax(model.start().feed(prompt))[changed.allowed([])].sum() < 0.01
    assert "less than 1% of its probability" in prose["widget-answer"]


@after("tries")
def only_a_finished_masked_text_parses(rows, prose):
    free, masked, hot, cut_short = (row[1] for row in rows)
    assert (free, hot, cut_short) == (0, masked, 0)
    assert f"Of {masked} tries" in prose["schema-notice"]
    assert f"None without the mask, and all {masked} with it" in prose["tries-notice"]
    assert f"the first try's count is {json.loads(rows[1][2])['count']}." in prose["tries-notice"]


@after("freedom")
def only_the_number_is_free(freedom, schema, gpt2_tokenizer, rows):
    text = rows[1][2]
    counts = [bar.get_height() for bar in freedom(schema, text).axes[0].patches]
    tokens = [gpt2_tokenizer.decode([i]) for i in gpt2_tokenizer.encode(text)]
    many = [token for token, count in zip(tokens, counts, strict=True) if count >= 10]
    assert many == [f" {json.loads(text)['count']}"]
    assert 100 < max(counts) < 2000


@after("real-model", downloads=True)
def the_orders_load_and_are_wrong(orders, prose):
    assert f"its {spelled(len(orders))} orders" in prose["own"]
    assert {"과일": "딸기", "count": 3} not in map(json.loads, orders)


@after("own-texts")
def a_review_is_cut_off_in_its_comment(reviews, parses, CUT):
    cut = [text for text in reviews if text.endswith(CUT)]
    assert 0 < len(cut) < len(reviews)
    assert all(re.search(r'"comment": ?"[^"]*$', text) for text in cut)
    assert all(parses(text) != (text in cut) for text in reviews)


@after("own-texts")
def the_invited_edits_work(mine, model, write, parses, freedom, reviews, prose):
    def texts(schema):
        constraint = Constraint(model.tokenizer, json_pattern(schema), end_id=model.end_id)
        return write(model, "A review of the fox's jam. As JSON:", constraint, n=4, limit=52)

    comment = {**mine["properties"]["comment"], "maxLength": 10}
    assert all(
        map(parses, texts({**mine, "properties": mine["properties"] | {"comment": comment}}))
    )
    assert freedom(mine, max(reviews, key=len)).axes[0].patches
    offered = [json.loads(each) for each in re.findall(r"\| `(\{[^`]*\})` \|", prose["own-notice"])]
    assert [any(map(parses, texts(schema))) for schema in offered] == [True] * 3
    with pytest.raises(ValueError, match="uniqueItems"):
        json_pattern(offered[0] | {"uniqueItems": True})


@after("trailing")
def a_space_hides_the_fruits(shown):
    assert ["apple" in line for line in shown.strip().split("\n")] == [True, False]


@after("healed")
def healing_brings_them_back(shown):
    assert "␣apple 0.400" in shown


@after("real-healing", downloads=True)
def healing_mends_all_three_prompts(rows, gpt2, prose):
    assert [gpt2.tokenizer.decode([i]) for i in gpt2.tokenizer.encode(" beautif")] == [
        " beaut",
        "if",
    ]
    link, space, word = ([cell.split()[:2] for cell in row[1:]] for row in rows)
    assert (link[0][0], link[1][0], word[1][0]) == ("␣http", "://", "␣beautiful")
    assert f"it gives `{space[0][0]}` {float(space[0][1].rstrip(',')):.2f}" in prose["test-this"]


@after("distortion")
def masking_distorts(series, toy, letters, prose):
    def both(text):
        ids = letters.encode(text)
        first, second = softmax(toy.logits([toy.end_id, ids[0]]))[[0, 1], ids]
        return f"`{text}` {first:.1f} × {second:.1f} = {first * second:.2f}"

    assert f"{both('A!')}, and {both('B!')}" in prose["verdict"]
    assert np.allclose(list(series.values()), [[0.1, 0.9], [0.5, 0.5]], atol=0.03)
