"""Rows for the new tokens of an extended tokenizer."""

from collections.abc import Sequence
from contextlib import suppress
from reprlib import repr as brief

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization import BPETokenizer, Tokenizer
from lessons_lib.tokenization._kinds.character_bpe import CharacterBPETokenizer
from lessons_lib.tokenization.merging import merge_by_rank


def with_mean_rows(table: Floats, first_id: int, old_cuts: Sequence[list[int]]) -> Floats:
    """A copy of `table` in which each id from `first_id` on has the mean row of its old cut.

    Spare rows, which the old tokenizer had no tokens for, are used up first.

    >>> with_mean_rows(np.array([[1.0, 0.0], [0.0, 4.0]]), 2, [[0, 1]]).tolist()
    [[1.0, 0.0], [0.0, 4.0], [0.5, 2.0]]
    """
    rows = [table[cut].mean(axis=0, keepdims=True) for cut in old_cuts]
    grown = np.concatenate([table[:first_id], *rows, table[first_id + len(rows) :]])
    grown.flags.writeable = False
    return grown


def old_cuts(old: object, new: object) -> list[list[int]]:
    """For each token that `new` adds to `old`, the ids that `old` spells it with."""
    if not isinstance(old, BPETokenizer | CharacterBPETokenizer):
        message = for_later("extend needs a model whose tokenizer is BPE, not {old!r}")
        raise ValueError(tr(message, old=old))
    if not isinstance(new, BPETokenizer | CharacterBPETokenizer):
        message = for_later("tokenizer must come from model.tokenizer.extend, not be {new}")
        raise ValueError(tr(message, new=brief(new)))
    for token_id in range(old.vocab_size):
        if (was := _token(old, token_id)) != (now := _token(new, token_id)):
            message = for_later(
                "tokenizer must keep every id of the model's own, as model.tokenizer.extend "
                "does, but id {token_id:,} has changed from {was} to {now}"
            )
            raise ValueError(tr(message, token_id=token_id, was=brief(was), now=brief(now)))
    tokens = map(new.token_bytes, range(old.vocab_size, new.vocab_size))
    if isinstance(old, CharacterBPETokenizer):
        return list(map(old.ids_for_token, tokens))
    ids, ranks = old.vocab, old.merge_ranks
    try:
        return [[ids[part] for part in merge_by_rank(token, ranks)] for token in tokens]
    except KeyError as part:
        raise ValueError(
            tr("a new token holds {part}, which the model has no row for", part=part)
        ) from None


def _token(tokenizer: Tokenizer, token_id: int) -> bytes | None:
    with suppress(ValueError):  # a vocabulary may skip an id
        return tokenizer.token_bytes(token_id)
    return None
