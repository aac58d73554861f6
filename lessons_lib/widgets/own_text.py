"""Bring a text of your own, by upload or by path."""

import hashlib
import os
import warnings
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from lessons_lib._checks import string
from lessons_lib._files import write_atomically
from lessons_lib._language import for_later, tr
from lessons_lib.text import MAX_FILE_BYTES, decode_bytes, decode_file
from lessons_lib.views.markup import Html, faint, note, prose, stack
from lessons_lib.views.own_text import text_summary
from lessons_lib.widgets._explorer import Explorer, button, text_box

STORIES = for_later("the course's stories")
LIMITS = for_later(
    "Jupyter drops an upload over 100 MiB, or over 10 MiB unless `lessons start` opened it. If "
    "nothing happens, run this cell again, type the file's path (up to {limit} MB) and press Enter."
)
KEPT_IN = Path("my_texts")  # beside the notebook
_latest: dict[tuple[str, str, str], "OwnText"] = {}  # a notebook's last widget, by its arguments


class OwnText(Explorer):
    """An upload control and a path box. Later cells read the chosen text from `.text`."""

    def __init__(self, default: str, name: str, path: str) -> None:
        self._default, self._default_name, self._first_path = default, name, path
        self._record: Path | None = None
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
            else:
                name, content = _uploaded(upload)
                self._text, found = decode_bytes(content, encoding=named, name=f"'{name}'")
        notices = [str(each.message) for each in said if each.category is UnicodeWarning]
        return text_summary(self._text, name, found, *notices)

    def _changed(self, change: Any) -> None:
        """The latest file wins. It is read at once, since the next cell may be about to ask."""
        if change.new and change.owner is self._upload:
            self._path.value = ""
        elif change.new and change.owner is self._path:
            self._forget_the_upload()  # or uploading the same file again would be no change
        self.redraw()
        if self._record and self.error is None:
            try:
                self._keep_the_choice(self._record)
            except OSError as error:
                message = tr("A restart will forget this choice: {error}", error=error)
                self.show(stack(note(message, kind="problem"), self.view))

    def _keep_the_choice(self, record: Path) -> None:
        """Or after a restart the cells below would, with no word, work on the default text."""
        path, encoding = self._path.value, self._encoding.value
        if (path, encoding) == (self._first_path, "") and not self._upload.value:
            record.unlink(missing_ok=True)
            return
        record.parent.mkdir(parents=True, exist_ok=True)
        if self._upload.value and not path:
            name, content = _uploaded(self._upload.value)
            copy = record.parent / Path(name).name
            write_atomically(copy, bytes(content))
            path = copy.as_posix()
        write_atomically(record, f"{path}\n{encoding}\n".encode())

    def _reset(self) -> None:
        self._path.value = self._encoding.value = ""
        self._forget_the_upload()

    def _forget_the_upload(self) -> None:
        self._upload.set_trait("value", self._upload.trait_defaults("value"))  # read-only in 7


def _uploaded(upload: Any) -> tuple[str, Any]:
    """Its name and bytes. ipywidgets 7, which Colab has, gives the files by name."""
    files = upload if isinstance(upload, dict) else {file["name"]: file for file in upload}
    [(name, file)] = files.items()
    return name, file["content"]


def own_text_widget(
    default: str, *, name: str = STORIES, path: str | os.PathLike[str] | None = None
) -> OwnText:
    """Choose a text file. Until the learner does, `.text` is `default`, which is called `name`.

    `path` fills in the path box. Files are read as `read_text` reads them. In a notebook, running
    the cell again keeps what the learner chose, and so does a restart: the choice, and a copy of
    an upload, are kept in the folder my_texts.
    """
    typed = os.fspath(path) if isinstance(path, os.PathLike) else "" if path is None else path
    arguments = string("default", default), name, string("path", typed)
    widget = OwnText(*arguments)
    folder = KEPT_IN / hashlib.sha256(ascii(arguments).encode()).hexdigest()[:8]
    record = folder / "chosen.lines"
    if earlier := _latest.get(arguments):
        for key, control in earlier.controls.items():
            widget.controls[key].set_trait("value", control.value)
    elif get_ipython() and record.is_file():
        kept_path, _, encoding = record.read_text("utf-8", "replace").partition("\n")
        widget._encoding.value, widget._path.value = encoding.strip(), kept_path
    if get_ipython():
        widget._record = record
        _latest.clear()
        _latest[arguments] = widget
    return widget
