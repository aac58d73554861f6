"""A language model made by counting which token follows which."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib._checks import ids_to_read, positive_number, string, token_ids, whole_number
from lessons_lib._language import for_later, tr
from lessons_lib.models._counts import Counts
from lessons_lib.text import load_stories
from lessons_lib.tokenization import BPETokenizer, Tokenizer, learn_merges
from lessons_lib.tokenization.patterns import split_text

__all__ = ["NGramModel"]

END_TOKEN = "<|endoftext|>"
NO_END_TOKEN = for_later("tokenizer must have the special token {token}, to end texts with")
STORY_MERGES = 2000
_MAX_SCRIPTS = 1000  # the names of Unicode's letters begin with some 200 words


class Context(NamedTuple):
    """All that the model remembers of a text."""

    # Of the latest letter, such as "HANGUL". Languages share their punctuation, so without this
    # a story would change language after a full stop, a line end and a quotation mark.
    script: int  # its number in the model, and 0 before any letter
    ids: tuple[int, ...]  # the latest first


class NGramModel:
    """Predicts a token from the `order` - 1 before it, by what followed them in `texts`.

    It backs off: the guess made from one token less is mixed in, as if it had been seen `backoff`
    times, and so on down to a guess that all tokens are alike. So nothing is impossible, and any
    text has a finite loss. Each writing system has counts of its own, so one model can hold
    English and Korean. The tokenizer must have the special token `<|endoftext|>`, which is
    counted before and after each text. `allow_special` is passed to its `encode`.

    >>> letters = BPETokenizer.from_merges([], special_tokens=["<|endoftext|>"])
    >>> model = NGramModel(letters, ["banana"], order=2)
    >>> model.followers(letters.encode("a")) == {ord("n"): 2, model.end_id: 1}
    True
    """

    # Counting needs no limit. This one keeps `logits` of a whole context to a few hundred MB.
    context_length = 16_384

    def __init__(
        self,
        tokenizer: Tokenizer,
        texts: Iterable[str],
        *,
        order: int = 4,
        backoff: float = 0.2,
        allow_special: bool = False,
    ) -> None:
        self.tokenizer = tokenizer
        self.order = whole_number("order", order)
        self.backoff = positive_number("backoff", backoff)
        if len(end_ids := tokenizer.encode(END_TOKEN, allow_special=True)) != 1:
            raise ValueError(tr(NO_END_TOKEN, token=END_TOKEN))
        self.end_id = end_ids[0]
        self._script_numbers = {"": 0}
        self._scripts = {self.end_id: 0}  # of each token met so far
        ids = [self.end_id]
        for text in [texts] if isinstance(texts, str) else texts:
            ids += tokenizer.encode(string(tr("each of texts"), text), allow_special=allow_special)
            ids.append(self.end_id)
        stream = np.array(ids)
        size = max(tokenizer.vocab_size, _MAX_SCRIPTS)
        self._counts = Counts(self._contexts(stream[:-1]), stream[1:], size)

    def followers(self, ids: Sequence[int]) -> Counter[int]:
        """How often each token followed the last `order` - 1 of `ids`; empty if they are new."""
        context = self._after(self._opening(), token_ids(ids, self.tokenizer.vocab_size))
        seen = list(self._counts.along([context.script, *context.ids]))
        if len(seen) < self.order:
            return Counter()
        followers, counts = seen[-1]
        return Counter(dict(zip(followers.tolist(), counts.tolist())))

    def logits(self, ids: Sequence[int]) -> Floats:
        """[len(ids), vocabulary], float32: the log-probabilities of the token after each id."""
        ids = ids_to_read(ids, self.tokenizer.vocab_size, self.context_length)
        rows = np.empty((len(ids), self.tokenizer.vocab_size), dtype=np.float32)
        context = self._opening()
        for position, token_id in enumerate(ids):
            context = self._after(context, [token_id])
            rows[position] = self._log_probs(context)
        return rows

    def start(self) -> "NGramRun":
        """Begin a text, to be fed piece by piece."""
        return NGramRun(self)

    def __repr__(self) -> str:
        return tr(
            "<{order}-gram model of {vocab_size:,} tokens>",
            order=self.order,
            vocab_size=self.tokenizer.vocab_size,
        )

    def _log_probs(self, context: Context) -> Floats:
        probs = np.full(self.tokenizer.vocab_size, 1 / self.tokenizer.vocab_size)
        for followers, counts in self._counts.along([context.script, *context.ids]):
            probs *= self.backoff
            probs[followers] += counts
            probs /= probs.sum()
        # A long context of a high order could otherwise round a probability down to zero.
        return np.asarray(np.log(np.maximum(probs, np.finfo(float).tiny)), dtype=np.float32)

    def _opening(self) -> Context:
        return Context(0, (self.end_id,) * (self.order - 1))

    def _after(self, context: Context, ids: Iterable[int]) -> Context:
        for token_id in ids:
            if token_id == self.end_id:
                context = self._opening()
                continue
            script = self._script_of(token_id) or context.script
            context = Context(script, (token_id, *context.ids)[:-1])
        return context

    def _contexts(self, ids: Integers) -> Iterator[Integers]:
        """What `_after` gives after each of `ids`, by columns. The first id is the end token."""
        script_of = np.zeros(self.tokenizer.vocab_size, np.int64)
        met = np.flatnonzero(np.bincount(ids))
        script_of[met] = [self._script_of(token_id) for token_id in met.tolist()]
        scripts, at_end = script_of[ids], ids == self.end_id
        latest_letter = np.maximum.accumulate(np.arange(len(ids)) * (at_end | (scripts > 0)))
        yield scripts[latest_letter]
        for _ in range(self.order - 1):
            yield ids
            ids = np.where(at_end, self.end_id, np.roll(ids, 1))

    def _script_of(self, token_id: int) -> int:
        if token_id not in self._scripts:
            name, numbers = _script(self.tokenizer.decode([token_id])), self._script_numbers
            self._scripts[token_id] = numbers.setdefault(name, len(numbers))
        return self._scripts[token_id]


class NGramRun:
    """One text in progress. It needs no cache, only the last few ids."""

    def __init__(self, model: NGramModel) -> None:
        self._model = model
        self._context = model._opening()
        self._length = 0

    def feed(self, ids: Sequence[int]) -> Floats:
        """Read `ids`, and give the logits of the next token."""
        model = self._model
        ids = ids_to_read(ids, model.tokenizer.vocab_size, model.context_length, self._length)
        self._length += len(ids)
        self._context = model._after(self._context, ids)
        return model._log_probs(self._context)


@cache
def story_model() -> NGramModel:
    """The 4-gram model of the shipped stories, English and Korean together; built once."""
    stories = load_stories("english") + load_stories("korean")
    return NGramModel(whole_character_tokenizer(stories, STORY_MERGES), stories)


def whole_character_tokenizer(texts: Sequence[str], num_merges: int) -> BPETokenizer:
    """Byte-level BPE whose first merges put every character of `texts` together.

    So no token of those texts is part of a character, and a model that follows its counts writes
    whole characters. Any other text can still be spelled in bytes.
    """
    pieces = Counter(piece for text in texts for piece in split_text(text))
    characters = sorted({character.encode() for piece in pieces for character in piece})
    spelling = dict.fromkeys(
        (character[:cut], character[cut:end])
        for character in characters
        for cut, end in pairwise(range(1, len(character) + 1))
    )
    words = {tuple(map(str.encode, piece)): count for piece, count in pieces.items()}
    merges = [*spelling, *learn_merges(words, num_merges)]
    return BPETokenizer.from_merges(merges, special_tokens=[END_TOKEN])


def _script(text: str) -> str:
    """The writing system of the last letter, such as "LATIN"; "" if there is no letter."""
    letter = next(filter(str.isalpha, reversed(text)), None)
    return unicodedata.name(letter, "").partition(" ")[0] if letter else ""
