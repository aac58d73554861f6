"""Reading a tokenizer.json in SentencePiece's style: Unigram, or BPE with byte fallback."""

from collections.abc import Sequence
from reprlib import repr as brief

import regex

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._formats.sections import choose, flattened, read_merges, read_split
from lessons_lib.tokenization._pipeline import borrowed
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.fallback_bpe import FallbackBPETokenizer
from lessons_lib.tokenization._pipeline.pre_tokenizers import Step
from lessons_lib.tokenization._pipeline.spelled import WORD, Metaspace, SpelledSpec
from lessons_lib.tokenization._writing.saving import Json
from lessons_lib.tokenization.unigram import UnigramTokenizer

MAX_SCORE = 1e30
MAX_TOKEN_LENGTH = 1_000  # characters

_BORROWED = ("BertPreTokenizer", "CharDelimiterSplit", "Digits", "Punctuation", "Whitespace")
_NEVER_CUT_THE_START = ("Precompiled", "NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Prepend")
_DECODERS = regex.compile(
    r"(Replace )?(ByteFallback )?(Fuse (Strip )?)?|(ByteFallback )?Metaspace "
)


def unigram_ids(model: Json) -> dict[str, int]:
    """Each token's id, which is its place in the list. Of two alike, the last has the name."""
    for entry in model["vocab"]:
        match entry:
            case [str() as token, int() | float() as score] if abs(score) < MAX_SCORE:
                if len(token) > MAX_TOKEN_LENGTH:
                    message = for_later("{token} is over {most:,} characters long")
                    raise ValueError(tr(message, token=brief(token), most=MAX_TOKEN_LENGTH))
            case _:
                message = for_later("model.vocab must hold tokens with scores, not {entry}")
                raise ValueError(tr(message, entry=brief(entry)))
    if not model["vocab"]:
        raise ValueError(tr("model.vocab has no token"))
    last = {token: token_id for token_id, (token, _) in enumerate(model["vocab"])}
    repeated = set(range(len(model["vocab"]))).difference(last.values())
    ids = last | {f"<a repeated token, {token_id}>": token_id for token_id in repeated}
    unknown_id = model["unk_id"]
    if unknown_id is not None and (type(unknown_id) is not int or not 0 <= unknown_id < len(ids)):
        message = for_later("model.unk_id must be an id in model.vocab, not {unknown_id}")
        raise ValueError(tr(message, unknown_id=brief(unknown_id)))
    return ids


def read_unigram(file: Json, added: Sequence[AddedToken]) -> UnigramTokenizer:
    spellings = dict(enumerate(token for token, _ in file["model"]["vocab"]))
    return UnigramTokenizer(_spec(file, spellings, added))


def read_fallback_bpe(file: Json, added: Sequence[AddedToken]) -> FallbackBPETokenizer:
    model = file["model"]
    choose(tr("a model with byte_fallback"), model, "ignore_merges", False)
    merges = read_merges(model["merges"], {token: token.encode() for token in model["vocab"]})
    spellings = {token_id: token for token, token_id in model["vocab"].items()}
    return FallbackBPETokenizer(_spec(file, spellings, added), tuple(merges))


def _spec(file: Json, spellings: dict[int, str], added: Sequence[AddedToken]) -> SpelledSpec:
    given = flattened(file["pre_tokenizer"], "pretokenizers")
    steps, first_mark = [_step(step) for step in given], ""
    match steps:
        case [_, Metaspace(prepend=True) as marking] if given[0]["type"] == "WhitespaceSplit":
            steps = [marking.each_word]  # as in T5 and XLM-R
    if any(step.get("prepend_scheme") == "first" for step in given):
        _check_first(given, flattened(file["normalizer"], "normalizers"))
        first_mark = given[0]["replacement"]
    metaspace = next((step for step in given if step["type"] == "Metaspace"), None)
    mark, dropped = _decoding(flattened(file["decoder"] or metaspace, "decoders"))
    added_tokens = [token._asdict() for token in added]
    document = {"version": "1.0", "added_tokens": added_tokens, "post_processor": None} | file
    normalizers = borrowed.normalizers(file["normalizer"])
    return SpelledSpec(document, spellings, added, steps, normalizers, first_mark, mark, dropped)


def _step(step: Json) -> Step:
    match choose(
        "pre_tokenizer", step, "type", "Metaspace", "WhitespaceSplit", "Split", *_BORROWED
    ):
        case "Metaspace":
            return Metaspace(step["replacement"], step["prepend_scheme"] == "always", step["split"])
        case "WhitespaceSplit":
            return WORD.findall
        case "Split" if "Regex" in step["pattern"]:  # ours has a time limit
            return read_split(step)
    return borrowed.pre_tokenizer(step)


def _check_first(steps: list[Json], normalizers: list[Json]) -> None:
    """To `tokenizers`, a text has no first word if an earlier step has cut off its start."""
    before = [step["type"] for step in steps[1:] if step.get("prepend_scheme") == "first"]
    before += [
        normalizer["type"]
        for normalizer in normalizers
        if normalizer["type"] not in _NEVER_CUT_THE_START
        and normalizer.get("strip_left") is not False
        and normalizer.get("content") not in (" ", steps[0].get("replacement", " "))
    ]
    if before:
        culprit = steps[0]["type"] if before[0] == "Metaspace" else before[0]
        message = for_later(
            "a Metaspace with the prepend_scheme 'first' is not supported after {culprit}"
        )
        raise ValueError(tr(message, culprit=culprit))


def _decoding(decoders: list[Json]) -> tuple[str, bytes]:
    """How tokens spell a space, and what is dropped from the first token."""
    kinds = "".join(decoder["type"] + " " for decoder in decoders)
    if not _DECODERS.fullmatch(kinds):
        message = for_later("the decoder {allowed} is not supported for this model")
        raise ValueError(tr(message, allowed=" + ".join(kinds.split())))
    mark, dropped = " ", b""
    for decoder in decoders:
        match decoder["type"]:
            case "Metaspace":
                mark = decoder["replacement"]
                dropped = b"" if decoder["prepend_scheme"] == "never" else b" "
            case "Replace":
                choose(tr("the decoder Replace"), decoder, "content", " ")
                mark = choose(tr("the decoder Replace"), decoder["pattern"], "String", "▁")
            case "Strip":
                choose(tr("the decoder Strip"), decoder, "content", " ")
                choose(tr("the decoder Strip"), decoder, "stop", 0)
                dropped = b"^ " * choose(tr("the decoder Strip"), decoder, "start", 0, 1)
    return mark, dropped
