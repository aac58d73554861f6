"""A tokenizer that encodes by longest match. `plain` holds the algorithm."""

from collections.abc import Iterable, Iterator

from lessons_lib._checks import entrance_to, string
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization.trie import plain
from lessons_lib.tokenization.trie.plain import (
    TrieNode,
    build_trie,
    longest_match,
    longest_match_by_scan,
)
from lessons_lib.tokenization.vocabulary import Vocabulary

__all__ = ["TrieNode", "build_trie", "encode_by_trie", "longest_match", "longest_match_by_scan"]


@entrance_to(plain.encode_by_trie)
def encode_by_trie(root: TrieNode, text: str, unknown_id: int | None) -> Iterator[int]:
    """The ids of `text`, by longest match. With no `unknown_id`, unmatched text is a ValueError."""
    for token_id in plain.encode_by_trie(root, text, unknown_id):
        if token_id is None:
            position = 0
            while match := longest_match(root, text, position):
                _, position = match
            message = for_later(
                "no token matches the text at position {position} ({character!r}); "
                "add that character to the tokens, or name an unknown_token"
            )
            raise ValueError(tr(message, position=position, character=text[position]))
        yield token_id


class TrieTokenizer:
    """Encodes text by longest match over `tokens`, whose ids are their indexes.

    `end_token` is added after every text, and `unknown_token` stands for each character at which
    no token matches. Both must be in `tokens`. They are special: text that spells one is
    ordinary text.

    >>> tokenizer = TrieTokenizer(["<end>", "안녕", "안", "!"], end_token="<end>")
    >>> tokenizer.encode("안녕!")
    [1, 3, 0]
    >>> tokenizer.decode([1, 3])
    '안녕!'
    """

    def __init__(
        self,
        tokens: Iterable[str],
        *,
        end_token: str | None = None,
        unknown_token: str | None = None,
    ) -> None:
        self._vocabulary = Vocabulary(tokens)
        self.tokens = self._vocabulary.tokens
        if "" in self.tokens:
            message = for_later("tokens[{index}] is empty; a token needs a character")
            raise ValueError(tr(message, index=self.tokens.index("")))
        self.end_id = self._special_id("end_token", end_token)
        self.unknown_id = self._special_id("unknown_token", unknown_token)
        self.root = build_trie(
            (token_id, token)
            for token_id, token in enumerate(self.tokens)
            if token_id not in (self.end_id, self.unknown_id)
        )

    def _special_id(self, name: str, token: str | None) -> int | None:
        if token is None:
            return None
        if token not in self.tokens:
            message = for_later("{name} must be one of the tokens, and {token!r} is not")
            raise ValueError(tr(message, name=name, token=token))
        return self.tokens.index(token)

    def __repr__(self) -> str:
        return tr("<TrieTokenizer of {n:,} tokens>", n=len(self.tokens))

    def encode(self, text: str) -> list[int]:
        """The ids of `text`. With no `unknown_token`, unmatched text is a ValueError."""
        ids = list(encode_by_trie(self.root, string("text", text), self.unknown_id))
        return ids if self.end_id is None else [*ids, self.end_id]

    def decode(self, ids: Iterable[int]) -> str:
        """The text that `ids` stand for, with special tokens spelled out."""
        return self._vocabulary.decode(ids)
