"""`BPETokenizer.extend`: old ids stay, and the saved file means the same to the peers."""

import base64
import json
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import AddedToken, Tokenizer, normalizers

from lessons_lib.text import load_held_out, load_stories
from lessons_lib.tokenization import BPETokenizer, WordPieceTokenizer, load_tokenizer, train_bpe
from lessons_lib.tokenization.extending import more_merges
from tests.tokenization.peers import assert_same_ids, gpt2, random_texts, saved_peer

KEPT = Path(__file__).parent / "saved"
KOREAN = load_stories("korean")


def trained(_folder=None):
    return train_bpe(load_held_out("english"), 400, special_tokens=["<|endoftext|>", "<끝 é>"])


def with_added_tokens(folder):
    peer = saved_peer(trained(), folder)
    peer.add_tokens([AddedToken("토끼"), AddedToken("<mask>", lstrip=True), AddedToken("Ġzz")])
    peer.normalizer = normalizers.NFKC()
    peer.save(str(folder / "added.json"))
    return load_tokenizer(folder / "added.json")


def rank_file(folder, tokens=(b"th", b"the", b"xyz")):
    """No merge makes xyz, and the id before it is skipped."""
    ranks = {bytes([byte]): 255 - byte for byte in range(256)}
    ranks |= {token: 256 + i + (token == b"xyz") for i, token in enumerate(tokens)}
    lines = [b"%s %d" % (base64.b64encode(token), rank) for token, rank in ranks.items()]
    (folder / "ranks.tiktoken").write_bytes(b"\n".join(lines))
    return load_tokenizer(folder / "ranks.tiktoken", pattern="cl100k")


def tokens_of(tokenizer):
    return dict(tokenizer._bytes)


def assert_extends(old, folder, new_tokens, texts):
    """Extends `old`, and then what the saved file loads to. Gives the second result."""
    for stories in KOREAN[:14], KOREAN[14:]:
        before = tokens_of(old)
        new = old.extend(stories, new_tokens)
        peer = saved_peer(new, folder)
        again = load_tokenizer(folder / "saved.json")
        assert tokens_of(old) == before
        assert tokens_of(again) == tokens_of(new)
        assert before.items() <= tokens_of(new).items()
        assert len(set(tokens_of(new).values()) - set(before.values())) == new_tokens
        assert again.vocab_size == new.vocab_size == old.vocab_size + new_tokens
        assert again.special_tokens == new.special_tokens == old.special_tokens
        assert_same_ids(new, peer, texts)
        assert_same_ids(again, peer, texts)
        assert len(new.encode(stories[0])) < len(old.encode(stories[0]))
        old = again
    return new


@pytest.mark.parametrize(
    "make",
    [
        trained,
        with_added_tokens,
        rank_file,
        pytest.param(lambda _: gpt2(), marks=pytest.mark.extended),
    ],
)
def test_old_ids_stay_and_the_peer_agrees_twice_over(make, tmp_path):
    texts = [*random_texts(60), load_held_out("korean"), "a<끝 é>b <mask> xyz Ġzz zz"]
    assert_extends(make(tmp_path), tmp_path, 150, texts)


@pytest.mark.extended
@pytest.mark.parametrize("source", ["gpt2", "HuggingFaceTB/SmolLM2-135M", "cl100k"])
def test_real_vocabularies_load_in_transformers(source, tmp_path, hub_file, shared, transformers):
    if source == "cl100k":
        old = load_tokenizer(shared / "peers/tiktoken/cl100k_base.tiktoken", pattern=source)
    else:
        old = gpt2() if source == "gpt2" else load_tokenizer(hub_file(source, "tokenizer.json"))
    texts = [load_held_out("korean") + "<|endoftext|>", load_held_out("english")]
    new = assert_extends(old, tmp_path, 500, texts)
    end = "<|endoftext|>" if old.special_tokens else None
    path = str(tmp_path / "saved.json")
    peer = transformers.PreTrainedTokenizerFast(tokenizer_file=path, eos_token=end)
    assert peer.eos_token_id == old.special_tokens.get(end)
    assert len(peer) == old.vocab_size + 1000
    for text in texts:
        assert peer.encode(text) == new.encode(text, allow_special=True)
        assert peer.decode(peer.encode(text)) == text


def test_1000_tokens_take_gpt2_under_two_fifths_on_unseen_korean():
    story = load_held_out("korean")
    assert len(gpt2().extend(KOREAN, 1000).encode(story)) < 0.4 * len(gpt2().encode(story))


def test_a_stored_extended_tokenizer_loads_to_the_same_ids():
    ours = load_tokenizer(KEPT / "extended.json")
    peer = Tokenizer.from_file(str(KEPT / "extended.json"))
    for text, ids in json.loads((KEPT / "extended.ids.json").read_text(encoding="utf-8")).items():
        assert ours.encode(text, allow_special=True) == ids == peer.encode(text).ids
        assert ours.decode(ids) == text
    assert ours.special_tokens["<|endoftext|>"] < ours.vocab_size - 1


@given(st.text("ab 봄", max_size=40), st.text("ab 봄비", max_size=40), st.integers(0, 12))
def test_the_merges_are_those_of_the_plain_version(first, second, how_many):
    with warnings.catch_warnings(action="ignore"):  # pairs may run out
        old = train_bpe(first, 262)
        new = old.extend(second, how_many)
    expected = more_merges(old.pieces(second), old.merge_ranks, how_many)
    assert list(new.merges) == [*old.merges, *expected]


def test_on_the_same_text_it_is_training_that_never_stopped():
    assert train_bpe(KOREAN, 300).extend(KOREAN, 100).vocab == train_bpe(KOREAN, 400).vocab


def test_a_merge_that_would_make_an_old_token_is_passed_over(tmp_path):
    old = rank_file(tmp_path, [b"xyz"])
    new = old.extend("xyzw\n" * 3 + "ab\ncd\n" + "wxyz\n" * 9, 3)
    assert new.merges == ((b"y", b"z"), (b"c", b"d"), (b"a", b"b"))
    assert new.vocab_size == old.vocab_size + 3


def test_plain_text_never_merges_into_a_special_token(tmp_path):
    old = BPETokenizer.from_merges([], special_tokens=["Ġz"])
    new = old.extend("a z z z\nbc", 1)
    assert new.merges == ((b"b", b"c"),)
    assert_same_ids(new, saved_peer(new, tmp_path), ["a z", "Ġz"])


def test_special_tokens_cut_the_text_and_teach_nothing():
    old = BPETokenizer.from_merges([], special_tokens=["<end>"])
    assert old.extend("ab<end><end><end>", 1).merges == ((b"a", b"b"),)


@pytest.mark.parametrize(("text", "added"), [("abc", 2), ("a", 0), ("", 0), ([], 0)])
def test_when_pairs_run_out_it_warns(text, added):
    with pytest.warns(UserWarning, match=f"pairs ran out after {added} of 5 new tokens"):
        assert BPETokenizer.from_merges([]).extend(text, 5).vocab_size == 256 + added


@pytest.mark.parametrize(
    ("text", "new_tokens", "message"),
    [
        ("a", -1, "new_tokens"),
        ("a", 1.5, "new_tokens"),
        ("a", 10**30, "new_tokens must be at most"),
        (b"a", 1, "text must be a str"),
        (["a", None], 1, "document 1 of text"),
    ],
)
def test_bad_input_is_named(text, new_tokens, message):
    with pytest.raises(ValueError, match=message):
        BPETokenizer.from_merges([]).extend(text, new_tokens)


def test_another_kind_of_tokenizer_refuses_by_name():
    with pytest.raises(ValueError, match=r"BPE only.*WordPiece"):
        WordPieceTokenizer({"[UNK]": 0}).extend("a", 1)
