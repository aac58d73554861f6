import random

import pytest

from lessons_lib.tokenization import load_tokenizer
from tests.tokenization.peers import (
    assert_same_ids,
    bpe_document,
    load_document,
    mostly_extended,
    random_texts,
    saved_peer,
    write_ranks,
)
from tools.benchmarks.tiktoken_peer import tiktoken_encoding, tiktoken_pattern

BYTES = {bytes([byte]): byte for byte in range(256)}


@pytest.mark.parametrize(
    "pattern",
    ["gpt2", "cl100k", "o200k", tiktoken_pattern("cl100k"), r"\S\S$|\w+|[\s\S]"],
    ids=range(5),
)
def test_each_pattern_equals_tiktoken_before_and_after_saving(tmp_path, pattern):
    ranks = load_document(tmp_path, bpe_document()).vocab
    ours = load_tokenizer(write_ranks(tmp_path / "a.tiktoken", ranks), pattern=pattern)
    texts = random_texts(300)
    assert_same_ids(ours, tiktoken_encoding(ranks, pattern), texts)
    assert_same_ids(ours, saved_peer(ours, tmp_path), texts)
    assert ours.special_tokens == {}


@pytest.mark.parametrize("seed", mostly_extended(range(20), 4))
def test_ranks_in_any_order_with_tokens_that_no_merge_makes(tmp_path, seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("abc", k=rng.randint(2, 5))) for _ in range(60)]
    tokens = list(BYTES | dict.fromkeys(map(str.encode, words)))
    ranks = dict(zip(tokens, rng.sample(range(1000), len(tokens))))
    ours = load_tokenizer(write_ranks(tmp_path / "a.tiktoken", ranks), pattern="gpt2")
    texts = words + ["".join(rng.choices("abc", k=rng.randint(2, 90))) for _ in range(60)]
    texts.append("\n".join(texts))
    assert_same_ids(ours, tiktoken_encoding(ranks, "gpt2"), texts)
    assert_same_ids(ours, saved_peer(ours, tmp_path), texts)
    assert all(left + right in ranks for left, right in ours.merges)


def test_text_that_the_pattern_skips_is_kept(tmp_path):
    ours = load_tokenizer(write_ranks(tmp_path / "a.tiktoken", BYTES), pattern=r"\d+")
    assert ours.decode(ours.encode("a1b")) == "a1b"


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        (b"YWI=", "line 257"),
        (b"YW 256", "line 257"),
        (b"Y!WI= 256", "line 257"),
        (b"YWI= x", "line 257"),
        (b"YWI= -1", "ranks are"),
        (b"YWI= 99999999999", "ranks are"),
        (b"YWI= 25", "repeats"),
        (b"YQ== 256", "repeats"),
    ],
)
def test_a_damaged_line_is_named(tmp_path, tail, message):
    path = write_ranks(tmp_path / "a.tiktoken", BYTES)
    path.write_bytes(path.read_bytes() + tail)
    with pytest.raises(ValueError, match=message):
        load_tokenizer(path, pattern="gpt2")


def test_a_file_without_every_byte_is_refused(tmp_path):
    with pytest.raises(ValueError, match="0x01"):
        load_tokenizer(write_ranks(tmp_path / "a.tiktoken", {b"\x00": 0}), pattern="gpt2")


@pytest.mark.parametrize("pattern", [None, "cl100k_base", "", "(", 7])
def test_a_pattern_is_needed(tmp_path, pattern):
    with pytest.raises(ValueError, match="pattern"):
        load_tokenizer(write_ranks(tmp_path / "a.tiktoken", BYTES), pattern=pattern)
