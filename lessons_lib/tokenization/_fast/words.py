"""The encoder for short texts, which remembers whole words: those then need no pattern at all."""

import re
from collections.abc import Sequence
from functools import cached_property, partial, reduce
from operator import iadd

from lessons_lib.tokenization._fast.encoding import FastEncoder
from lessons_lib.tokenization._pipeline.memo import Memo
from lessons_lib.tokenization._pipeline.pre_tokenizers import Split, Step, cut

# Each pattern that `splitting` knows ends a piece at such a space. It also makes one piece of a
# word in small letters or in Hangul, and one of any of these signs after it.
_BETWEEN_WORDS = re.compile(r" (?<=\S )")
_SIGNS = ',.;:!?"”)'
_HANGUL = re.compile("[가-힣]+")
_SYLLABLES = re.compile(r"( ?[가-힣])([가-힣]+)")
_SYLLABLE_STARTS = range(0xEA, 0xEE)  # bytes


class WordEncoder:
    """For an `encoder` that knows its pattern."""

    def __init__(self, encoder: FastEncoder, steps: Sequence[Step]) -> None:
        self._encoder, self._pieces = encoder, Memo(self._encode_piece)
        self._first_words, self._later_words = Memo(self._by_pieces), Memo(self._after_a_space)
        only = steps[0] if len(steps) == 1 else None  # which leaves no gaps
        self._cut = only.compiled.findall if isinstance(only, Split) else partial(cut, steps=steps)

    def encode(self, text: str) -> list[int]:
        """The ids of a text that is not empty."""
        has_lone_spaces = text.isprintable() and "  " not in text and text[0] != " "
        words = iter(text.split(" ") if has_lone_spaces else _BETWEEN_WORDS.split(text))
        ids = [*self._first_words[next(words)]]
        return reduce(iadd, map(self._later_words.__getitem__, words), ids)

    def _after_a_space(self, word: str) -> Sequence[int]:
        stem = word.rstrip(_SIGNS)
        is_latin = stem.isascii() and stem.isalpha() and stem[1:].islower()
        if not (is_latin or _HANGUL.fullmatch(stem)):
            return self._by_pieces(" " + word)
        if stem != word:
            return self._later_words[stem] + self._pieces[word[len(stem) :]]
        if is_latin:
            return self._encoder.encode_piece(b" " + word.encode())
        return self._encode_piece(" " + word)

    def _by_pieces(self, text: str) -> Sequence[int]:
        return self._pieces.ids_of(self._cut(text))

    def _encode_piece(self, piece: str) -> Sequence[int]:
        korean = _SYLLABLES.fullmatch(piece)
        if korean and self._syllables_stay_apart:
            return self._pieces.ids_of([korean[1], *korean[2]])
        return self._encoder.encode_piece(piece.encode())

    @cached_property
    def _syllables_stay_apart(self) -> bool:
        """So they do under GPT-2. Korean words are mostly rare, but their syllables are not."""
        return not self._encoder.may_join(range(0x80, 0xC0), _SYLLABLE_STARTS)
