"""Unigram training in NumPy: `em_step` and `removal_costs`, round after round.

The lattices are built once, from all the candidates. Pruning a piece only takes its edges out.
"""

from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np
import regex

from lessons_lib._arrays import Floats
from lessons_lib.tokenization._fast.lattices import GAP, laid_out
from lessons_lib.tokenization._fast.shared_lattices import PieceLattices, Substrings, WordLattices

LONGEST_PIECE = 16  # characters, as in SentencePiece
LONGEST_WORD = 200  # characters; a longer one is learned from in parts
MOST_CANDIDATES = 1_000_000
KEPT_EACH_ROUND = 0.9
EM_STEPS = 2  # in each round
TOKEN_PRICE = 30.0  # in pruning, off every token's score; the result needs 2 to 3% fewer tokens
CHARACTER_SHARE = 0.75  # of the pieces, at most
LEAST_COUNT = 0.1  # no piece is taken for rarer than this, so that its score stays finite


def learn_scores(
    word_counts: Mapping[str, int], size: int, progress: Callable[[int, int], object] | None
) -> dict[str, float]:
    """At most `size` pieces and their log-probabilities, the likeliest first."""
    characters = _common_characters(word_counts, size)
    if not characters:
        return {}
    substrings = Substrings(_spelled_with(characters, word_counts), LONGEST_PIECE)
    # The candidates: the characters, and then the substrings that cover most text.
    counts, lengths = substrings.counts, substrings.lengths
    order = np.lexsort([-lengths * counts, lengths > 1])
    order = order[: len(characters) + max(MOST_CANDIDATES, size)]
    alive, scores = np.zeros(len(counts), bool), np.zeros(len(counts))
    alive[order], scores[order] = True, _scores(counts[order])
    text, own = WordLattices(substrings, alive), PieceLattices(substrings, alive)

    sizes = [len(order)]
    while sizes[-1] > size:
        spare = sizes[-1] - len(characters)
        sizes.append(max(size, len(characters) + int(spare * KEPT_EACH_ROUND)))
    for done, kept in enumerate(sizes, 1):
        if kept < len(order):
            costs = own.removal_costs(scores - TOKEN_PRICE, order)
            alive[order[np.argsort(-costs, kind="stable")[kept:]]] = False
            order = order[alive[order]]
            text.keep(alive)
            own.keep(alive)
        for _ in range(EM_STEPS):
            scores[order] = _scores(np.maximum(text.expected_counts(scores)[order], LEAST_COUNT))
        if progress is not None:
            progress(done, len(sizes))
    likeliest = order[np.argsort(-scores[order], kind="stable")]
    return {substrings[i]: float(scores[i]) for i in likeliest}


def _scores(counts: Floats) -> Floats:
    scores: Floats = np.log(counts) - np.log(counts.sum())
    return scores


def _common_characters(word_counts: Mapping[str, int], size: int) -> str:
    """The characters that are never pruned. The others will be spelled in bytes."""
    points, lengths = laid_out(list(word_counts))
    weights = np.repeat(list(word_counts.values()), lengths + 1)
    counts = np.bincount(points[points != GAP], weights[points != GAP])
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return "".join(map(chr, ranked[: int(np.ceil(size * CHARACTER_SHARE))]))


def _spelled_with(characters: str, word_counts: Mapping[str, int]) -> dict[str, int]:
    """The stretches of the words that hold only `characters`, sorted to ignore their order."""
    known = "".join(map(regex.escape, characters))
    stretch, is_known = regex.compile(f"[{known}]{{1,{LONGEST_WORD}}}"), set(characters).issuperset
    words: Counter[str] = Counter()
    for word, count in word_counts.items():
        for part in (
            [word] if len(word) <= LONGEST_WORD and is_known(word) else stretch.findall(word)
        ):
            words[part] += count
    return dict(sorted(words.items()))
