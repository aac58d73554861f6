"""Each lesson's first import from the library, beside `import numpy`."""

import ast
import os
import subprocess
import sys
import tempfile

from tools.benchmarks.harness import ROOT, Table, speed_ratio
from tools.notebooks import LESSONS, read

STOPWATCH = "import time\nstart = time.process_time()\n{code}\nprint(time.process_time() - start)"


def first_imports(path):
    """The import statements of the lesson's first cell that uses the library."""
    cells = (cell.source for cell in read(path).cells if cell.cell_type == "code")
    statements = ast.parse(next(code for code in cells if "from lessons_lib" in code)).body
    return "\n".join(
        ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)
    )


def run(options):
    codes = {"numpy": "import numpy"} | {path.name[:2]: first_imports(path) for path in LESSONS}
    with tempfile.TemporaryDirectory() as cache:
        # An installed package has its bytecode, so the first round, which writes it, is dropped.
        settings = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [
            {name: seconds(code, settings) for name, code in codes.items()}
            for _ in range(1 + options.runs)
        ][1:]
    best = {name: min(times[name] for times in rounds) for name in codes}
    peer = best.pop("numpy")
    rows = [[name, f"{ours:.3f}", speed_ratio(ours, peer, 0.4)] for name, ours in best.items()]
    headers = ["Lesson", "CPU seconds", "Speed, as a multiple of `import numpy`'s"]
    note = f"Each in a new interpreter. `import numpy` takes {peer:.3f} CPU seconds."
    yield Table("A lesson's first import", headers, rows, note)


def seconds(code, settings):
    command = [sys.executable, "-c", STOPWATCH.format(code=code)]
    return float(subprocess.check_output(command, cwd=ROOT, env=settings))
