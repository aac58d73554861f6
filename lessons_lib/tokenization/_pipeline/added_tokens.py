"""Tokens that are matched in the text before it is cut into pieces, such as `<|endoftext|>`."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from reprlib import repr as brief
from typing import NamedTuple

import regex

from lessons_lib._checks import string
from lessons_lib._language import for_later, tr

_WORD_CHARACTER = regex.compile(r"\w")
_SPACE_AFTER = regex.compile(r"\s*")
_SPACE_BEFORE = regex.compile(r"(?r)\s*")


class AddedToken(NamedTuple):
    """An entry of a tokenizer.json's `added_tokens`."""

    id: int
    content: str
    single_word: bool = False  # matches only where no word character touches it
    lstrip: bool = False  # swallows the white space on its left
    rstrip: bool = False  # swallows the white space on its right
    normalized: bool = False  # is looked for in the normalised text
    special: bool = True  # is plain text unless the caller allows special tokens


class Matcher:
    """Turns a text into the ids of added tokens and the stretches between them."""

    def __init__(self, tokens: dict[str, AddedToken]) -> None:
        self.tokens = {content: token for content, token in tokens.items() if content}

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        longest_first = sorted(self.tokens, key=len, reverse=True)
        return regex.compile("|".join(map(regex.escape, longest_first)))

    def split(self, text: str) -> list[str | int]:
        if self.tokens and self._pattern.search(text):
            return list(self._split(text))
        return [text] if text else []

    def _split(self, text: str) -> Iterator[str | int]:
        done = 0
        for match in self._pattern.finditer(text):
            token, (start, end) = self.tokens[match[0]], match.span()
            neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
            if token.single_word and _WORD_CHARACTER.search(neighbours):
                continue
            if token.lstrip and done < start and (space := _SPACE_BEFORE.match(text, done, start)):
                start = space.start()
            if token.rstrip and (space := _SPACE_AFTER.match(text, end)):
                end = space.end()
            if done < start:
                yield text[done:start]
            yield token.id
            done = end
        if done < len(text):
            yield text[done:]


def unicode_text(name: str, value: object) -> str:
    """`value`, if it is a str that UTF-8 can write."""
    text = string(name, value)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        message = for_later("{name} must be valid Unicode, but holds the lone surrogate {found!a}")
        raise ValueError(tr(message, name=name, found=text[error.start])) from None
    return text


def checked_documents(text: object) -> Iterator[str]:
    if isinstance(text, bytes | bytearray) or not isinstance(text, Iterable):
        message = for_later(
            "text must be a str or an iterable of str, not {type} {text}; for a file, pass "
            "read_text(path)"
        )
        raise ValueError(tr(message, type=type(text).__name__, text=brief(text)))
    for number, document in enumerate([text] if isinstance(text, str) else text):
        yield unicode_text(tr("document {number} of text", number=number), document)


def without_surrogates(text: str) -> str:
    """As in tiktoken, a surrogate pair becomes its character, and a lone surrogate U+FFFD."""
    if text.isascii():
        return text
    try:
        text.encode("utf-16")
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
