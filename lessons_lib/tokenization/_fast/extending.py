"""`extending.more_merges` on the tuned trainer, and ids for its tokens that move no old one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lessons_lib.tokenization._fast.training import fast_merges
from lessons_lib.tokenization._writing.alphabet import unspell
from lessons_lib.tokenization._writing.saving import BPESpec
from lessons_lib.tokenization.merging import Pair


def new_merges(spec: BPESpec, words: Mapping[tuple[bytes, ...], int]) -> Iterator[Pair]:
    """The next merges for `words`, which are in `spec`'s tokens. Each makes a token that is new."""
    # A file keeps one id for each spelling, and plain text must never merge into a special token.
    taken = {*spec.vocab, *(unspell(token.content) for token in spec.added_tokens)}
    taken |= {token.content.encode() for token in spec.added_tokens}
    passed_over: set[bytes] = set()
    for left, right in fast_merges(words):
        if left + right in taken or left in passed_over or right in passed_over:
            passed_over.add(left + right)
        else:
            taken.add(left + right)
            yield left, right


def with_merges(spec: BPESpec, merges: list[Pair], first_id: int) -> BPESpec:
    """`spec` with `merges` after its own, and their tokens numbered from `first_id`."""
    tokens = {left + right: token_id for token_id, (left, right) in enumerate(merges, first_id)}
    # `tokenizers` renumbers an added token that model.vocab lacks, to follow the last one there.
    numbered = {*spec.vocab.values(), *spec.other_entries.values()}
    pinned = {token.content: token.id for token in spec.added_tokens if token.id not in numbered}
    return replace(
        spec,
        vocab=spec.vocab | tokens,
        merges=(*spec.merges, *merges),
        other_entries=spec.other_entries | pinned,
    )
