"""What Unigram and byte-fallback BPE share: tokens that are text, with `▁` and `<0xEB>` in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import regex

from lessons_lib._checks import token_ids
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.base import BaseTokenizer
from lessons_lib.tokenization._pipeline.borrowed import Normalizer
from lessons_lib.tokenization._pipeline.pre_tokenizers import Step
from lessons_lib.tokenization.streaming import StreamDecoder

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


@dataclass(frozen=True)
class SpelledSpec:
    """A tokenizer.json, which `save` writes as it is, and what we have read from it."""

    document: dict[str, Any]
    spellings: dict[int, str]
    added_tokens: Sequence[AddedToken]
    steps: Sequence[Step]
    normalizers: Sequence[Normalizer] = ()
    first_mark: str = ""  # goes before the text, but not after an added token
    mark: str = " "  # how the tokens spell a space
    # What decoding drops from the first token: a regular expression over its bytes.
    dropped: bytes = b""


class SpelledTokenizer(BaseTokenizer):
    """Decoding and saving, for a tokenizer in SentencePiece's style. A subclass adds `encode`."""

    def __init__(self, spec: SpelledSpec) -> None:
        self._spec, self._model = spec, spec.document["model"]
        self.has_byte_tokens = self._model["byte_fallback"]
        self._vocab = {token: i for i, token in spec.spellings.items()}  # of two alike, the last
        self._normalizers = spec.normalizers
        spellings = spec.spellings | {
            token.id: self._normalize(token.content) if token.normalized else token.content
            for token in spec.added_tokens
        }
        as_byte = _BYTE_OF if self.has_byte_tokens else {}
        tokens = {
            token_id: as_byte.get(token) or token.replace(spec.mark, " ").encode()
            for token_id, token in spellings.items()
        }
        super().__init__(tokens, spec.added_tokens, spec.normalizers, spec.steps)

    def pieces(self, text: str) -> list[str]:
        return [piece.replace(self._spec.mark, " ") for piece in super().pieces(text)]

    def decode(self, ids: Iterable[int]) -> str:
        """The text of `ids`, less any space that encoding puts in front of a text."""
        ids = token_ids(ids, self._size)
        opening = self._opening(ids[0]) if ids else b""
        return (opening + self._join("ids", ids[1:])).decode(errors="replace")

    def stream_decoder(self) -> StreamDecoder:
        seen = count()
        return StreamDecoder(lambda id: self.token_bytes(id) if next(seen) else self._opening(id))

    def _document(self) -> dict[str, Any]:
        return self._spec.document

    def _opening(self, id: int) -> bytes:
        return regex.sub(self._spec.dropped, b"", self.token_bytes(id))

    def _segments(self, text: str, allow_special: bool) -> Iterator[str | int]:
        mark = self._spec.first_mark
        for position, segment in enumerate(super()._segments(text, allow_special)):
            if position == 0 and isinstance(segment, str) and not segment.startswith((mark, " ")):
                segment = mark + segment
            yield segment
