"""Change the probabilities of a few pieces, and watch a word's best cut move."""

from collections.abc import Mapping
from reprlib import repr as brief

from lessons_lib._checks import string
from lessons_lib._language import for_later, tr
from lessons_lib.views.labels import visible
from lessons_lib.views.lattice import cuts_table, lattice_view
from lessons_lib.views.markup import Html, stack
from lessons_lib.widgets._explorer import Explorer, slider, text_box

MAX_PIECES = 9
LEAST = 0.01
CUTS_SHOWN = 4


def lattice_widget(word: str, probabilities: Mapping[str, float]) -> Explorer:
    """The lattice of `word`, which the learner can edit, with a slider for each piece."""
    if not 0 < len(probabilities) <= MAX_PIECES:
        message = for_later(
            "probabilities must be a dict of 1 to {most} pieces, not {probabilities}"
        )
        raise ValueError(tr(message, most=MAX_PIECES, probabilities=brief(probabilities)))
    names = {f"piece_{i}": string(tr("each piece"), piece) for i, piece in enumerate(probabilities)}

    def draw(word: str, **sliders: float) -> Html:
        if not word:
            raise ValueError(tr("Type a word."))
        now = {names[name]: probability for name, probability in sliders.items()}
        return stack(lattice_view(word, now), cuts_table(word, now, top=CUTS_SHOWN))

    controls = {"word": text_box(tr("Word"), word)}
    for name, piece in names.items():
        if not LEAST <= (probability := float(probabilities[piece])) <= 1:
            message = for_later("probabilities must be from {least} to 1, not {probability}")
            raise ValueError(tr(message, least=LEAST, probability=probability))
        controls[name] = slider(visible(piece), probability, LEAST, 1.0, 0.01)
    return Explorer(draw, controls, height=350)
