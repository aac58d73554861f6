"""The Unigram tokenizer, and its training: checked, tuned, and with special tokens."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby, islice, pairwise
from reprlib import repr as brief

import numpy as np
import regex
from numpy.typing import NDArray

from lessons_lib._arrays import Floats, checked_rng
from lessons_lib._checks import entrance_to, finite_number, whole_number
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization import unigram_plain as plain
from lessons_lib.tokenization._fast.counting import count_pieces
from lessons_lib.tokenization._fast.lattices import ArrayTrie, Lattices
from lessons_lib.tokenization._fast.merging_heap import check_piece_size
from lessons_lib.tokenization._fast.unigram_training import learn_scores
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken, checked_documents
from lessons_lib.tokenization._pipeline.base import Segments
from lessons_lib.tokenization._pipeline.spelled import BYTE_TOKENS, SpelledSpec, SpelledTokenizer
from lessons_lib.tokenization._writing.saving import unigram_document
from lessons_lib.tokenization.patterns import WORDS, split_by
from lessons_lib.tokenization.training import (
    Progress,
    check_progress,
    untrained_bpe,
)

BATCH = 1 << 17  # pieces at a time, and characters in one set of lattices
LONG_PIECE = 1_000  # characters; even one such piece is quicker in arrays
UNKNOWN_PENALTY = 10.0  # below the lowest score, as in SentencePiece
MAX_ALPHA = 1e6


class UnigramTokenizer(SpelledTokenizer):
    """Gives each piece its likeliest cut. Get one from `load_tokenizer` or `train_unigram`."""

    def __init__(self, spec: SpelledSpec) -> None:
        super().__init__(spec)
        self.unknown_id = self._model["unk_id"]
        scores = [_as_tokenizers_reads(score) for _, score in self._model["vocab"]]
        self._unknown = len(scores)  # stands for any character that is no token
        self._scores = [*scores, min(scores) - UNKNOWN_PENALTY]
        by_length = sorted(filter(None, self._vocab), key=len)
        self._longest_to = {token[-1]: len(token) for token in by_length}  # by the last character
        self._plain_vocab = {t: i for t, i in self._vocab.items() if t not in self._special_ids}
        self._usable = {allow: np.ones(len(scores), bool) for allow in (False, True)}
        self._usable[False][[self._vocab[t] for t in self._special_ids if t in self._vocab]] = False

    def __repr__(self) -> str:
        return tr("<UnigramTokenizer of {size:,} tokens>", size=self._size)

    @property
    def scores(self) -> dict[str, float]:
        """A new dict of each ordinary token's log-probability. A space is a space, not `▁`."""
        others = {*self._special_ids, *(BYTE_TOKENS if self.has_byte_tokens else ())}
        return {
            token.replace(self._spec.mark, " "): self._scores[i]
            for token, i in self._vocab.items()
            if token not in others and i != self.unknown_id
        }

    @entrance_to(plain.best_cut, plain.build_lattice, tuned=Lattices.best_cuts)
    def encode(self, text: str, *, allow_special: bool = False) -> list[int]:
        """The ids of `text`, with no `<s>` or `</s>` added.

        Special tokens are plain text unless `allow_special` is true.
        """
        return self._encode(text, allow_special)

    @entrance_to(plain.sample_cut, plain.forward_sums, tuned=Lattices.sampled_cuts)
    def sample(self, text: str, *, rng: np.random.Generator, alpha: float = 1.0) -> list[int]:
        """The ids of a cut of `text`, drawn in proportion to its probability ** `alpha`.

        At 0 every cut is as likely as any other, and a large `alpha` all but gives `encode`'s.
        """
        checked_rng(rng)
        if not 0 <= (alpha := finite_number("alpha", alpha)) <= MAX_ALPHA:
            message = for_later("alpha must be from 0 to {most:,.0f}, not {alpha:g}")
            raise ValueError(tr(message, most=MAX_ALPHA, alpha=alpha))
        pieces = list(self._pieces(self._segments(text, False)))
        cuts = self._cuts([piece for piece in pieces if isinstance(piece, str)], False, rng, alpha)
        return [i for piece in pieces for i in ([piece] if isinstance(piece, int) else next(cuts))]

    def _encode_long(self, segments: Segments, allow_special: bool) -> list[int]:
        ids: list[int] = []
        seen: dict[str | int, list[int]] = {t.id: [t.id] for t in self._added_tokens}
        pieces = self._pieces(segments)
        while batch := list(islice(pieces, BATCH)):
            new = [str(piece) for piece in dict.fromkeys(batch) if piece not in seen]
            seen.update(zip(new, self._cuts(new, allow_special)))
            ids += chain.from_iterable(map(seen.__getitem__, batch))
        return ids

    def _encode_piece(self, allow_special: bool, piece: str) -> list[int]:
        """Viterbi's algorithm, with no lattice: a dict says which substrings are tokens."""
        if len(piece) > LONG_PIECE:
            return next(self._cuts([piece], allow_special))
        vocab, scores = self._vocab if allow_special else self._plain_vocab, self._scores
        best, last = [0.0], [(0, 0)]  # at each position: the score, and its token's start and id
        for end, character in enumerate(piece, 1):
            way = end - 1, vocab.get(character, self._unknown)
            most = best[-1] + scores[way[1]]
            for start in range(end - 2, max(end - self._longest_to.get(character, 0), 0) - 1, -1):
                token_id = vocab.get(piece[start:end])
                if token_id is not None and (score := best[start] + scores[token_id]) >= most:
                    most, way = score, (start, token_id)  # a tie goes to the longest
            best.append(most)
            last.append(way)
        parts, ids, end = [], [], len(piece)
        while end:
            start, token_id = last[end]
            parts.append(piece[start:end])
            ids.append(token_id)
            end = start
        known = self._unknown not in ids and self.unknown_id not in ids
        return ids[::-1] if known else self._fall_back(parts[::-1], ids[::-1])

    def _cuts(
        self,
        pieces: Sequence[str],
        allow_special: bool,
        rng: np.random.Generator | None = None,
        alpha: float = 1.0,
    ) -> Iterator[list[int]]:
        """Each piece's ids, from arrays: its best cut or, with `rng`, a sampled one."""
        trie, scores, int_objects = self._arrays
        batch_of = np.fromiter(map(len, pieces), np.intp).cumsum() // BATCH
        bounds = np.diff(batch_of, prepend=-1, append=-1).nonzero()[0]
        for batch in (pieces[first:last] for first, last in pairwise(bounds)):
            check_piece_size(len(max(batch, key=len).encode()))
            lattices = Lattices.of(batch, trie, self._usable[allow_special])
            edges = (
                lattices.sampled_cuts(scores * alpha, rng) if rng else lattices.best_cuts(scores)
            )
            ids, ends = int_objects.take(lattices.ids.take(edges)).tolist(), lattices.ends[edges]
            sizes = (ends - lattices.starts[edges]).tolist()
            stops = ends.searchsorted(lattices.word_ends, "right").tolist()
            for piece, first, last in zip(batch, [0, *stops], stops):
                row = ids[first:last]
                if self._unknown in row or self.unknown_id in row:
                    places = accumulate(sizes[first:last], initial=0)
                    row = self._fall_back([piece[a:b] for a, b in pairwise(places)], row)
                yield row

    @cached_property
    def _arrays(self) -> tuple[ArrayTrie, Floats, NDArray[np.object_]]:
        int_objects = np.arange(len(self._scores)).astype(object)  # shared, to keep the lists small
        spellings = self._spellings.items()
        tokens = [token if self._vocab[token] == i else "" for i, token in spellings]
        return ArrayTrie(tokens), np.array(self._scores), int_objects

    def _fall_back(self, parts: list[str], ids: list[int]) -> list[int]:
        """Each run of unknown characters becomes its bytes, or else one unknown token."""
        result: list[int] = []
        unknown, vocab = (self._unknown, self.unknown_id), self._vocab
        for is_unknown, group in groupby(zip(parts, ids), lambda token: token[1] in unknown):
            texts, run = zip(*group)
            if not is_unknown or run == (self.unknown_id,):  # the text may spell "<unk>" itself
                result += run
                continue
            text = "".join(texts)
            spelled = [BYTE_TOKENS[byte] for byte in text.encode()]
            if self._model["byte_fallback"] and all(token in vocab for token in spelled):
                result += [vocab[token] for token in spelled]
            elif self.unknown_id is not None:
                result.append(self.unknown_id)
            else:
                message = for_later("this vocabulary has no token for {text}, and no unknown token")
                raise ValueError(tr(message, text=brief(text)))
        return result


def _as_tokenizers_reads(score: float) -> float:
    """It divides a number's digits by a power of ten, and that last bit can decide a tie."""
    whole, _, decimals = repr(float(score)).partition(".")
    return int(whole + decimals) / 10.0 ** len(decimals) if decimals.isdigit() else score


@entrance_to(plain.em_step, plain.expected_counts, plain.removal_costs, tuned=learn_scores)
def train_unigram(
    text: str | Iterable[str],
    vocab_size: int,
    *,
    special_tokens: Iterable[str] = (),
    progress: Progress | None = None,
) -> UnigramTokenizer:
    """A Unigram tokenizer learned from `text`: a str, or an iterable of documents.

    Its `vocab_size` ids are the 256 bytes, `<unk>`, the learned pieces from the likeliest down,
    and then `special_tokens`. It changes nothing in a text, and spells in bytes any character that
    it lacks, so every text comes back exactly. If too few substrings occur twice, the vocabulary
    is smaller and a warning says so. `progress(done, total)` is called after each round.

    >>> tokenizer = train_unigram("low lower lowest, slow slower slowest", 268)
    >>> tokenizer.decode(tokenizer.encode("slower 봄"))
    'slower 봄'
    """
    specials = _checked_specials(special_tokens)
    fixed = [*BYTE_TOKENS, "<unk>"]  # `tokenizers` needs an unknown token, though none is given out
    last = [token for token in specials if token not in fixed]
    smallest = len(fixed) + len(last)
    size = whole_number("vocab_size", vocab_size, at_least=smallest) - smallest
    check_progress(progress)

    words = count_pieces(checked_documents(text), special_tokens=specials, pattern=WORDS)
    learned = learn_scores(words, size, progress)
    if len(learned) < size:
        message = for_later(
            "the text has only {found:,} pieces to offer, not {size:,}, "
            "so the vocabulary is smaller than asked for; more text would give more"
        )
        warnings.warn(tr(message, found=len(learned), size=size), stacklevel=2)
    # Multiples of 1/4096 are written, read and added up exactly, by any program.
    scores = dict.fromkeys(fixed, 0.0) | {p: round(s * 4096) / 4096 for p, s in learned.items()}
    scores |= dict.fromkeys(last, 0.0)
    vocab = {token: token_id for token_id, token in enumerate(scores)}
    added, step = [AddedToken(vocab[token], token) for token in specials], split_by(WORDS)
    document = unigram_document(scores, vocab["<unk>"], added, step)
    return UnigramTokenizer(SpelledSpec(document, added, [step]))


def _checked_specials(special_tokens: Iterable[str]) -> list[str]:
    specials = list(untrained_bpe(special_tokens).special_tokens)
    if clashing := [token for token in specials if regex.fullmatch("<0x[0-9A-Fa-f]{2}>", token)]:
        message = for_later("special_tokens holds {clashing!r}, which is spelled like a byte token")
        raise ValueError(tr(message, clashing=clashing[0]))
    return specials
