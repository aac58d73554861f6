"""Step through BPE's merges: as training learns them, and as encoding replays them."""

from collections import ChainMap
from collections.abc import Callable
from functools import lru_cache, partial

from lessons_lib._checks import string, whole_number
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._kinds.character_bpe import CharacterBPETokenizer
from lessons_lib.tokenization.bpe import BPETokenizer
from lessons_lib.tokenization.merging import rank_steps
from lessons_lib.tokenization.protocol import Tokenizer, after_a_space
from lessons_lib.tokenization.subwords import (
    apply_merges,
    count_words,
    split_words,
    subword_vocabulary,
)
from lessons_lib.tokenization.training_plain import MergeStep, merge_steps
from lessons_lib.tokenization.unigram import UNKNOWN_PENALTY, UnigramTokenizer
from lessons_lib.views import lattice
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, faint, stack
from lessons_lib.views.merges import merge_state, training_state
from lessons_lib.widgets._explorer import Explorer, choice, slider, text_box, tick_box

MAX_CHARACTERS = 300
MAX_LETTERS = 40

Frames = Callable[[str], list[Callable[[], Html]]]  # for a piece, a way to draw each step


def merge_slider_widget(text: str, merges: int = 1) -> Explorer:
    """Train on `text`, which the learner can edit, and open after `merges` merges."""

    @lru_cache(maxsize=2)
    def train(text: str, ties: str) -> list[MergeStep[str]]:
        return list(merge_steps(count_words(text[:MAX_CHARACTERS]), ties=ties))

    def draw(text: str, merges: int, ties: str) -> Html:
        steps, kept = train(text, ties), text[:MAX_CHARACTERS]
        pairs = [step.pair for step in steps[:merges]]
        tokens = [token for word in split_words(kept) for token in apply_merges(word, pairs)]
        upcoming = steps[merges] if merges < len(steps) else None
        size = len(subword_vocabulary(count_words(kept), pairs))
        view = training_state(tokens, steps[:merges], upcoming, size)
        cut = faint(tr("Only the first {n} characters are used here.", n=MAX_CHARACTERS))
        return view if kept == text else stack(cut, view)

    rules = {tr("the greatest pair"): "greatest", tr("the first pair seen"): "first"}
    controls = {
        "text": text_box(tr("Text"), text, rows=2),
        "merges": slider(tr("Merges"), merges, 0, MAX_CHARACTERS),
        "ties": choice(tr("Ties go to"), rules),
    }
    maxima = {"merges": lambda text, merges, ties: len(train(text, ties))}
    return Explorer(draw, controls, height=380, maxima=maxima)


def merge_stepper_widget(tokenizer: Tokenizer, word: str, *, merges: int = 0) -> Explorer:
    """Replay `tokenizer`'s merges on `word`, which the learner can edit, opening after `merges`.

    A Unigram tokenizer has no merges. Its steps are Viterbi's: one for each character.
    """
    if isinstance(tokenizer, UnigramTokenizer):
        label, letters = tr("Characters read"), lattice.MAX_CHARACTERS - 1
        frames = _viterbi_frames(tokenizer)
    elif isinstance(tokenizer, BPETokenizer | CharacterBPETokenizer):
        label, letters, frames = tr("Merges made"), MAX_LETTERS, _merge_frames(tokenizer)
    else:
        message = for_later("tokenizer must be a BPETokenizer or a Unigram one, not {tokenizer!r}")
        raise ValueError(tr(message, tokenizer=tokenizer))

    def pieces(word: str, space: bool) -> list[str]:
        if space:
            return tokenizer.pieces(after_a_space(tokenizer, word)) or [""]
        first, *rest = tokenizer.pieces(word) or [""]
        return [first if word.startswith(" ") else first.removeprefix(" "), *rest]

    def first_piece(word: str, space: bool) -> str:
        return pieces(word[:letters], space)[0][: letters + 1]  # a normalizer may lengthen it

    def draw(word: str, space: bool, done: int) -> Html:
        view = frames(piece := first_piece(word, space))[done]()
        if [piece] != pieces(word, space):
            cut = tr("Cut off after {piece}: this shows one short piece.", piece=visible(piece))
            return stack(view, faint(cut))
        return view

    controls = {
        "word": text_box(tr("Word"), string("word", word).removeprefix(" ")),
        "space": tick_box(tr("With a space before it"), word.startswith(" ")),
        "done": slider(label, whole_number("merges", merges, at_least=0), 0, merges),
    }
    maxima = {"done": lambda word, space, done: len(frames(first_piece(word, space))) - 1}
    return Explorer(draw, controls, height=340, maxima=maxima)


def _merge_frames(tokenizer: BPETokenizer | CharacterBPETokenizer) -> Frames:
    specials = {tokenizer.token_bytes(i): i for i in tokenizer.special_tokens.values()}
    ids, ranks = specials | tokenizer.vocab, tokenizer.merge_ranks  # with the unknown token

    def frames(piece: str) -> list[Callable[[], Html]]:
        tokenizer.encode(piece)  # refuses a byte that the vocabulary lacks
        start = piece.encode() if isinstance(tokenizer, BPETokenizer) else tokenizer.symbols(piece)
        steps = list(rank_steps(start, ranks))
        return [partial(merge_state, start, steps, n, ranks, ids) for n in range(len(steps) + 1)]

    return frames


def _viterbi_frames(tokenizer: UnigramTokenizer) -> Frames:
    scores = tokenizer.scores
    unknown = min(scores.values(), default=0) - UNKNOWN_PENALTY

    def frames(piece: str) -> list[Callable[[], Html]]:
        known = ChainMap(scores, dict.fromkeys(piece, unknown))
        draw = partial(lattice.lattice_view, values=known, logs=True)
        start = partial(faint, tr("Move the slider to read the word, one character at a time."))
        return [start, *(partial(draw, piece[:end]) for end in range(1, len(piece) + 1))]

    return frames
