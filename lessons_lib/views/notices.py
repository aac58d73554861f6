"""What a cell says of its own work: how far it has got, and what it had to leave out."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from lessons_lib._browser import downloads
from lessons_lib._browser.bars import tqdm
from lessons_lib._language import tr
from lessons_lib.hub import COURSE_FILES
from lessons_lib.views.download_offer import download_offer
from lessons_lib.views.markup import note, prose, show, tag

Loaded = TypeVar("Loaded")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Shows a bar, and gives the function `progress(done, total)` that moves it.

    Work that ends early has not failed: its bar is full, and its warnings are shown as notes.
    """

    def progress(done: float, total: float) -> None:
        if total != bar.total:
            bar.reset(total)
        bar.update(done - bar.n)

    with (
        tqdm(desc=label, total=1, bar_format="{desc} {bar} {n:,} / {total:,}") as bar,
        warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught,
    ):
        yield progress
        progress(bar.n, bar.n)
    for warning in caught:
        show(note(warning.message))


def left_out(section: str, remedy: str) -> None:
    """Say that `section` did not run, and how to get it."""
    show(note(tag("b", tr("Left out:")), f" {section}. ", prose(remedy)))


def load_or_skip(load: Callable[[str], Loaded], source: str, *, section: str) -> Loaded | None:
    """`load(source)`; or, where it cannot be fetched, None and a note with `section` and why.

    In a browser nothing is fetched unasked: the note has a button that does so.
    """
    try:
        with downloads.reporting_to(None):
            return load(source)
    except downloads.NotRequestedError:
        show(download_offer(load, source, section))
        return None
    except OSError as error:
        if isinstance(error, FileNotFoundError) and source not in COURSE_FILES:
            raise  # a name that the learner mistyped
        remedy = tr(
            "It needs `{source}`: {cause}. Then run the lesson again from the top.",
            source=source,
            cause=str(error).removesuffix("."),
        )
        left_out(section, remedy)
        return None
