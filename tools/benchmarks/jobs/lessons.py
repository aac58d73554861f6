"""Run every lesson in a fresh kernel, offline and then with the models in the hub's cache."""

import tempfile

from tools.benchmarks.harness import Table


def run(options):
    from tools.notebooks import LESSONS

    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [path.stem, *cost(path, folder, HF_HUB_CACHE=folder)[:1], *cost(path, folder)]
            for path in LESSONS
        ]
    headers = ["Lesson", "Offline, s", "With the models, s", "Peak memory with them, MB"]
    note = (
        "One run each: the kernel's CPU time, with its start. Nothing is fetched, so run "
        "`lessons download` first. Lessons 07 and 08 also import PyTorch where it is installed."
    )
    yield Table("Lessons", headers, rows, note)


def cost(path, folder, **environment):
    from nbformat.v4 import new_code_cell

    from tools.notebooks import peak_memory, read

    notebook = read(path)
    notebook.cells.append(new_code_cell('print(__import__("time").process_time())'))
    peak = peak_memory(notebook, folder, HF_HUB_OFFLINE="1", **environment)
    return f"{float(notebook.cells[-1].outputs[0].text):.0f}", f"{peak / 1e6:,.0f}"
