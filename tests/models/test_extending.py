"""`model.extend`, on tiny random models."""

import numpy as np
import pytest
import tokenizers
from numpy.testing import assert_allclose, assert_array_equal

from lessons_lib.generation import generate
from lessons_lib.models import load_model
from lessons_lib.tokenization import BPETokenizer, WordPieceTokenizer
from tests.models.checkpoints import DIM, VOCAB, random_weights, write_model

IDS = [5, 200, 17, 17, 256, 0, 99]
TEXT = "봄봄봄비"  # the first three merges make B4 84, then 봄, then 봄봄


def tiny(folder, kind="gpt2", *, tied=True, rows=VOCAB):
    weights, rng = random_weights(kind), np.random.default_rng(1)
    table = "wte.weight" if kind == "gpt2" else "model.embed_tokens.weight"
    for name in [table] if tied else [table, "lm_head.weight"]:
        weights[name] = rng.normal(0, 0.5, (rows, DIM)).astype(np.float32)
    return load_model(write_model(folder, kind, weights, vocab_size=rows, tie_word_embeddings=tied))


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("spare", [0, 2, 10])
def test_old_logits_stay_and_a_new_token_is_the_mean_of_its_parts(tmp_path, kind, tied, spare):
    old = tiny(tmp_path, kind, tied=tied, rows=VOCAB + spare)
    before = old.logits(IDS)
    new = old.extend(old.tokenizer.extend(TEXT, 3))
    logits = new.logits(IDS)
    assert logits.shape == (len(IDS), VOCAB + max(spare, 3))
    assert logits.dtype == np.float32
    assert_allclose(logits[:, :VOCAB], before[:, :VOCAB], atol=1e-6)
    assert_array_equal(old.logits(IDS), before)

    [spring], parts = new.tokenizer.encode("봄"), list("봄".encode())
    assert_allclose(new.embeddings[spring], old.embeddings[parts].mean(axis=0), atol=1e-6)
    assert_allclose(logits[:, spring], before[:, parts].mean(axis=1), atol=1e-5)
    assert new.end_id == old.end_id
    assert not new.embeddings.flags.writeable
    written = generate(new, [spring], max_new_tokens=5, rng=np.random.default_rng(0))
    assert max(written) < new.tokenizer.vocab_size


def test_llama_2s_kind_of_vocabulary_extends_from_its_byte_tokens(tmp_path):
    vocab = {f"<0x{byte:02X}>": byte for byte in range(256)} | {"▁": 256}
    theirs = tokenizers.Tokenizer(tokenizers.models.BPE(vocab, [], byte_fallback=True))
    theirs.normalizer = tokenizers.normalizers.Replace(" ", "▁")
    steps = tokenizers.decoders
    theirs.decoder = steps.Sequence([steps.Replace("▁", " "), steps.ByteFallback(), steps.Fuse()])
    theirs.save(str(write_model(tmp_path, "llama") / "tokenizer.json"))
    old = load_model(tmp_path)
    new = old.extend(old.tokenizer.extend(TEXT, 2))
    [spring] = new.tokenizer.encode("봄")
    assert_allclose(new.embeddings[spring], old.embeddings[list("봄".encode())].mean(axis=0))
    assert_allclose(new.logits(IDS)[:, :VOCAB], old.logits(IDS), atol=1e-6)


def test_it_extends_twice_and_by_nothing(tmp_path):
    old = tiny(tmp_path)
    once = old.extend(old.tokenizer.extend(TEXT, 2))
    twice = once.extend(once.tokenizer.extend("abc", 2))
    ids = once.tokenizer.encode(TEXT)
    assert_allclose(twice.logits(ids)[:, :-2], once.logits(ids), atol=1e-6)
    assert_allclose(old.extend(old.tokenizer).logits(IDS), old.logits(IDS), atol=1e-6)


def test_what_does_not_fit_is_refused(tmp_path):
    model = tiny(tmp_path / "whole")
    extended = model.tokenizer.extend(TEXT, 3)
    with pytest.raises(ValueError, match=r"id 256 has changed from .* to b'ab'"):
        model.extend(BPETokenizer.from_merges([(b"a", b"b")], special_tokens=["<|endoftext|>"]))
    with pytest.raises(ValueError, match=r"id 257 has changed from .* to None"):
        model.extend(extended).extend(model.tokenizer)
    with pytest.raises(ValueError, match=r"must come from model\.tokenizer\.extend"):
        model.extend("gpt2")
    with pytest.raises(ValueError, match=r"is BPE, not .*WordPiece"):
        model.replace(tokenizer=WordPieceTokenizer({"[UNK]": 0})).extend(extended)
    with pytest.raises(ValueError, match="call extend first"):
        model.replace(embed=lambda ids: model.embeddings[ids]).extend(extended)
    with pytest.raises(ValueError, match="rows for only 256 of its 257"):
        tiny(tmp_path / "short", rows=VOCAB - 1).extend(extended)
