"""Spells tokens so that spaces, line ends and partial characters can be seen."""

import re
import unicodedata
from functools import lru_cache

MARKS = {" ": "␣", "\n": "↵", "\t": "⇥"}
LONGEST = 14
JAMO = re.compile("[\u1100-\u1112\u1161-\u1175\u11a8-\u11c2]")  # fonts draw these tiny
STRAY_BYTES = re.compile("([\udc80-\udcff]+)")


def visible(token: str | bytes) -> str:
    r"""`token` with nothing hidden: white space as marks, and bytes of no whole character as hex.

    >>> visible(" hi\n"), visible(b" \xeb\xb4")
    ('␣hi↵', '␣⟨EB B4⟩')
    """
    if isinstance(token, str):
        return "".join(map(_visible_character, token))
    parts = STRAY_BYTES.split(token.decode("utf-8", "surrogateescape"))
    return "".join(_hex(part) if i % 2 else visible(part) for i, part in enumerate(parts))


def spelled(pair: tuple[str, str] | tuple[bytes, bytes]) -> str:
    """A merge as `left + right`, with each side cut short if it is long."""
    labels = map(visible, pair)
    return " + ".join(s if len(s) <= LONGEST else s[: LONGEST - 1] + "…" for s in labels)


def code_point(character: str) -> str:
    return f"⟨U+{ord(character):04X}⟩"


@lru_cache(maxsize=4096)
def _visible_character(character: str) -> str:
    if character in MARKS:
        return MARKS[character]
    if JAMO.match(character):
        return unicodedata.lookup("HANGUL LETTER " + unicodedata.name(character).split()[-1])
    return code_point(character) if unicodedata.category(character)[0] in "CZ" else character


def _hex(stray: str) -> str:
    return f"⟨{stray.encode('utf-8', 'surrogateescape').hex(' ').upper()}⟩"
