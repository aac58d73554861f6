"""Published tokenizers, id for id, on real text and on random Unicode."""

import base64
import random
from importlib.metadata import distribution

import pytest
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from lessons_lib.tokenization import load_tokenizer
from tests.tokenization.peers import (
    assert_same_ids,
    assert_same_text,
    gpt2,
    load_document,
    random_texts,
    saved_peer,
)
from tools.benchmarks.tiktoken_peer import tiktoken_encoding


@pytest.fixture(scope="module")
def corpus(shared):
    names = ["english.txt", "korean.txt"]
    return [(shared / "corpus" / name).read_text(encoding="utf-8") for name in names]


@pytest.mark.extended
def test_gpt2_equals_tiktoken_on_the_corpus(corpus):
    assert_same_ids(gpt2(), tiktoken_encoding(gpt2().vocab, "gpt2"), corpus)


@pytest.mark.extended
def test_cl100k_equals_tiktoken_and_saves(shared, corpus, tmp_path):
    path = shared / "peers" / "tiktoken" / "cl100k_base.tiktoken"
    lines = map(bytes.split, path.read_bytes().splitlines())
    peer = tiktoken_encoding({base64.b64decode(t): int(rank) for t, rank in lines}, "cl100k")
    ours = load_tokenizer(path, pattern="cl100k")
    assert_same_ids(ours, peer, [*corpus, *random_texts(2000)])
    samples = [text[:100_000] for text in corpus]
    assert_same_ids(ours, saved_peer(ours, tmp_path), [*samples, *random_texts(500)])


@pytest.mark.extended
@pytest.mark.parametrize(
    "repo_id",
    [
        "openai-community/gpt2",
        "FacebookAI/roberta-base",
        "HuggingFaceTB/SmolLM2-135M",
        "google-bert/bert-base-uncased",
        "google-bert/bert-base-multilingual-cased",
    ],
)
def test_a_hub_tokenizer_equals_the_peer(hub_file, corpus, repo_id):
    peer = Tokenizer.from_file(str(hub_file(repo_id, "tokenizer.json")))
    ours = load_tokenizer(repo_id)
    texts = [text[i : i + 50_000] for text in corpus for i in range(0, len(text), 50_000)]
    texts += random_texts(2000)
    if "SmolLM2" in repo_id:  # the peer drops the bytes that this vocabulary lacks
        with pytest.raises(ValueError, match="byte 0x04"):
            ours.encode("a\x04")
        known = {token[0] for token in ours.vocab if len(token) == 1}
        assert len(known) == 256 - 21
        lacking = {ord(c): None for c in set("".join(texts)) if not known >= set(c.encode())}
        texts = [text.translate(lacking) for text in texts]
    assert_same_ids(ours, peer, texts)
    assert ours.vocab_size == peer.get_vocab_size()


def assert_equals_the_peer(ours, peer, corpus):
    rng = random.Random(0)
    points = [range(0xD800), range(0xE000, 0x20000), range(0x20, 0x250), [0x20, 0x2581]]
    texts = ["".join(chr(rng.choice(rng.choice(points))) for _ in range(40)) for _ in range(500)]
    texts += ["".join(texts), *random_texts(1000)]
    assert_same_ids(ours, peer, texts)
    assert_same_text(ours, peer, texts)
    parts = [text[i : i + 50_000] for text in corpus for i in range(0, len(text), 50_000)]
    for part, expected in zip(parts, peer.encode_batch_fast(parts, add_special_tokens=False)):
        ids = ours.encode(part, allow_special=True)
        same = (ids, ours.decode(ids)) == (expected.ids, peer.decode(ids, False))
        assert same, part[:200]
    assert ours.vocab_size == peer.get_vocab_size()


@pytest.mark.extended
@pytest.mark.parametrize("repo_id", ["google-t5/t5-small", "FacebookAI/xlm-roberta-base"])
def test_a_unigram_tokenizer_equals_the_peer(hub_file, corpus, repo_id):
    peer = Tokenizer.from_file(str(hub_file(repo_id, "tokenizer.json")))
    assert_equals_the_peer(load_tokenizer(repo_id), peer, corpus)


@pytest.mark.extended
def test_mistrals_vocabulary_equals_both_peers(corpus, tmp_path):
    from sentencepiece import SentencePieceProcessor

    path = distribution("mistral-common").locate_file("mistral_common/data/tokenizer.model.v1")
    original = SentencePieceProcessor(model_file=str(path))
    vocab = {original.id_to_piece(i): i for i in range(original.vocab_size())}
    # SentencePiece keeps no merges: it joins whichever neighbours spell the best token.
    by_score = sorted(vocab, key=lambda token: -original.get_score(vocab[token]))
    halves = ((token[:i], token[i:]) for token in by_score for i in range(1, len(token)))
    merges = [(left, right) for left, right in halves if left in vocab and right in vocab]
    peer = Tokenizer(models.BPE(vocab, merges, unk_token="<unk>", byte_fallback=True))
    peer.add_special_tokens(["<unk>", "<s>", "</s>"])
    peer.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    peer.decoder = decoders.Sequence(
        [
            decoders.Replace("▁", " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Strip(" ", 1),
        ]
    )
    ours = load_document(tmp_path, peer)
    assert_equals_the_peer(ours, peer, corpus)
    for text in corpus:
        assert ours.encode(text[:20_000]) == original.encode(text[:20_000])

    peer.normalizer = normalizers.Sequence([])
    peer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    assert_equals_the_peer(load_document(tmp_path, peer), peer, [text[:50_000] for text in corpus])

    own_file, (english, korean) = load_tokenizer(path), corpus
    assert own_file.encode(english[:50_000]) == original.encode(english[:50_000])
    assert own_file.merge_ranks.keys() == ours.merge_ranks.keys()
    unseen = korean[300_000:330_000]
    for old in ours, own_file:
        new = old.extend(korean[:300_000], 2000)
        assert len(new.encode(unseen)) < 0.6 * len(old.encode(unseen))
        assert new.encode(unseen) == saved_peer(new, tmp_path).encode(unseen).ids


@pytest.mark.extended
def test_the_shipped_gpt2_is_the_hubs(hub_file):
    published = load_tokenizer(hub_file("openai-community/gpt2", "tokenizer.json"))
    assert published.vocab == gpt2().vocab
    assert published.merges == gpt2().merges
    assert published.special_tokens == gpt2().special_tokens
