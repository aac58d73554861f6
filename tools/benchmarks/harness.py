"""What the benchmark's jobs share: options, a stopwatch, fresh processes and tables."""

import gc
import importlib.metadata
import multiprocessing
import os
import platform
import re
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
US = "lessons_lib"


@dataclass(frozen=True)
class Options:
    files: list[Path]  # a job that uses them sets READS_FILES = True
    runs: int
    compiled: bool  # whether to run gigatoken, rustbpe and tokenizers 1.0
    wide: bool = True  # whether to encode with more vocabularies than GPT-2, and more kinds of text


@dataclass(frozen=True)
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]  # a short row is filled with blanks
    note: str = ""

    def markdown(self):
        rows = [self.headers, ["---"] * len(self.headers), *self.rows]
        lines = (
            " | ".join(str(cell).replace("|", r"\|") for cell in row)
            + " |" * (len(self.headers) - len(row))
            for row in rows
        )
        body = "\n".join(f"| {line} |" for line in lines) if self.rows else ""
        return "\n\n".join(filter(None, [f"### {self.title}", body, self.note]))


class Mismatch(Exception):
    """We and a peer give different results, so their times cannot be compared."""


def report_of(run, options):
    return "\n\n".join(table.markdown() for table in run(options))


def timed(work):
    """(CPU seconds, result) of `work()`. CPU time adds up all threads, so none can hide."""
    gc.collect()
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def best_times(works, runs):
    """The least time of each named function. They take turns, so a slow spell hits them alike."""
    rounds = [{name: timed(work)[0] for name, work in works.items()} for _ in range(runs)]
    return {name: min(times[name] for times in rounds) for name in works}


def in_fresh_process(function, *arguments):
    """`function(*arguments)` in a new interpreter, where nothing is cached yet."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def speed_ratio(our_seconds, their_seconds, target=None):
    """Our speed as a multiple of theirs, and whether that meets the target."""
    if not our_seconds or not their_seconds:
        return "too quick to time"
    ratio = their_seconds / our_seconds
    shown = f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"
    return shown if target is None else f"{shown} (target {target:g}x: {verdict(ratio >= target)})"


def verdict(met):
    return "met" if met else "**missed**"


def installed(package):
    """The package's name and version, or None."""
    try:
        return f"{package} {importlib.metadata.version(package)}"
    except importlib.metadata.PackageNotFoundError:
        return None


def machine():
    processor = _linux_fact("/proc/cpuinfo", "model name") or platform.processor()
    memory = _linux_fact("/proc/meminfo", "MemTotal")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    facts = [
        processor,
        f"{cores} cores",
        memory and f"{int(memory.split()[0]) / 2**20:.0f} GiB",
        f"{platform.system()} {platform.machine()}",
        f"Python {platform.python_version()}",
        installed("numpy"),
    ]
    return "Hardware: " + ", ".join(filter(None, facts)) + "."


def peak_memory():
    """The most bytes that this process has held, or None where the system does not say."""
    if peak := _linux_fact("/proc/self/status", "VmHWM"):  # ru_maxrss would include the parent's
        return int(peak.split()[0]) * 1024
    if platform.system() == "Darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None


def _linux_fact(path, name):
    if not Path(path).is_file():
        return None
    found = re.search(rf"^{name}\s*:\s*(.+)", Path(path).read_text(encoding="utf-8"), re.MULTILINE)
    return found and found[1]
