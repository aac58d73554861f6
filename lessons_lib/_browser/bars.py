"""Progress bars. Left to itself, tqdm takes Pyodide's kernel for a terminal, and wants a thread."""

from typing import Any

from lessons_lib import _browser


def tqdm(**settings: Any) -> Any:
    from tqdm import auto, notebook

    if not _browser.HERE:
        return auto.tqdm(**settings)
    notebook.tqdm.monitor_interval = 0
    return notebook.tqdm(**settings)
