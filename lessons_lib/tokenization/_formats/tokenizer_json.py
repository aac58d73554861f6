"""Reading Hugging Face's tokenizer.json. Whatever we do not implement is refused by name."""

import json
import warnings
from collections.abc import Iterator
from reprlib import repr as brief

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._formats.sections import (
    choose,
    flattened,
    read_merges,
    read_step,
    with_defaults,
)
from lessons_lib.tokenization._formats.sentencepiece_model import read_held_model_file
from lessons_lib.tokenization._formats.spelled_json import (
    read_spelled,
    unigram_ids,
)
from lessons_lib.tokenization._pipeline import borrowed
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.alphabet import spell, unspell_all
from lessons_lib.tokenization._pipeline.base import MAX_ID
from lessons_lib.tokenization._pipeline.pre_tokenizers import DIGITS, Step, add_space
from lessons_lib.tokenization._pipeline.spelled import BYTE_TOKENS
from lessons_lib.tokenization._writing.saving import BPESpec, Json
from lessons_lib.tokenization._writing.sentencepiece_json import KEY
from lessons_lib.tokenization.bpe import BPETokenizer
from lessons_lib.tokenization.patterns import GPT2
from lessons_lib.tokenization.protocol import Tokenizer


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
    if KEY in model and (tokenizer := read_held_model_file(given)):
        return tokenizer
    # The tables are large, and are ours to read. Only the options around them go to `tokenizers`.
    tables = {key: model[key] for key in ("vocab", "merges") if key in model}
    given["model"] = model | {key: type(table)() for key, table in tables.items()}
    tables["unk_id"] = given["model"].pop("unk_id", None)  # it points into the table
    # The file's post_processor, truncation and padding fit a text to one model's input. `encode`
    # neither adds tokens, such as [CLS], nor cuts.
    sections = ("model", "normalizer", "pre_tokenizer", "decoder")
    file = {section: with_defaults(section, given.get(section)) for section in sections}
    model = file["model"] = {key: tables.get(key, value) for key, value in file["model"].items()}
    choose("model", model, "dropout", None, 0)
    vocab = unigram_ids(model) if model["type"] == "Unigram" else model["vocab"]
    if not vocab:
        raise ValueError(tr("model.vocab has no token"))
    added = _added_tokens(given.get("added_tokens") or [], vocab)
    return _byte_level(file, added) if _is_byte_level(file) else read_spelled(file, added)


def _is_byte_level(file: Json) -> bool:
    """Whether it is GPT-2's kind of BPE, in which nothing stands in for a byte that it lacks."""
    model = file["model"]
    steps = [step["type"] for step in flattened(file["pre_tokenizer"], "pretokenizers")]
    decoders = [step["type"] for step in flattened(file["decoder"], "decoders")]
    if model["type"] != "BPE" or model["continuing_subword_prefix"] or model["end_of_word_suffix"]:
        return False
    if steps[-1:] != ["ByteLevel"] or {"ByteLevel", "Metaspace"} & {*steps[:-1]}:
        return False
    vocab = model["vocab"]
    falls_back = model["byte_fallback"] and any(token in vocab for token in BYTE_TOKENS)
    has_every_byte = all(character in vocab for character in spell(bytes(range(256))))
    has_stand_in = falls_back or model["unk_token"] in vocab
    return {*decoders} <= {"ByteLevel", "ByteFallback", "Fuse"} and (
        has_every_byte or not has_stand_in
    )


def _byte_level(file: Json, added: tuple[AddedToken, ...]) -> BPETokenizer:
    entries = file["model"]["vocab"]
    unspelled = unspell_all(list(entries))
    tokens = dict(zip(entries, unspelled))
    vocab = {token: i for token, i in zip(unspelled, entries.values()) if token is not None}
    if not any(bytes([byte]) in vocab for byte in range(256)):
        raise ValueError(tr("model.vocab has no token for any single byte"))
    spec = BPESpec(
        vocab,
        tuple(read_merges(file["model"]["merges"], tokens)),
        tuple(_byte_level_steps(file["pre_tokenizer"])),
        added,
        file["model"]["ignore_merges"],
        {spelling: entries[spelling] for spelling, token in tokens.items() if token is None},
        file["normalizer"],
        file["pre_tokenizer"],
    )
    return BPETokenizer(spec)


def _byte_level_steps(pre_tokenizer: Json) -> Iterator[Step]:
    for step in flattened(pre_tokenizer, "pretokenizers"):
        match step["type"]:
            case "ByteLevel":
                yield from [add_space] if step["add_prefix_space"] else []
                yield from [GPT2] if step["use_regex"] else []
            case "Digits":
                yield DIGITS["each" if step["individual_digits"] else "runs"]
            case _:
                yield read_step(step)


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
