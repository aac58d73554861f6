"""Hangul syllables and their letters, the jamo: section 3.12 of the Unicode Standard."""

import unicodedata
from reprlib import repr as brief

from lessons_lib._checks import entrance_to, string
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization.hangul import plain
from lessons_lib.tokenization.hangul.plain import FINALS, INITIALS, VOWELS

__all__ = ["SYLLABLES", "join_jamo", "split_syllable", "to_nfc", "to_nfd"]

SYLLABLES = "".join(chr(0xAC00 + i) for i in range(19 * 21 * 28))


def is_syllable(character: str) -> bool:
    """Whether `character` is one of the 11,172 Hangul syllables.

    >>> is_syllable("봄"), is_syllable("ㅂ"), is_syllable("봄비")
    (True, False, False)
    """
    return len(string("character", character)) == 1 and "가" <= character <= "힣"


@entrance_to(plain.split_syllable)
def split_syllable(syllable: str) -> tuple[str, str, str]:
    return plain.split_syllable(_syllable("syllable", syllable))


def join_jamo(initial: str, vowel: str, final: str = "") -> str:
    """The syllable that these jamo spell.

    >>> join_jamo(INITIALS[18], VOWELS[0], FINALS[4])
    '한'
    """
    rest = _place("initial", initial, INITIALS) * 21 + _place("vowel", vowel, VOWELS)
    return chr(ord("가") + rest * 28 + _place("final", final, FINALS))


def to_nfd(text: str) -> str:
    """`text` decomposed: syllables into jamo, and accented letters into a letter and its accents.

    >>> len(to_nfd("봄")), len(to_nfd("é"))
    (3, 2)
    """
    return unicodedata.normalize("NFD", string("text", text))


def to_nfc(text: str) -> str:
    """`text` composed, which is how keyboards usually type it and how `read_text` gives it.

    >>> to_nfc(to_nfd("봄")) == "봄"
    True
    """
    return unicodedata.normalize("NFC", string("text", text))


def _syllable(name: str, text: str) -> str:
    if is_syllable(string(name, text)):
        return text
    message = for_later("{name} must be one Hangul syllable, 가 to 힣, not {text}")
    if is_syllable(to_nfc(text)):
        message = for_later("{name} must be one syllable; {text} is in NFD, so call to_nfc first")
    raise ValueError(tr(message, name=name, text=brief(text)))


def _place(name: str, jamo: str, allowed: tuple[str, ...]) -> int:
    if string(name, jamo) not in allowed:
        typed = len(jamo) == 1 and "ㄱ" <= jamo <= "ㅣ"
        advice = (
            tr("; that is the look-alike that a keyboard types for a lone letter") if typed else ""
        )
        message = for_later(
            "{name} must be one of {table}, as split_syllable gives them, not {jamo}{advice}"
        )
        raise ValueError(
            tr(message, name=name, table=name.upper() + "S", jamo=brief(jamo), advice=advice)
        )
    return allowed.index(jamo)
