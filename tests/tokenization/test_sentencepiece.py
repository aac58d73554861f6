"""SentencePiece's own .model files, trained here with each usual option, beside that library."""

import io
import json
import pickle
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from tokenizers import Tokenizer

from lessons_lib.text import load_held_out, load_stories
from lessons_lib.tokenization import UnigramTokenizer, load_tokenizer
from tests.tokenization.peers import FRAGMENTS, mostly_extended, random_texts, saved_peer

KEPT = Path(__file__).parent / "saved"
ENGLISH, KOREAN = load_held_out("english"), load_held_out("korean")
ODD = ["▁", "<unk>", "<0x41>", "<sep>", "<cls>", "＜sep＞", "......", "1000000", "똠"]
TEXTS = [ENGLISH * 8, KOREAN, *random_texts(60, fragments=[*FRAGMENTS, *ODD])]
LLAMA = {
    "byte_fallback": True,
    "split_digits": True,
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
    "allow_whitespace_only_pieces": True,
}
OPTIONS = {
    "defaults": {},
    "Llama 2": LLAMA,
    "symbols": {"user_defined_symbols": ["<sep>", "ing", "\n"], "control_symbols": ["<cls>"]},
    "case folded": {"normalization_rule_name": "nmt_nfkc_cf", "unk_surface": "?"},
    "no prefix": {"add_dummy_prefix": False, "normalization_rule_name": "nfkc"},
    "untouched": LLAMA | {"add_dummy_prefix": False},
    "other ids": {"pad_id": 0, "unk_id": 3, "bos_id": -1, "unk_piece": "[UNK]"},
    "across spaces": {"split_by_whitespace": False, "split_by_unicode_script": False},
    "suffix": {"treat_whitespace_as_suffix": True},
}


def train(kind, text=ENGLISH + KOREAN, **options):
    SentencePieceTrainer.train(
        sentence_iterator=iter([*text.splitlines(), *["so....    1000 000"] * 20]),
        model_writer=(model := io.BytesIO()),
        model_type=kind,
        vocab_size=900,
        hard_vocab_limit=False,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    return model.getvalue()


@cache
def trained(kind, options):
    return train(kind, **OPTIONS[options])


def loaded(folder, data):
    (folder / "mine.model").write_bytes(data)
    return load_tokenizer(folder / "mine.model"), SentencePieceProcessor(model_proto=data)


def assert_equals(ours, peer, texts=TEXTS):
    for text in texts:
        ids, stream = peer.encode(text), ours.stream_decoder()
        streamed = "".join(map(stream.push, ids)) + stream.flush()
        same = ours.encode(text) == ids and ours.decode(ids) == streamed == peer.decode(ids)
        assert same, ascii(text[:200])


@pytest.mark.parametrize(
    ("kind", "options"), mostly_extended(product(["unigram", "bpe"], OPTIONS), 2)
)
def test_ids_and_text_equal_the_peers_and_are_saved(tmp_path, kind, options):
    ours, peer = loaded(tmp_path, trained(kind, options))
    assert_equals(ours, peer)
    assert (ours.vocab_size, ours.unknown_id) == (peer.vocab_size(), peer.unk_id())
    assert "".join(ours.pieces(" a  ①b")) == peer.normalize(" a  ①b").replace("▁", " ")
    compiled = saved_peer(ours, tmp_path)
    assert_equals(load_tokenizer(tmp_path / "saved.json"), peer, TEXTS[-1:])
    for line in [*ENGLISH.splitlines(), *KOREAN.splitlines(), "", " ", " a<sep>b  😀😀 "]:
        assert compiled.encode(line).ids == peer.encode(line)


def test_rules_of_ones_own_and_single_characters(tmp_path):
    (rules := tmp_path / "rules.tsv").write_text("61 62\t78\n2E\t21 20\n")
    assert_equals(*loaded(tmp_path, train("char", normalization_rule_tsv=str(rules))))
    with pytest.raises(ValueError, match="denormalization_rule_tsv"):
        loaded(tmp_path, train("char", denormalization_rule_tsv=str(rules)))
    with pytest.raises(ValueError, match="model_type=word"):
        loaded(tmp_path, train("word"))


def test_control_symbols_are_special_and_a_users_are_not(tmp_path):
    ours, peer = loaded(tmp_path, trained("bpe", "symbols"))
    assert ours.special_tokens == {"<unk>": 0, "<s>": 1, "</s>": 2, "<cls>": 3}
    assert ours.encode("<cls>the<sep>", allow_special=True) == [3, *peer.encode("the<sep>")]
    assert ours.decode([3, *peer.encode("the")]) == "<cls> the"
    assert ours.pieces("a<sep>b c") == [" a", "<sep>", "b", " c"]


def test_it_is_saved_as_a_model_file_found_in_a_folder_and_pickled(tmp_path):
    ours, peer = loaded(tmp_path, trained("unigram", "Llama 2"))
    ours.save(tmp_path / "tokenizer.model")
    assert (tmp_path / "tokenizer.model").read_bytes() == trained("unigram", "Llama 2")
    assert_equals(pickle.loads(pickle.dumps(load_tokenizer(tmp_path))), peer, TEXTS[-1:])


def test_a_unigram_file_has_scores_and_samples(tmp_path):
    ours, peer = loaded(tmp_path, trained("unigram", "defaults"))
    assert isinstance(ours, UnigramTokenizer)
    assert ours.scores[" the"] == peer.get_score(peer.piece_to_id("▁the"))
    rng = np.random.default_rng(0)
    cuts = {tuple(ours.sample("the  rain", rng=rng, alpha=0)) for _ in range(9)}
    assert len(cuts) > 1
    assert set(map(ours.decode, cuts)) == {"the rain"}


def test_a_saved_file_that_someone_edits_is_read_as_it_now_stands(tmp_path):
    loaded(tmp_path, trained("bpe", "defaults"))[0].save(path := tmp_path / "saved.json")
    document = json.loads(path.read_text(encoding="utf-8"))
    new = {"id": len(document["model"]["vocab"]), "content": "<new>", "special": False}
    document["added_tokens"].append(document["added_tokens"][0] | new)
    path.write_text(json.dumps(document))
    assert (
        load_tokenizer(path).encode("a<new>") == Tokenizer.from_file(str(path)).encode("a<new>").ids
    )


@pytest.mark.parametrize("options", [LLAMA, {}])
def test_extending_gives_a_model_file_that_the_peer_agrees_with(tmp_path, options):
    old, old_peer = loaded(tmp_path, train("bpe", ENGLISH, **options))
    new = old.extend(load_stories("korean")[:10], 600)
    assert new.vocab_size == old.vocab_size + 600
    assert all(new.token_bytes(i) == old.token_bytes(i) for i in range(old.vocab_size))
    assert new.encode("The rain had stopped") == old_peer.encode("The rain had stopped")
    if options:
        assert len(new.encode(KOREAN)) < 0.45 * len(old.encode(KOREAN))
    new.save(tmp_path / "new.model")
    assert_equals(new, SentencePieceProcessor(model_file=str(tmp_path / "new.model")))
    assert saved_peer(new, tmp_path).encode(KOREAN.strip()).ids == new.encode(KOREAN.strip())


def test_a_file_cut_short_anywhere(tmp_path):
    whole = trained("bpe", "Llama 2")
    for end in [*range(20, 60), *range(60, len(whole), 397), *range(len(whole) - 30, len(whole))]:
        (tmp_path / "cut.model").write_bytes(whole[:end])
        with pytest.raises(ValueError, match="cut short"):
            load_tokenizer(tmp_path / "cut.model")


def test_a_stored_one_loads_to_the_same_ids():
    ours = load_tokenizer(KEPT / "sentencepiece.json")
    stored = json.loads((KEPT / "sentencepiece.ids.json").read_text(encoding="utf-8"))
    assert {text: ours.encode(text) for text in stored} == stored
