"""The chat widget streams, and hears its Stop button while it does. Only Enter sends."""

import nbformat
import pytest

from tests.browser import lab
from tests.notebooks.lessons import LESSONS, read

pytestmark = pytest.mark.extended

SLOW_CHAT = """
import time
from lessons_lib.models import ngram
from lessons_lib.models.chat_stand_in import chat_stand_in
from lessons_lib.widgets import chat_widget

feed = ngram.NGramRun.feed
ngram.NGramRun.feed = lambda run, ids: time.sleep(0.4) or feed(run, ids)
chat_widget(*chat_stand_in())
"""


def stays_a_draft(page, widget, text):
    lab.settle(page)
    return widget.locator("input").first.input_value() == text and text not in lab.view_of(widget)


def test_only_enter_sends_and_stop_cuts_the_reply_short(chromium, tmp_path_factory):
    folder, notebook = tmp_path_factory.mktemp("lessons"), read(LESSONS[0])
    notebook.cells = [nbformat.v4.new_code_cell(SLOW_CHAT)]
    nbformat.write(notebook, folder / "chat.ipynb")
    with (
        lab.jupyter_lab(folder, tmp_path_factory.mktemp("jupyter")) as server,
        lab.notebook_page(server, "chat.ipynb") as page,
    ):
        lab.run_all(page)
        (widget,) = lab.widgets(page)
        box = widget.locator("input").first
        box.fill("Tell me a story.")
        box.press("Enter")
        widget.get_by_text("A cat").wait_for()
        box.press_sequentially("Thank")
        widget.get_by_role("button", name="Stop").click()
        widget.get_by_text("You stopped it.").wait_for()
        assert "swam" not in lab.view_of(widget)
        assert stays_a_draft(page, widget, "Thank")

        box.press("End")
        box.press_sequentially(" you.")
        box.press("Enter")
        widget.get_by_text("You are welcome.").first.wait_for()
        assert box.input_value() == ""

        # An input method takes the Enter that ends a syllable, and the page sees the key 229.
        keyboard = page.context.new_cdp_session(page)
        page.keyboard.insert_text("고맙습니")
        keyboard.send(
            "Input.imeSetComposition", {"text": "다", "selectionStart": 1, "selectionEnd": 1}
        )
        taken = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        keyboard.send("Input.dispatchKeyEvent", taken)
        page.keyboard.insert_text("다")
        box.blur()
        assert stays_a_draft(page, widget, "고맙습니다")
        box.press("Enter")
        widget.get_by_text("고맙습니다", exact=True).first.wait_for()
        assert lab.errors_shown(page) == []
