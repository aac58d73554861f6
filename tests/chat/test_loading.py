"""Where a template and its tokens are found."""

import json

import pytest

from lessons_lib import hub
from lessons_lib.chat import load_chat_template
from tests.chat.made import PEER, save, user

TOKENS = "{{ bos_token }} {{ eos_token }} {{ pad_token is defined }}"


def rendered(source):
    return load_chat_template(source).render([user("Hi")])


def test_tokens_are_read_in_both_spellings(tmp_path):
    assert rendered(save(tmp_path, TOKENS, pad_token=None)) == "<s> </s> False"


def test_an_older_model_has_its_tokens_in_a_file_of_their_own(tmp_path):
    (tmp_path / "special_tokens_map.json").write_text('{"bos_token": "B"}', encoding="utf-8")
    assert rendered(save(tmp_path, TOKENS)) == "B </s> False"
    assert rendered(save(tmp_path, TOKENS, added_tokens_decoder={})) == "<s> </s> False"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_templates_own_file_wins_however_it_was_saved(tmp_path, encoding):
    text = "<｜사용자｜>\r\n{% if true %}\r\n{{ eos_token }}{% endif %}"
    (tmp_path / "chat_template.jinja").write_bytes(text.encode(encoding))
    assert rendered(save(tmp_path, "the config's")) == "<｜사용자｜>\n</s>"


def test_of_named_templates_the_default_is_taken(tmp_path):
    named = [{"name": "tool_use", "template": "a"}, {"name": "default", "template": "b"}]
    assert rendered(save(tmp_path, named)) == "b"
    with pytest.raises(ValueError, match=r"tool_use.*no \"default\""):
        load_chat_template(save(tmp_path, named[:1]))


def test_tools_get_their_own_template_if_there_is_one(tmp_path):
    def both():
        template = load_chat_template(tmp_path)
        return [template.render([user("Hi")], tools=tools) for tools in (None, [{}])]

    save(tmp_path, [{"name": "tool_use", "template": "a"}, {"name": "default", "template": "b"}])
    assert both() == ["b", "a"]
    (tmp_path / "chat_template.jinja").write_text("c", encoding="utf-8")
    assert both() == ["c", "c"]
    (tmp_path / "additional_chat_templates").mkdir()
    (tmp_path / "additional_chat_templates" / "tool_use.jinja").write_text("d", encoding="utf-8")
    assert both() == ["c", "d"]


@pytest.mark.parametrize("name", ["eos_token", "bos_token", "unk_token"])
@pytest.mark.parametrize("kind", [{"tokenizer_class": "GPT2Tokenizer"}, {}])
def test_a_token_that_is_left_to_the_tokenizers_class_is_asked_for(tmp_path, name, kind):
    config = {"chat_template": "{{ " + name + " }}", **kind}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config), encoding="utf-8")
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}', encoding="utf-8")
    with pytest.raises(ValueError, match=f"uses {name}, which.*(GPT2Tokenizer|gpt2)"):
        load_chat_template(tmp_path)
    assert load_chat_template(tmp_path, **{name: "E"}).render([user("Hi")]) == "E"


def test_a_token_that_no_class_supplies_is_absent(tmp_path):
    stated = save(
        tmp_path, TOKENS, tokenizer_class="Qwen2Tokenizer", bos_token=None, pad_token=None
    )
    assert rendered(stated) == " </s> False"
    assert rendered(save(tmp_path, TOKENS, tokenizer_class="TokenizersBackend")) == "<s> </s> False"


@pytest.mark.parametrize("template", [None, "", []])
def test_a_base_model_is_told_that_it_has_none(tmp_path, template):
    with pytest.raises(ValueError, match="has no chat template"):
        load_chat_template(save(tmp_path, template))


@pytest.mark.parametrize("content", ["{", "[]", '{"chat_template": 3}'])
def test_a_damaged_config_is_named(tmp_path, content):
    (tmp_path / "tokenizer_config.json").write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match=r"tokenizer_config\.json|chat_template must be text"):
        load_chat_template(tmp_path)


def test_only_encoding_needs_a_tokenizer(tmp_path):
    (tmp_path / "chat_template.jinja").write_text("a", encoding="utf-8")
    assert rendered(tmp_path) == "a"
    with pytest.raises(FileNotFoundError, match=r"no tokenizer\.json"):
        load_chat_template(tmp_path).encode([user("Hi")])


def test_a_source_that_is_no_folder_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="there is no"):
        load_chat_template(tmp_path / "absent")
    with pytest.raises(NotADirectoryError, match="not the file"):
        load_chat_template(save(tmp_path, "a") / "tokenizer.json")
    with pytest.raises(ValueError, match="hub id or a path"):
        load_chat_template(None)


@pytest.mark.parametrize("absent", [FileNotFoundError, hub.OfflineError])
def test_on_the_hub_a_missing_file_is_told_from_a_missing_network(tmp_path, monkeypatch, absent):
    def fetch(repo_id, name):
        if not (tmp_path / name).exists():
            raise absent(name)
        return tmp_path / name

    monkeypatch.setattr(hub, "fetch", fetch)
    with pytest.raises(absent):
        load_chat_template("some/model")
    config = tmp_path / "tokenizer_config.json"
    config.write_text(
        json.dumps({"chat_template": "a", "added_tokens_decoder": {}}), encoding="utf-8"
    )
    assert rendered("some/model") == "a"
    config.write_text(json.dumps({"eos_token": "a"}), encoding="utf-8")
    with pytest.raises(ValueError if absent is FileNotFoundError else absent):
        load_chat_template("some/model")


@pytest.mark.parametrize("in_its_own_file", [True, False])
def test_a_whole_snapshot_loads_offline(tmp_path, monkeypatch, in_its_own_file):
    """Such a download leaves no note of the files that the model lacks."""
    model, commit = tmp_path / "models--some--model", "a" * 40
    for folder in (model / "refs", snapshot := model / "snapshots" / commit):
        folder.mkdir(parents=True)
    (model / "refs" / "main").write_text(commit, encoding="ascii")
    text = "{{ messages[0].content + eos_token }}"
    save(snapshot, None if in_its_own_file else text)
    if in_its_own_file:
        (snapshot / "chat_template.jinja").write_text(text, encoding="utf-8")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert load_chat_template("some/model").encode([user("Hi")]) == PEER.encode("Hi</s>").ids
    with pytest.raises(hub.OfflineError):
        load_chat_template("another/model")
