"""BPE on characters: the tokenizer of Llama 2 and Mistral, and most that are trained at home."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from types import MappingProxyType
from typing import Self

from lessons_lib._language import tr
from lessons_lib.tokenization._fast.extending import new_merges
from lessons_lib.tokenization._fast.merging_characters import CharacterMerger, CharactersAsBytes
from lessons_lib.tokenization._pipeline.base import Segments
from lessons_lib.tokenization._pipeline.spelled import (
    BYTE_TOKENS,
    SpelledSpec,
    SpelledTokenizer,
    between_words,
)
from lessons_lib.tokenization.merging import Pair

Addition = tuple[str, ...]  # a new token: one character, or the pair that it joins


class CharacterBPETokenizer(SpelledTokenizer):
    """From `load_tokenizer`. A character that it lacks becomes its bytes, or an unknown token."""

    def __init__(self, spec: SpelledSpec) -> None:
        super().__init__(spec)
        self.unknown_id = self._vocab.get(self._model["unk_token"])
        # Merges may spell a special token, which plain text must never give.
        self._merger = CharacterMerger(self._model, self._special_ids)
        if self._merger.merges_only_text and self._merger.knows(spec.mark):
            self._steps = [*spec.steps, between_words(self._vocab, spec.mark)]
        self._in_arrays: dict[bool, CharactersAsBytes] = {}

    def __repr__(self) -> str:
        return tr(
            "<BPE on characters, of {size:,} tokens, {n:,} merges>",
            size=self._size,
            n=len(self._model["merges"]),
        )

    @property
    def merge_ranks(self) -> Mapping[Pair, int]:
        """Each merge's rank, with its parts as `token_bytes` gives them."""
        if self._merger.prefix:
            raise self._prefix_refusal("merge_ranks")
        spell, ranks = self._spec.bytes_of, self._merger.ranks.items()
        return MappingProxyType({(spell(left), spell(right)): n for (left, right), n in ranks})

    @property
    def vocab(self) -> dict[bytes, int]:
        """A new dict of each ordinary token's id. A character comes before its byte token."""
        byte_tokens = set(BYTE_TOKENS)
        entries = sorted(self._vocab.items(), key=lambda entry: entry[0] not in byte_tokens)
        return {self._bytes[i]: i for token, i in entries if token not in self._special_ids}

    def symbols(self, piece: str) -> list[bytes]:
        """What merging starts from, for one of `pieces`, as `token_bytes` gives them."""
        symbols = self._merger.symbols(self._spec.spelling_of(piece)) if piece else []
        return [self._bytes[self._vocab[symbol]] for symbol in symbols]

    def ids_for_token(self, token: bytes) -> list[int]:
        """How this vocabulary spells a token that `extend` has added to it."""
        return self._merger.encode_piece(self._spec.spelling_of(token.decode(errors="replace")))

    def extend(self, text: str | Iterable[str], new_tokens: int) -> Self:
        """A tokenizer with `new_tokens` more, learned from `text`: a str, or its documents.

        Each is a character that the vocabulary lacked, or a merge: whichever saves more tokens.
        Every old id keeps its bytes. If they run out, there are fewer and a warning says so.
        """
        if self._merger.prefix:
            raise self._prefix_refusal("extend")
        return self._with(self._learn(text, new_tokens, self._additions))

    @cached_property
    def _merger_of_specials(self) -> CharacterMerger:
        return CharacterMerger(self._model, ())

    def _encode_piece(self, allow_special: bool, piece: str) -> list[int]:
        return (self._merger_of_specials if allow_special else self._merger).encode_piece(piece)

    def _encode_long(self, segments: Segments, allow_special: bool) -> list[int]:
        merger = self._merger_of_specials if allow_special else self._merger
        if not merger.suits_arrays:
            return super()._encode_long(segments, allow_special)
        if allow_special not in self._in_arrays:
            ids = self._vocab | {token.content: token.id for token in self._added_tokens}
            self._in_arrays[allow_special] = CharactersAsBytes(merger, ids, self._steps)
        return self._in_arrays[allow_special].encode(segments)

    def _additions(self, pieces: Counter[str]) -> Iterator[Addition]:
        """In the order of the tokens that they save, so a character comes before its merges."""
        merger = self._merger
        taken = {*self._vocab, *(token.content for token in self._added_tokens)}

        def is_usable(symbol: str) -> bool:
            has_a_byte_token = merger.suits_arrays and symbol.isascii()  # so it would save nothing
            return merger.knows(symbol) or not (symbol in taken or has_a_byte_token)

        words: Counter[tuple[str, ...]] = Counter()
        savings: Counter[str] = Counter()
        for piece, count in pieces.items():
            for usable, run in groupby(merger.characters(piece), is_usable):
                if usable:
                    words[word := tuple(merger.merged(list(run)))] += count
                    for symbol in word:
                        if symbol not in taken:
                            savings[symbol] += count * max(len(symbol.encode()) - 1, 1)
        characters = sorted((-saved, (symbol,)) for symbol, saved in savings.items())
        merges = ((-count, pair) for pair, count in new_merges(words, taken | savings.keys()))
        best_first = heapq.merge(characters, merges, key=lambda addition: addition[0])
        return (parts for _, parts in best_first)

    def _with(self, additions: list[Addition]) -> Self:
        # `tokenizers` renumbers an added token that model.vocab lacks, to follow the last there.
        vocab = self._vocab | {token.content: token.id for token in self._added_tokens}
        vocab |= {"".join(parts): i for i, parts in enumerate(additions, self._size)}
        merges = [*self._model["merges"], *(parts for parts in additions if len(parts) == 2)]
        model = self._model | {"vocab": vocab, "merges": merges}
        return type(self)(replace(self._spec, document=self._spec.document | {"model": model}))

    def _prefix_refusal(self, name: str) -> ValueError:
        return ValueError(tr("{name} is not for BPE with a continuing_subword_prefix", name=name))
