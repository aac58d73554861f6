import copy
import itertools
import json
import random
import warnings

import pytest
from tokenizers import AddedToken, Tokenizer, models, normalizers
from tokenizers.pre_tokenizers import ByteLevel, Digits, Split

from lessons_lib.tokenization import load_tokenizer
from tests.tokenization.peers import (
    LLAMA3,
    ODD_VALUES,
    QWEN,
    assert_same_ids,
    bpe_document,
    bpe_peer,
    load_document,
    mostly_extended,
    paths,
    random_texts,
    replaced,
    saved_peer,
    split_by,
)

TEXTS = random_texts(120)
PLAIN = ByteLevel(add_prefix_space=False)


def assert_loads_and_saves(folder, peer, texts=TEXTS):
    ours = load_document(folder, peer)
    assert_same_ids(ours, peer, texts)
    assert_same_ids(ours, saved_peer(ours, folder), texts)
    assert_same_ids(load_tokenizer(folder / "saved.json"), peer, texts)
    return ours


@pytest.mark.parametrize(
    "steps",
    mostly_extended(
        [
            [],
            [ByteLevel(add_prefix_space=True)],
            [ByteLevel(add_prefix_space=True, use_regex=False)],
            [Digits(individual_digits=True), PLAIN],
            [Digits(individual_digits=False), PLAIN],
            [Digits(individual_digits=True), ByteLevel(add_prefix_space=True)],
            [Split(".", "isolated"), Split("the", "isolated", invert=True), PLAIN],
            split_by(LLAMA3, "removed", invert=True),
            split_by(r"\p{L}+", "removed", invert=True),
            split_by(r"\s", "merged_with_next"),
            [split_by(r"\p{N}{1,3}")[0], *split_by(r"[一-龥぀-ゟ゠-ヿ]+")],
        ],
        2,
    ),
)
def test_pre_tokenizers(tmp_path, steps):
    assert_loads_and_saves(tmp_path, bpe_peer(*steps))


@pytest.mark.parametrize("pattern", [LLAMA3, QWEN])
def test_the_form_of_llama_3_and_qwen(tmp_path, pattern):
    document = json.loads(bpe_peer(*split_by(pattern)).to_str())
    document["normalizer"] = {"type": "NFC"}
    model = document["model"]
    model["ignore_merges"], model["merges"] = True, model["merges"][::2]
    model["vocab"]["Ġquince"] = whole = len(model["vocab"])
    ours = assert_loads_and_saves(tmp_path, Tokenizer.from_str(json.dumps(document)))
    assert ours.encode(" quince") == [whole]
    assert ours.encode(" quince" * 3000) == [whole] * 3000
    assert ours.decode(ours.encode("e\u0301")) == "é"


def test_any_normalizer_is_run_and_saved(tmp_path):
    peer = bpe_peer()
    peer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    ours = assert_loads_and_saves(tmp_path, peer)
    assert ours.decode(ours.encode("Ａ①")) == "a1"


@pytest.mark.parametrize(
    "flags", mostly_extended(map(list, itertools.product([False, True], repeat=4)), 5)
)
def test_added_token_flags(tmp_path, flags):
    options = dict(zip(["single_word", "lstrip", "rstrip", "normalized"], flags))
    peer = bpe_peer(ByteLevel(add_prefix_space=flags[0]))
    peer.normalizer = normalizers.NFC()
    peer.add_special_tokens([AddedToken("<m>", **options), AddedToken("<m>x", normalized=True)])
    peer.add_tokens([AddedToken(text, **options) for text in ["the", "e\u0301!", "봄 비"]])
    peer.add_tokens([AddedToken("  ", normalized=not flags[3])])
    fragments = ["<m>", "<s>", "the", "é!", "e\u0301!", "봄 비", *"x_1²\u200d\u0301.  \n\u3000\x1c"]
    assert_loads_and_saves(tmp_path, peer, random_texts(120, fragments=fragments))


def test_added_tokens_that_are_not_special_always_match(tmp_path):
    peer = bpe_peer()
    peer.add_tokens(["<café>", "é"])
    ours = load_document(tmp_path, peer)
    assert ours.encode("<café>") == [peer.token_to_id("<café>")]
    assert peer.token_to_id("<s>") not in ours.encode("<s>")
    for text in ["<café>", "<|끝|>", "\u9000"]:  # the last starts with the byte spelled "é"
        assert ours.decode(ours.encode(text, allow_special=True)) == text


def test_a_special_token_is_plain_text_under_ignore_merges(tmp_path):
    peer = bpe_peer(*split_by(r"\S+"))
    peer.model.ignore_merges = True
    document = json.loads(peer.to_str())
    document["model"]["vocab"]["<x>"] = special = peer.get_vocab_size()
    document["added_tokens"].append(document["added_tokens"][0] | {"id": special, "content": "<x>"})
    assert special not in load_document(tmp_path, document).encode("<x>")


def test_ids_come_from_the_file(tmp_path):
    document = bpe_document()
    vocab = document["model"]["vocab"]
    vocab.update(zip(list(vocab), random.Random(0).sample(range(5000), len(vocab))))
    for token in document["added_tokens"]:
        token["id"] = vocab[token["content"]]
    ours = load_document(tmp_path, document)
    assert_same_ids(ours, Tokenizer.from_str(json.dumps(document)), TEXTS)
    assert_same_ids(ours, saved_peer(ours, tmp_path), TEXTS)
    assert ours.vocab_size == max(vocab.values()) + 1
    with pytest.raises(ValueError, match="skips"):
        ours.decode([min(set(range(5000)) - set(vocab.values()))])


def test_misnumbered_added_tokens_follow_the_peer_with_a_warning(tmp_path):
    document = bpe_document()
    document["added_tokens"].append(document["added_tokens"][0] | {"id": 9000, "content": "<x>"})
    with pytest.warns(UserWarning, match="not 9000"):
        ours = load_document(tmp_path, document)
    assert_same_ids(ours, Tokenizer.from_str(json.dumps(document)), ["a<x>"])


@pytest.mark.parametrize("kind", ["BPE", "WordPiece"])
def test_truncation_and_padding_left_in_a_file_are_ignored(tmp_path, kind):
    peer = Tokenizer.from_str(json.dumps(small_documents()[kind == "WordPiece"]))
    expected = [peer.encode(text).ids for text in ("ab", "ab a ab a ab")]
    peer.enable_truncation(4)
    peer.enable_padding(length=4)
    assert [len(peer.encode(text).ids) for text in ("ab", "ab a ab a ab")] == [4, 4]
    ours = load_document(tmp_path, peer)
    assert [ours.encode(text) for text in ("ab", "ab a ab a ab")] == expected


def test_shuffled_and_repeated_merges(tmp_path):
    document = bpe_document()
    merges = document["model"]["merges"]
    merges += merges[:200]
    random.Random(0).shuffle(merges)
    assert_loads_and_saves(tmp_path, Tokenizer.from_str(json.dumps(document)))


def test_merges_as_strings_and_a_model_with_no_type(tmp_path):
    document = bpe_document()
    expected = load_document(tmp_path, document).merges
    document["model"]["merges"] = [" ".join(pair) for pair in document["model"]["merges"]]
    del document["model"]["type"], document["pre_tokenizer"]["use_regex"]
    assert load_document(tmp_path, document).merges == expected
    assert_same_ids(load_tokenizer(tmp_path), bpe_peer(), TEXTS)


def test_a_missing_byte_is_named_and_not_dropped(tmp_path):
    peer = Tokenizer(models.BPE({"a": 0, "b": 1, "ab": 2}, [("a", "b")]))
    peer.pre_tokenizer = PLAIN
    ours = load_document(tmp_path, peer)
    assert ours.encode("aba") == [2, 0]
    for encode, text in itertools.product([ours.encode, ours.encode_plain], ["a", "a" * 20_000]):
        with pytest.raises(ValueError, match="byte 0x04"):
            encode(text + "\x04")
    peer.model.unk_token = "a"
    assert_same_ids(load_document(tmp_path, peer), peer, ["ab\x04b"])


SPLIT = {"type": "Split", "pattern": {"Regex": "a+"}, "behavior": "Isolated", "invert": False}


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("model.type", "Unigram", "Unigram"),
        ("model.dropout", 0.1, "dropout"),
        ("normalizer", {"type": "Sequence", "normalizers": [{"type": "Shout"}]}, "Shout"),
        ("pre_tokenizer", {"type": "Metaspace"}, "Metaspace"),
        ("pre_tokenizer", SPLIT | {"pattern": {"Regex": "[[:punct:]]"}}, ":punct:"),
        (
            "decoder",
            {"type": "CTC", "pad_token": "", "word_delimiter_token": "|", "cleanup": True},
            "CTC",
        ),
        ("version", "2.0", "version"),
        # Damage, rather than options.
        ("model.vocab.a", -1, "model.vocab.*`-1`"),
        ("model.vocab.a", 10**9, "'a' has the id 1,000,000,000; the limit"),
        ("model.vocab.a", True, "model.vocab.*`true`"),
        ("model.vocab.a", 0, "to both"),
        ("model.vocab.\ud800", 5000, "model.vocab.*escape"),
        ("model.vocab", {}, "no token"),
        ("model.merges", ["a b c"], "two tokens"),
        ("model.merges", [["a", 1]], "two tokens"),
        ("model.merges", ["z zzz"], "model.vocab holds.*z zzz"),
        ("added_tokens", [{"id": 1}], "missing field `content`"),
        ("pre_tokenizer", SPLIT | {"pattern": {"Regex": "(" * 3000}}, "pre_tokenizer.*Regex"),
        ("pre_tokenizer", SPLIT | {"pattern": {"Regex": "a{9999}"}}, "not supported"),
        ("pre_tokenizer", SPLIT | {"pattern": {"Regex": r"\p{Nothing}"}}, "property"),
    ],
)
def test_what_we_cannot_do_is_refused_by_name_in_one_line(tmp_path, path, value, named):
    with pytest.raises(ValueError, match=named) as error:
        load_document(tmp_path, replaced(bpe_document(), path.split("."), value))
    assert "\n" not in str(error.value)


def small_documents():
    bpe = Tokenizer(models.BPE({"a": 0, "b": 1, "ab": 2, "Ġ": 3}, [("a", "b")]))
    bpe.pre_tokenizer = bpe_peer(Digits(), *split_by("a+")).pre_tokenizer
    bpe.normalizer = normalizers.NFC()
    wordpiece = Tokenizer(models.WordPiece({"[UNK]": 0, "a": 1, "##b": 2}, unk_token="[UNK]"))
    wordpiece.normalizer = normalizers.BertNormalizer()
    for peer in bpe, wordpiece:
        peer.add_special_tokens(["<s>"])
    return [
        json.loads(bpe.to_str()),
        json.loads(wordpiece.to_str()) | {"pre_tokenizer": {"type": "BertPreTokenizer"}},
    ]


@pytest.mark.parametrize("document", small_documents(), ids=["BPE", "WordPiece"])
@pytest.mark.extended
def test_any_one_wrong_value_gives_a_one_line_error_or_a_working_tokenizer(tmp_path, document):
    messages = []
    for path, value in itertools.product(paths(document), ODD_VALUES):
        try:
            with warnings.catch_warnings(action="ignore"):
                ours = load_document(tmp_path, replaced(copy.deepcopy(document), path, value))
        except ValueError as error:
            messages.append(str(error))
        else:
            if path[-1] != "end_of_word_suffix":  # which leaves "ab" with no last token
                assert ours.decode(ours.encode("ab")).encode()
    assert len(messages) > 200
    assert all(m.startswith("cannot load the tokenizer") and m.isprintable() for m in messages)
