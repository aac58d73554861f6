"""Exercise 1: the ending that a Korean object takes."""

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.tokenization.hangul import split_syllable


def _a_noun(rng: np.random.Generator, size: int) -> Case:
    return ("".join(rng.choice(list("사과귤수박포도감배떡밥꽃"), 1 + size // 3)),)


def _as_object(noun: str) -> str:
    return noun + ("을" if split_syllable(noun[-1])[2] else "를")


def _final(noun: str) -> int:
    return (ord(noun[-1]) - 0xAC00) % 28


EXERCISE = Exercise(
    solution=_as_object,
    examples=[
        ("사과",),
        ("귤",),
        ("수박",),
        ("감자",),
        *((noun,) for noun in ["가", "각", "히", "힣", "닭", "곬", "개", "3층", "봄 비"]),
        ("".join(map(chr, range(0xB098, 0xB098 + 15))),),
    ],
    random_case=_a_noun,
    more_cases=lambda: (
        (chr(code),) for code in [*range(0xAC00, 0xAC00 + 57), *range(0xD7A3 - 28, 0xD7A4)]
    ),
    hints=[
        "Only the last syllable matters. Its number is `ord(syllable) - 0xAC00`.",
        "That number's remainder by 28 is the final, and 0 means that there is none.",
    ],
    mistakes={
        lambda noun: noun + _as_object(noun[0])[-1]: "You look at the first syllable. The "
        "ending follows the last.",
        lambda noun: noun + ("를" if split_syllable(noun[-1])[2] else "을"): "The endings are "
        "swapped: 을 follows a final, and a remainder of 0 means no final.",
        lambda noun: noun + ("을" if ord(noun[-1]) % 28 else "를"): "Subtract `0xAC00` before "
        "you take the remainder: the syllables are counted from 가.",
        lambda noun: _as_object(noun)[-1]: "Return the noun too, with the ending after it.",
        lambda noun: noun + ("을" if (ord(noun[-1]) - 0xAC00) % 21 else "를"): "You take the "
        "remainder by 21, the number of vowels. The finals come round every 28 syllables.",
        lambda noun: noun + "을": "You always add 을: your test finds a final in every syllable.",
        lambda noun: noun + "를": "You always add 를: your test finds a final in no syllable.",
    },
    properties={
        "Your result must be the noun with one ending "
        "straight after it, 을 or 를.": lambda result, noun: result in (noun + "을", noun + "를"),
        "You add 를, though the last syllable has a final consonant.": lambda result, noun: (
            not _final(noun) or result.endswith("을")
        ),
        "You add 을, though the last syllable has no final consonant.": lambda result, noun: (
            _final(noun) > 0 or result.endswith("를")
        ),
    },
    features={
        "the last syllable has a final": _final,
        "the last syllable has no final": lambda noun: not _final(noun),
        "the last syllable's final is ㄱ, number 1": lambda noun: _final(noun) == 1,
        "the last syllable's final is ㄹ": lambda noun: _final(noun) == 8,
        "the last syllable is the very first or last, 가 or 힣": lambda noun: noun[-1] in "가힣",
    },
    allows=lambda noun: "가" <= noun[-1] <= "힣",
    forbids=["split_syllable"],
)
