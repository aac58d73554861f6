"""Finds every widget, and works its controls as a restless learner would."""

import importlib
import pkgutil
import traceback
from datetime import UTC, datetime
from functools import partial
from unittest import mock

import ipywidgets

import lessons_lib.widgets
from lessons_lib.widgets._explorer import Explorer
from tools.widgets import TEXT_BOXES, descendants, ends, loud_callbacks

MARKUP = "<img src=x onerror=alert(1)>"
ODD_TEXTS = [
    "",
    " ",
    "\n\t \r\n",
    "a",
    "0",
    "-1",
    "값$$ \\frac{ <s>",
    MARKUP,
    "<|endoftext|>",
    "👩‍👩‍👧 e\u0301 \u1112\u1161\u11ab \u202e\x00\x04",
    "\ud83d",
    "가나다 abc " * 600,
    "z" * 5000,
]
ODD_FILES = [b"", "봄비가 온다".encode("cp949"), b"\x89PNG\r\n\x1a\n\x00\x00", MARKUP.encode()]


def all_widgets():
    """Name -> a function that opens it. `open_widget` in a widget's tests supplies arguments."""
    modules = pkgutil.iter_modules(lessons_lib.widgets.__path__, "lessons_lib.widgets.")
    functions = (name for module in modules for name in vars(importlib.import_module(module.name)))
    names = sorted({name.removesuffix("_widget") for name in functions if name.endswith("_widget")})
    return {name: partial(_open, name) for name in names}


def _open(name):
    return importlib.import_module(f"tests.widgets.test_{name}").open_widget()


def upload(control, content, name="내 글.txt"):
    if ipywidgets.__version__ < "8":  # as its button does it, in one message
        state = {"metadata": [{"name": name}], "_counter": control._counter + 1}
        return control.set_state({**state, "data": [memoryview(content)]})
    details = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    control.value = ({**details, "content": memoryview(content)},)


def assert_healthy(widget, *, may_refuse):
    for part in descendants(widget):
        if isinstance(part, ipywidgets.HTML):
            assert MARKUP[:10] not in part.value, "the learner's text was read as HTML"
            assert len(part.value.encode()) < 2_000_000, "this much would freeze the page"
        if isinstance(part, Explorer) and part.error is not None:
            # An Explorer shows any ValueError, and NumPy's are ValueErrors too: accept only ours.
            origin = traceback.extract_tb(part.error.__traceback__)[-1]
            deliberate = "lessons_lib" in origin.filename and origin.line.startswith("raise")
            if not (may_refuse and deliberate):
                raise part.error


def drive(widget):
    """Every control to both ends, alone and together, then again over each odd text."""
    parts = list(descendants(widget))
    dials = [part for part in parts if ends(part)]
    buttons = [part for part in parts if isinstance(part, ipywidgets.Button)]
    opening = [(dial, dial.value) for dial in dials]

    def press_buttons(may_refuse):
        for button in buttons:
            button.click()
            assert_healthy(widget, may_refuse=may_refuse)

    def corners(may_refuse):
        for end in (0, -1):
            for dial in dials:
                dial.value = ends(dial)[end]
                assert_healthy(widget, may_refuse=may_refuse)
            press_buttons(may_refuse)
        restore()

    def restore():
        with mock.patch.object(Explorer, "redraw"):  # once will do, and not after each dial
            turn_back()
        widget.redraw()
        turn_back()  # a slider whose top end had moved

    def turn_back():
        for dial, value in opening:
            if value in ends(dial) or hasattr(dial, "max"):
                dial.value = value

    with loud_callbacks():
        assert_healthy(widget, may_refuse=False)
        press_buttons(may_refuse=False)
        for dial in dials:
            for value in ends(dial):
                dial.value = value
                assert_healthy(widget, may_refuse=False)
            restore()
        corners(may_refuse=False)
        for box in (part for part in parts if isinstance(part, TEXT_BOXES)):
            first = box.value
            for text in ODD_TEXTS:
                box.value = text
                assert_healthy(widget, may_refuse=True)
                corners(may_refuse=True)
            box.value = first
            assert_healthy(widget, may_refuse=False)
        for control in (part for part in parts if isinstance(part, ipywidgets.FileUpload)):
            for content in ODD_FILES:
                upload(control, content)
                assert_healthy(widget, may_refuse=True)
