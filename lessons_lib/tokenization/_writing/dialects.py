r"""Carrying a regular expression from one engine to another.

We match with Python's `regex`, Hugging Face tokenizers with Oniguruma, and tiktoken with Rust's
fancy-regex. They read a few things differently: `\d{1,3}+` is possessive to two of them and a
repetition to Oniguruma, and each has its own `$`. `portable` rewrites such things in the syntax
that all three share, and refuses whatever it does not know to mean the same.

Handing a file's pattern to Oniguruma, inside `tokenizers`, would not replace this. Saving must
still translate a Python pattern, a rank file's is fancy-regex's, and that call has no time limit.
"""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Literal

import regex

from lessons_lib._language import for_later, tr

Dialect = Literal["python", "oniguruma", "tiktoken"]

MAX_LENGTH = 10_000
MAX_REPEAT = 1_000

_ANY = r"[\s\S]"
_END = rf"(?!{_ANY})"
_END_OR_LAST_NEWLINE = rf"(?=\n?{_END})"
_ANCHORS: dict[Dialect, dict[str, str]] = {
    "python": {"^": r"\A", "$": _END_OR_LAST_NEWLINE, r"\Z": _END},
    "tiktoken": {"^": r"\A", "$": _END},
    "oniguruma": {
        "^": rf"(?:\A|(?<=\n)(?={_ANY}))",
        "$": r"(?![^\n])",
        r"\Z": _END_OR_LAST_NEWLINE,
    },
}
_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}"
_JOINERS = "\u200c\u200d"

_ESCAPE = r"\\(?:[pP]\{[^}]*\}|[pP]\w|x\{\w{1,6}\}|x\w{2}|u\w{4}|U\w{8}|.)"
_GROUP = r"\((?:\?(?:[:=!>]|<[=!]|P?<\w+>|-?i[:)]|[^):]{0,4}[):]?))?"
_QUANTIFIER = r"(?:[*+?]|\{(?:[0-9]+,?[0-9]*|,[0-9]+)\})[+?]?"
_FLAT_CLASS = r"(?P<class>\[\^?+\]?+(?:\\.|[^\]])*+\])"  # to Python, a [ inside is only a [
_NESTED_CLASS = r"(?P<class>\[\^?+\]?+(?:\\.|[^\[\]]|(?&class))*+\])"
_CASE_PROPERTY = regex.compile(r"(?i)\\p\{(?:L[ult]|(?:upper|lower|title)\w*)\}")
_SHARED_GROUPS = {"(?:", "(?=", "(?!", "(?>", "(?<=", "(?<!", "(?i:", "(?-i:"}


def portable(pattern: str, dialect: Dialect) -> str:
    r"""`pattern`, as `dialect` reads it, in syntax that every engine reads alike.

    >>> print(portable(r"\d{1,3}+", "tiktoken"), portable(r"\d{1,3}+", "oniguruma"))
    (?>\d{1,3}) (?:\d{1,3})+
    """
    try:
        return _rewrite(pattern, dialect)
    except ValueError as error:
        message = for_later("the pattern {pattern} has {error}")
        raise ValueError(tr(message, pattern=brief(pattern), error=error)) from None


def any_of(texts: Iterable[str]) -> str:
    """A pattern that every engine reads as one of `texts`, the longest first."""
    longest_first = sorted(texts, key=len, reverse=True)
    return "|".join(regex.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text) for text in longest_first)


def _unsupported(what: str) -> ValueError:
    return ValueError(
        tr("{what}, which is not supported: regex engines do not agree on it", what=brief(what))
    )


def _rewrite(pattern: str, dialect: Dialect) -> str:
    if len(pattern) > MAX_LENGTH:
        message = for_later("{n:,} characters; the limit is {most:,}")
        raise ValueError(tr(message, n=len(pattern), most=MAX_LENGTH))
    if pattern.startswith("(?i)"):
        pattern = f"(?i:{pattern[4:]})"
    classes = _FLAT_CLASS if dialect == "python" else _NESTED_CLASS
    groups: list[list[str]] = [[""]]  # each open group: how it opens, and then its atoms
    for match in regex.finditer(rf"(?s){_ESCAPE}|{_GROUP}|{classes}|{_QUANTIFIER}|.", pattern):
        item, atoms = match[0], groups[-1]
        flags = [group[0] for group in groups if group[0] in ("(?i:", "(?-i:")]
        if item == "[":
            raise ValueError(tr("a bracket that is not closed"))
        if flags[-1:] == ["(?i:"] and (cased := _CASE_PROPERTY.search(item)):
            raise _unsupported(f"(?i){cased[0]}")
        if item.startswith("("):
            groups.append([_opening(item)])
        elif item == ")" and len(groups) > 1:
            closed = "".join(groups.pop()) + ")"
            groups[-1].append(closed)
        elif regex.fullmatch(_QUANTIFIER, item) and atoms[1:] and atoms[-1] != "|":
            atoms[-1] = _repeat(atoms[-1], item, dialect)
        else:
            atoms.append(_class(item, dialect) if match["class"] else _atom(item, dialect))
    if len(groups) > 1:
        raise ValueError(tr("a bracket that is not closed"))
    return "".join(groups[0])


def _opening(item: str) -> str:
    if item == "(" or regex.fullmatch(r"\(\?P?<\w+>", item):  # nothing needs to be captured
        return "(?:"
    if item not in _SHARED_GROUPS:
        raise _unsupported(item)
    return item


def _atom(item: str, dialect: Dialect) -> str:
    word = _WORD + ("²³¹¼½¾" if dialect == "oniguruma" else _JOINERS)
    edge = f"(?<=[{word}])(?![{word}])|(?<![{word}])(?=[{word}])"
    spelled = {r"\w": f"[{word}]", r"\W": f"[^{word}]", r"\b": f"(?:{edge})", r"\B": f"(?!{edge})"}
    spelled |= {r"\A": r"\A", r"\z": _END} | _ANCHORS[dialect]
    if item == "{":  # not a count, though `regex` may take it for fuzzy matching
        raise _unsupported(item)
    return spelled.get(item) or _character(item, dialect)


def _repeat(atom: str, quantifier: str, dialect: Dialect) -> str:
    if atom.startswith((r"\A", "(?=", "(?!", "(?<")):  # Oniguruma cannot repeat a position
        raise _unsupported(atom + quantifier)
    if regex.match(rf"(?r)(?<!\\)(?:\\\\)*{_QUANTIFIER}", atom):  # (?r): at its end
        atom = f"(?:{atom})"
    if not quantifier.startswith("{"):
        return atom + quantifier
    count, _, mode = quantifier[1:].partition("}")
    if any(int(bound or 0) > MAX_REPEAT for bound in count.split(",")):
        raise _unsupported(quantifier)
    counted = f"{atom}{{{'0' if count.startswith(',') else ''}{count}}}"
    if mode == "" or (mode == "?" and "," in count):
        return counted + mode
    if dialect == "oniguruma":
        return f"(?:{counted}){mode}"
    return f"(?>{counted})" if mode == "+" else counted


def _character(item: str, dialect: Dialect) -> str:
    if not item.startswith("\\"):
        return item
    kind, rest = item[1:2], item[2:].strip("{}")
    if kind in ("p", "P") and regex.fullmatch(r"\w+", rest):
        if "{" in item or dialect != "oniguruma":
            return rf"\{kind}{{{rest}}}"
    elif kind in ("x", "u", "U") and regex.fullmatch(r"[0-9a-fA-F]+", rest):
        code = int(rest, 16)
        # To Oniguruma, \xE9 is one byte of a character, and \U is the letter U.
        differs = dialect == "oniguruma" and (kind == "U" or (len(item) == 4 and code > 0x7F))
        if not differs and code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return rf"\x{code:02x}" if code < 0x80 else chr(code)
    elif kind in ("<", ">"):
        if dialect != "tiktoken":  # where they are the edges of a word
            return kind
    elif kind and (kind in "sSdDtnrfva" or not kind.isalnum()):
        return item
    raise _unsupported(item)


def _class(source: str, dialect: Dialect) -> str:
    """A class inside the class becomes an alternative beside it."""
    if posix := regex.search(r"\[:\^?\w+:\]", source, 0, pos=1):
        raise _unsupported(posix[0])
    negated, members, inner = source.startswith("[^"), "", []
    word = _WORD + ("" if dialect == "oniguruma" else _JOINERS)
    nested = "" if dialect == "python" else f"{_NESTED_CLASS}|"
    hyphen_is_literal = False  # next to a class, a hyphen makes no range
    for match in regex.finditer(rf"(?s){_ESCAPE}|{nested}&&|--|~~|.", source[1 + negated : -1]):
        if (item := match[0]) in ("&&", "--", "~~"):
            raise _unsupported(item)
        if is_class := item in (r"\w", r"\W") or (item.startswith("[") and len(item) > 1):
            words = {r"\w": f"[{word}]", r"\W": f"[^{word}]"}
            inner.append(words.get(item) or _class(item, dialect))
            members = regex.sub(r"(?<!\\)-\Z", r"\\-", members)
        elif (item := _character(item, dialect)) in ("[", "]", "^", "-" * hyphen_is_literal):
            members += "\\" + item
        else:
            members += item
        hyphen_is_literal = is_class
    if not inner:
        return f"[{'^' * negated}{members}]"
    union = "|".join([f"[{members}]", *inner] if members else inner)
    return f"(?:(?!{union}){_ANY})" if negated else f"(?>{union})"
