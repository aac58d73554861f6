"""Runs a notebook in Pyodide under Node: python -m tools.pyodide.running SITE NOTEBOOK."""

import json
import re
import subprocess
import sys
from pathlib import Path

DIST = Path(__file__).parents[2] / "build" / "pyodide"
COLOUR = re.compile(r"\x1b\[[\d;]*m")


def run(site, notebook):
    """Each code cell's id, seconds of CPU, outputs and, if it failed, error."""
    command = ["node", Path(__file__).with_name("run.mjs"), site, notebook]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stderr[-3000:]
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def problems(cells):
    """The tracebacks and warnings that a learner would see."""
    errors = [(cell["id"], COLOUR.sub("", cell["error"])) for cell in cells if "error" in cell]
    return errors + [(cell["id"], text) for cell in cells if (text := shown([cell], "stderr"))]


def shown(cells, *kinds):
    kinds = kinds or ("stdout", "text/html", "text/plain", "widget")
    outputs = [output for cell in cells for output in cell["outputs"]]
    return "".join(output.get(kind, "") for output in outputs for kind in kinds)


if __name__ == "__main__":
    cells = run(*sys.argv[1:])
    for cell in cells:
        text = shown([cell], "stdout", "text/plain")
        print(f"{cell['seconds']:5.1f} s  {cell['id']}: {text[:200]!r}")
    for name, text in problems(cells):
        print(f"\n{name}: {text}")
    sys.exit(bool(problems(cells)))
