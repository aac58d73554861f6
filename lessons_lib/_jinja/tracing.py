"""Strings that know which of their characters the template wrote.

A string's shadow is the string with every other character hidden, white space apart. Only what is
known to be the template's shows in it: an operation that is not followed here gives a plain `str`,
which is hidden whole. So a gap in this file can turn a marker into text, but never the reverse.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partialmethod
from typing import Any, SupportsIndex

from markupsafe import Markup, escape

HIDDEN = "\0"
_VISIBLE = re.compile(r"\S")
_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_RESHAPING = ("capitalize", "title", "center", "ljust", "rjust", "expandtabs")


class Traced(str):
    """A `str` with a shadow. The sandbox keeps a template from attributes that begin with _."""

    _shadow: str

    def __str__(self) -> str:
        return self

    def __add__(self, other: Any) -> Any:
        return joined([self, other]) if type(other) in (str, Traced) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return joined([other, self]) if type(other) is str else NotImplemented

    def __getitem__(self, where: SupportsIndex | slice) -> str:
        return _traced(super().__getitem__(where), shadow_of(self)[where])

    def __iter__(self) -> Iterator[str]:
        return map(_traced, super().__iter__(), self._shadow)

    def join(self, parts: Iterable[str]) -> str:
        return joined(parts, self)

    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return self._located(super().split(sep, maxsplit), sep or "")

    def rsplit(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return self._located(super().rsplit(sep, maxsplit), sep or "")

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self._located(super().splitlines(keepends))

    def partition(self, sep: str) -> Any:
        return tuple(self._located(super().partition(sep)))

    def rpartition(self, sep: str) -> Any:
        return tuple(self._located(super().rpartition(sep)))

    def removeprefix(self, prefix: str) -> str:
        return self[len(self) - len(super().removeprefix(prefix)) :]

    def removesuffix(self, suffix: str) -> str:
        return self[: len(super().removesuffix(suffix))]

    def replace(self, old: str, new: str, count: SupportsIndex = -1) -> str:
        return joined(self.split(old, count), new) if old else super().replace(old, new, count)

    def _located(self, parts: Iterable[str], between: str = "") -> list[str]:
        """`parts`, which were cut from this string in order, each with its part of the shadow."""
        found, at = [], 0
        for part in parts:
            at = self.index(part, at)
            found.append(self[at : at + len(part)])
            at += len(part) + len(between)
        return found

    def _stripped(self, name: str, characters: str | None = None) -> str:
        start = 0 if name == "rstrip" else len(self) - len(str.lstrip(self, characters))
        return self[start : start + len(getattr(str, name)(self, characters))]

    def _recased(self, name: str) -> str:
        """A character may become several, as ß becomes SS. Each is hidden if that one was."""
        recase, pairs = getattr(str, name), zip(str.__iter__(self), self._shadow)
        result = recase(self)
        hidden = (shown == HIDDEN for character, shown in pairs for _ in recase(character))
        return _traced(result, "".join(HIDDEN if h else c for c, h in zip(result, hidden)))

    def _followed(self, name: str, *arguments: Any) -> Any:
        return follow(getattr(str, name), self, *arguments)


for _name in ("strip", "lstrip", "rstrip"):
    setattr(Traced, _name, partialmethod(Traced._stripped, _name))
for _name in ("lower", "upper", "casefold", "swapcase"):
    setattr(Traced, _name, partialmethod(Traced._recased, _name))
for _name in ("__mod__", "__mul__", "__rmul__", *_RESHAPING):
    setattr(Traced, _name, partialmethod(Traced._followed, _name))


class TracedMarkup(Markup):
    """What the filter `safe` gives. As in transformers, text that is added to it is escaped."""

    _shadow: str

    def __str__(self) -> str:
        return _traced(self, shadow_of(self))

    def __add__(self, other: Any) -> Any:
        return safe(joined([self, _escaped(other)])) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return safe(joined([_escaped(other), self])) if isinstance(other, str) else NotImplemented


def safe(value: Any) -> TracedMarkup:
    result = TracedMarkup(value)
    result._shadow = shadow_of(str(value))
    return result


def own(text: str) -> str:
    """`text`, as something that the template wrote."""
    return _traced(text, text)


def shadow_of(text: str) -> str:
    """What the template wrote of `text`, in place.

    >>> shadow_of(own("<s>") + "a b" + own("</s>")).replace(HIDDEN, "_")
    '<s>_ _</s>'
    """
    known: str | None = getattr(text, "_shadow", None)
    return _VISIBLE.sub(HIDDEN, text) if known is None else known


def joined(parts: Iterable[str], between: str = "") -> str:
    parts = list(parts)
    return _traced(str.join(between, parts), shadow_of(between).join(map(shadow_of, parts)))


def follow(operation: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """Run `operation` on the shadows too. If that result fits the real one, it is its shadow."""
    result = operation(*arguments, **options)
    if type(result) not in (str, Traced):
        return result
    try:
        named = {name: _shadows(value) for name, value in options.items()}
        shadow = operation(*_shadows(arguments), **named)
    except (LookupError, TypeError, ValueError):  # such as a format string that came from a message
        return str.__str__(result)
    fits = len(shadow) == len(result) and all(a in (b, HIDDEN) for a, b in zip(shadow, result))
    return _traced(result, shadow) if fits else str.__str__(result)


def as_json(value: Any, **options: Any) -> str:
    """`json.dumps`, in which a string of the template's stays its own unless it needs escapes."""
    text = json.dumps(value, **options)
    strings, parts, done = _strings(value, options["sort_keys"]), [], 0
    for written, string in zip(_JSON_STRING.finditer(text), strings):
        if isinstance(string, Traced) and written[0][1:-1] == string:
            parts += [text[done : written.start() + 1], string]
            done = written.end() - 1
    return joined([*parts, text[done:]])


def _strings(value: Any, sort_keys: bool) -> Iterator[Any]:
    """What JSON writes between quotes, in order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key in sorted(value) if sort_keys else value:
            yield key
            yield from _strings(value[key], sort_keys)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item, sort_keys)


def _escaped(text: str) -> str:
    for character in "" if isinstance(text, Markup) else "&<>'\"":
        text = text.replace(character, str(escape(character)))
    return text


def _shadows(value: Any) -> Any:
    if isinstance(value, str):
        return shadow_of(value)
    if isinstance(value, dict):
        return {shadow_of(str(key)): _shadows(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_shadows, value))
    return value if isinstance(value, int | float | None) else shadow_of(str(value))


def _traced(text: str, shadow: str) -> Traced:
    result = Traced(str.__str__(text))
    result._shadow = str.__str__(shadow)
    return result
