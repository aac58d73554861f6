"""The part of a tokenizer that does not depend on its algorithm."""

import copy
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from reprlib import repr as brief
from typing import Any, Self

from lessons_lib._checks import string, token_ids
from lessons_lib._files import write_atomically
from lessons_lib._language import for_later, tr
from lessons_lib._paths import user_path
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken, Matcher, without_surrogates
from lessons_lib.tokenization._pipeline.borrowed import Normalizer
from lessons_lib.tokenization._pipeline.pre_tokenizers import Step, cut
from lessons_lib.tokenization.protocol import Tokenizer
from lessons_lib.tokenization.streaming import StreamDecoder

MAX_ID = 2**24 - 1

_BATCH = 1 << 16  # ids at a time, because bytes.join needs 80 bytes for each


class BaseTokenizer(Tokenizer):
    """From a text to its pieces, and from ids back to bytes. A subclass adds `encode`."""

    unknown_id: int | None = None

    def __init__(
        self,
        bytes_by_id: dict[int, bytes],
        added_tokens: Sequence[AddedToken],
        normalizers: Sequence[Normalizer],
        steps: Sequence[Step],
    ) -> None:
        self._bytes, self._size = bytes_by_id, max(bytes_by_id) + 1
        self._special_ids = {token.content: token.id for token in added_tokens if token.special}
        self._normalizers, self._steps = normalizers, steps
        self._added_tokens = tuple(added_tokens)
        self._match(added_tokens)

    def _respelled(self, spellings: Mapping[int, str]) -> Self:
        """For `chat`: a copy to encode with, in which these added tokens have these spellings."""
        twin = copy.copy(self)
        always_matched: dict[str, Any] = {
            "normalized": False,
            "single_word": False,
            "special": False,
        }
        twin._match(
            [
                token._replace(content=spellings[token.id], **always_matched)
                if token.id in spellings
                else token
                for token in self._added_tokens
            ]
        )
        return twin

    def _match(self, added_tokens: Sequence[AddedToken]) -> None:
        self._matchers = {}
        for allow_special in (False, True):
            active = [t for t in reversed(added_tokens) if allow_special or not t.special]
            self._matchers[allow_special] = (
                Matcher({t.content: t for t in active if not t.normalized}),
                Matcher({self._normalize(t.content): t for t in active if t.normalized}),
            )

    @property
    def vocab_size(self) -> int:
        return self._size

    @property
    def special_tokens(self) -> dict[str, int]:
        return dict(self._special_ids)

    def pieces(self, text: str) -> list[str]:
        pieces: list[str] = []
        for part in self._segments(text, False):
            pieces += [self.decode([part])] if isinstance(part, int) else cut(part, self._steps)
        return pieces

    def decode(self, ids: Iterable[int]) -> str:
        return self._join("ids", ids).decode("utf-8", errors="replace")

    def token_bytes(self, id: int) -> bytes:
        if type(id) is int and id in self._bytes:
            return self._bytes[id]
        return self._join("id", [id])

    def stream_decoder(self) -> StreamDecoder:
        return StreamDecoder(self.token_bytes)

    def extend(self, text: str | Iterable[str], new_tokens: int) -> "BaseTokenizer":
        """Only `BPETokenizer` can go on training."""
        raise ValueError(tr("extend is for byte-level BPE only, and this is {self!r}", self=self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a standard tokenizer.json. If that fails, a file already at `path` stays whole."""
        if (target := user_path("path", path)).is_dir():
            message = for_later("path must name a file, such as {value}")
            raise IsADirectoryError(tr(message, value=target / "tokenizer.json"))
        write_atomically(target, self._saved(target))

    def _saved(self, target: Path) -> bytes:
        return json.dumps(self._document(), ensure_ascii=False).encode() + b"\n"

    def _document(self) -> dict[str, Any]:
        raise NotImplementedError

    def _normalize(self, text: str) -> str:
        for normalizer in self._normalizers:
            text = normalizer(text)
        return text

    def _segments(self, text: str, allow_special: bool) -> Iterator[str | int]:
        """The ids of added tokens, and the normalised stretches of text between them."""
        if allow_special not in (True, False):
            message = for_later("allow_special must be True or False, not {allow_special}")
            raise ValueError(tr(message, allow_special=brief(allow_special)))
        raw, normalized = self._matchers[allow_special]
        for part in raw.split(without_surrogates(string("text", text))):
            yield from [part] if isinstance(part, int) else normalized.split(self._normalize(part))

    def _piece_by_piece(
        self, segments: Iterable[str | int], encode_piece: Callable[[str], list[int]]
    ) -> list[int]:
        ids: list[int] = []
        seen: dict[str, list[int]] = {}
        for segment in segments:
            if isinstance(segment, int):
                ids.append(segment)
                continue
            for piece in cut(segment, self._steps):
                if piece not in seen:
                    seen[piece] = encode_piece(piece)
                ids += seen[piece]
        return ids

    def _join(self, name: str, ids: Iterable[int]) -> bytes:
        checked = token_ids(ids, self._size, name=name)
        joined = bytearray()
        try:
            for start in range(0, len(checked), _BATCH):
                joined += b"".join(map(self._bytes.__getitem__, checked[start : start + _BATCH]))
        except KeyError as error:
            message = tr("{name} holds {id}, an id that this vocabulary skips", name=name, id=error)
            raise ValueError(message) from None
        return bytes(joined)
