"""Exercise 2: the initials of Hangul syllables."""

import unicodedata
from collections.abc import Callable
from functools import partial

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import texts

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
FIRST_SYLLABLE, LAST_SYLLABLE = "가", "힣"
SYLLABLES_PER_INITIAL = 21 * 28


def _mixed_text(rng: np.random.Generator, size: int) -> Case:
    syllables = [chr(code) for code in rng.integers(ord(FIRST_SYLLABLE), ord(LAST_SYLLABLE), 9)]
    text = "".join(rng.choice([*syllables, *"a é!🐇"], size))
    return (unicodedata.normalize("NFD", text) if rng.random() < 0.3 else text,)


def _is_syllable(character: str) -> bool:
    return FIRST_SYLLABLE <= character <= LAST_SYLLABLE


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _initials(
    text: str,
    *,
    prepare: Callable[[str], str] = _composed,
    is_syllable: Callable[[str], bool] = _is_syllable,
    initial: Callable[[int], str] = lambda index: INITIALS[index // SYLLABLES_PER_INITIAL],
) -> str:
    return "".join(
        initial(ord(c) - ord(FIRST_SYLLABLE)) if is_syllable(c) else c for c in prepare(text)
    )


def _side_by_side(result: str, text: str) -> list[tuple[str, str]]:
    """Each character of the text with what became of it, if the two can be lined up."""
    return list(zip(_composed(text), result)) if len(result) == len(_composed(text)) else []


_FIRST_OF_EACH = range(ord(FIRST_SYLLABLE), ord(LAST_SYLLABLE), SYLLABLES_PER_INITIAL)

EXERCISE = Exercise(
    solution=_initials,
    examples=[
        ("사과",),
        ("딸기 2개!",),
        (unicodedata.normalize("NFD", "귤"),),
        ("가깋까힣",),
        ("ㅋㅋ🐇",),
        ("",),
        ("".join(chr(code) + chr(code + SYLLABLES_PER_INITIAL - 1) for code in _FIRST_OF_EACH),),
        ("가",),
        ("\uabff\ud7a4",),
        (" A  가\tb\n",),
        ("漢字 かな",),
        ("café 차",),
        (unicodedata.normalize("NFD", "café 까치 닭"),),
        ("①ﬁ²ㅏ",),
        ("\u1100 \u1161 \u11a8",),
    ],
    random_case=_mixed_text,
    more_cases=lambda: [
        *(
            (unicodedata.normalize(form, text),)
            for text in texts("각까ㄱé", 2, 1)
            for form in ("NFC", "NFD")
        ),
        (unicodedata.normalize("NFD", "".join(map(chr, _FIRST_OF_EACH))),),
        ("힣 " * 150,),
    ],
    hints=[
        "Bring the text into one form first. Then deal with one character at a time.",
        "`ord(character) - ord('가')` is a syllable's number. How many syllables in a row "
        "share their initial?",
        "One initial goes with each of 21 vowels and each of 28 finals. Whole-number "
        "division then gives a place in `INITIALS`.",
    ],
    mistakes={
        partial(_initials, prepare=str): "Text in NFD holds jamo, not syllables, so you "
        "pass it through, though it looks the same on screen. Normalise to NFC first.",
        lambda text: "".join(_initials(c) for c in _initials(text) if c in INITIALS): "You "
        "drop whatever is not Hangul. Keep it as it is.",
        partial(_initials, initial=lambda i: chr(0x1100 + i // SYLLABLES_PER_INITIAL)): "You "
        "give the jamo that NFD uses, which only look like the letters in `INITIALS`: "
        "U+1100 is not `ㄱ`, U+3131. Look each one up in `INITIALS`.",
        partial(_initials, initial=lambda i: chr(ord("ㄱ") + i // SYLLABLES_PER_INITIAL)): (
            "You count on from `ㄱ`, but Unicode has clusters such as `ㄳ` among those "
            "letters. Look each one up in `INITIALS`."
        ),
        partial(_initials, is_syllable=lambda c: FIRST_SYLLABLE <= c < LAST_SYLLABLE): "You "
        "miss the very last syllable, `힣`. The range includes both ends.",
        partial(_initials, is_syllable=lambda c: c >= FIRST_SYLLABLE): "You take everything "
        "from `가` upwards for a syllable, emoji included. Syllables end at `힣`.",
        partial(_initials, prepare=partial(unicodedata.normalize, "NFKC")): (
            "You normalise to NFKC, which also rewrites characters such as `①` and `ㅋ`. Use NFC."
        ),
        partial(_initials, is_syllable=lambda c: FIRST_SYLLABLE < c <= LAST_SYLLABLE): (
            "You miss the very first syllable, `가`. The range includes both ends."
        ),
        partial(_initials, initial=lambda i: INITIALS[i // 28 % 21]): (
            "You work out the vowel's number. The initial changes only once in 21 × 28 syllables."
        ),
    },
    properties={
        "Your result is not one string. Join the characters.": lambda result, _: isinstance(
            result, str
        ),
        "Your result is not in NFC: a character such as `é`, or a syllable, is left in "
        "pieces.": lambda result, _: result == _composed(result),
        "A syllable is left in your result.": lambda result, _: not any(map(_is_syllable, result)),
        "You change a character that is no syllable. Keep it as it is.": lambda result, text: all(
            new == old for old, new in _side_by_side(result, text) if not _is_syllable(old)
        ),
        "A syllable gets a letter that is not its initial in `INITIALS`.": (
            lambda result, text: all(
                new == _initials(old) for old, new in _side_by_side(result, text)
            )
        ),
        "Your result has {yours} characters, not {expected}: one for each character of the "
        "text in NFC.": length_of,
    },
    features={
        "the text is empty": lambda text: not text,
        "the text is in NFD": lambda text: text != _composed(text),
        "the text holds a syllable": lambda text: any(map(_is_syllable, _composed(text))),
        "the text holds something other than syllables": lambda text: (
            not all(map(_is_syllable, _composed(text)))
        ),
        "the text holds whitespace": lambda text: any(c.isspace() for c in text),
        "the text holds a letter with an accent": lambda text: "é" in _composed(text),
        "a jamo stands alone, in no syllable": lambda text: any(
            "\u1100" <= c <= "\u11ff" for c in _composed(text)
        ),
        "the text holds a bare letter such as `ㅋ`": lambda text: any(
            "ㄱ" <= c <= "ㅣ" for c in text
        ),
        "a character lies beyond `힣`": lambda text: max(text) > LAST_SYLLABLE,
    },
    allows=lambda text: text in (_composed(text), unicodedata.normalize("NFD", text)),
)
