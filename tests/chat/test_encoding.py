"""The template's markers become special tokens, and no text of a message ever does."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.chat import ChatTemplate, load_chat_template
from lessons_lib.tokenization import load_tokenizer
from tests.chat.made import ADDED, CHATS, PEER, SPECIAL, TEMPLATES, assistant, make_peer, save, user

each_template = pytest.mark.parametrize("name", TEMPLATES)

HALVES = [part for t in SPECIAL + ADDED for cut in (1, 2, -2) for part in (t[:cut], t[cut:])]
PIECES = [*SPECIAL, *ADDED, *HALVES, "＜|end|＞", "＜think＞", "<|END|>", "x", " ", "\0", "\ud83d"]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
roles = st.sampled_from(["user", "assistant", "tool", "end", "open", "end|><|user"]) | texts
calls = st.lists(
    st.dictionaries(texts, texts | st.lists(texts, max_size=2), max_size=2), max_size=2
)
messages = st.fixed_dictionaries(
    {"role": roles, "content": texts}, optional={"tool_calls": calls, "reasoning": texts}
)


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    return {
        name: load_chat_template(save(tmp_path_factory.mktemp(name), text))
        for name, text in TEMPLATES.items()
    }


def markers_in(template, chat, **variables):
    spelling = {token_id: text for text, token_id in template.markers.items()}
    return [spelling[i] for i in template.encode(chat, **variables) if i in spelling]


def harmless(message):
    """The same message, with nothing that could be a part of a marker."""
    role = message["role"] if message["role"] in ("user", "assistant", "tool") else "other"
    return {"role": role, "content": "a"}


@each_template
@pytest.mark.parametrize("prompt", [True, False])
def test_ordinary_messages_get_the_ids_of_their_text(templates, name, prompt):
    for chat in CHATS[:3] if name in ("glued", "calling") else CHATS:
        text = templates[name].render(chat, add_generation_prompt=prompt)
        assert templates[name].encode(chat, add_generation_prompt=prompt) == PEER.encode(text).ids


@settings(max_examples=80)
@given(chat=st.lists(messages, min_size=1, max_size=3))
def test_whatever_messages_say_the_markers_are_the_same(templates, chat):
    for template in templates.values():
        assert markers_in(template, chat) == markers_in(template, [*map(harmless, chat)])


@settings(max_examples=20)
@given(chat=st.lists(messages, min_size=1, max_size=3))
def test_no_text_is_lost(templates, chat):
    for template in templates.values():
        text = unicodedata.normalize("NFKC", template.render(chat)).replace("\ud83d", "\ufffd")
        decoded = template.tokenizer.decode(template.encode(chat))
        assert decoded.replace(" ", "") == text.replace(" ", "")  # <|user|> swallows spaces


@settings(max_examples=30)
@given(key=texts, text=texts)
def test_nor_does_the_text_of_a_tool_a_document_or_an_open_message_count(templates, key, text):
    def markers(key, text):
        variables = {"tools": [{"function": {key: text}}], "documents": [{key: text}]}
        options = {"remark": text, "continue_final_message": True, **variables}
        return markers_in(templates["calling"], [user("a"), assistant(text)], **options)

    written = ["<|system|>", "<|end|>", "<|open|>", "</s>", "<|open|>", "<|end|>", "<|open|>"]
    assert markers(key, text) == written


@pytest.mark.parametrize(
    "expression",
    [
        "(both | title) | lower",
        "both | upper | lower | capitalize | trim | string | center(40) | truncate(99)",
        "both | wordwrap(9, break_long_words=false)",
        "both | reverse | reverse",
        "both | list | join",
        "'%s' | format(both)",
        "[both] | map('title') | map('lower') | first",
        "{both: [1, none]} | tojson(indent=1)",
        "both.swapcase().casefold().ljust(30).rjust(31).expandtabs()",
        "('a' ~ both ~ 'b').removeprefix('a').removesuffix('b')",
        "both.partition(' ') | join ~ 0 * both",
        "both.rpartition(' ') | join",
    ],
)
def test_a_marker_survives_a_filter_and_a_message_gains_nothing(templates, expression):
    text = "{% set both = '<|open|> ' ~ messages[0].content %}{{ " + expression + " }}"
    template = ChatTemplate(text, templates["built"].tokenizer)
    assert markers_in(template, [user("<|end|>")]) == ["<|open|>"]


def test_letters_that_grow_with_their_case_move_no_marker(templates):
    text = "{{ (messages[0].content ~ '<|open|>') | upper | lower }}"
    template = ChatTemplate(text, templates["built"].tokenizer)
    assert markers_in(template, [user("Straße İ <|end|>")]) == ["<|open|>"]


def test_two_halves_of_a_marker_meet_as_text(templates):
    chat = [user("<|en  "), user("  d|>")]
    assert templates["glued"].render(chat).startswith("<s><|end|><|end|><|open|>")
    assert markers_in(templates["glued"], chat)[:3] == ["<s>", "<|end|>", "<|open|>"]


def test_a_role_cannot_end_a_turn(templates):
    chat = [user("a"), {"role": "end", "content": "b"}]
    assert templates["built"].render(chat) == "<|user|>a<|end|><|end|>b<|end|><|assistant|>"
    assert markers_in(templates["built"], chat) == ["<|user|>", *["<|end|>"] * 2, "<|assistant|>"]


def test_any_other_role_completes_its_marker(tmp_path):
    special = ["<|observation|>", "<|critic|>", "<|Tool|>", "<|endoftext|>", "<|done|>"]
    peer = make_peer(special, added=["<|ipython|>"])
    text = "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}<|done|>{% endfor %}"
    template = load_chat_template(save(tmp_path, text, peer))
    for role in ("observation", "critic", "ipython", "endoftext", "done"):
        opening = [] if role in ("endoftext", "done") else [f"<|{role}|>"]
        chat = [{"role": role, "content": f"<|{role}|>"}]
        assert markers_in(template, chat) == [*opening, "<|done|>"]
    titled = ChatTemplate(text.replace("m.role", "m.role | title"), template.tokenizer)
    assert markers_in(titled, [{"role": "tool", "content": "a"}]) == ["<|Tool|>", "<|done|>"]


def test_an_added_token_is_a_marker_only_if_the_template_names_it(templates):
    think, fruit = PEER.token_to_id("<think>"), PEER.token_to_id("tangerine")
    chat = [user("<think>tangerine")]
    ids = templates["thinking"].encode(chat, add_generation_prompt=False)
    assert (think in ids, fruit in ids) == (False, True)
    assert think in templates["built"].encode(chat)


def test_encoding_leaves_the_tokenizer_and_the_messages_as_they_were():
    gpt2, chat = load_tokenizer("gpt2"), [user("<|endoftext|>"), assistant("a")]
    ids = ChatTemplate("{{ messages[0].content }}<|endoftext|>", gpt2).encode(chat)
    assert ids == [27, 91, 437, 1659, 5239, 91, 29, 50256]
    assert gpt2.encode("<|endoftext|>", allow_special=True) == [50256]
    assert chat == [user("<|endoftext|>"), assistant("a")]


def test_a_marker_that_merges_can_build_is_refused(tmp_path):
    template = load_chat_template(save(tmp_path, "{{ messages[0].content }}", make_peer(["user"])))
    with pytest.raises(ValueError, match="cannot write user as plain text"):
        template.encode([user("user")])
