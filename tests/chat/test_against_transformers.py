"""Texts and ids beside `apply_chat_template`'s, for our templates and for real ones."""

import importlib.util
import re
from pathlib import Path

import pytest

from lessons_lib import hub
from lessons_lib.chat import ChatTemplate, load_chat_template, stream_reply
from lessons_lib.chat.tools import tool_schema
from lessons_lib.models import load_model
from lessons_lib.models.remembering import RememberingModel
from lessons_lib.tokenization import load_tokenizer
from tests.chat.made import CHATS, SYSTEM, TEMPLATES, assistant, make_peer, save, user
from tests.chat.tools import FUNCTIONS, weather

pytestmark = pytest.mark.extended

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MARKER = re.compile(
    r"""<[|｜][^\s<>'+~{]+>|<[\w"]+\|>|\[/?[A-Z_]{4,}\]|<(?:start|end)_of_\w+>"""
    r"|</?(?:think|tool_call|tool_response)>"
)
ASKED = user("Is it raining?")
CALL = {"name": "weather", "arguments": {"city": "서울", "days": [1, 2]}}
CALLED = {
    **assistant(""),
    "tool_calls": [{"id": "call12345", "type": "function", "function": CALL}],
}
RESULT = {"role": "tool", "name": "weather", "tool_call_id": "call12345", "content": "17"}
CASES = [
    *((chat, {}) for chat in CHATS),
    ([SYSTEM, ASKED, CALLED, RESULT], {"tools": [weather]}),
    ([ASKED, CALLED, {**RESULT, "content": 2.5}, assistant("No."), ASKED], {"tools": FUNCTIONS}),
    ([ASKED], {"enable_thinking": False, "documents": [{"title": "Rain", "text": "비"}]}),
    ([ASKED], {"enable_thinking": True, "reasoning_effort": "low", "eos_token": "<s>"}),
    ([{**SYSTEM, "role": "developer"}, ASKED, {**RESULT, "role": "observation"}], {}),
    ([ASKED, assistant("It is ")], {"continue_final_message": True}),
    ([ASKED, assistant([{"type": "text", "text": "It"}])], {"continue_final_message": True}),
    ([ASKED, {**assistant(""), "reasoning": "Hm"}], {"continue_final_message": "reasoning"}),
]


def assert_same(ours, theirs):
    """Gives the numbers of the cases that the template refuses, which it must for us too."""
    refused = []
    for number, (chat, options) in enumerate(CASES):
        options = {"add_generation_prompt": chat[-1]["role"] != "assistant", **options}
        try:
            text = theirs.apply_chat_template(chat, tokenize=False, **options)
        except Exception:
            with pytest.raises(ValueError, match=r"refuses|failed|continue_final_message"):
                ours.render(chat, **options)
            refused.append(number)
            continue
        assert ours.render(chat, **options) == text, number
        if not any(marker in str(chat) for marker in ours.markers):
            ids = theirs.apply_chat_template(chat, return_dict=False, **options)
            assert ours.encode(chat, **options) == ids, number
    return refused


@pytest.mark.parametrize("name", TEMPLATES)
def test_our_templates(name, transformers, tmp_path):
    theirs = transformers.PreTrainedTokenizerFast.from_pretrained(save(tmp_path, TEMPLATES[name]))
    theirs.save_pretrained(tmp_path / "saved")
    for folder in (tmp_path, tmp_path / "saved"):
        assert min(assert_same(load_chat_template(folder), theirs)) > len(CHATS)


def test_a_second_template_for_tools_as_transformers_saves_it(transformers, tmp_path):
    theirs = transformers.PreTrainedTokenizerFast.from_pretrained(save(tmp_path, None))
    theirs.chat_template = {"default": TEMPLATES["headers"], "tool_use": TEMPLATES["calling"]}
    theirs.save_pretrained(tmp_path / "saved")
    assert min(assert_same(load_chat_template(tmp_path / "saved"), theirs)) > len(CHATS) + 1


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_functions_schema_has_the_same_keys_in_the_same_order(function, transformers):
    assert str(tool_schema(function)) == str(transformers.utils.get_json_schema(function))


def test_pydantics_models_are_messages_too():
    said = pytest.importorskip("pydantic").create_model("Said", role=str, content=str)
    template = ChatTemplate("{{ messages }}", "gpt2")
    assert template.render([said(**ASKED)]) == str([ASKED])


def test_real_templates(transformers, tmp_path):
    """trl carries the makers' templates. Their vocabularies are gated, so ours gets the markers."""
    if not (trl := importlib.util.find_spec("trl")):
        pytest.skip("trl is not installed")
    paths = sorted((Path(trl.origin).parent / "chat_templates").glob("*.jinja"))
    texts = {
        path.stem: path.read_text(encoding="utf-8") for path in paths if "training" not in path.name
    }
    special = {"<s>", "</s>", "<|developer|>", "<|tool|>", *MARKER.findall("".join(texts.values()))}
    save(tmp_path, None, make_peer(sorted(special), added=[]))
    theirs = transformers.PreTrainedTokenizerFast.from_pretrained(tmp_path)
    tokenizer, refusals = load_tokenizer(tmp_path), {}
    for name, theirs.chat_template in texts.items():
        ours = ChatTemplate(texts[name], tokenizer, bos_token="<s>", eos_token="</s>")
        refusals[name] = assert_same(ours, theirs)
        if len(CHATS) not in refusals[name]:
            typed = "".join(m for m in special if "image" not in m)  # which DeepSeek's refuses
            if name.startswith("lfm3"):  # it wraps a result only if that is not yet wrapped
                typed = typed.replace("<tool_response>", "")
            assert markers_around(ours, typed) == markers_around(ours, "a"), name
    assert refusals["qwen3"] == [len(CASES) - 2]  # it takes no list as a message's content
    assert sum(map(len, refusals.values())) < len(texts) * len(CASES) / 4


def markers_around(template, text):
    """The markers of a chat that has `text` in a question, a tool, a call and its result."""
    tool = tool_schema(weather)
    tool["function"]["description"] = text
    call = {**CALLED["tool_calls"][0], "function": {**CALL, "arguments": {"city": text}}}
    chat = [user(text), {**CALLED, "tool_calls": [call]}, {**RESULT, "content": text}]
    markers = set(template.markers.values())
    return [i for i in template.encode(chat, tools=[tool]) if i in markers]


@pytest.fixture(scope="module")
def smol_folder(hub_file):
    return [hub_file(SMOL, name) for name in hub.COURSE_FILES[SMOL]][-1].parent


def test_smollm2s_template(smol_folder, transformers):
    theirs = transformers.AutoTokenizer.from_pretrained(smol_folder)
    assert assert_same(load_chat_template(SMOL), theirs)[0] == len(CHATS) - 1  # it knows no calls


def test_smollm2_replies_as_in_transformers_and_keeps_its_cache(smol_folder, transformers, torch):
    template, model = load_chat_template(SMOL), RememberingModel(load_model(SMOL))
    chat = [user("What is the capital of Korea?")]
    reply = "".join(stream_reply(model, template, chat, max_new_tokens=20, temperature=0))
    theirs = transformers.AutoModelForCausalLM.from_pretrained(smol_folder, dtype=torch.float32)
    prompt = template.encode(chat)
    *ids, end = theirs.generate(torch.tensor([prompt]), max_new_tokens=20, do_sample=False)[0]
    assert (reply, end) == (model.tokenizer.decode(map(int, ids[len(prompt) :])), model.end_id)

    chat += [assistant(reply), user("And of France?")]
    next(stream_reply(model, template, chat, max_new_tokens=1))
    assert model.tokens_read == len(template.encode(chat))  # in both turns together
