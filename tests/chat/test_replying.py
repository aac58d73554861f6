"""Dropping old turns, ChatML by hand, and a streamed reply."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.chat import ChatTemplate, drop_old_turns, encode_chatml, stream_reply
from lessons_lib.chat.replying import before_any
from lessons_lib.models.chat_stand_in import EXCHANGES, chat_stand_in
from lessons_lib.models.remembering import RememberingModel
from lessons_lib.tokenization import load_tokenizer
from tests.chat.made import SYSTEM, assistant, user

MODEL, TEMPLATE = chat_stand_in()
CHAT = [SYSTEM, user("a"), assistant("b"), user("c"), assistant("d"), user("e")]


def one_id_each(messages):
    return [0] * len(messages)


@pytest.mark.parametrize(("budget", "kept"), [(6, "abcde"), (5, "cde"), (4, "cde"), (2, "e")])
def test_whole_exchanges_are_dropped_and_the_system_message_stays(budget, kept):
    system, *rest = drop_old_turns(CHAT, one_id_each, budget)
    assert (system, "".join(message["content"] for message in rest)) == (SYSTEM, kept)


@pytest.mark.parametrize("roles", [["developer"], ["system", "developer"], ["system", "system"]])
def test_all_the_opening_rules_stay(roles):
    rules = [{"role": role, "content": "Be brief."} for role in roles]
    assert drop_old_turns([*rules, *CHAT[1:]], one_id_each, 3) == [*rules, CHAT[-1]]


def test_a_tools_result_goes_with_its_question():
    chat = [user("a"), assistant("b"), {"role": "tool", "content": "c"}, assistant("d"), user("e")]
    assert drop_old_turns(chat, one_id_each, 4) == [user("e")]
    assert drop_old_turns(chat[:3], one_id_each, 3) == chat[:3]


def test_a_long_chat_is_encoded_only_a_few_times():
    chat, calls = [*CHAT[1:3] * 500, user("e")], []
    kept = drop_old_turns(chat, lambda part: calls.append(part) or one_id_each(part), 10)
    assert kept == chat[-9:]
    assert len(calls) <= 10  # nine halvings of 500, and the entrance's check


def test_a_question_that_cannot_fit_is_refused():
    with pytest.raises(ValueError, match="alone needs 2 ids"):
        drop_old_turns(CHAT, one_id_each, 1)


@given(st.lists(st.sampled_from(["<|im_end|>", "<|im_", "start|>", "\n", " ", "봄"])).map("".join))
def test_the_template_gives_the_ids_of_the_plain_version(text):
    chat = [user(text), {"role": text, "content": text}]
    assert TEMPLATE.encode(chat) == encode_chatml(chat, MODEL.tokenizer)


def test_chatml_needs_its_tokens():
    with pytest.raises(ValueError, match="must have the special tokens"):
        encode_chatml([user("a")], load_tokenizer("gpt2"))


@pytest.mark.parametrize(("question", "answer"), EXCHANGES.items())
def test_the_stand_in_gives_the_answers_that_it_counted(question, answer):
    pieces = stream_reply(MODEL, TEMPLATE, [user(question)], max_new_tokens=80, temperature=0)
    assert "".join(pieces) == answer


def test_the_model_runs_only_when_a_piece_is_asked_for():
    model, chat = RememberingModel(MODEL), [user("Hello!")]
    pieces = stream_reply(model, TEMPLATE, chat, max_new_tokens=80, temperature=0)
    assert model.tokens_read == 0
    assert next(pieces) + next(pieces) == "Hello!"
    assert model.tokens_read == len(TEMPLATE.encode(chat)) + 1


def reply(chat, template=TEMPLATE, model=MODEL, **options):
    return "".join(stream_reply(model, template, chat, max_new_tokens=80, temperature=0, **options))


@pytest.mark.parametrize(
    ("stops", "text"),
    [
        (["river. One tan"], "A cat took a boat across the "),
        ("oat", "A cat took a b"),
        (["swam", "ok a b"], "A cat to"),
        (["A"], ""),
        (["swam. Then", "a boat!"], EXCHANGES["Tell me a story."]),
    ],
)
def test_a_reply_ends_before_a_stop_string(stops, text):
    assert reply([user("Tell me a story.")], stop_strings=stops) == text


@settings(max_examples=50)
@given(st.lists(st.text("ab봄", max_size=3)), st.text("ab봄", min_size=1, max_size=4))
def test_however_the_pieces_cut_it(pieces, stop):
    assert "".join(before_any([stop], pieces)) == "".join(pieces).partition(stop)[0]


def test_the_model_runs_no_further_than_a_stop_string():
    model, chat = RememberingModel(MODEL), [user("Hello!")]
    assert reply(chat, model=model, stop_strings=["o!"]) == "Hell"
    assert model.tokens_read == len(TEMPLATE.encode(chat)) + 1


def test_the_templates_options_reach_it():
    begun = [user("Name a fruit."), assistant("A")]
    assert (
        reply(begun, continue_final_message=True, tools=[], enable_thinking=False) == " tangerine."
    )
    asking = ChatTemplate(TEMPLATE.text.replace("message.content", "topic"), MODEL.tokenizer)
    assert reply([user("")], asking, topic="Thank you.", stop_strings="<") == "You are welcome."


@pytest.mark.parametrize(
    "option", [{"stop_strings": [""]}, {"stop_strings": None}, {"stop_strings": [1]}, {"topk": 1}]
)
def test_a_bad_option_is_refused_at_the_call(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        stream_reply(MODEL, TEMPLATE, CHAT, max_new_tokens=1, **option)


def test_importing_the_package_brings_no_model_and_no_jinja():
    code = "import sys, lessons_lib.chat; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {f"lessons_lib.{name}" for name in ("generation", "models", "constraints", "views")}
    assert not {*ours, "jinja2", "psutil", "huggingface_hub", "tokenizers", "matplotlib"} & {
        *loaded
    }
