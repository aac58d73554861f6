import random
import tracemalloc
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers.pre_tokenizers import ByteLevel, Digits

from lessons_lib.tokenization import BPETokenizer, train_bpe
from lessons_lib.tokenization._fast import merging, merging_heap
from lessons_lib.tokenization._fast.distinct import representatives
from lessons_lib.tokenization._fast.encoding import FastEncoder
from lessons_lib.tokenization._fast.hashing import KeyTable
from lessons_lib.tokenization._pipeline import base, memo, pre_tokenizers
from lessons_lib.tokenization.merging import merge_by_rank
from tests.tokenization.peers import (
    FRAGMENTS,
    LLAMA3,
    QWEN,
    awkward_text,
    bpe_peer,
    gpt2,
    in_arrays,
    load_document,
    mostly_extended,
    random_texts,
    split_by,
)
from tools.benchmarks.tiktoken_peer import tiktoken_encoding


@st.composite
def merge_lists(draw):
    """Merges over three bytes, in any order: a merge may outrank those that make its parts."""
    tokens, merges = [b"a", b"b", b"\x00"], []
    for _ in range(draw(st.integers(0, 12))):
        merges.append((draw(st.sampled_from(tokens)), draw(st.sampled_from(tokens))))
        tokens.append(b"".join(merges[-1]))
    return draw(st.permutations(merges))


@given(merge_lists(), st.lists(st.text("ab\x00", max_size=90), max_size=6))
def test_any_merges_give_the_plain_ids(merges, words):
    tokenizer = BPETokenizer.from_merges(merges, pattern=r"\S+")
    text = " ".join(words * 2)
    expected = tokenizer.encode_plain(text)
    assert tokenizer.encode(text) == expected
    with in_arrays():
        assert tokenizer.encode(text) == expected


@given(merge_lists(), st.text("ab\x00", min_size=65, max_size=150))
def test_the_heap_gives_the_plain_parts(merges, word):
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    assert merging_heap.merge_piece(word.encode(), ranks.get) == merge_by_rank(word.encode(), ranks)


@given(awkward_text | st.text(), st.booleans(), st.integers(1, 200), st.integers(7, 48))
def test_gpt2_gives_the_plain_ids_in_batches_of_any_size(text, allow_special, batch, long_piece):
    expected = gpt2().encode_plain(text, allow_special=allow_special)
    assert gpt2().encode(text, allow_special=allow_special) == expected
    with in_arrays(batch, long_piece):
        assert gpt2().encode(text, allow_special=allow_special) == expected


@pytest.mark.parametrize(
    "steps",
    [
        [ByteLevel(add_prefix_space=True)],
        [Digits(individual_digits=True), ByteLevel(add_prefix_space=False)],
        [Digits(individual_digits=False), ByteLevel(add_prefix_space=False)],
        split_by(LLAMA3),
    ],
)
@pytest.mark.parametrize("ignore_merges", [False, True])
def test_other_steps_give_the_plain_ids(tmp_path, steps, ignore_merges):
    peer = bpe_peer(*steps)
    peer.model.ignore_merges = ignore_merges
    tokenizer = load_document(tmp_path, peer)
    text = random_texts(100)[-1] + "<s><s>"
    expected = tokenizer.encode_plain(text, allow_special=True)
    for batch in (50, 10_000):
        with in_arrays(batch), mock.patch.object(pre_tokenizers, "_LONG_TEXT", batch):
            assert tokenizer.encode(text, allow_special=True) == expected


@pytest.mark.parametrize("pattern", mostly_extended(["gpt2", "cl100k", "o200k", QWEN, LLAMA3], 2))
def test_remembered_words_give_the_plain_ids(pattern):
    """Merges that cross every kind of boundary show a wrong cut, and a small memo starts afresh."""
    fragments = [*FRAGMENTS, *" " * 40, *',.;:!?"”)', "pEar", "A", "봄비"]
    texts = random_texts(300, fragments=fragments)[:-1]
    tokenizer = BPETokenizer.from_merges(
        train_bpe(texts, 1500, pattern="(?s).+").merges, pattern=pattern
    )
    with mock.patch.object(memo, "MOST_WORDS", 500):
        for text in texts * 2:
            assert tokenizer.encode(text) == tokenizer.encode_plain(text)
    assert 0 < len(tokenizer._words._later_words) <= 500


@pytest.mark.parametrize("text", ["<s>", "<s>ab<s><s>", "ab ab<s>"])
def test_a_chunk_may_hold_only_added_tokens(text):
    tokenizer = BPETokenizer.from_merges([(b"a", b"b")], special_tokens=["<s>"])
    with in_arrays(batch=1):
        ids = tokenizer.encode(text, allow_special=True)
    assert ids == tokenizer.encode_plain(text, allow_special=True)


def test_changing_a_result_changes_no_later_one():
    for text in "pear", "a pear":
        gpt2().encode(text).clear()
        assert gpt2().encode(text) == gpt2().encode_plain(text)


def test_a_long_word_is_not_remembered():
    words = memo.Memo(lambda word: [0])
    assert (words.ids_of(["a" * 40, "a" * 41]), list(words)) == ([0, 0], ["a" * 40])


def test_each_of_gpt2s_tokens_merges_into_itself():
    """`encode` counts on it, and looks a piece up first."""
    vocab = gpt2().vocab
    lengths = np.array([len(token) for token in vocab])
    data = np.frombuffer(b"".join(vocab), np.uint8)
    ids, _ = gpt2()._fast._table.merge(data, lengths.cumsum() - lengths, lengths)
    assert ids.tolist() == list(vocab.values())


@given(st.lists(st.integers(0, 2**63 - 1) | st.integers(0, 50).map(lambda n: n << 32), unique=True))
def test_the_table_finds_its_keys_and_no_others(keys):
    half = len(keys) // 2
    found = KeyTable(np.array(keys[:half], np.int64)).find(np.array(keys, np.int64))
    assert found.tolist() == [*range(half), *[half] * (len(keys) - half)]


def test_an_id_may_stand_for_a_byte_and_for_what_a_merge_makes():
    vocab = {b"a": 0, b"b": 1, b"c": 2, b"ab": 2, b"aa": 3}
    encoder = FastEncoder(vocab, {(b"a", b"b"): 0, (b"a", b"a"): 1}, {}, [])
    with in_arrays():
        assert encoder.encode(["aabcaa"]) == [0, 2, 2, 3]


def test_no_key_needs_an_index_of_64_bits():
    """In WebAssembly np.intp has 32 bits."""
    text = random_texts(100)[-1]
    with mock.patch.object(np, "intp", np.int32), in_arrays():
        tokenizer = train_bpe(text, 500, pattern="o200k")
        ids = tokenizer.encode(text)
    assert tokenizer.merges == train_bpe(text, 500, pattern="o200k").merges
    assert ids == tokenizer.encode_plain(text)


@pytest.mark.parametrize("block", [1, 700, 1 << 18])
def test_pieces_around_the_longest_that_arrays_take(block):
    rng = random.Random(0)
    lengths = [2, 3, 500, *range(merging.LONG_PIECE - 1, merging.LONG_PIECE + 3)]
    text = "\n".join("".join(rng.choices("aerst", k=length)) for length in lengths)
    with in_arrays(long_piece=merging.LONG_PIECE), mock.patch.object(merging, "_BLOCK", block):
        assert gpt2().encode(text) == tiktoken_encoding(gpt2().vocab, "gpt2").encode(text)


def test_only_equal_pieces_stand_for_each_other():
    rng = random.Random(0)
    pieces = [bytes(rng.choices(b"\x00a", [30, 1], k=rng.randrange(1, 40))) for _ in range(20_000)]
    lengths = np.array([len(piece) for piece in pieces])
    chosen = representatives(b"".join(pieces), lengths.cumsum() - lengths, lengths)
    assert [pieces[i] for i in chosen] == pieces
    assert (chosen[chosen] == chosen).all()
    assert len(set(chosen.tolist())) < 1.1 * len(set(pieces))


@pytest.mark.parametrize("letters", ["a", "aerst"])
@pytest.mark.extended
def test_a_word_of_200_000_letters_takes_linear_work(letters):
    word = "".join(random.Random(0).choices(letters, k=200_000))
    assert gpt2().encode(word) == tiktoken_encoding(gpt2().vocab, "gpt2").encode(word)
    with mock.patch.object(merging_heap, "heappop", wraps=merging_heap.heappop) as pop:
        gpt2().encode(word[:5_000])
    assert 0 < pop.call_count < 3 * 5_000


def test_an_endless_word_is_refused():
    with pytest.raises(ValueError, match="4,000,001 bytes; the limit is 4,000,000"):
        gpt2().encode("a" * 4_000_001)


@pytest.mark.extended
def test_memory_is_little_more_than_the_result():
    text = "봄비가 내린다. " * 100_000
    gpt2().encode(text[: base.LONG_TEXT])
    with in_arrays(batch=10_000):
        tracemalloc.start()
        ids = gpt2().encode(text)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 12 * len(ids)
