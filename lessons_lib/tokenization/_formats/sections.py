"""The parts of a tokenizer.json that several kinds of tokenizer share."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from reprlib import repr as brief
from typing import Any

import regex

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._pipeline import borrowed
from lessons_lib.tokenization._pipeline.pre_tokenizers import Split
from lessons_lib.tokenization._writing.dialects import portable
from lessons_lib.tokenization._writing.saving import Json
from lessons_lib.tokenization.merging import Pair
from lessons_lib.tokenization.patterns import split_by

MAX_STEPS = 32

_OLD_OPTIONS = ("add_prefix_space", "str_rep")  # of Metaspace; they are read under other names


def with_defaults(section: str, given: Any) -> Any:
    """A section as `tokenizers` writes it back: of the right types, and with every option."""
    name = tr("the {section} {given:.150}", section=section, given=json.dumps(given))
    read = json.loads(borrowed.build(name, **{section: given}).to_str())[section]
    _refuse_unread(section, given, read)
    return read


def _refuse_unread(where: str, given: Any, read: Any) -> None:
    if isinstance(given, list) and isinstance(read, list):
        for pair in zip(given, read):
            _refuse_unread(where, *pair)
    elif isinstance(given, dict) and isinstance(read, dict):
        for key, value in given.items():
            if key not in (*read, *_OLD_OPTIONS) and value not in (None, False):
                message = for_later("the option {key} of {where} is not supported")
                raise ValueError(tr(message, key=brief(key), where=where))
            _refuse_unread(where, value, read.get(key))


def choose(where: str, options: Json | None, key: str, *allowed: Any) -> Any:
    """The value of an option, which must be one that we implement."""
    if (value := (options or {}).get(key)) not in allowed:
        message = for_later(
            "the {key} of {where} is {value}, which is not supported; it must be {allowed}"
        )
        raise ValueError(
            tr(
                message,
                key=key,
                where=where,
                value=brief(value),
                allowed=tr(" or ").join(map(json.dumps, allowed)),
            )
        )
    return value


def flattened(step: Json | None, key: str) -> list[Json]:
    """The steps of a section, whether or not they stand in a `Sequence`, under `key`."""
    if step is None or step["type"] != "Sequence":
        return [] if step is None else [step]
    steps = [inner for child in step[key] for inner in flattened(child, key)]
    if len(steps) > MAX_STEPS:
        message = for_later("it has {n:,} {key}; the limit is {most}")
        raise ValueError(tr(message, n=len(steps), key=key, most=MAX_STEPS))
    return steps


def read_split(step: Json) -> Split:
    behaviors = ["Isolated", "Removed"] if step["invert"] else ["Isolated"]
    keep_gaps = choose("pre_tokenizer", step, "behavior", *behaviors) == "Isolated"
    [(kind, source)] = step["pattern"].items()
    if kind == "String":
        source = regex.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", source)
    expression = portable(source, "oniguruma")
    if regex.fullmatch(r"[\w-]*", expression):  # it must not be taken for a pattern's name
        expression = f"(?:{expression})"
    return replace(split_by(expression), keep_gaps=keep_gaps)


def read_merges(entries: list[Any], tokens: Mapping[str, bytes | None]) -> Iterator[Pair]:
    for index, entry in enumerate(entries):
        if isinstance(entry, str) and entry.startswith("#version"):  # the header of a merges.txt
            continue
        try:
            left, right = entry.split(" ") if isinstance(entry, str) else entry
            first, second, _ = tokens[left], tokens[right], tokens[left + right]
        except (KeyError, TypeError, ValueError):
            message = for_later(
                "model.merges[{index}] must be two tokens that model.vocab holds, apart and "
                "joined, not {entry}"
            )
            raise ValueError(tr(message, index=index, entry=brief(entry))) from None
        if first and second:  # else it never applies
            yield first, second
