"""What the student's process has used, as seen from outside: its time, and the disk."""

import os
import sys
import time
from contextlib import suppress

import psutil

TICK = 0.1  # seconds between readings
MAX_GAP = 2  # a longer one means that the grader itself stood still, as when a laptop sleeps
MAX_WRITTEN = 100 * 1024**2  # bytes
MAX_FILES = 1_000


class OwnTime:
    """The seconds that a process has computed or slept, without those spent waiting for a core."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._seconds = 0.0
        self.began = self._read_at = time.monotonic()
        self._computed = {process.pid: 0.0}
        with suppress(psutil.Error):
            self._computed[process.pid] = _processor_time(process)

    def read(self) -> float:
        gap = time.monotonic() - self._read_at
        if gap >= TICK:
            self._read_at += gap
            with suppress(psutil.Error):  # a process may end at any moment
                self._seconds += self._spent(min(gap, MAX_GAP))
        return self._seconds

    def _spent(self, gap: float) -> float:
        family = [self._process, *self._process.children(recursive=True)]
        before, self._computed = self._computed, {p.pid: _processor_time(p) for p in family}
        computed = sum(seconds - before.get(pid, 0) for pid, seconds in self._computed.items())
        if sys.platform == "linux":  # only Linux tells sleeping from waiting for a core or a disk
            threads = [psutil.Process(t.id) for process in family for t in process.threads()]
            idle = (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)
            asleep = all(thread.status() in idle for thread in threads)
        else:
            asleep = computed == 0
        return max(computed, gap if asleep else 0)


def _processor_time(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system + times.children_user + times.children_system)


def wrote_too_much(process: psutil.Process, folder: str) -> bool:
    with suppress(psutil.Error, AttributeError):  # only Linux counts, deleted files too
        if process.io_counters().write_chars > MAX_WRITTEN:
            return True
    size, files, folders = 0, 0, [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size, files = size + entry.stat(follow_symlinks=False).st_size, files + 1
                    if size > MAX_WRITTEN or files > MAX_FILES:
                        return True
                    folders += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):  # it has just been removed
            continue
        except OSError:  # what cannot be looked into may hold anything
            return True
    return False
