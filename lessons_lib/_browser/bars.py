"""Progress bars. Left to itself, tqdm takes Pyodide's kernel for a terminal, and wants a thread."""

from typing import Any

from lessons_lib import _browser


def tqdm(**settings: Any) -> Any:
    if not _browser.HERE:
        from tqdm import auto

        return auto.tqdm(**settings)
    from tqdm import notebook

    notebook.tqdm.monitor_interval = 0
    return notebook.tqdm(**settings)
