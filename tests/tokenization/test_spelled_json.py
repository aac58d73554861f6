"""Files in SentencePiece's style, in each form that published models use, beside `tokenizers`."""

import copy
import itertools
import json
import warnings
from functools import cache
from unittest import mock

import pytest
from tokenizers import AddedToken, Tokenizer, models, pre_tokenizers, trainers

from lessons_lib.text import load_held_out, load_stories
from lessons_lib.tokenization import UnigramTokenizer, load_tokenizer, unigram
from lessons_lib.tokenization._pipeline.spelled import BYTE_TOKENS
from tests.tokenization.peers import (
    FRAGMENTS,
    ODD_VALUES,
    assert_same_ids,
    assert_same_text,
    in_arrays,
    load_document,
    mostly_extended,
    paths,
    random_texts,
    replaced,
    saved_peer,
    training_texts,
)

TEXTS = random_texts(100, fragments=[*FRAGMENTS, "▁", "<unk>", "<0x41>", "＜s＞", "......", "똠"])


def metaspace(scheme="always", split=True):
    return {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split}


def sequence(key, *steps):
    return {"type": "Sequence", key: [{"type": s} if isinstance(s, str) else s for s in steps]}


def replace(old, new, kind="String"):
    return {"type": "Replace", "pattern": {kind: old}, "content": new}


OLD_METASPACE = {"type": "Metaspace", "replacement": "▁", "str_rep": "▁", "add_prefix_space": True}
STRIP = {"type": "Strip", "content": " ", "start": 1, "stop": 0}
STRIP_RIGHT = {"type": "Strip", "strip_left": False, "strip_right": True}
LLAMA = sequence("decoders", replace("▁", " "), "ByteFallback", "Fuse", STRIP)
SPLIT = {"type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithPrevious"}
FORMS = {  # normalizer, pre-tokenizer, decoder
    "T5": (
        {"type": "NFKC"},
        sequence("pretokenizers", "WhitespaceSplit", OLD_METASPACE),
        sequence("decoders", "ByteFallback", OLD_METASPACE),
    ),
    "later T5": (
        sequence("normalizers", "NFKC", STRIP_RIGHT, replace(" {2,}", "▁", "Regex")),
        metaspace("first"),
        sequence("decoders", "ByteFallback", metaspace("first")),
    ),
    "Llama 2": (
        sequence("normalizers", {"type": "Prepend", "prepend": "▁"}, replace(" ", "▁")),
        None,
        LLAMA,
    ),
    "Mistral": (None, metaspace("first", split=False), LLAMA),
    "Gemma": (
        replace(" ", "▁"),
        SPLIT | {"invert": False},
        sequence("decoders", replace("▁", " "), "ByteFallback", "Fuse"),
    ),
    "digits": (
        None,
        sequence(
            "pretokenizers", metaspace("never"), {"type": "Digits", "individual_digits": True}
        ),
        sequence("decoders", "ByteFallback", metaspace("never")),
    ),
}


@cache
def _trained(kind):
    peer = Tokenizer(models.BPE(unk_token="<unk>") if kind == "BPE" else models.Unigram())
    peer.pre_tokenizer = pre_tokenizers.Metaspace(split=kind != "BPE")  # merges that cross spaces
    options = {"vocab_size": 1100, "special_tokens": ["<unk>", "<s>"], "show_progress": False}
    if kind == "BPE":
        trainer = trainers.BpeTrainer(**options, limit_alphabet=400)
    else:
        trainer = trainers.UnigramTrainer(**options, unk_token="<unk>")
    peer.train_from_iterator([*training_texts()[:-40], *["a"] * 500], trainer)
    return peer.to_str()


def document_of(kind, form, byte_fallback=True):
    document = json.loads(_trained(kind))
    document |= zip(["normalizer", "pre_tokenizer", "decoder"], copy.deepcopy(FORMS[form]))
    model = document["model"]
    model["byte_fallback"] = byte_fallback
    if kind == "BPE":
        model["vocab"] |= zip(BYTE_TOKENS, itertools.count(len(model["vocab"])))
    else:
        model["vocab"] += [["e", -3.0]]  # a token twice, as the peer's own trainer may leave it
        model["vocab"] += [[token, 0.0] for token in BYTE_TOKENS] * byte_fallback
    for token in document["added_tokens"]:
        token["id"] = Tokenizer.from_str(_trained(kind)).model.token_to_id(token["content"])
        token["normalized"] = form == "Llama 2"
    return document


KINDS = [("BPE", True), ("Unigram", True), ("Unigram", False)]


@pytest.mark.parametrize(
    ("kind", "bytes_too", "form"), mostly_extended([(*k, form) for form in FORMS for k in KINDS], 4)
)
def test_ids_and_text_equal_the_peers(tmp_path, kind, bytes_too, form):
    peer = Tokenizer.from_str(json.dumps(document_of(kind, form, bytes_too)))
    peer.add_special_tokens(
        [AddedToken("<mask>", lstrip=True), AddedToken("[MASK]", normalized=True)]
    )
    peer.add_tokens([AddedToken("pear", normalized=False), "世界"])
    ours = load_document(tmp_path, peer)
    assert_same_ids(ours, peer, TEXTS)
    assert_same_text(ours, peer, TEXTS)
    assert_same_ids(ours, saved_peer(ours, tmp_path), TEXTS[-1:])
    assert_same_ids(load_tokenizer(tmp_path / "saved.json"), peer, TEXTS[-1:])
    assert (ours.has_byte_tokens, ours.vocab_size) == (
        bytes_too,
        max(peer.get_vocab().values()) + 1,
    )
    with in_arrays(), mock.patch.object(unigram, "BATCH", 7):
        assert_same_ids(ours, peer, TEXTS[:30])


@pytest.mark.parametrize("kind", ["BPE", "Unigram"])
@pytest.mark.parametrize("repeats", [1, 2000])
def test_a_special_tokens_spelling_is_plain_text(tmp_path, kind, repeats):
    ours, text = load_document(tmp_path, document_of(kind, "Mistral")), "a<s> <unk>" * repeats
    ids = ours.encode(text)
    assert not set(ids) & set(ours.special_tokens.values())
    assert ours.decode(ids) == text


def test_a_space_is_a_space_outside_the_file(tmp_path):
    ours = load_document(tmp_path, document_of("Unigram", "T5"))
    assert ours.pieces("the  rabbit") == [" the", " rabbit"]
    assert b"".join(map(ours.token_bytes, ours.encode("the 똠"))) == " the 똠".encode()
    assert " the" in ours.scores


def test_a_model_with_no_type_and_no_unknown_token(tmp_path):
    ours = load_document(tmp_path, {"model": {"vocab": [["a", -1], ["aa", -3.0]], "unk_id": None}})
    assert isinstance(ours, UnigramTokenizer)
    assert ours.encode("aa") == [0, 0]
    for text in "ab", "a" * 1000 + "b":
        with pytest.raises(ValueError, match="no token for 'b'"):
            ours.encode(text)


def test_one_very_long_word(tmp_path):
    document = document_of("Unigram", "T5")
    ours = load_document(tmp_path, document)
    assert_same_ids(ours, Tokenizer.from_str(json.dumps(document)), ["therabbit봄" * 8000])
    with pytest.raises(ValueError, match="the limit is 4,000,000"):
        load_document(tmp_path, document | {"normalizer": None}).encode("a" * 4_000_001)


@pytest.mark.parametrize(
    ("kind", "path", "value", "named"),
    [
        ("Unigram", "decoder", {"type": "CTC"}, "CTC"),
        ("Unigram", "decoder", sequence("decoders", STRIP, "Fuse"), r"Strip \+ Fuse"),
        ("Unigram", "decoder", replace("_", " "), "Replace"),
        ("Unigram", "decoder", sequence("decoders", "Fuse", STRIP | {"stop": 1}), "stop"),
        ("Unigram", "normalizer", STRIP_RIGHT | {"strip_left": True}, "'first'.*after Strip"),
        ("Unigram", "normalizer", replace("a", ""), "'first'.*after Replace"),
        (
            "Unigram",
            "pre_tokenizer",
            sequence("pretokenizers", "WhitespaceSplit", metaspace("first")),
            "'first'.*after WhitespaceSplit",
        ),
        ("Unigram", "model.unk_id", 10**6, "unk_id"),
        ("Unigram", "model.vocab", [["a", float("nan")]], "tokens with scores"),
        ("Unigram", "model.vocab", [["a" * 1001, 0]], "1,000 characters"),
        ("BPE", "model.dropout", 0.1, "dropout"),
    ],
)
def test_what_we_lack_is_refused_by_name(tmp_path, kind, path, value, named):
    with pytest.raises(ValueError, match=named):
        load_document(tmp_path, replaced(document_of(kind, "Mistral"), path.split("."), value))


def test_byte_tokens_that_are_merged_or_missing(tmp_path):
    document = document_of("BPE", "Mistral")
    vocab = document["model"]["vocab"]
    vocab["<0xA0>a"] = len(vocab)
    document["model"]["merges"].append(["<0xA0>", "a"])
    for _ in range(2):
        peer = Tokenizer.from_str(json.dumps(document))
        assert_same_ids(load_document(tmp_path, document), peer, ["똠a 😀똠똠a"])
        vocab.pop("<0xEB>", None)


@pytest.mark.extended
def test_any_one_wrong_value_gives_a_one_line_error_or_a_working_tokenizer(tmp_path):
    model = {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0.0], ["a", -1.5]]}
    document = {"model": model, "pre_tokenizer": metaspace("first"), "decoder": LLAMA}
    messages = []
    for path, value in itertools.product(paths(document), ODD_VALUES):
        try:
            with warnings.catch_warnings(action="ignore"):
                ours = load_document(tmp_path, replaced(copy.deepcopy(document), path, value))
            ours.decode(ours.encode("ab"))
            with in_arrays():
                ours.decode(ours.encode("ab ab"))
        except ValueError as error:
            messages.append(str(error))
    assert len(messages) > 200
    assert all(message.isprintable() for message in messages)


def test_extending_unigram_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match=r"BPE only.*Unigram"):
        load_document(tmp_path, document_of("Unigram", "Mistral")).extend("봄비", 1)


@pytest.mark.parametrize("form", ["Llama 2", "Mistral"])
def test_extending_llamas_kind_keeps_the_old_ids_and_needs_fewer_tokens(tmp_path, form):
    peer = Tokenizer.from_str(json.dumps(document_of("BPE", form)))
    peer.add_special_tokens(["<mask>"])
    old, korean = load_document(tmp_path, peer), load_held_out("korean")
    new = old.extend(load_stories("korean")[:10], 400)
    assert new.vocab_size == old.vocab_size + 400
    assert all(new.token_bytes(i) == old.token_bytes(i) for i in range(old.vocab_size))
    assert len(new.encode(korean)) < 0.9 * len(old.encode(korean))
    assert new.encode("It rained\n") == old.encode("It rained\n")
    assert new.decode(new.encode(korean)) == korean
    assert_same_ids(new, saved_peer(new, tmp_path), [korean, *TEXTS[-1:]])
    assert_same_ids(load_tokenizer(tmp_path / "saved.json"), saved_peer(new, tmp_path), [korean])


def test_extending_adds_what_saves_most_first(tmp_path):
    vocab = {token: i for i, token in enumerate([*BYTE_TOKENS, " ", "a", "b"])}
    peer = Tokenizer(models.BPE(vocab, [], byte_fallback=True))
    # 봄 saves 2 tokens 3 times, "ab" 1 token 5 times, 비 2 tokens twice, and 봄비 1 token twice.
    new = load_document(tmp_path, peer).extend(["봄비", "봄비", "봄", "\n" * 9, *["ab"] * 5], 4)
    assert [new.decode([i]) for i in range(259, 263)] == ["봄", "ab", "비", "봄비"]
