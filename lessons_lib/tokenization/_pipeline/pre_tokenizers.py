"""The steps that cut text into pieces. Anyone may have written a pattern, so it has limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from reprlib import repr as brief
from time import process_time

import regex

from lessons_lib._language import for_later, tr

Step = Callable[[str], Iterable[str]]

MAX_UNROLLED = 100_000  # characters that writing out its repeats may add to a pattern
SECONDS = 1.0  # of CPU time for any text, and then
SECONDS_PER_CHARACTER = 5e-6

_LONG_TEXT = 1 << 22  # characters; a list of all the pieces takes about 15 bytes for each
_ITEM = regex.compile(
    r"(?s)\\[pP]\{[^}]*\}|\\.|\[\^?\]?(?:\\.|[^\]])*+\]|\{(?P<least>\d{1,10})(?:,\d*)?\}|."
)


def _compile_within_limits(pattern: str) -> regex.Pattern[str]:
    """`regex` writes out n + 1 copies of what repeats n times or more, so nested counts explode."""
    sizes, last = [0], 0  # of each open group, and of the item that a quantifier would repeat
    for item in _ITEM.finditer(pattern):
        if item[0] == "(":
            sizes.append(0)
            continue
        if item[0] == "+" or item["least"]:
            last *= int(item["least"] or 1)
        else:
            last = sizes.pop() if item[0] == ")" and len(sizes) > 1 else len(item[0])
        sizes[-1] += last
        if sizes[-1] > len(pattern) + MAX_UNROLLED:
            message = for_later("its repeats come to more than {most:,} characters")
            raise regex.error(tr(message, most=MAX_UNROLLED))
    return regex.compile(pattern)


@dataclass
class Split:
    """Cut around each match of a regular expression; lazily, if the text is long."""

    pattern: str
    timed: bool = False  # reading the clock at every match is slow
    keep_gaps: bool = True

    def __post_init__(self) -> None:
        self.compiled = _compile_within_limits(self.pattern)

    def __call__(self, text: str) -> Iterable[str]:
        timeout = SECONDS + SECONDS_PER_CHARACTER * len(text) if self.timed else None
        if len(text) > _LONG_TEXT:
            return self._lazily(text, timeout)
        try:
            matches = [] if self.compiled.groups else self.compiled.findall(text, timeout=timeout)
        except (TimeoutError, MemoryError):
            raise self._too_slow() from None
        if sum(map(len, matches)) == len(text) and all(matches):
            return matches
        # All at once, or the clock would also count what the caller does with each piece.
        return list(self._lazily(text, timeout))

    def _lazily(self, text: str, timeout: float | None) -> Iterator[str]:
        done, empty_at, began = 0, -1, process_time()
        try:
            while empty_at < len(text):
                left = None if timeout is None else max(timeout - (process_time() - began), 1e-6)
                for match in self.compiled.finditer(text, empty_at + 1, timeout=left):
                    start, end = match.span()
                    if self.keep_gaps and done < start:
                        yield text[done:start]
                    done = end
                    if start == end:  # Python would try again here; other engines move on
                        empty_at = end
                        break
                    yield text[start:end]
                else:
                    break
        except (TimeoutError, MemoryError):
            raise self._too_slow() from None
        if self.keep_gaps and done < len(text):
            yield text[done:]

    def _too_slow(self) -> ValueError:
        message = for_later("the pattern {pattern} backtracks too much on this text; simplify it")
        return ValueError(tr(message, pattern=brief(self.pattern)))


DIGITS = {"each": Split(r"\P{N}+|\p{N}"), "runs": Split(r"\P{N}+|\p{N}+")}
_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"  # BERT counts every ASCII symbol as punctuation
BERT_WORD = regex.compile(rf"[^\s{_PUNCTUATION}]+|[{_PUNCTUATION}]")


def add_space(text: str) -> list[str]:
    """Put a space in front, so that the first word is spelled as the others are."""
    return [text if text.startswith(" ") else " " + text]


def cut(text: str, steps: Sequence[Step]) -> Iterable[str]:
    """The pieces of a text that is not empty.

    >>> list(cut("in 2024", [add_space, DIGITS["each"]]))
    [' in ', '2', '0', '2', '4']
    """
    pieces: Iterable[str] = [text]
    for step in steps:
        pieces = chain.from_iterable(map(step, pieces))
    return pieces
