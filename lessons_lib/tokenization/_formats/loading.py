"""Finding a tokenizer's file, and handing it to the reader of its kind."""

import codecs
import gc
import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal, overload

import regex

from lessons_lib import hub
from lessons_lib._checks import string
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._formats.rank_files import NAMED, fetch_ranks, read_rank_file
from lessons_lib.tokenization._formats.sentencepiece_model import read_model_file
from lessons_lib.tokenization._formats.tokenizer_json import read_tokenizer_json
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.alphabet import GPT2_BYTE_ORDER, unspell
from lessons_lib.tokenization._writing.saving import BPESpec
from lessons_lib.tokenization.bpe import BPETokenizer
from lessons_lib.tokenization.protocol import Tokenizer

MAX_FILE_BYTES = 100_000_000

_FILE_NAMES = ("tokenizer.json", "tokenizer.model", "spiece.model")
# SentencePiece's file opens with its first token: two lengths, the text, and the next field's tag.
_MODEL_FILE = regex.compile(rb"(?s)\n.\n.{2,126}?[\x15\x18]")


@overload
def load_tokenizer(source: Literal["gpt2"], *, pattern: None = None) -> BPETokenizer: ...
@overload
def load_tokenizer(source: str | os.PathLike[str], *, pattern: str | None = None) -> Tokenizer: ...
def load_tokenizer(source: str | os.PathLike[str], *, pattern: str | None = None) -> Tokenizer:
    """Load a tokenizer: BPE, on bytes or on characters; WordPiece; Unigram; or whole words.

    Args:
        source: "gpt2", which is shipped; "cl100k_base" or "o200k_base", which tiktoken fetches; a
            tokenizer.json or SentencePiece's .model file; a folder that holds one, or a hub id
            such as "google-t5/t5-small"; or a .tiktoken file.
        pattern: for a .tiktoken file alone: "gpt2", "cl100k", "o200k" or a regular expression.

    Raises:
        ValueError: the file is damaged, of another kind, or asks for something unsupported.
        OSError: the file cannot be found, read or downloaded.

    >>> load_tokenizer("gpt2").encode("Hello,")
    [15496, 11]
    """
    if isinstance(source, str) and source in ("gpt2", *NAMED):
        if pattern is not None:
            message = for_later('pattern is for a .tiktoken file only; "{source}" has its own')
            raise ValueError(tr(message, source=source))
        return _gpt2() if source == "gpt2" else _fetched(source)
    path = hub.Source(source, may_be_file=True).file(*_FILE_NAMES)
    try:
        with _collector_paused():
            return _read(path, pattern)
    except (ValueError, RecursionError) as error:
        reason = tr("it is nested too deeply") if isinstance(error, RecursionError) else error
        message = tr("cannot load the tokenizer {source}: {reason}", source=source, reason=reason)
        raise ValueError(message) from None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large file becomes a million objects in no cycle, which Python would search many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _read(path: Path, pattern: str | None) -> Tokenizer:
    if not path.is_file():
        raise ValueError(tr("it is not an ordinary file"))
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        message = for_later("it has {size:,} bytes; the limit is {most:,}")
        raise ValueError(tr(message, size=size, most=MAX_FILE_BYTES))
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"version https://git-lfs"):
        raise ValueError(tr("it is a Git LFS pointer; fetch the real file with `git lfs pull`"))
    is_model_file = _MODEL_FILE.match(data)
    if is_model_file or data.lstrip().startswith(b"{"):
        if pattern is not None:
            raise ValueError(tr("pattern is for a .tiktoken file only; this file has its own"))
        return read_model_file(data) if is_model_file else read_tokenizer_json(data)
    if pattern is not None:
        return BPETokenizer(read_rank_file(data, string("pattern", pattern)))
    if path.suffix.lower() == ".tiktoken" or regex.match(rb"[\w+/]+=* 0\s", data):
        raise ValueError(tr('a .tiktoken file needs pattern="gpt2", "cl100k", "o200k" or a regex'))
    found = tr("it begins {data!r}", data=data[:12]) if data else tr("it is empty")
    message = for_later(
        "it is neither a tokenizer.json in UTF-8, a .model file nor a .tiktoken file: {found}"
    )
    raise ValueError(tr(message, found=found))


@cache  # a tokenizer never changes, so everyone can share this one
def _fetched(name: str) -> BPETokenizer:
    return BPETokenizer(fetch_ranks(name))


@cache
def _gpt2() -> BPETokenizer:
    table = gzip.decompress((files("lessons_lib") / "data" / "gpt2_merges.txt.gz").read_bytes())
    _header, _, lines = table.decode("utf-8").partition("\n")
    parts = [unspell(part) or b"" for part in lines.split()]
    merges = tuple(zip(parts[::2], parts[1::2]))
    tokens = [bytes([byte]) for byte in GPT2_BYTE_ORDER] + [left + right for left, right in merges]
    vocab = {token: token_id for token_id, token in enumerate(tokens)}
    end = AddedToken(len(vocab), "<|endoftext|>")
    return BPETokenizer(BPESpec(vocab, merges, added_tokens=(end,), makes_every_token=True))
