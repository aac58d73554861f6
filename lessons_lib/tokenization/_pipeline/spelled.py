"""What Unigram and BPE on characters share: tokens that are text, with `▁` and `<0xEB>` in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import regex

from lessons_lib._checks import instance
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.alphabet import spell, unspell
from lessons_lib.tokenization._pipeline.base import BaseTokenizer, Segments
from lessons_lib.tokenization._pipeline.borrowed import Normalizer
from lessons_lib.tokenization._pipeline.decoders import Decoder
from lessons_lib.tokenization._pipeline.pre_tokenizers import Split, Step

BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
WORD = regex.compile(r"\S+")

_BYTE_OF = {token: bytes([byte]) for byte, token in enumerate(BYTE_TOKENS)}


@dataclass(frozen=True)
class Metaspace:
    """Write each space as `mark`, put one in front, and start a piece at each."""

    mark: str
    prepend: bool
    split: bool

    def __call__(self, text: str) -> list[str]:
        text = text.replace(" ", self.mark)
        if self.prepend and not text.startswith(self.mark):
            text = self.mark + text
        if not self.split or text.find(self.mark, 1) < 0:
            return [text]
        first, *others = text.split(self.mark)
        return [first] * bool(first) + [self.mark + other for other in others]

    def each_word(self, text: str) -> list[str]:
        """`WORD.findall` and then this step, with `prepend`, but without a call for each word."""
        if any(odd in text for odd in self.mark + "\x1c\x1d\x1e\x1f"):  # `split` cuts at those four
            return [piece for word in WORD.findall(text) for piece in self(word)]
        return [self.mark + word for word in text.split()]


def between_words(tokens: Iterable[str], mark: str) -> Split:
    """A file may have a whole text as one piece. Cut it before each space that no token crosses."""
    inner = (token for token in tokens if mark in token[1:])
    before = {left for token in inner for left, right in pairwise(token) if right == mark}
    space, joined = regex.escape(mark), "".join(map(regex.escape, sorted(before | {mark})))
    return Split(f"(?s).[^{space}]*+(?:(?<=[{joined}]){space}[^{space}]*+)*+")


@dataclass(frozen=True)
class SpelledSpec:
    """A tokenizer.json, which `save` writes as it is, and what we have read from it."""

    document: dict[str, Any]
    added_tokens: Sequence[AddedToken]
    steps: Sequence[Step]
    normalizers: Sequence[Normalizer] = ()
    first_mark: str = ""  # goes before the text, but not after an added token
    mark: str = " "  # how the tokens spell a space
    decoder: Decoder | None = None
    byte_level: bool = False  # the tokens are spelled in GPT-2's alphabet

    def bytes_of(self, spelling: str) -> bytes:
        if self.byte_level:
            return unspell(spelling) or spelling.encode()
        return spelling.replace(self.mark, " ").encode()

    def spelling_of(self, text: str) -> str:
        return spell(text.encode()) if self.byte_level else text.replace(" ", self.mark)


class SpelledTokenizer(BaseTokenizer):
    """Decoding and saving, for a tokenizer whose tokens are text."""

    def __init__(self, spec: SpelledSpec) -> None:
        self._spec = instance("spec", spec, SpelledSpec)
        self._model, self._decoder = spec.document["model"], spec.decoder
        vocab = self._model["vocab"]
        if isinstance(vocab, dict):
            self._spellings = {token_id: token for token, token_id in vocab.items()}
        else:
            self._spellings = dict(enumerate(token for token, _ in vocab))
        self._vocab = {token: i for i, token in self._spellings.items()}  # of two alike, the last
        falls_back = self._model.get("byte_fallback") and not self._vocab.keys().isdisjoint(
            _BYTE_OF
        )
        self.has_byte_tokens = bool(falls_back or spec.byte_level)
        self._normalizers = spec.normalizers
        spellings = self._spellings | {
            token.id: self._normalize(token.content) if token.normalized else token.content
            for token in spec.added_tokens
        }
        as_byte = _BYTE_OF if falls_back and not spec.byte_level else {}
        tokens = {i: as_byte.get(token) or spec.bytes_of(token) for i, token in spellings.items()}
        super().__init__(tokens, spec.added_tokens, spec.normalizers, spec.steps)

    def pieces(self, text: str) -> list[str]:
        pieces = self._pieces(self._segments(text, False))
        return [
            (self._bytes[p] if isinstance(p, int) else self._spec.bytes_of(p)).decode(
                errors="replace"
            )
            for p in pieces
        ]

    def _document(self) -> dict[str, Any]:
        return self._spec.document

    def _segments(self, text: str, allow_special: bool) -> Segments:
        segments, mark = super()._segments(text, allow_special), self._spec.first_mark
        if segments and isinstance(first := segments[0], str) and not first.startswith((mark, " ")):
            return [mark + first, *segments[1:]]
        return segments
