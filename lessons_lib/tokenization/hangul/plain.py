"""From a syllable to its letters, by arithmetic."""

INITIALS = tuple(chr(0x1100 + i) for i in range(19))
VOWELS = tuple(chr(0x1161 + i) for i in range(21))
FINALS = ("", *(chr(0x11A8 + i) for i in range(27)))  # a syllable need not have one


def split_syllable(syllable: str) -> tuple[str, str, str]:
    """A syllable's initial, vowel and final. The final is "" if there is none.

    >>> split_syllable("한") == (INITIALS[18], VOWELS[0], FINALS[4])
    True
    """
    rest, final = divmod(ord(syllable) - ord("가"), 28)
    initial, vowel = divmod(rest, 21)
    return INITIALS[initial], VOWELS[vowel], FINALS[final]
