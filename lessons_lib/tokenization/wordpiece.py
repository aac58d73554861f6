"""WordPiece, BERT's tokenizer: longest match within each word, on a trie."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count
from reprlib import repr as brief

import regex

from lessons_lib._checks import token_ids
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.base import BaseTokenizer
from lessons_lib.tokenization._pipeline.borrowed import Normalizer
from lessons_lib.tokenization.streaming import StreamDecoder
from lessons_lib.tokenization.trie.plain import TrieNode, build_trie, longest_match

__all__ = ["encode_word"]

_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"  # BERT counts every ASCII symbol as punctuation
_WORD = regex.compile(rf"[^\s{_PUNCTUATION}]+|[{_PUNCTUATION}]")
_CLOSE_UP = (".", "?", "!", ",", "n't", "'m", "'s", "'ve", "'re")


def encode_word(word: str, beginnings: TrieNode, continuations: TrieNode) -> list[int] | None:
    """Take the longest beginning, then the longest continuations; None if any part is unmatched.

    >>> encode_word("pears", build_trie([(0, "pea"), (1, "pear")]), build_trie([(2, "s")]))
    [1, 2]
    """
    ids, start = [], 0
    while start < len(word):
        match = longest_match(continuations if start else beginnings, word, start)
        if match is None:
            return None
        token_id, start = match
        ids.append(token_id)
    return ids


class WordPieceTokenizer(BaseTokenizer):
    """BERT's tokenizer, from `load_tokenizer`.

    A word that is too long, or has a part that no token matches, is one unknown token. Decoding
    is lossy: spacing, unknown words and whatever the normaliser removed do not come back.
    `token_bytes` keeps a continuation's `##`.
    """

    unknown_id: int
    has_byte_tokens = False

    def __init__(
        self,
        vocab: Mapping[str, int],
        *,
        unknown_token: str = "[UNK]",
        prefix: str = "##",
        max_word_length: int = 100,
        normalizers: Sequence[Normalizer] = (),
        added_tokens: Sequence[AddedToken] = (),
        cleanup: bool = True,
    ) -> None:
        if unknown_token not in vocab:
            message = for_later("the vocabulary lacks its unk_token, {unknown_token}")
            raise ValueError(tr(message, unknown_token=brief(unknown_token)))
        tokens = {token_id: token.encode() for token, token_id in vocab.items()}
        tokens |= {token.id: token.content.encode() for token in added_tokens}
        super().__init__(tokens, added_tokens, normalizers, [_WORD.findall])
        self._vocab, self.unknown_id, self._prefix = dict(vocab), vocab[unknown_token], prefix
        self._max_word_length, self._cleanup = max_word_length, cleanup

    def __repr__(self) -> str:
        return tr("<WordPieceTokenizer of {size:,} tokens>", size=self._size)

    def encode(self, text: str, *, allow_special: bool = False) -> list[int]:
        """The ids of `text`, with no [CLS] or [SEP] added.

        Special tokens are plain text unless `allow_special` is true.
        """
        return self._piece_by_piece(self._segments(text, allow_special), self._encode_word)

    def decode(self, ids: Iterable[int]) -> str:
        """The tokens joined by spaces, each continuation to the token before it. It is lossy."""
        ids = token_ids(ids, self._size)
        spaced = {i: self._spaced(i, first=False) for i in set(ids)}
        opening = self._spaced(ids[0], first=True) if ids else ""
        return opening + "".join(spaced[i] for i in ids[1:])

    def stream_decoder(self) -> StreamDecoder:
        positions = count()
        return StreamDecoder(lambda id: self._spaced(id, first=next(positions) == 0).encode())

    def _encode_word(self, word: str) -> list[int]:
        fits = len(word) <= self._max_word_length
        return (fits and encode_word(word, *self._tries)) or [self.unknown_id]

    @cached_property
    def _tries(self) -> tuple[TrieNode, TrieNode]:
        tokens = [(i, token) for token, i in self._vocab.items()]
        skip = len(self._prefix)
        continuations = [(i, token[skip:]) for i, token in tokens if token.startswith(self._prefix)]
        return build_trie(tokens), build_trie(continuations)

    def _spaced(self, id: int, *, first: bool) -> str:
        token = self.token_bytes(id).decode()
        if first:
            return token
        if token.startswith(self._prefix):
            return token.removeprefix(self._prefix)
        return token if self._cleanup and token.startswith(_CLOSE_UP) else " " + token
