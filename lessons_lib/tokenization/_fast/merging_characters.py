"""BPE that starts from a piece's characters, and not from its bytes.

A long text runs on the byte-level encoder, if every byte has a token. Some merges that outrank all
the file's first put each known character together from its bytes. An unknown character may be left
half made, and those halves are taken apart again at the end.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from reprlib import repr as brief
from typing import Any

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._fast.encoding import FastEncoder
from lessons_lib.tokenization._fast.merging_heap import check_piece_size, merge_parts
from lessons_lib.tokenization._pipeline.pre_tokenizers import Step
from lessons_lib.tokenization._pipeline.spelled import BYTE_TOKENS


class CharacterMerger:
    """The `model` of a tokenizer.json, with merges as pairs. It never makes a `hidden` token."""

    def __init__(self, model: dict[str, Any], hidden: Collection[str]) -> None:
        self._model, self._vocab, self._hidden = model, model["vocab"], hidden
        self.prefix = model["continuing_subword_prefix"] or ""
        self.suffix = model["end_of_word_suffix"] or ""
        self._byte_tokens = self._vocab.keys() & (BYTE_TOKENS if model["byte_fallback"] else ())
        merges = enumerate(map(tuple, model["merges"]))
        self.ranks = {pair: rank for rank, pair in merges if self.join(*pair) not in hidden}

    def join(self, left: str, right: str) -> str:
        return left + right[len(self.prefix) :]

    def knows(self, symbol: str) -> bool:
        return symbol in self._vocab and symbol not in self._hidden

    def characters(self, piece: str) -> list[str]:
        """As the vocabulary would spell them: with the prefix but for the first, and the suffix."""
        symbols = [piece[0], *(self.prefix + character for character in piece[1:])]
        symbols[-1] += self.suffix
        return symbols

    def symbols(self, piece: str) -> list[str]:
        """The tokens that merging starts from."""
        symbols: list[str] = []
        unknown: list[str] = []  # as in `tokenizers`, it waits while byte tokens go first
        for symbol in self.characters(piece):
            if self.knows(symbol):
                symbols += [*unknown, symbol]
                unknown = []
            elif self._byte_tokens.issuperset(spelled := [BYTE_TOKENS[b] for b in symbol.encode()]):
                symbols += spelled
            elif self._model["unk_token"] in self._vocab:
                symbols += [] if self._model["fuse_unk"] else unknown
                unknown = [self._model["unk_token"]]
            else:
                message = for_later("this vocabulary has no token for {text}, and no unknown token")
                raise ValueError(tr(message, text=brief(symbol)))
        return symbols + unknown

    def merged(self, symbols: list[str]) -> list[str]:
        return merge_parts(symbols, self.ranks.get, self.join)

    def encode_piece(self, piece: str) -> list[int]:
        check_piece_size(len(piece.encode()))
        if self._model["ignore_merges"] and self.knows(piece):
            return [self._vocab[piece]]
        return [self._vocab[token] for token in self.merged(self.symbols(piece))]

    @cached_property
    def merges_only_text(self) -> bool:
        """Whether each token is just the characters that it stands for, wherever they are."""
        stand_ins = {*self._byte_tokens, self._model["unk_token"]}
        plain = not (self.prefix or self.suffix or self._model["ignore_merges"])
        return plain and all(map(stand_ins.isdisjoint, self.ranks))

    @property
    def suits_arrays(self) -> bool:
        return len(self._byte_tokens) == 256 and self.merges_only_text


class CharactersAsBytes:
    """Encodes a long text in arrays, for a `merger` that suits them."""

    def __init__(self, merger: CharacterMerger, ids: dict[str, int], steps: Sequence[Step]) -> None:
        vocab = {bytes([byte]): ids[token] for byte, token in enumerate(BYTE_TOKENS)}
        vocab |= {token.encode(): i for token, i in ids.items() if merger.knows(token)}
        assembly: dict[tuple[bytes, bytes], None] = {}
        first_half = max(ids.values()) + 1
        self._halves: dict[int, list[int]] = {}
        for character in (t.encode() for t in ids if len(t) == 1 and merger.knows(t)):
            for end in range(2, len(character) + 1):
                assembly[character[: end - 1], character[end - 1 : end]] = None
                if (half := character[:end]) not in vocab:
                    vocab[half] = first_half + len(self._halves)
                    self._halves[vocab[half]] = [vocab[bytes([byte])] for byte in half]
        in_order = sorted(merger.ranks, key=merger.ranks.__getitem__)
        merges = [(a.encode(), b.encode()) for a, b in in_order if all(map(merger.knows, (a, b)))]
        ranks = {pair: rank for rank, pair in enumerate([*assembly, *merges])}
        self._encoder = FastEncoder(vocab, ranks, {}, steps)

    def encode(self, segments: Iterable[str | int]) -> list[int]:
        ids = self._encoder.encode(segments)
        if self._halves.keys().isdisjoint(ids):
            return ids
        return [part for token_id in ids for part in self._halves.get(token_id, (token_id,))]
