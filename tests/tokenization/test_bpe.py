import gzip
import hashlib
import pickle
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib.tokenization import BPETokenizer
from lessons_lib.tokenization.merging import merge_by_rank, rank_steps
from lessons_lib.tokenization.patterns import split_text
from tests.tokenization.peers import (
    assert_same_ids,
    awkward_text,
    gpt2,
    random_texts,
)
from tools.benchmarks.tiktoken_peer import tiktoken_encoding

BYTES = BPETokenizer.from_merges([])


def test_the_shipped_table_is_the_published_file():
    table = gzip.decompress((files("lessons_lib") / "data" / "gpt2_merges.txt.gz").read_bytes())
    published = "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5"
    assert hashlib.sha256(table).hexdigest() == published
    assert (gpt2().vocab_size, len(gpt2().merges)) == (50_257, 50_000)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("   봄 비", [220, 220, 31619, 112, 226, 31619, 117, 226]),
        ("café", [66, 1878, 2634]),
        ("Hello,", [15496, 11]),
        ("", []),
    ],
)
def test_known_gpt2_ids(text, ids):
    assert gpt2().encode(text) == gpt2().encode_plain(text) == ids
    assert gpt2().decode(ids) == text


def test_known_gpt2_lengths():
    assert len(gpt2().encode("값_1 ①번")) == 11
    assert gpt2().decode(gpt2().encode("값_1 ①번")) == "값_1 ①번"
    ids = gpt2().encode("LLM 밑바닥부터 이해하기")
    assert (len(ids), ids[:3]) == (26, [3069, 44, 31619])
    assert [gpt2().token_bytes(i) for i in gpt2().encode(" Devonshire")] == [
        b" Dev",
        b"ons",
        b"hire",
    ]


def test_gpt2_equals_tiktoken():
    peer = tiktoken_encoding(gpt2().vocab, "gpt2", gpt2().special_tokens)
    assert_same_ids(gpt2(), peer, random_texts(500))
    assert_same_ids(gpt2(), tiktoken_encoding(gpt2().vocab, gpt2().pattern), ["It's  2 pears\n"])
    for text in ["a\ud800b", "\udc00", "\ud83d\ude00", "x\ud83d " * 7000]:
        assert gpt2().encode(text) == gpt2().encode_plain(text) == peer.encode(text)


@given(st.text() | awkward_text, st.booleans())
def test_round_trip(text, allow_special):
    assert gpt2().decode(gpt2().encode(text, allow_special=allow_special)) == text
    assert "".join(gpt2().pieces(text)) == text


def test_merges_apply_by_rank_not_from_the_left():
    tokenizer = BPETokenizer.from_merges([(b"y", b"z"), (b"x", b"y")])
    assert [tokenizer.token_bytes(i) for i in tokenizer.encode("xyz")] == [b"x", b"yz"]
    assert merge_by_rank(b"zzz", {(b"z", b"z"): 0}) == [b"zz", b"z"]


@given(st.text(min_size=1, max_size=12))
def test_the_trace_ends_where_the_merging_does(text):
    parts = tuple(bytes([byte]) for byte in text.encode())
    for step in rank_steps(text.encode(), gpt2().merge_ranks):
        assert parts[step.position : step.position + 2] == step.pair == gpt2().merges[step.rank]
        parts = step.parts
    assert list(parts) == merge_by_rank(text.encode(), gpt2().merge_ranks)


def test_special_tokens_are_plain_text_unless_allowed():
    text = "끝 표시는 <|endoftext|>"
    assert 50256 not in gpt2().encode(text)
    assert gpt2().encode(text, allow_special=True) == [*gpt2().encode("끝 표시는 "), 50256]
    with pytest.raises(ValueError, match="allow_special must be True or False"):
        gpt2().encode(text, allow_special={"<|endoftext|>"})


def test_the_longest_special_token_wins():
    tokenizer = BPETokenizer.from_merges([], special_tokens=["<a>", "<a><a>"])
    assert tokenizer.encode("<a><a><a>", allow_special=True) == [257, 256]


def test_streaming_holds_back_unfinished_characters():
    tokenizer = BPETokenizer.from_merges(
        [(b"\xeb", b"\xb4"), (b"\x84", b"\xeb"), (b"\xb9", b"\x84")]
    )
    decoder = tokenizer.stream_decoder()
    assert [decoder.push(i) for i in (256, 257, 258, 256)] == ["", "봄", "비", ""]
    with pytest.raises(ValueError, match="id"):
        decoder.push(-1)
    assert (decoder.flush(), decoder.flush()) == ("\ufffd", "")


@given(st.lists(st.sampled_from(b"a\x80\x8f\x90\xa0\xbf\xc0\xc2\xe0\xeb\xed\xf0\xf4\xff")))
def test_streaming_equals_decode_for_any_ids(ids):
    decoder = BYTES.stream_decoder()
    assert "".join(map(decoder.push, ids)) + decoder.flush() == BYTES.decode(ids)


@pytest.mark.parametrize("bad", [-1, 256, 1.0, True, "a", None])
def test_bad_ids_are_refused(bad):
    with pytest.raises(ValueError, match="0 to 255"):
        BYTES.decode([1, bad])
    with pytest.raises(ValueError, match="0 to 255"):
        BYTES.token_bytes(bad)


def test_numpy_ids_are_taken():
    assert BYTES.decode(np.array([104, 105])) == "hi"
    assert BYTES.token_bytes(np.int64(104)) == b"h"


@pytest.mark.parametrize("bad", [b"text", None, ["a"], 3])
def test_only_text_is_encoded(bad):
    with pytest.raises(ValueError, match="text must be a str"):
        BYTES.encode(bad)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"merges": [("a", "b")]}, "pairs of bytes"),
        ({"merges": [(b"ab", b"c")]}, "no merge makes"),
        ({"merges": [(b"", b"")]}, "pairs of bytes"),
        ({"special_tokens": "<s>"}, "must be a list"),
        ({"special_tokens": [""]}, "non-empty"),
        ({"special_tokens": ["<s>", "<s>"]}, "twice"),
        ({"special_tokens": [" a"]}, "ordinary token"),
        ({"special_tokens": ["Ġa"]}, "ordinary token"),
        ({"pattern": "gpt-2"}, "pattern must be"),
        ({"pattern": "(a"}, "pattern must be"),
    ],
)
def test_from_merges_refuses(arguments, message):
    with pytest.raises(ValueError, match=message):
        BPETokenizer.from_merges(**{"merges": [(b" ", b"a")]} | arguments)


def test_a_pattern_loses_no_text():
    assert split_text("a12b", r"(\d)") == ["a", "1", "2", "b"]
    assert split_text("a12b", r"\d*") == ["a", "12", "b"]
    assert split_text("1234567", "cl100k") == ["123", "456", "7"]


def test_a_used_tokenizer_can_be_sent_to_a_worker_process():
    tokenizer = BPETokenizer.from_merges([(b"a", b"b")], special_tokens=["<s>"])
    ids = tokenizer.encode("ab<s>" * 4000, allow_special=True)
    assert pickle.loads(pickle.dumps(tokenizer)).encode("ab<s>" * 4000, allow_special=True) == ids
