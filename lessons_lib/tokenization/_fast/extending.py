"""`extending.more_merges` on the tuned trainer."""

from collections.abc import Iterator, Mapping

from lessons_lib.tokenization._fast.training import counted_merges
from lessons_lib.tokenization.training_plain import Pair, Symbol, Word


def new_merges(
    words: Mapping[Word[Symbol], int], taken: set[Symbol]
) -> Iterator[tuple[Pair[Symbol], int]]:
    """The next merges for `words`, with their counts. None makes a token that is `taken`.

    A file keeps one id for each spelling, and plain text must never merge into a special token.
    """
    passed_over: set[Symbol] = set()
    for (left, right), count in counted_merges(words):
        if left + right in taken or left in passed_over or right in passed_over:
            passed_over.add(left + right)
        else:
            taken.add(left + right)
            yield (left, right), count
