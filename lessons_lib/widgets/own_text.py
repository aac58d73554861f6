"""Bring a text of your own, by upload or by path."""

import os
import warnings
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from lessons_lib._checks import string
from lessons_lib._language import for_later, tr
from lessons_lib.text import MAX_FILE_BYTES, decode_bytes, decode_file
from lessons_lib.views.markup import Html, faint, prose
from lessons_lib.views.own_text import text_summary
from lessons_lib.widgets._explorer import Explorer, button, text_box

STORIES = for_later("the course's stories")
LIMITS = for_later(
    "Jupyter drops an upload over 100 MiB, or over 10 MiB unless `lessons start` opened it. If "
    "nothing happens, run this cell again, type the file's path (up to {limit} MB) and press Enter."
)
_latest: dict[tuple[str, str, str], "OwnText"] = {}  # a notebook's last widget, by its arguments


class OwnText(Explorer):
    """An upload control and a path box. Later cells read the chosen text from `.text`."""

    def __init__(self, default: str, name: str, path: str) -> None:
        self._default, self._default_name = default, name
        self._path = text_box(tr("Path"), path, live=False)
        self._path.placeholder = tr("such as ~/Documents/book.txt")
        self._encoding = text_box(tr("Encoding"), "", live=False)
        self._encoding.placeholder = tr("detected, or type one: cp949")
        self._upload = ipywidgets.FileUpload(description=tr("Upload a text"))
        self._upload.layout.width = "190px"
        limits = faint(prose(tr(LIMITS, limit=MAX_FILE_BYTES // 10**6)))
        extras = [button(tr("Reset"), self._reset), ipywidgets.HTML(limits._repr_html_())]
        controls = {"path": self._path, "encoding": self._encoding, "upload": self._upload}
        super().__init__(self._read, controls, height=130, extras=extras)

    @property
    def text(self) -> str:
        """The chosen text. If its file could not be read, this raises the error on show."""
        if self.error is not None:
            raise self.error
        return self._text

    def _read(self, path: str, encoding: str, upload: Any) -> Html:
        self._last_good = Html("")  # no other text may seem to stand in for a refused one
        path = path.strip().strip("\"'")  # Windows' "Copy as path" adds quotes.
        if not (path or upload):
            self._text = self._default
            return text_summary(self._text, tr(self._default_name), None)
        named = encoding.strip() or None
        with warnings.catch_warnings(record=True, action="always", category=UnicodeWarning) as said:
            if path:
                name = Path(path).name
                self._text, found = decode_file(path, encoding=named)
            else:  # ipywidgets 7, which Colab has, gives the files by name
                files = upload if isinstance(upload, dict) else {f["name"]: f for f in upload}
                [(name, file)] = files.items()
                self._text, found = decode_bytes(file["content"], encoding=named, name=f"'{name}'")
        notices = [str(each.message) for each in said if each.category is UnicodeWarning]
        return text_summary(self._text, name, found, *notices)

    def _changed(self, change: Any) -> None:
        """The latest file wins. It is read at once, since the next cell may be about to ask."""
        if change.new and change.owner is self._upload:
            self._path.value = ""
        elif change.new and change.owner is self._path:
            self._forget_the_upload()  # or uploading the same file again would be no change
        self.redraw()

    def _reset(self) -> None:
        self._path.value = self._encoding.value = ""
        self._forget_the_upload()

    def _forget_the_upload(self) -> None:
        self._upload.set_trait("value", self._upload.trait_defaults("value"))  # read-only in 7


def own_text_widget(
    default: str, *, name: str = STORIES, path: str | os.PathLike[str] | None = None
) -> OwnText:
    """Choose a text file. Until the learner does, `.text` is `default`, which is called `name`.

    `path` fills in the path box. Files are read as `read_text` reads them. In a notebook, running
    the cell again keeps what the learner chose.
    """
    typed = os.fspath(path) if isinstance(path, os.PathLike) else "" if path is None else path
    arguments = string("default", default), name, string("path", typed)
    widget = OwnText(*arguments)
    if earlier := _latest.get(arguments):
        for key, control in earlier.controls.items():
            widget.controls[key].set_trait("value", control.value)
    if get_ipython():
        _latest.clear()
        _latest[arguments] = widget
    return widget
