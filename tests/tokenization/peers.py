"""Awkward texts, and the production libraries that say what their ids are."""

import base64
import json
import random
from contextlib import contextmanager
from functools import cache
from unittest import mock

import pytest
from hypothesis import strategies as st
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from lessons_lib.text import load_held_out
from lessons_lib.tokenization import load_tokenizer
from lessons_lib.tokenization._fast import encoding
from lessons_lib.tokenization._pipeline import base

LLAMA3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN = LLAMA3.replace(r"\p{N}{1,3}", r"\p{N}")

SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2000\u2003\u200a\u2028\u2029\u202f\u205f\u3000"
# fmt: off
FRAGMENTS = [
    *SPACES,
    *[" "] * 12,
    *["  ", "\r\n", "\n\n", "\x00", "\x1c", "\x1f", "\x7f", "\xad", "\u180e", "\u200b", "\ufeff"],
    *["'", "'", "'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'S", "'LL", "'ſ", "’s", "r", "l"],
    *["the", "The", "HTTPServer", "pear", "ing", "a", "e", "s", "unbelievably", "aaaa", "x_y"],
    *["0", "7", "2024", "1234567", "²", "½", "①", "Ⅳ", "٣", "३", "３"],
    *[".", ",", "!?", "...", "-", "/", "$", "_", "##", "<", "|>", "—", "“", "。", "¿", "€"],
    *["안녕하세요", "봄", "과일은", "ㅋㅋ", "\u1112\u1161\u11ab", "世界", "ひらがな"],
    *["\uf900", "𠀀", "\ue000", "\ufffd"],
    *["café", "e\u0301", "\u0323\u0307", "Å", "İ", "ß", "ǅ", "ﬁ", "ΟΔΟΣ", "мир"],
    *["سَلام", "हिन्दी", "น้ำ"],
    *["😀", "👩\u200d👩\u200d👧", "👍🏽", "🇰🇷", "❤\ufe0f", "1\ufe0f\u20e3", "𝒜"],
    *["<|endoftext|>", "<s>", "<mask>", "[MASK]", "[UNK]", "<|im_start|>"],
]
# fmt: on
# Blocks whose characters have long had the same properties in every library.
BLOCKS = [(0x20, 0x24F), (0x300, 0x34E), (0x400, 0x486), (0x2010, 0x2057), (0xAC00, 0xD7A3)]

awkward_text = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


def random_texts(count, *, seed=0, fragments=FRAGMENTS):
    """Short texts, then all of them as one."""
    rng = random.Random(seed)

    def fragment():
        if rng.random() < 0.1:
            return chr(rng.randint(*rng.choice(BLOCKS)))
        return rng.choice(fragments)

    texts = ["".join(fragment() for _ in range(rng.randrange(25))) for _ in range(count)]
    return [*texts, "".join(texts)]


@cache
def gpt2():
    return load_tokenizer("gpt2")


def write_ranks(path, ranks):
    path.write_bytes(b"".join(b"%s %d\n" % (base64.b64encode(t), r) for t, r in ranks.items()))
    return path


def training_texts():
    return [load_held_out("english"), load_held_out("korean"), *random_texts(150, seed=9)]


@cache
def _trained():
    peer = Tokenizer(models.BPE())
    # With no pattern, merges cross every kind of boundary, so a wrong cut shows in the ids.
    peer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    peer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1200,
        special_tokens=["<s>", "<|끝|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    peer.train_from_iterator(training_texts(), trainer)
    peer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return peer.to_str()


def bpe_document():
    """A fresh tokenizer.json, as a dict, trained by Hugging Face tokenizers."""
    return json.loads(_trained())


def bpe_peer(*steps):
    peer = Tokenizer.from_str(_trained())
    if steps:
        peer.pre_tokenizer = pre_tokenizers.Sequence(list(steps))
    return peer


def split_by(pattern, behavior="isolated", invert=False):
    return [
        pre_tokenizers.Split(Regex(pattern), behavior, invert),
        pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
    ]


def load_document(folder, document):
    """Our tokenizer for a dict, or for a peer's tokenizer."""
    text = document.to_str() if isinstance(document, Tokenizer) else json.dumps(document)
    (folder / "tokenizer.json").write_text(text, encoding="utf-8")
    return load_tokenizer(folder / "tokenizer.json")


def saved_peer(tokenizer, folder):
    tokenizer.save(folder / "saved.json")
    return Tokenizer.from_file(str(folder / "saved.json"))


def assert_same_ids(ours, peer, texts):
    """The last text also goes the way of a long one."""
    for text in texts:
        if isinstance(peer, Tokenizer):
            expected = peer.encode(text, add_special_tokens=False).ids
        else:
            expected = peer.encode(text, allowed_special="all")
        same = ours.encode(text, allow_special=True) == expected  # a diff of long lists is slow
        assert same, ascii(text[:200])
    with mock.patch.object(base, "LONG_TEXT", 0):
        same = ours.encode(text, allow_special=True) == expected
    assert same, ascii(text[:200])


def assert_same_text(ours, peer, texts):
    """Decoding, whole and streamed."""
    for text in texts:
        ids, stream = ours.encode(text, allow_special=True), ours.stream_decoder()
        expected = peer.decode(ids, skip_special_tokens=False)
        same = ours.decode(ids) == "".join(map(stream.push, ids)) + stream.flush() == expected
        assert same, ascii(text[:200])


def mostly_extended(cases, every):
    """Parameters of which the default tests run only every so many."""
    cases = [case if isinstance(case, tuple) else (case,) for case in cases]
    marks = [pytest.mark.extended if i % every else () for i in range(len(cases))]
    return [pytest.param(*case, marks=mark) for case, mark in zip(cases, marks)]


def replaced(document, path, value):
    *parents, last = path
    holder = document
    for key in parents:
        holder = holder[key]
    holder[last] = value
    return document


def paths(value, path=()):
    children = enumerate(value) if isinstance(value, list) else ()
    for key, child in value.items() if isinstance(value, dict) else children:
        yield (*path, key)
        yield from paths(child, (*path, key))


ODD_VALUES = [None, True, -1, 7, 2**70, 1.5, "", "\n", "\ud800", "a b", [], [[]], {}, {"type": []}]


@contextmanager
def in_arrays(batch=1 << 16, long_piece=48):
    """Send even the shortest text through the array encoder."""
    with (
        mock.patch.object(base, "LONG_TEXT", 0),
        mock.patch.multiple(
            encoding, CHUNK=batch, BATCH=3 * batch, LONG_PIECE=long_piece, LONGEST_FEW=0
        ),
    ):
        yield
