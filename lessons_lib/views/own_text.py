"""Which text the learner has chosen, and how it was read."""

from lessons_lib._language import tr, trn
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, code, faint, note, stack

PREVIEW_CHARACTERS = 160


def text_summary(text: str, name: str, encoding: str | None, notice: str | None = None) -> Html:
    """The text's name, size and beginning. `encoding` is None for a text that was no file."""
    size = trn("{n:,} character", "{n:,} characters", len(text))
    words = text[:PREVIEW_CHARACTERS].split(" ")
    preview = code(" ".join(map(visible, words)) + " …" * (len(text) > PREVIEW_CHARACTERS))
    if not text:
        empty = tr("Using {name}. It is empty, so there is nothing to learn from.", name=name)
        return note(empty, kind="problem")
    if encoding is None:
        return stack(note(tr("Using {name}: {size}.", name=name, size=size)), preview)
    found = tr("Using {name}: {size}, read as {encoding}.", name=name, size=size, encoding=encoding)
    advice = tr("Garbled? Name the encoding above. If it reads well, run the cells below.")
    doubts = [note(notice, kind="problem")] if notice else []
    return stack(note(found, kind="good"), *doubts, preview, faint(advice))
