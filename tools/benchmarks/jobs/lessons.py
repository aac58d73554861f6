"""Run every lesson in a fresh kernel, offline and then with the models in the hub's cache."""

import tempfile
import time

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
        "One run each, by the clock, with the kernel's start. Nothing is fetched, so run "
        "`lessons download` first. Lessons 07 and 08 also import PyTorch where it is installed."
    )
    yield Table("Lessons", headers, rows, note)


def cost(path, folder, **environment):
    from tools.notebooks import peak_memory, read

    start = time.perf_counter()
    peak = peak_memory(read(path), folder, HF_HUB_OFFLINE="1", **environment)
    return f"{time.perf_counter() - start:.0f}", f"{peak / 1e6:,.0f}"
