"""The patterns of GPT-2, cl100k, o200k, Llama 3 and Qwen, without a regular expression.

All of them sort characters into words, numbers, signs and white space, and cut where one sort
gives way to another. They differ in a few exceptions, which `Rules` lists: what may lead a word,
how many digits go together, where line ends and endings such as `'s` belong. Each exception is a
few operations on masks of the whole text (`characters`). Any other pattern is left to `regex`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from lessons_lib.tokenization._fast import characters as kind
from lessons_lib.tokenization._fast.characters import (
    Bits,
    Kinds,
    Mask,
    Points,
    first,
    follows,
    pack,
    precedes,
    spread,
    unpack,
)
from lessons_lib.tokenization._pipeline.pre_tokenizers import DIGITS, Split, Step, cut
from lessons_lib.tokenization.patterns import LLAMA3, PATTERNS, QWEN2


@dataclass(frozen=True)
class Rules:
    """How a pattern departs from GPT-2's."""

    digits: int | None = None  # the most in one piece
    space_leads_number: bool = True
    numbers_cut_first: bool = False  # so that to white space, a number is the end of the text
    any_lead: bool = False  # a word takes one sign or blank before it, and not only a space
    any_case_endings: bool = False  # 'S as well as 's
    lines: bool = False  # signs take the line ends after them; white space is cut after its last
    last_white_whole: bool = False  # but not at the end of the text
    slashes: bool = False  # signs take slashes among those line ends too
    cased_words: bool = False  # a word is capitals, small letters and an ending, and has marks


_DIGITS_FIRST = Rules(space_leads_number=False, numbers_cut_first=True)
_LLAMA3 = Rules(3, space_leads_number=False, any_lead=True, any_case_endings=True, lines=True)
_RULES: dict[tuple[str, ...], Rules] = {
    (PATTERNS["gpt2"],): Rules(),
    (DIGITS["runs"].pattern, PATTERNS["gpt2"]): _DIGITS_FIRST,
    (DIGITS["each"].pattern, PATTERNS["gpt2"]): replace(_DIGITS_FIRST, digits=1),
    (LLAMA3,): _LLAMA3,
    (QWEN2,): replace(_LLAMA3, digits=1),
    (PATTERNS["cl100k"],): replace(_LLAMA3, last_white_whole=True),
    (PATTERNS["o200k"],): replace(_LLAMA3, slashes=True, cased_words=True),
}
_ENDINGS = ("s", "t", "m", "d", "re", "ve", "ll")
# Whatever stands around them, each of those patterns ends a piece between these two characters.
_SAFE_CUT = regex.compile(r"\S |\p{L}[^\p{L}\p{M}']|\p{N}\P{N}")


def rules_of(steps: Sequence[Step]) -> Rules | None:
    """The rules that cut as `steps` do, if there are any."""
    return _RULES.get(tuple(step.pattern if isinstance(step, Split) else "" for step in steps))


def chunks(text: str, size: int) -> Iterator[str]:
    """`text` in parts of about `size` characters, cut only where a piece ends.

    >>> list(chunks("one two three", 5))
    ['one two', ' three']
    """
    start = 0
    while len(text) - start > size and (match := _SAFE_CUT.search(text, start + size)):
        yield text[start : match.end() - 1]
        start = match.end() - 1
    yield text[start:]


def piece_starts(texts: Sequence[str], data: bytes, steps: Sequence[Step]) -> Mask:
    """Which bytes of `data`, the UTF-8 of all `texts`, start a piece; and one True for the end.

    >>> piece_starts(["I'm  ok"], b"I'm  ok", [Split(LLAMA3)]).nonzero()[0].tolist()
    [0, 1, 3, 4, 7]
    """
    rules = rules_of(steps)
    starts = _by_rules(texts, rules) if rules else None
    if starts is None:
        lengths = [len(piece) for text in texts for piece in cut(text, steps)]
        starts = np.zeros(sum(lengths) + 1, bool)
        starts[np.cumsum([0, *lengths])] = True
    if len(starts) == len(data) + 1:  # ASCII
        return starts
    opens_character = np.frombuffer(data + b"\0", np.int8) >= -64  # any byte but 10xxxxxx
    opens_character[opens_character.nonzero()[0]] = starts
    return opens_character


def _by_rules(texts: Sequence[str], rules: Rules) -> Mask | None:
    """Which characters start a piece, or None if only the pattern itself can tell."""
    points = np.frombuffer("\0".join([*texts, ""]).encode("utf-32-le"), "<u4")
    kinds = kind.kinds_of(points)
    gaps = np.cumsum([len(text) + 1 for text in texts]) - 1
    kinds[gaps] = kind.GAP

    space, newline, blank, number, sign, mark = (
        pack(kinds == each)
        for each in (kind.SPACE, kind.NEWLINE, kind.BLANK, kind.NUMBER, kind.SIGN, kind.MARK)
    )
    white, letter = space | newline | blank, pack(kinds >= kind.CASELESS)
    after_space = follows(space)

    slash = pack(points == ord("/")) if rules.slashes else np.zeros_like(sign)
    if rules.cased_words and mark.any():
        # A mark is a letter, unless a piece of signs has begun: with two, or a space and one.
        tail = _tails(sign, newline, slash)
        free = sign & ~tail
        among_signs = spread(free & (after_space | follows(free)), free | mark) & mark
        if (_tails(among_signs, newline, slash) & slash & ~tail).any():
            return None  # marks decide whose these slashes are, and slashes whose the marks are
        letter = letter | mark & ~among_signs
        mark = among_signs
    sign = sign | mark
    if rules.lines:
        outside_tails = ~_tails(sign, newline, slash)
        sign &= outside_tails
        white &= outside_tails

    starts = first(sign) & ~after_space
    endings = _endings(points, follows(letter) if rules.cased_words else starts, rules)
    letter = letter & ~endings
    leads = follows(starts | white & ~newline) if rules.any_lead else after_space
    starts |= first(letter) & ~leads
    if rules.cased_words:
        starts = starts & ~precedes(endings) | _case_changes(kinds, letter)
    starts |= _number_starts(number, after_space, rules)
    starts |= _white_starts(kinds, white, newline, rules)
    mask = unpack(starts, len(points))
    mask[-1] = True
    return np.delete(mask, gaps[:-1]) if len(texts) > 1 else mask


def _tails(sign: Bits, newline: Bits, slash: Bits) -> Bits:
    """The line ends, and slashes after them, that go with the signs before them."""
    return spread(newline & follows(sign), newline | slash)


def _endings(points: Points, allowed: Bits, rules: Rules) -> Bits:
    """The letters of 's, 'll and the like, where their apostrophe is `allowed`."""
    quotes = (points == ord("'")).nonzero()[0]
    quotes = quotes[unpack(allowed, len(points))[quotes]]
    after = points.take(np.add.outer([1, 2], quotes), mode="clip")  # [2, quotes]
    if rules.any_case_endings:
        after = np.where(after == ord("ſ"), ord("s"), after | 0x20)
    lengths = np.zeros(len(quotes), np.intp)
    for ending in _ENDINGS:
        is_spelled = after[0] == ord(ending[0])
        if len(ending) == 2:
            is_spelled &= after[1] == ord(ending[1])
        lengths[is_spelled] = len(ending)
    if rules.cased_words:  # a word takes one ending, so in "he'd've" the second is a word
        for i in (quotes[:-1] + lengths[:-1] + 1 == quotes[1:]).nonzero()[0].tolist():
            if lengths[i]:
                lengths[i + 1] = 0
    quotes, lengths = quotes[lengths > 0], lengths[lengths > 0]
    letters = np.zeros(len(points), bool)
    letters[quotes + 1] = letters[quotes + lengths] = True
    return pack(letters)


def _case_changes(kinds: Kinds, letter: Bits) -> Bits:
    """Cuts within letters: camel|Case, but HTTPServer. Caseless letters count as either."""
    upper, lower = letter & pack(kinds == kind.UPPER), letter & pack(kinds == kind.LOWER)
    caseless = letter & ~upper & ~lower
    starts: Bits = upper & follows(spread(lower, caseless))
    if (after_caseless := upper & follows(caseless)).any():  # 한글|ABC, but 한글Abc
        starts |= after_caseless & spread(upper & ~precedes(letter), upper, -1)
    return starts


def _number_starts(number: Bits, after_space: Bits, rules: Rules) -> Bits:
    if rules.digits is None:
        return first(number) & ~after_space if rules.space_leads_number else first(number)
    far_enough_in = number.copy()
    for back in range(1, rules.digits):
        far_enough_in &= follows(number, back)
    return spread(first(number), far_enough_in, rules.digits)


def _white_starts(kinds: Kinds, white: Bits, newline: Bits, rules: Rules) -> Bits:
    """A run of white space is a piece, but it gives up its last character to what follows."""
    text_ends = pack(kinds == kind.GAP)
    if rules.numbers_cut_first:
        text_ends = text_ends | pack(kinds == kind.NUMBER)
    last = white & ~precedes(white)
    given_up = last & ~precedes(text_ends)
    if not rules.lines:
        return first(white) | given_up
    blank = white & ~newline
    indent = spread((given_up if rules.last_white_whole else last) & blank, blank, -1)
    starts: Bits = first(white) | given_up & blank | first(indent)
    return starts
