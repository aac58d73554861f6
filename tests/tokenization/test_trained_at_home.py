"""Tokenizers that `tokenizers` trains, by its ready-made classes and its tutorials' recipes."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Regex, Tokenizer, decoders, implementations, models, trainers
from tokenizers import pre_tokenizers as pre

from lessons_lib.text import load_held_out
from lessons_lib.tokenization import BPETokenizer, WordPieceTokenizer, load_tokenizer
from lessons_lib.tokenization._pipeline.spelled import BYTE_TOKENS
from tests.tokenization.peers import (
    FRAGMENTS,
    assert_same_ids,
    assert_same_text,
    bpe_document,
    load_document,
    random_texts,
    saved_peer,
)

TRAINING = [load_held_out("english"), load_held_out("korean")[:600], "[UNK]s <unk>s " * 20]
TEXTS = [*TRAINING, *random_texts(50, fragments=[*FRAGMENTS, "<unk>", "▁", "똠똠"])]
QUIET = {"vocab_size": 500, "show_progress": False}


def assert_loads_and_saves(folder, peer):
    ours = load_document(folder, peer)
    assert_same_ids(ours, peer, TEXTS)
    assert_same_text(ours, peer, TEXTS)
    assert_same_ids(ours, saved_peer(ours, folder), TEXTS[-1:])
    assert_same_ids(
        pickle.loads(pickle.dumps(load_tokenizer(folder / "saved.json"))), peer, TEXTS[-1:]
    )
    return ours


@pytest.mark.parametrize(
    ("name", "options", "training"),
    [
        ("SentencePieceBPETokenizer", {}, {}),
        ("SentencePieceBPETokenizer", {"add_prefix_space": False, "fuse_unk": True}, {}),
        ("SentencePieceUnigramTokenizer", {}, {"unk_token": "<unk>", "special_tokens": ["<unk>"]}),
        ("CharBPETokenizer", {}, {}),
        ("CharBPETokenizer", {"lowercase": True, "split_on_whitespace_only": True}, {}),
        ("ByteLevelBPETokenizer", {"lowercase": True, "add_prefix_space": True}, {}),
        ("BertWordPieceTokenizer", {}, {}),
    ],
)
def test_the_ready_made_classes(tmp_path, name, options, training):
    peer = getattr(implementations, name)(**options)
    peer.train_from_iterator(TRAINING, **QUIET, **training)
    assert_loads_and_saves(tmp_path, Tokenizer.from_str(peer.to_str()))


SUFFIX, PREFIX = {"end_of_word_suffix": "</w>"}, {"continuing_subword_prefix": "##"}
RECIPES = {  # the model, its trainer's options, the pre-tokenizer and the decoder
    "the quick tour": ("BPE", {}, pre.Whitespace(), None),
    "no pre-tokenizer": ("BPE", {}, None, decoders.Fuse()),
    "a prefix": ("BPE", PREFIX, pre.WhitespaceSplit(), decoders.WordPiece()),
    "a suffix": ("BPE", SUFFIX, pre.Split(Regex(r"\s+"), "removed"), decoders.BPEDecoder()),
    "bytes that it saw": ("BPE", {}, pre.ByteLevel(), decoders.ByteLevel()),
    "bytes with a suffix": ("BPE", SUFFIX, pre.ByteLevel(), decoders.ByteLevel()),
    "bytes after words": (
        "BPE",
        {"initial_alphabet": pre.ByteLevel.alphabet()},
        pre.Sequence([pre.Punctuation(), pre.UnicodeScripts(), pre.ByteLevel()]),
        decoders.ByteLevel(),
    ),
    "BERT from scratch": ("WordPiece", {}, pre.Whitespace(), decoders.WordPiece()),
    "whole words": ("WordLevel", {}, pre.Whitespace(), None),
    "Unigram on words": ("Unigram", {"unk_token": "[UNK]"}, pre.Whitespace(), None),
    "Unigram on bytes": ("Unigram", {"unk_token": "[UNK]"}, pre.ByteLevel(), decoders.ByteLevel()),
}


def by_recipe(name):
    kind, options, step, decoder = RECIPES[name]
    peer = Tokenizer(getattr(models, kind)(**{} if kind == "Unigram" else {"unk_token": "[UNK]"}))
    peer.pre_tokenizer, peer.decoder = step, decoder
    trainer = getattr(trainers, kind.replace("BPE", "Bpe") + "Trainer")
    peer.train_from_iterator(
        TRAINING, trainer(special_tokens=["[UNK]", "[MASK]"], **QUIET, **options)
    )
    return peer


@pytest.mark.parametrize("name", RECIPES)
def test_the_recipes(tmp_path, name):
    ours = assert_loads_and_saves(tmp_path, by_recipe(name))
    assert ours.special_tokens["[MASK]"] not in ours.encode("[MASK] a[MASK]")


@pytest.mark.parametrize("kind", [models.WordPiece, models.WordLevel])
def test_a_whole_word_that_is_a_special_token_is_plain_text(tmp_path, kind):
    peer = Tokenizer(kind({"?": 0, "<s>": 1}, unk_token="?"))
    peer.add_special_tokens(["<s>"])
    ours = load_document(tmp_path, peer)
    assert (ours.encode("<s>"), ours.encode("<s>", allow_special=True)) == ([0], [1])


@pytest.mark.parametrize("byte_tokens", [[], BYTE_TOKENS])
def test_byte_level_bpe_with_byte_fallback_set(tmp_path, byte_tokens):
    document = bpe_document()
    document["model"]["byte_fallback"] = True
    vocab = document["model"]["vocab"]
    vocab |= {token: i for i, token in enumerate(byte_tokens, len(vocab))}
    ours = assert_loads_and_saves(tmp_path, Tokenizer.from_str(json.dumps(document)))
    assert isinstance(ours, BPETokenizer)


def test_a_character_that_the_peer_would_drop_is_named(tmp_path):
    ours = load_document(tmp_path, Tokenizer(models.BPE({"a": 0}, [])))
    with pytest.raises(ValueError, match="no token for '봄', and no unknown token"):
        ours.encode("a봄")


@st.composite
def character_models(draw):
    """Any options, with merges in any order, of the unknown token and of byte tokens too."""
    prefix, suffix = draw(st.sampled_from(["", "#"])), draw(st.sampled_from(["", "$"]))
    spellings = sorted({a + c + b for a in ("", prefix) for c in "ab é" for b in ("", suffix)})
    some_bytes = ["<0xC3>", "<0xA9>", "<0x62>", "<0x23>"]
    tokens = ["<unk>", *draw(st.lists(st.sampled_from(spellings + some_bytes), unique=True))]
    merges = []
    for _ in range(draw(st.integers(0, 8))):
        left, right = draw(st.sampled_from(tokens)), draw(st.sampled_from(tokens))
        if right.startswith(prefix):
            merges.append((left, right))
            tokens.append(left + right.removeprefix(prefix))
    flags = {flag: draw(st.booleans()) for flag in ("fuse_unk", "byte_fallback", "ignore_merges")}
    vocab = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    affixes = {"continuing_subword_prefix": prefix, "end_of_word_suffix": suffix}
    return models.BPE(vocab, draw(st.permutations(merges)), unk_token="<unk>", **flags, **affixes)


@given(character_models(), st.lists(st.text("ab é봄", max_size=80), min_size=2, max_size=4))
def test_any_bpe_on_characters_gives_the_peers_ids(tmp_path_factory, model, texts):
    peer = Tokenizer(model)
    assert_same_ids(load_document(tmp_path_factory.getbasetemp(), peer), peer, texts)


def test_keys_that_the_peer_ignores_are_ignored(tmp_path):
    document = bpe_document() | {"normalizer": {"type": "NFC"}}
    for section in "model", "normalizer", "pre_tokenizer", "decoder":
        document[section]["made_with"] = {"version": 7}
    document["added_tokens"][0]["note"] = "mine"
    document["model"] |= {"unk_id": 7}
    peer = Tokenizer.from_str(json.dumps(document))
    assert_same_ids(load_document(tmp_path, document), peer, TEXTS)


def test_a_wordpiece_made_by_hand_is_saved(tmp_path):
    ours = WordPieceTokenizer({"?": 0, "pear": 1, "@s": 2}, unknown_token="?", prefix="@")
    peer = saved_peer(ours, tmp_path)
    assert peer.encode("pears, pear").ids == ours.encode("pears, pear") == [1, 2, 0, 1]
    assert peer.decode([1, 2, 0]) == ours.decode([1, 2, 0]) == "pears?"
    with pytest.raises(ValueError, match="normalizers"):
        WordPieceTokenizer({"[UNK]": 0}, normalizers=[str.lower]).save(tmp_path / "no.json")


def test_extending_with_a_suffix_and_refusing_with_a_prefix(tmp_path):
    korean = load_held_out("korean")
    old = load_document(tmp_path, by_recipe("a suffix"))
    new = old.extend(korean, 200)
    assert new.encode(korean).count(0) < old.encode(korean).count(0) / 2
    assert_same_ids(new, saved_peer(new, tmp_path), TEXTS)
    with pytest.raises(ValueError, match="continuing_subword_prefix"):
        load_document(tmp_path, by_recipe("a prefix")).extend(korean, 1)
