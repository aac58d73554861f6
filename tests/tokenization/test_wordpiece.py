import itertools
import json

import pytest
from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers

from lessons_lib.tokenization import WordPieceTokenizer
from tests.tokenization.peers import (
    FRAGMENTS,
    assert_same_ids,
    load_document,
    mostly_extended,
    random_texts,
)

TEXTS = random_texts(100)
WORDS = ["[UNK]", "[MASK]", "un", "##believ", "##ably", "pea", "pear", "##ing", "the", "The"]


def peer_of(tokens, **options):
    vocab = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    peer = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]", **options))
    peer.normalizer = normalizers.BertNormalizer()
    peer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    peer.decoder = decoders.WordPiece()
    peer.add_special_tokens(["[UNK]", "[MASK]"])
    return peer


@pytest.mark.parametrize(
    "options",
    mostly_extended(
        map(list, itertools.product([False, True], [False, True], [None, False, True], [0, 1])), 5
    ),
)
def test_every_normalizer_setting_equals_the_peer(tmp_path, options):
    normalizer = normalizers.BertNormalizer(*options[:3], bool(options[3]))
    letters = sorted(set(normalizer.normalize_str("".join(FRAGMENTS))))
    peer = peer_of([*WORDS, *letters, *("##" + c for c in letters)], max_input_chars_per_word=12)
    peer.normalizer = normalizer
    peer.add_tokens([AddedToken("Café", normalized=True), AddedToken("世界", normalized=True)])
    assert_same_ids(load_document(tmp_path, peer), peer, TEXTS)


def test_decoding_is_the_peers_and_is_lossy(tmp_path):
    peer = peer_of([*WORDS, *".,!?'s-"])
    ours = load_document(tmp_path, peer)
    for text in TEXTS:
        ids = ours.encode(text, allow_special=True)
        assert ours.decode(ids) == peer.decode(ids, skip_special_tokens=False)
    assert ours.decode(ours.encode("The  PEAR, Ünbelievably 배")) == "the pear, unbelievably [UNK]"


def test_a_word_too_long_or_partly_unmatched_is_one_unknown(tmp_path):
    document = json.loads(peer_of(WORDS).to_str())
    del document["model"]["type"]
    ours = load_document(tmp_path, document)
    assert isinstance(ours, WordPieceTokenizer)
    assert ours.encode("pearing pearx") == [6, 7, 0]
    assert ours.encode("pear" + "ing" * 32) == [6] + [7] * 32
    assert ours.encode("pear" + "ing" * 33) == ours.encode("a" * 200_000) == [0]
    assert (ours.encode("[MASK]"), ours.encode("[MASK]", allow_special=True)) == ([0, 0, 0], [1])
    assert (ours.token_bytes(7), ours.vocab_size) == (b"##ing", 10)
    assert ours.pieces("The pear's") == ["the", "pear", "'", "s"]
    with pytest.raises(ValueError, match="0 to 9"):
        ours.decode([-1])


def test_another_prefix(tmp_path):
    peer = peer_of([*WORDS, "@s"], continuing_subword_prefix="@")
    assert_same_ids(load_document(tmp_path, peer), peer, ["pears pearing"])
