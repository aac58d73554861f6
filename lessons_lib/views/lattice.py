"""A word's lattice: every piece that fits, as a box over the characters that it spells."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from math import exp, log, prod

from lessons_lib._checks import positive_number, string
from lessons_lib._language import tr
from lessons_lib.tokenization.trie import build_trie
from lessons_lib.tokenization.unigram_plain import Lattice, all_cuts, best_cut, build_lattice
from lessons_lib.views._shapes import box, dot, line, signed, words
from lessons_lib.views.blocks import table
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, svg, titled
from lessons_lib.views.palette import GREY, ORANGE, SKY, tint

MAX_CHARACTERS = 12
LANE, TOP, MARGIN, WIDTH = 27, 24, 130, 720  # pixels


def lattice_view(
    word: str, values: Mapping[str, float], *, logs: bool = False, title: str | None = None
) -> Html:
    """The best cut is orange. `values` are the pieces' probabilities or, with `logs`, scores."""
    values = _fitting(word, values)
    scores = values if logs else {p: log(positive_number(p, v)) for p, v in values.items()}
    lattice = build_lattice(build_trie(enumerate(scores)), word)
    cut, lanes = best_cut(lattice, scores), _lanes(lattice)
    lit = set(pairwise(accumulate(map(len, cut), initial=0)))
    step = min(WIDTH // max(len(word), 1), 150)
    bottom = TOP + LANE * len(lanes) + 8

    def number(score: float) -> str:
        return signed(score, 1) if logs else f"{exp(score):.3g}"

    shapes = [words(0, 9, tr("Position"), anchor="start")]
    shapes.append(words(0, bottom + 18, tr("Best so far"), anchor="start"))
    for position in range(len(word) + 1):
        x = MARGIN + step * position
        best = sum(scores[piece] for piece in best_cut(lattice[: position + 1], scores))
        shapes += [words(x, 9, position), line(x, bottom - 10, x, bottom, GREY, 0.8)]
        for row, lane in enumerate(lanes):  # a rule that passes behind the boxes
            if not any(start < position < end for start, end in lane):
                y = TOP + LANE * row - 2
                shapes.append(line(x, y, x, y + LANE, GREY, 0.8))
        shapes += [dot(x, bottom, 3, "currentColor"), words(x, bottom + 18, number(best), size=12)]
    for row, lane in enumerate(lanes):
        for start, end in lane:
            x, y, piece = MARGIN + step * start, TOP + LANE * row, word[start:end]
            fill, edge = (tint(ORANGE, 0.45), ORANGE) if (start, end) in lit else (tint(SKY), None)
            width = step * len(piece)
            shapes.append(box(x + 2, y, width - 4, LANE - 4, fill, rx=5, stroke=edge))
            label = f"{visible(piece)}\u2002{number(scores[piece])}"
            shapes.append(words(x + width / 2, y + 11, label, size=14 if width > 70 else 11))
    summary = tr("The best cut is {cut}", cut=_joined(cut))
    drawing = svg(MARGIN + step * len(word) + 36, bottom + 28, *shapes, label=summary)
    return titled(title or summary, drawing)


def cuts_table(
    word: str, probabilities: Mapping[str, float], *, top: int = 10, title: str | None = None
) -> Html:
    """The `top` likeliest cuts of `word`, with their probabilities and their shares of the sum."""
    pieces = {p: positive_number(p, v) for p, v in _fitting(word, probabilities).items()}
    chances = {tuple(cut): prod(map(pieces.__getitem__, cut)) for cut in all_cuts(word, pieces)}
    scores = {piece: log(probability) for piece, probability in pieces.items()}
    best = tuple(best_cut(build_lattice(build_trie(enumerate(scores)), word), scores))
    # Viterbi's choice leads a tie, as it is the one that the lattice lights.
    ranked = sorted(chances, key=lambda cut: (cut != best, -chances[cut]))
    total = sum(chances.values())
    rows = [
        [
            _joined(list(cut)),
            len(cut),
            " × ".join(f"{pieces[piece]:.3g}" for piece in cut)
            + f" = {chances[cut]:.3g}" * (len(cut) > 1),
            chances[cut] / total,
        ]
        for cut in ranked[:top]
    ]
    headers = [tr("Cut"), tr("Tokens"), tr("Probability"), tr("Share")]
    summary = tr("Cuts: {n:,}. Their probabilities add up to {sum:.3g}", n=len(ranked), sum=total)
    return table(headers, rows, title=title or summary, marked=[0], digits=4)


def _fitting(word: str, values: Mapping[str, float]) -> dict[str, float]:
    """The pieces that occur in `word`, of a vocabulary that may be large."""
    if len(string("word", word)) > MAX_CHARACTERS:
        raise ValueError(tr("Use a word of at most {most} characters.", most=MAX_CHARACTERS))
    if lacking := [character for character in word if character not in values]:
        raise ValueError(tr("“{character}” is not a piece here.", character=visible(lacking[0])))
    parts = (word[start:end] for end in range(len(word) + 1) for start in range(end))
    return {part: values[part] for part in parts if part in values}


def _lanes(lattice: Lattice) -> list[list[tuple[int, int]]]:
    """Each piece's start and end, in rows where none overlap. Short pieces come first."""
    spans = [(end - len(piece), end) for end, pieces in enumerate(lattice) for piece in pieces]
    lanes: list[list[tuple[int, int]]] = []
    for start, end in sorted(spans, key=lambda span: (span[1] - span[0], span[0])):
        free = (lane for lane in lanes if all(end <= a or b <= start for a, b in lane))
        if (lane := next(free, None)) is None:
            lanes.append(lane := [])
        lane.append((start, end))
    return lanes


def _joined(cut: list[str]) -> str:
    return " | ".join(map(visible, cut))
