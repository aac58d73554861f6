"""Finds a widget's controls, for the tests and the benchmark to work."""

from contextlib import contextmanager
from unittest import mock

import ipywidgets

TEXT_BOXES = (ipywidgets.Text, ipywidgets.Textarea)


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def ends(control):
    """The values to try, for any control but a text box; none for what is not a control."""
    if isinstance(control, ipywidgets.widgets.widget_selection._Selection):
        return list(control._options_values)
    if isinstance(control, ipywidgets.widgets.widget_selection._MultipleSelection):
        return [control._options_values[:1], tuple(control._options_values)]
    if isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        return [False, True]
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if hasattr(control, "step") and hasattr(control, "max"):
        return [control.min, control.max]
    return []


@contextmanager
def loud_callbacks():
    """ipywidgets logs an exception in a button's callback and goes on. Let it through."""

    def call(dispatcher, *arguments, **options):
        for callback in dispatcher.callbacks:
            callback(*arguments, **options)

    with mock.patch.object(ipywidgets.CallbackDispatcher, "__call__", call):
        yield
