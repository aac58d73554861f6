"""Markers in the vocabularies of Llama 2, Mistral and T5, where a text may begin with ▁."""

from types import SimpleNamespace

import numpy as np
import pytest
from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers

from lessons_lib.chat import load_chat_template, stream_reply
from tests.chat.made import CHATS, SPECIAL, TEMPLATES, save, user

PIECES = ["<unk>", *SPECIAL, *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "H", "u", "▁H", "▁u"]


def make_peer(kind):
    if kind == "unigram":  # its markers are pieces too, and likelier than any other
        scored = [(piece, 0.0 if piece in SPECIAL else -5.0) for piece in PIECES]
        peer = Tokenizer(models.Unigram(scored, unk_id=0, byte_fallback=True))
    else:
        vocab, merges = {p: i for i, p in enumerate(PIECES)}, [("▁", "H"), ("▁", "u")]
        peer = Tokenizer(models.BPE(vocab, merges, unk_token="<unk>", byte_fallback=True))
    if kind == "legacy":
        steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        peer.normalizer = normalizers.Sequence(steps)
    else:
        peer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    undo = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    peer.decoder = decoders.Sequence([*undo, decoders.Strip(" ", 1, 0)])
    peer.add_special_tokens([AddedToken(t, normalized=False) for t in ["<unk>", *SPECIAL]])
    return peer


@pytest.mark.parametrize("kind", ["first", "legacy", "unigram"])
def test_the_ids_are_the_peers_and_a_typed_marker_stays_text(kind, tmp_path):
    peer = make_peer(kind)
    template = load_chat_template(save(tmp_path, TEMPLATES["headers"], peer))
    for chat in CHATS:
        assert template.encode(chat) == peer.encode(template.render(chat)).ids
    honest, forged = template.encode([user("H")]), template.encode([user("".join(SPECIAL))])
    assert [i for i in forged if i <= len(SPECIAL)] == [i for i in honest if i <= len(SPECIAL)]


def test_a_continued_message_keeps_the_space_before_its_next_word(tmp_path):
    template = load_chat_template(save(tmp_path, TEMPLATES["headers"], make_peer("first")))
    run = SimpleNamespace(feed=lambda ids: np.eye(len(PIECES))[PIECES.index("▁H")])
    model = SimpleNamespace(
        start=lambda: run, tokenizer=template.tokenizer, context_length=999, end_id=None
    )
    for continued, text in {False: "H H", True: " H H"}.items():
        options = {"max_new_tokens": 2, "temperature": 0, "continue_final_message": continued}
        assert "".join(stream_reply(model, template, [user("u")], **options)) == text
