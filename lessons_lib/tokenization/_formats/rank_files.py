"""Reading a .tiktoken file: one token a line, in base64, followed by its rank.

Such a file lists no merges. tiktoken joins whichever neighbours spell the token of lowest rank,
so `abc` might come from `a` + `bc` or from `ab` + `c`. But only one of those ever happens: until a
token is made, nothing outside it has touched its bytes, so they merged just as they would alone.
Encoding each token's own bytes therefore shows its one merge, and a table of these merges gives
tiktoken's ids exactly, in whatever order the ranks are.
"""

import binascii
from dataclasses import replace
from reprlib import repr as brief

from lessons_lib._language import for_later, tr
from lessons_lib.hub import OfflineError
from lessons_lib.tokenization._fast.merging_heap import merge_piece
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.base import MAX_ID
from lessons_lib.tokenization._pipeline.pre_tokenizers import Split
from lessons_lib.tokenization._writing.dialects import portable
from lessons_lib.tokenization._writing.saving import BPESpec
from lessons_lib.tokenization.merging import Pair
from lessons_lib.tokenization.patterns import PATTERNS, split_by

NAMED = {"cl100k_base": "cl100k", "o200k_base": "o200k"}  # each with its pattern


def read_rank_file(data: bytes, pattern: str) -> BPESpec:
    step = split_by(pattern if pattern in PATTERNS else portable(pattern, "tiktoken"))
    return _spec(_read_ranks(data), step)


def fetch_ranks(name: str) -> BPESpec:
    """One of `NAMED`. tiktoken downloads its file, checks it, and keeps it in its own cache."""
    try:
        import tiktoken
    except ImportError:
        message = for_later("{name} is fetched by tiktoken, which is not installed; install it")
        raise OSError(tr(message, name=name)) from None
    try:
        encoding = tiktoken.get_encoding(name)
    except (OSError, ValueError) as error:  # ValueError: what came was not the file
        message = for_later(
            "{name} is not on this computer, and tiktoken could not download it ({cause}). "
            "Try again when you are online"
        )
        raise OfflineError(tr(message, name=name, cause=type(error).__name__)) from error
    # tiktoken's README reads these two attributes, although their names look private.
    spec, specials = (
        _spec(encoding._mergeable_ranks, split_by(NAMED[name])),
        encoding._special_tokens,
    )
    added = tuple(AddedToken(token_id, token) for token, token_id in specials.items())
    # Their ids leave gaps, which a saved file can keep only if its vocabulary holds them.
    return replace(spec, added_tokens=added, other_entries=dict(specials))


def _spec(ranks: dict[bytes, int], step: Split) -> BPESpec:
    def rank_of(pair: Pair, never: int) -> int:
        joined = pair[0] + pair[1]
        return never if joined == token else ranks.get(joined, never)  # stop short of the last

    merges, unreachable = [], False
    for token in sorted(ranks, key=ranks.__getitem__):
        parts = merge_piece(token, rank_of)
        if len(parts) == 2:
            merges.append((parts[0], parts[1]))
        unreachable |= len(parts) > 2
    # tiktoken looks a whole piece up first, which matters only for a token that no merge makes.
    return BPESpec(
        ranks, tuple(merges), (step,), ignore_merges=unreachable, makes_every_token=not unreachable
    )


def _read_ranks(data: bytes) -> dict[bytes, int]:
    ranks: dict[bytes, int] = {}
    taken: set[int] = set()
    for number, line in enumerate(data.splitlines(), 1):
        if not line.strip():
            continue
        try:
            spelling, digits = line.split()
            # Whisper's files write an empty token as "=".
            token = b"" if spelling == b"=" else binascii.a2b_base64(spelling, strict_mode=True)
            rank = int(digits)
        except ValueError:
            message = for_later("line {number} must be a base64 token and its rank, not {line}")
            raise ValueError(tr(message, number=number, line=brief(line))) from None
        if not 0 <= rank <= MAX_ID:
            message = for_later("line {number} has rank {rank}; ranks are 0 to {most:,}")
            raise ValueError(tr(message, number=number, rank=brief(rank), most=MAX_ID))
        if token in ranks or rank in taken:
            message = for_later("line {number} repeats a token or a rank; is the file cut short?")
            raise ValueError(tr(message, number=number))
        ranks[token] = rank
        taken.add(rank)
    if lacking := [byte for byte in range(256) if bytes([byte]) not in ranks]:
        message = for_later("it has no token for the byte 0x{lacking:02X}; is the file cut short?")
        raise ValueError(tr(message, lacking=lacking[0]))
    return ranks
