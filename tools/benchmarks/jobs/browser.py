"""A first visit to the browser edition, and its two slowest lessons under Node."""

import tempfile
import time
from pathlib import Path

from lessons_lib.editions import browser
from tools.benchmarks.harness import Table, verdict
from tools.pyodide import running

MEGABYTES, SECONDS = 32, 16
SLOWEST = ("08_embeddings.ipynb", "18_training_a_transformer.ipynb")


def run(options):
    if not running.DIST.is_dir():
        note = "It is left out: unpack a full release of Pyodide as build/pyodide."
        yield Table("In a browser", [], [], note)
        return
    with tempfile.TemporaryDirectory() as folder:
        browser.export(site := Path(folder), running.DIST)
        text, output, megabytes = map(min, zip(*(first_visit(site) for _ in range(options.runs))))
        rows = [
            ["Megabytes, with gzip", f"{megabytes:.1f}", verdict(megabytes <= MEGABYTES)],
            ["Seconds to the lesson's text", f"{text:.1f}"],
            ["Seconds to its first output", f"{output:.1f}", verdict(output <= SECONDS)],
        ]
        target = f"At most {MEGABYTES} MB and {SECONDS} s"
        yield Table("A first visit", ["In Chromium, over loopback", "", target], rows)
        lessons = {name: running.run(site, site / "files" / name) for name in SLOWEST}
        rows = [
            [name, f"{sum(c['seconds'] for c in cells):.0f}"] for name, cells in lessons.items()
        ]
        yield Table("Lessons in Pyodide", ["Under Node", "CPU seconds"], rows)


def first_visit(site):
    from tools.pyodide.visiting import visitor

    with visitor(site) as visit:
        start = time.perf_counter()
        visit.open(browser.address("00_start_here.ipynb"))
        text = time.perf_counter() - start
        visit.page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
        visit.page.locator(".jp-OutputArea-output").first.wait_for()
        return text, time.perf_counter() - start, visit.megabytes()
