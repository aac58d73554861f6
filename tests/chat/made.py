"""A small tokenizer and five templates, written to use what real templates use."""

import json
from pathlib import Path

import tokenizers

TEMPLATES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((Path(__file__).parent / "templates").glob("*.jinja"))
}
SPECIAL = ["<s>", "</s>", "<|open|>", "<|end|>", "<|system|>", "<|user|>", "<|assistant|>"]
ADDED = ["<think>", "</think>"]  # not special, as in Qwen and DeepSeek


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


SYSTEM = {"role": "system", "content": " Be brief. "}
CALL = {"type": "function", "function": {"name": "weather", "arguments": {"도시": "<서울> & 'a'"}}}
CHATS = [
    [user("Hello")],
    [SYSTEM, user("\n 봄비가 온다 {{ 1 }} {0} %s\n")],
    [user("2 < 3?"), assistant(" Yes.\n"), user("")],
    [SYSTEM, user("Why?"), assistant("<think>\nHm.\n</think>\n\nSo."), user("Oh"), assistant("A")],
    [user("Why?"), {**assistant("So."), "reasoning": "Hm.", "tool_calls": None}],
    [
        user("Is it raining?"),
        {**assistant(None), "tool_calls": [CALL]},
        {"role": "tool", "content": "rain"},
    ],
]


def make_peer(special=SPECIAL, added=ADDED):
    """Byte-level BPE with merges that cross a message's edge, and a marker that eats spaces."""
    peer = tokenizers.Tokenizer(tokenizers.models.BPE())
    peer.normalizer = tokenizers.normalizers.NFKC()  # which makes < of the full-width ＜
    peer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    peer.decoder = tokenizers.decoders.ByteLevel()
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(initial_alphabet=alphabet, show_progress=False)
    peer.train_from_iterator(["user\n\n\n Hello assistant\n\n", "Be brief.  봄비"], trainer)
    peer.add_special_tokens(
        [tokenizers.AddedToken(t, rstrip=t == "<|user|>", normalized=False) for t in special]
    )
    peer.add_tokens([*added, "tangerine"])
    return peer


PEER = make_peer()


def save(folder, template, peer=PEER, **config):
    peer.save(str(folder / "tokenizer.json"))
    eos = {"__type": "AddedToken", "content": "</s>", "normalized": False}
    config = {"bos_token": "<s>", "eos_token": eos, "chat_template": template, **config}
    (folder / "tokenizer_config.json").write_text(json.dumps(config), encoding="utf-8")
    return folder
