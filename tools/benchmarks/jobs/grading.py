"""Grading 120 submissions of one assignment on two cores, against four minutes, and again."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.benchmarks.harness import Mismatch, Table, installed, verdict

TARGET_SECONDS = 240
SAMPLE_SECONDS = 0.25


def make_class():
    """(submission, its score) for 120 students."""
    from tests.grading.notebooks import Submission

    return 4 * [
        *[(Submission(), 20)] * 18,
        *[(Submission().first_does("return []"), 17)] * 7,
        *[(Submission(blank=True), 0)] * 2,
        (Submission().first_does("while True: pass"), 17),
        (Submission().first_does("import os; os._exit(1)"), 17),
        (Submission().add("while True: print('x')", after="hw1-setup"), 20),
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
    from tests.grading.notebooks import FILE
    from tests.grading.term import table, zipped

    files = {
        f"student{n:03}_{1000 + n}_{5000 + n}_{FILE}": submission.content()
        for n, (submission, _) in enumerate(students)
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "submissions.zip").write_bytes(zipped(files))
        measures = []
        for _ in range(2):
            measures.append(measure(folder))
            _, *rows = table(Path(folder, "grades.csv").read_bytes())
            scores = [int(score) for _, _, score, *_ in sorted(rows)]
            if scores != [score for _, score in students]:
                raise Mismatch(f"the class was given the scores {scores}")
    return measures


def run(options):
    if not installed("nbgrader"):
        yield Table("Grading", [], [], "Not run: the `instructor` extra is not installed.")
        return
    cores = os.cpu_count()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        cores = len(os.sched_getaffinity(0))
    students = make_class()
    first, again = grade_twice(students)
    target = f"under {TARGET_SECONDS} s: {verdict(first[0] < TARGET_SECONDS)}"
    runs = [("First run", first, target), ("Again, with nothing new", again, "")]
    yield Table(
        "Grading",
        [f"{len(students)} submissions of hw1", "Cores", "Wall time", "Peak memory", "Target"],
        [
            [name, cores, f"{seconds:.0f} s", f"{peak / 2**20:.0f} MiB", aim]
            for name, (seconds, peak), aim in runs
        ],
        "One run each, from a Canvas archive, imports and pages included. Of every 30 notebooks, "
        "18 are right, 7 partly wrong and 2 blank; one has an endless function, one a crash, and "
        "one a cell that prints without end. Memory is that of all the grader's "
        f"processes, sampled every {SAMPLE_SECONDS} s.",
    )
