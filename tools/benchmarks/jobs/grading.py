"""Grading 120 submissions of one assignment on two cores, and again with nothing new."""

import contextlib
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from lessons_lib.course import notebooks_folder
from tools.benchmarks.harness import Mismatch, Table, installed

FILE = "hw1_decoding_and_tries.ipynb"
SAMPLE_SECONDS = 0.25


def notebook(folder="solutions", first_line="pass", setup="pass"):
    """The first assignment, whose second function, worth 3 points, begins with `first_line`."""
    content = json.loads((notebooks_folder() / folder / FILE).read_bytes())
    sources = {cell["id"]: cell["source"] for cell in content["cells"]}
    if folder == "solutions":
        sources["hw1-encode-from-left-answer"].insert(1, f"    {first_line}\n")
        sources["hw1-decode-visible-answer"].append(f"\n{setup}")
    return json.dumps(content)


def make_class():
    """(submission, its score) for 120 students."""
    return 4 * [
        *[(notebook(), 20)] * 18,
        *[(notebook(first_line="return []"), 17)] * 7,
        *[(notebook("homework"), 0)] * 2,
        (notebook(first_line="while True: pass"), 17),
        (notebook(first_line="import os; os._exit(1)"), 17),
        (notebook(setup="while True: print('x')"), 20),
    ]


def memory_of(process):
    """Bytes held by `process` and all below it. On Linux, a page that they share counts once."""
    import psutil

    total = 0
    with contextlib.suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += each.memory_full_info().pss if psutil.LINUX else each.memory_info().rss
    return total


def measure(folder):
    """(seconds, peak bytes) of one `lessons homework grade` in `folder`."""
    import psutil

    command = [sys.executable, "-c", "from lessons_lib.cli import main; main()"]
    command += ["homework", "grade", "submissions.zip"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            peak = max(peak, memory_of(grader))
            time.sleep(SAMPLE_SECONDS)
    if grader.returncode:
        raise subprocess.CalledProcessError(grader.returncode, command)
    return time.perf_counter() - start, peak


def grade_twice(students):
    """What `measure` gives for a Canvas archive of `students`, and for the same again."""
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder, "submissions.zip"), "w") as archive:
            for n, (content, _) in enumerate(students):
                archive.writestr(f"student{n:03}_{1000 + n}_{5000 + n}_{FILE}", content)
        measures = []
        for _ in range(2):
            measures.append(measure(folder))
            with Path(folder, "grades.csv").open(encoding="utf-8-sig", newline="") as file:
                scores = [int(row["score"]) for row in csv.DictReader(file)]
            if scores != [score for _, score in students]:
                raise Mismatch(f"the class was given the scores {scores}")
    return measures


def run(options):
    if not installed("openpyxl"):
        yield Table("Grading", [], [], "Not run: the `instructor` extra is not installed.")
        return
    cores = os.cpu_count()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        cores = len(os.sched_getaffinity(0))
    students = make_class()
    first, again = grade_twice(students)
    runs = [("First run", first), ("Again, with nothing new", again)]
    yield Table(
        "Grading",
        [f"{len(students)} submissions of hw1", "Cores", "Wall time", "Peak memory"],
        [
            [name, cores, f"{seconds:.0f} s", f"{peak / 2**20:.0f} MiB"]
            for name, (seconds, peak) in runs
        ],
        "One run each, from a Canvas archive, imports and pages included. Of every 30 notebooks, "
        "18 are right, 7 partly wrong and 2 blank; one has an endless function, one a crash, and "
        "one a cell that prints without end. Memory is that of all the grader's "
        f"processes, sampled every {SAMPLE_SECONDS} s.",
    )
