"""The ids of the words that a tokenizer has lately met. Most of a sentence's words are old."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import iadd

MOST_WORDS = 1 << 16
LONGEST_WORD = 40  # characters; a longer one seldom comes again


class Memo(dict[str, tuple[int, ...]]):
    """Calls `encode` for a word that it lacks. When it is full, it starts afresh.

    >>> memo = Memo(lambda word: [len(word)])
    >>> memo.ids_of(["a", "pear", "a"]), list(memo)
    ([1, 4, 1], ['a', 'pear'])
    """

    __slots__ = ("_encode",)

    def __init__(self, encode: Callable[[str], Sequence[int]]) -> None:
        self._encode = encode

    def __missing__(self, word: str) -> tuple[int, ...]:
        ids = tuple(self._encode(word))  # the garbage collector soon stops looking at a tuple
        if len(word) <= LONGEST_WORD:
            if len(self) >= MOST_WORDS:
                self.clear()
            self[word] = ids
        return ids

    def ids_of(self, words: Iterable[str]) -> list[int]:
        return reduce(iadd, map(self.__getitem__, words), [])
