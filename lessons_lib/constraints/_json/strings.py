"""A string's length, format and pattern.

A schema's pattern speaks of the string's value, and may match anywhere in it. Ours speaks of the
text between the quotes, where a line end is a backslash and an n. So each set is written anew.
"""

import json
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._json.formats import HEX, UNHELD_FORMATS, format_of
from lessons_lib.constraints._json.keywords import Schema
from lessons_lib.constraints._json.pieces import either, times
from lessons_lib.constraints._syntax import (
    CODE_POINTS,
    Ahead,
    Anchor,
    Either,
    Ranges,
    Reader,
    Repeat,
    Series,
    Tree,
    every_character,
    members,
)
from lessons_lib.constraints.plain import Mask

RAW = r'[^"\\\x00-\x1f]'
# An escape never spells half of a surrogate pair, which parses but cannot be saved as UTF-8.
_CODED = rf"(?:[0-9a-cefA-CEF]{HEX}|[dD](?:[0-7]|[89abAB]{HEX}{{2}}\\u[dD][c-fC-F])){HEX}{{2}}"
CHARACTER = rf'(?:{RAW}|\\(?:["\\/bfnrt]|u{_CODED}))'
UNCODED = rf'(?:{RAW}|\\["\\/bfnrt])'  # two states, where CHARACTER takes thirteen
AS_DUMPED = rf'(?:{RAW}|\\(?:["\\bfnrt]|u00(?:0[0-7bef]|1[0-9a-f])))'  # one spelling for each
ESCAPED = [*range(0x20), ord('"'), ord("\\")]


def string(schema: Schema, where: str, character: str) -> str | None:
    """`character` is what a length counts."""
    least, most = int(schema.get("minLength", 0)), schema.get("maxLength")
    most = None if most is None else int(most)
    if most is not None and most < least:
        return None
    if schema.get("format") in UNHELD_FORMATS:
        message = for_later("{where} has the 'format' {name!r}, which is not supported")
        raise ValueError(tr(message, where=where, name=schema["format"]))
    demands, is_counted = [], least > 0 or most is not None
    if form := format_of(schema.get("format", ""), most):
        demands.append(form.pattern)
        is_counted = least > form.shortest or (most is not None and most < form.longest)
    if "pattern" in schema:
        try:
            found = _Respelling(schema["pattern"]).anywhere()
        except ValueError as error:
            raise ValueError(f"{where}['pattern']: {error}") from None
        if found is None:
            return None
        demands.append(found)
    if is_counted or not demands:
        demands.insert(0, character + times(least, most))
    return '"' + "".join(f'(?={demand}")' for demand in demands[:-1]) + demands[-1] + '"'


class _Respelling:
    def __init__(self, pattern: str) -> None:
        reader = Reader(pattern, anchors=True)
        self.tree, self.leaves, self.flags = reader.whole(), list(reader.leaves), reader.flags

    def anywhere(self) -> str | None:
        """The strings in which the pattern is found: at their start, or later."""
        options = []
        for tree in self.tree.options if isinstance(self.tree, Either) else [self.tree]:
            rest = f"{AS_DUMPED}*"
            if isinstance(tree, Series) and tree.parts[-1:] == [Anchor(is_start=False)]:
                tree, rest = Series(tree.parts[:-1]), ""
            first, later = (self.written(tree, at_start) for at_start in (True, False))
            if first is not None and first != later:
                options.append(first + rest)
            if later is not None:
                options.append(f"{AS_DUMPED}{'*' if first == later else '+'}{later}{rest}")
        return either(options)

    def written(self, tree: Tree, at_start: bool | None, narrow: bool = True) -> str | None:
        """`at_start` is None where it cannot be told. What is ruled out is not read narrowly."""
        match tree:
            case Anchor(is_start=False):
                return '(?=")'
            case Anchor() if at_start is None:
                raise ValueError(tr("a ^ that may come after other text is not supported"))
            case Anchor():
                return "" if at_start else None
            case Either(options):
                return either(self.written(option, at_start, narrow) for option in options)
            case Ahead(part, wanted):
                inside = self.written(part, at_start, narrow == wanted)
                if inside is None:
                    return None if wanted else ""
                return f"(?{'=' if wanted else '!'}{inside})"
            case Repeat(part, least, most):
                inside = self.written(part, at_start if most == 1 else at_start and None, narrow)
                if inside is None:
                    return None if least else ""
                return f"(?:{inside}){times(least, most)}"
            case Series(parts):
                pattern = ""
                for part in parts:
                    if (piece := self.written(part, at_start, narrow)) is None:
                        return None
                    pattern += piece
                    if at_start and not isinstance(part, Anchor | Ahead):
                        at_start = False if isinstance(part, int) else None
                return pattern
        assert isinstance(tree, int)
        return _one_of(self.flags, self.leaves[tree], narrow)


@lru_cache(maxsize=1024)
def _one_of(flags: str, leaf: str | int, narrow: bool) -> str | None:
    """One character of a set, as `json.dumps` spells it."""
    if isinstance(leaf, int):
        is_surrogate = 0xD800 <= leaf < 0xE000
        return None if is_surrogate else _dumped(leaf)
    readings = [_as_mask(ranges) for ranges in _readings(flags, leaf)]
    held = (np.logical_and if narrow else np.logical_or).reduce(readings)
    escapes = [_dumped(code) for code in ESCAPED if held[code]]
    if len(escapes) > 30:  # such as any character but a line end
        others = either(_dumped(code) for code in ESCAPED if not held[code])
        escapes = [(f"(?!{others})" if others else "") + AS_DUMPED.replace(RAW + "|", "")]
    held[ESCAPED] = False
    but = "^" if held[-1] else ""
    edges = np.flatnonzero(np.diff(~held if but else held, prepend=False, append=False))
    listed = "".join(
        _in_set(low) + ("-" + _in_set(high - 1) if high - low > 1 else "")
        for low, high in edges.reshape(-1, 2).tolist()
    )
    return either([f"[{but}{listed}]" if listed else None, *escapes])


def _readings(flags: str, leaf: str) -> list[Ranges]:
    """Validators differ on \\w, \\d, \\s and case: Pydantic's is like `regex`, and others use `re`.

    To the standard, \\d is 0 to 9.
    """
    readings = [members(flags, leaf)]
    if r"\d" in leaf:
        readings.append(members(flags + "(?a)", leaf))
    if ("i" in flags or re.search(r"\\[wdsWDS]", leaf)) and not re.search(r"\[.*\[", leaf):
        with suppress(re.error):  # it has no \p{Hangul}
            runs = re.finditer(f"{flags}(?:{leaf})+", every_character())
            readings.append(tuple(run.span() for run in runs))
    return readings


def _as_mask(ranges: Ranges) -> Mask:
    held = np.zeros(CODE_POINTS, dtype=bool)
    for low, high in ranges:
        held[low:high] = True
    return held


def _dumped(code: int) -> str:
    return re.escape(json.dumps(chr(code), ensure_ascii=False)[1:-1])


def _in_set(code: int) -> str:
    if code > 0xFFFF or chr(code).isprintable():
        return re.escape(chr(code))
    return f"\\u{code:04x}"
