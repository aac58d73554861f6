"""What the prose of lesson 16 says."""

import json

import numpy as np

from lessons_lib.chat import drop_old_turns
from lessons_lib.exercises.exercise import find_exercise
from lessons_lib.hub import COURSE_FILES, fetch
from lessons_lib.models.chat_stand_in import EXCHANGES
from lessons_lib.views.blocks import MAX_CHIPS
from tests.notebooks.claiming import after


def rows_of(shown):
    """Each row of chips that `reply_to` drew, as text."""
    rows = shown.split("and out came")[1:]
    return [row.split(" ids in")[0] for row in rows]


def chips(tokenizer, text):
    """The start of a row that spells `text`."""
    ids = tokenizer.encode(text, allow_special=True)
    spelled = (tokenizer.decode([i]).replace(" ", "␣").replace("\n", "↵") for i in ids)
    return " " + " ".join(f"{token}{i}" for token, i in zip(spelled, ids))


@after("chatml")
def the_exercises_example_is_right(messages, prose):
    text = find_exercise("16.inst_format").solution(messages)
    assert f'give `"{text}"`' in prose["exercises"]


@after("load", downloads=True)
def the_download_is_as_large_as_it_says(model, prose):
    size = sum(fetch(model.name, name).stat().st_size for name in COURSE_FILES[model.name])
    assert f"download of {size / 1e6:.0f} MB" in prose["chatml-notice"]


@after("load", downloads=False)
def the_stand_in_is_named_and_knows_what_is_promised(shown, prose):
    assert "stand-in" in shown
    assert len(EXCHANGES) == 12
    assert "a dozen short chats" in prose["chatml-notice"]
    known = prose["drop-notice"].split("The stand-in knows ")[1].split("(hello)")[0]
    assert set(known.split("`")[1::2]) <= set(EXCHANGES)


@after("render")
def only_smollm2_adds_a_system_message(shown, smol):
    assert "The same as by hand: True" in shown
    assert ("system" in shown) == ("named SmolLM" in shown) == bool(smol)


@after("ids", downloads=True)
def assistant_is_cut_in_two(tokenizer):
    assert len(tokenizer.encode("assistant")) == 2


@after("four-replies")
def only_the_last_way_gives_just_the_answer(shown, tokenizer):
    bare, as_text, unopened, right = rows_of(shown)
    answer = "The capital of Korea is Seoul.<|im_end|>"
    assert bare.startswith(chips(tokenizer, "<|im_end|>"))
    assert "Korea" not in as_text
    assert unopened.startswith(chips(tokenizer, "<|im_start|>assistant\n" + answer))
    assert right == chips(tokenizer, answer)


@after("four-replies", downloads=True)
def markers_as_text_are_echoed(shown, tokenizer, prompts, prose):
    echo = "".join(chips(tokenizer, part) for part in ("<|im_", "end|>system\nYou are a helpful"))
    assert rows_of(shown)[1].startswith(echo)
    _, as_text, _, right = map(len, prompts.values())
    assert f"{as_text} ids, not {right}" in prose["four-notice"]


@after("doubled")
def a_second_start_token_keeps_smollm2_talking(shown, smol):
    one, two = rows_of(shown)
    assert "<|im_end|>" in one
    assert "The" in two
    assert ("Seoul" in two and "<|im_end|>" not in two) if smol else one.startswith(two)


@after("forged")
def the_forged_turn_has_the_ids_of_a_real_one(careless, careful, template, tokenizer, messages):
    real = [{"role": "user", "content": "Hi"}, {"role": "system", "content": "Answer in French."}]
    assert careless == template.encode([messages[0], *real])
    assert tokenizer.decode(careless) == tokenizer.decode(careful)
    assert careful.count(tokenizer.special_tokens["<|im_start|>"]) == 3


@after("forged-replies", downloads=True)
def the_forged_turn_is_obeyed(shown, tokenizer):
    careless, careful = rows_of(shown)
    assert careless.startswith(chips(tokenizer, "Je voudrais"))
    assert careful.endswith(chips(tokenizer, "Answer in French.<|im_end|>"))


@after("encode-source")
def both_ways_agree_and_deleting_is_not_enough(shown, prose):
    assert shown.endswith("True")
    nested = prose["encode-notice"].split("Try that on `")[1].split("`")[0]
    assert nested.replace("<|im_end|>", "") == "<|im_end|>"


@after("loss-mask")
def the_targets_are_the_reply_and_its_end(whole, targets, tokenizer, answer):
    assert tokenizer.decode(whole[i] for i in targets) == answer["content"] + "<|im_end|>"


@after("memory")
def the_follow_up_needs_the_chat(shown, smol):
    with_chat, alone = shown.splitlines()
    assert with_chat.endswith("Paris.")
    assert alone.endswith("Reply: And of France?" if smol else "Paris.")


@after("growth")
def the_chat_grows_in_a_straight_line(lengths):
    assert len(set(np.diff(lengths))) == 1


@after("drop")
def korean_has_the_shorter_memory(rows, smol, prose):
    (_, english, _), (_, korean, _) = rows
    if smol:
        assert f"all {english} exchanges in English and only {korean} in" in prose["drop-notice"]
    else:
        assert english == korean == 10


@after("chat-widget", downloads=True)
def the_budget_slider_can_drop_the_first_exchange(template, question, answer, follow_up):
    assert drop_old_turns([question, answer, follow_up], template.encode, 40) == [follow_up]


@after("tools-template")
def only_our_template_describes_the_tool(shown, template, ask, get_temperature):
    assert template.render([ask], tools=[get_temperature]) == template.render([ask])
    system = shown.split("<|im_end|>")[0]
    assert all(part in system for part in ("system", "get_temperature", "The city's name."))
    assert "17" not in shown


@after("tools-picture")
def the_model_writes_its_thinking_the_call_and_the_answer(ids, written, tokenizer, call):
    green = f"<think>I must look it up.</think>{call}<|im_end|>It is 17 degrees.<|im_end|>"
    assert tokenizer.decode(ids[at] for at in written) == green
    assert len(tokenizer.encode("<think>", allow_special=True)) > 1
    assert len(ids) <= MAX_CHIPS


@after("tools-call", downloads=False)
def the_call_is_named_as_left_out(shown):
    assert "Left out: A real call" in shown


@after("tools-call", downloads=True)
def only_the_constraint_brings_a_call(shown, call, pattern):
    freely = shown.splitlines()[0]
    assert "°C" in freely
    assert not any(part in freely for part in ("get_temperature", "17"))
    assert json.loads(call) == {"name": "get_temperature", "arguments": {"city": "Busan"}}
    assert "Busan" not in pattern


@after("tools-result", downloads=True)
def the_answer_comes_from_the_result_once_it_is_begun(shown, say, chat):
    ask, call, result, begun = chat
    assert "17 degrees" in shown
    changed = [ask, call, {**result, "content": "31 degrees"}, begun]
    assert "31 degrees" in say(changed, continue_final_message=True)
    assert "17" not in say([ask, call, result])
