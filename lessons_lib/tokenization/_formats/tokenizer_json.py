"""Reading Hugging Face's tokenizer.json. Whatever we do not implement is refused by name."""

import json
import warnings
from reprlib import repr as brief

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._formats.sections import (
    choose,
    flattened,
    read_merges,
    read_split,
    with_defaults,
)
from lessons_lib.tokenization._formats.spelled_json import (
    read_fallback_bpe,
    read_unigram,
    unigram_ids,
)
from lessons_lib.tokenization._pipeline import borrowed
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.base import MAX_ID
from lessons_lib.tokenization._pipeline.pre_tokenizers import DIGITS, Step, add_space
from lessons_lib.tokenization._writing.alphabet import unspell_all
from lessons_lib.tokenization._writing.saving import BPESpec, Json
from lessons_lib.tokenization.bpe import BPETokenizer
from lessons_lib.tokenization.patterns import GPT2
from lessons_lib.tokenization.protocol import Tokenizer
from lessons_lib.tokenization.wordpiece import WordPieceTokenizer


def read_tokenizer_json(data: bytes) -> Tokenizer:
    try:
        given = json.loads(data.decode("utf-8"))
    except UnicodeDecodeError:
        raise ValueError(tr("it is not UTF-8 text, or it is cut short")) from None
    except ValueError as error:
        raise ValueError(tr("it is not JSON, or it is cut short ({error})", error=error)) from None
    if not isinstance(model := given.get("model"), dict):
        raise ValueError(tr('it is JSON, but no tokenizer.json: it has no "model" object'))
    choose(tr("the file"), given, "version", "1.0", None)
    # The tables are large, and are ours to read. Only the options around them go to `tokenizers`.
    tables = {key: model[key] for key in ("vocab", "merges") if key in model}
    given["model"] = model | {key: type(table)() for key, table in tables.items()}
    if "unk_id" in model:  # it points into the table
        tables["unk_id"] = given["model"].pop("unk_id")
    # The file's post_processor, truncation and padding fit a text to one model's input. `encode`
    # neither adds tokens, such as [CLS], nor cuts.
    sections = ("model", "normalizer", "pre_tokenizer", "decoder")
    file = {section: with_defaults(section, given.get(section)) for section in sections}
    model = file["model"] = file["model"] | tables
    kind = choose("model", model, "type", "BPE", "WordPiece", "Unigram")
    vocab = unigram_ids(model) if kind == "Unigram" else model["vocab"]
    added = _added_tokens(given.get("added_tokens") or [], vocab)
    if kind == "Unigram":
        return read_unigram(file, added)
    return (_bpe if kind == "BPE" else _wordpiece)(file, model, added)


def _bpe(file: Json, model: Json, added: tuple[AddedToken, ...]) -> Tokenizer:
    choose("model", model, "dropout", None, 0)
    choose("model", model, "continuing_subword_prefix", None, "")
    choose("model", model, "end_of_word_suffix", None, "")
    if model["byte_fallback"]:
        return read_fallback_bpe(file, added)
    choose("decoder", file["decoder"], "type", "ByteLevel", None)
    entries = model["vocab"]
    unspelled = unspell_all(list(entries))
    tokens = dict(zip(entries, unspelled))
    vocab = {token: i for token, i in zip(unspelled, entries.values()) if token is not None}
    n_bytes = sum(bytes([byte]) in vocab for byte in range(256))
    if n_bytes == 0:
        raise ValueError(tr("model.vocab has no token for any single byte"))
    if n_bytes < 256 and model["unk_token"] is not None:
        raise ValueError(
            tr("model.unk_token is not supported for a vocabulary that lacks some bytes")
        )
    spec = BPESpec(
        vocab,
        tuple(read_merges(model["merges"], tokens)),
        _steps(file["pre_tokenizer"]),
        added,
        model["ignore_merges"],
        {spelling: entries[spelling] for spelling, token in tokens.items() if token is None},
        file["normalizer"],
        file["pre_tokenizer"],
    )
    return BPETokenizer(spec)


def _wordpiece(file: Json, model: Json, added: tuple[AddedToken, ...]) -> WordPieceTokenizer:
    choose("pre_tokenizer", file["pre_tokenizer"], "type", "BertPreTokenizer")
    choose("decoder", file["decoder"], "type", "WordPiece", None)
    return WordPieceTokenizer(
        model["vocab"],
        unknown_token=model["unk_token"],
        prefix=model["continuing_subword_prefix"],
        max_word_length=model["max_input_chars_per_word"],
        normalizers=borrowed.normalizers(file["normalizer"]),
        added_tokens=added,
        cleanup=file["decoder"] is None or file["decoder"]["cleanup"],
    )


def _steps(pre_tokenizer: Json | None) -> tuple[Step, ...]:
    given = flattened(pre_tokenizer, "pretokenizers")
    steps: list[Step] = []
    for step in given:
        match choose("pre_tokenizer", step, "type", "ByteLevel", "Split", "Digits"):
            case "ByteLevel":
                steps += [add_space] if step["add_prefix_space"] else []
                steps += [GPT2] if step["use_regex"] else []
            case "Digits":
                steps.append(DIGITS["each" if step["individual_digits"] else "runs"])
            case "Split":
                steps.append(read_split(step))
    if [step["type"] == "ByteLevel" for step in given] != [False] * (len(given) - 1) + [True]:
        raise ValueError(
            tr("pre_tokenizer must have one ByteLevel step, last, or model byte_fallback")
        )
    return tuple(steps)


def _plainly_numbered(entries: list[Json], vocab: dict[str, int]) -> bool:
    """Whether the ids count up from 0 through `vocab`, and on through the tokens that it lacks."""
    try:
        "".join(vocab).encode()  # a lone surrogate is a fault
        stated = {entry["content"]: entry["id"] for entry in entries if entry["content"]}
        ids = [*vocab.values(), *(i for content, i in stated.items() if content not in vocab)]
    except (AttributeError, KeyError, TypeError, UnicodeEncodeError):
        return False
    return (
        len(stated) == len(entries)
        and all(vocab.get(content, i) == i for content, i in stated.items())
        and set(map(type, ids)) == {int}
        and ids == list(range(min(len(ids), MAX_ID + 1)))
    )


def _added_tokens(entries: list[Json], vocab: dict[str, int]) -> tuple[AddedToken, ...]:
    """The added tokens, as `tokenizers` numbers them. It checks the vocabulary's types too."""
    if _plainly_numbered(entries, vocab):  # it need not read a large vocabulary to say the same
        borrowed.build(tr("model.vocab or added_tokens"), added_tokens=entries)
        return tuple(AddedToken(*map(entry.__getitem__, AddedToken._fields)) for entry in entries)
    model = {"type": "WordLevel", "vocab": vocab, "unk_token": ""}
    peer = borrowed.build(tr("model.vocab or added_tokens"), model=model, added_tokens=entries)
    ids = {token.content: token_id for token_id, token in peer.get_added_tokens_decoder().items()}
    owners: dict[int, str] = {}
    for token, token_id in (vocab | ids).items():
        if token_id > MAX_ID:
            message = for_later("{token} has the id {token_id:,}; the limit is {most:,}")
            raise ValueError(tr(message, token=brief(token), token_id=token_id, most=MAX_ID))
        if (owner := owners.setdefault(token_id, token)) != token:
            message = for_later("the id {token_id} goes to both {owner} and {token}")
            raise ValueError(tr(message, token_id=token_id, owner=brief(owner), token=brief(token)))
    stated = [AddedToken(*map(entry.__getitem__, AddedToken._fields)) for entry in entries]
    if len(ids) < sum(token.content != "" for token in stated):
        raise ValueError(tr("added_tokens holds a token twice"))
    if moved := [token for token in stated if ids.get(token.content, token.id) != token.id]:
        warnings.warn(
            tr(
                "the ids of added_tokens do not follow from model.vocab; as Hugging Face "
                "tokenizers does, we number {content} {ids}, not {id}",
                content=brief(moved[0].content),
                ids=ids[moved[0].content],
                id=moved[0].id,
            ),
            stacklevel=5,
        )
    return tuple(token._replace(id=ids[token.content]) for token in stated if token.content)
