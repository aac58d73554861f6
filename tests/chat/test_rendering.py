"""What a template writes, worked by hand, and what happens to one that misbehaves."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lessons_lib._jinja import supervisor
from lessons_lib.chat import ChatTemplate
from tests.chat.made import CHATS, SYSTEM, TEMPLATES, assistant, user

HI = [user("Hi")]


def render(text, chat=HI, **options):
    return ChatTemplate(text, "gpt2", bos_token="<s>", eos_token="</s>").render(chat, **options)


def test_by_hand():
    assert render(TEMPLATES["headers"], [SYSTEM, user(" Hi ")]) == (
        "<s><|open|>rules (4 digits)\nBe brief.<|end|><|open|>user\n\nHi<|end|>"
        "<|open|>assistant\n\n"
    )
    assert render(TEMPLATES["thinking"], CHATS[4], add_generation_prompt=False) == (
        "<|open|>user\nWhy?<|end|>\n<|open|>assistant\n<think>Hm.</think>\nSo.</s>\n"
    )
    assert render("{{ {'나': '<', 'a': 1} | tojson }}") == '{"나": "<", "a": 1}'


def test_a_template_may_refuse():
    with pytest.raises(ValueError, match="refuses these messages: A system message must come"):
        render(TEMPLATES["built"], [user("a"), SYSTEM])


def test_a_mistake_in_the_template_is_located():
    with pytest.raises(ValueError, match="not valid Jinja, at line 2"):
        render("a\n{% if %}")


@pytest.mark.parametrize(
    "text",
    [
        "{{ messages.__class__.__mro__ }}",
        "{{ raise_exception.__globals__.os }}",
        "{{ '{0.__class__.__mro__}'.format(messages) }}",
        "{{ ('{0.__class__.__mro__}' | attr('format'))(messages) }}",
        "{{ bos_token._shadow.upper() }}",
        "{{ messages.append(1) }}",
        "{% include 'pyproject.toml' %}",
    ],
)
def test_it_cannot_reach_python_or_files(text):
    with pytest.raises(ValueError, match=r"failed.*(unsafe|no loader)"):
        render(text)


LOOPS = "{% for a in range(99999) %}{% for b in range(99999) %}BODY{% endfor %}{% endfor %}"
DOUBLING = (
    "{% set n = namespace(s='a') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}"
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LOOPS.replace("BODY", ""), "seconds"),
        ("{{ 9 ** (9 ** 9) }}", "seconds"),
        (LOOPS.replace("BODY", "a" * 100), "characters"),
        ("{{ 'a' * 10**10 }}", "memory"),
        ("{{ 'a'.ljust(10**18) }}", "memory"),
        (DOUBLING, "memory"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recurses"),
        ("{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}", "nests"),
    ],
    ids=lambda value: value[:30],
)
def test_a_runaway_is_stopped_off_the_main_thread_and_the_next_runs(text, cause, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_MEGABYTES", 60)
    if cause == "seconds":
        monkeypatch.setattr(supervisor, "MAX_SECONDS", 0.03)
    with ThreadPoolExecutor() as pool, pytest.raises(ValueError, match=f"stopped.*{cause}"):
        pool.submit(render, text).result()
    monkeypatch.undo()
    assert render("{{ messages[0].content }}") == "Hi"


def test_threads_get_their_own_answers():
    template, words = ChatTemplate("{{ messages[0].content }}", "gpt2"), [*map(str, range(40))]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda word: template.render([user(word)]), words)] == words


def test_an_interrupted_answer_is_not_given_to_the_next_request(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    render("a")
    monkeypatch.setattr(supervisor._worker._child.stdout, "readline", interrupt)
    with pytest.raises(KeyboardInterrupt):
        render("b")
    assert render("c") == "c"


def test_a_long_chat_is_no_flood_and_nor_is_a_long_document(monkeypatch):
    monkeypatch.setattr("lessons_lib.chat.template.SPARE_CHARACTERS", 1000)
    chat, documents = [user("봄" * 1200), assistant("b")], [{"text": "a" * 9000}]
    assert len(render("{% for m in messages %}{{ m.content }}{% endfor %}", chat)) == 1201
    assert len(render("{{ documents[0].text }}", documents=documents)) == 9000


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        ("Hi", "must be a list"),
        ([], "one or more"),
        (user("Hi"), "must be a list"),
        (["Hi"], r"messages\[0\] must be a dict"),
        ([user("a"), {"content": "b"}], r"messages\[1\].*'role'"),
        ([{"role": "user", "text": "a"}], "'content'"),
        ([user(1)], "'content'"),
        ([user(b"a")], "only text, numbers"),
        ([{**user("a"), "file": object()}], "only text, numbers"),
        ([user("a" * 5_000_000)], "at most 5,000,000"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_malformed_messages_are_refused(messages, problem):
    with pytest.raises(ValueError, match=problem):
        render("a", messages)
