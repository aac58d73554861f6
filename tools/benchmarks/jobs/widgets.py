"""Redraw every widget of every lesson: the kernel's time for one move of a control."""

import contextlib
import io
import statistics
import time
from unittest import mock

from tools.benchmarks.harness import Table, verdict

LIMIT_MS = 150


def run(options):
    from tools.notebooks import LESSONS
    from tools.widgets import loud_callbacks

    rows = []
    for path in LESSONS:
        with loud_callbacks():
            timed = [dict(time_moves(widget)) for widget in widgets_of(path)]
        moves = [(ms, label) for times in timed for (_, label), ms in times.items()]
        slowest, label = max(moves)
        median = statistics.median(ms for ms, _ in moves)
        worst = f"{slowest:.1f} ({verdict(slowest < LIMIT_MS)})"
        rows.append([path.stem, len(timed), f"{median:.1f}", worst, label])
    note = (
        "Each lesson is run, with its models if they can be had. Each control then moves a notch, "
        "or gains one character, and each button is pressed, once. The time is Python's, from the "
        "new value to the finished HTML, less a pretrained model's steps. The browser's is not."
    )
    headers = [
        "Lesson",
        "Widgets",
        "Median, ms",
        f"Slowest, ms (under {LIMIT_MS})",
        "Slowest control",
    ]
    yield Table("Widgets", headers, rows, note)


def widgets_of(path):
    """Runs the lesson in this process, and gives the widgets that it shows."""
    from IPython.core.interactiveshell import InteractiveShell

    from lessons_lib.widgets._explorer import Explorer
    from tools.notebooks import read

    shell, found = InteractiveShell.instance(), []
    shell.reset()
    with (
        contextlib.redirect_stdout(io.StringIO()),
        mock.patch.object(Explorer, "_repr_mimebundle_", lambda widget, **_: found.append(widget)),
    ):
        for cell in read(path).cells:
            if cell.cell_type == "code":
                shell.run_cell(cell.source).raise_error()
    return found


def time_moves(widget):
    """((position, label), milliseconds) for a small move of each control from where it opens."""
    import ipywidgets

    from tools.widgets import descendants

    for position, control in enumerate(descendants(widget)):
        if isinstance(control, ipywidgets.Button):
            yield (position, control.description), milliseconds(control.click)
        elif (value := next_value(control)) is not None:
            opening = control.value
            yield (position, control.description), milliseconds(setattr, control, "value", value)
            control.value = opening


def next_value(control):
    """A value one notch from the present one; None for what is not a control."""
    from tools.widgets import TEXT_BOXES, ends

    if isinstance(control, TEXT_BOXES):
        return control.value + control.value[-1:]
    values = ends(control)
    if values and hasattr(control, "step"):
        values = [control.value - control.step, control.value + control.step]
        values = [value for value in values if ends(control)[0] <= value <= ends(control)[1]]
    elif values and control.value in values:
        at = values.index(control.value)
        values = values[at + 1 :] or values[at - 1 : at]
    return values[0] if values else None


def milliseconds(function, *arguments):
    from lessons_lib.models.pretrained import CachedRun

    feed, in_the_model = CachedRun.feed, []

    def timed_feed(run, ids):
        start = time.process_time()
        logits = feed(run, ids)
        in_the_model.append(time.process_time() - start)
        return logits

    with mock.patch.object(CachedRun, "feed", timed_feed):
        start = time.process_time()
        function(*arguments)
        return (time.process_time() - start - sum(in_the_model)) * 1e3
