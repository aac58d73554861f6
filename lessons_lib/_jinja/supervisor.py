"""Keeps one worker, and ends it when a template takes too much time or memory.

Nothing inside a process can stop `9 ** 9 ** 9`, which is one call into C. Watching from outside
needs no signals and no resource limits, so it works on any system, and from any thread.
"""

import atexit
import json
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from lessons_lib import _browser

if not _browser.HERE:
    import psutil

MAX_SECONDS = 3  # of the processor's time, so that a busy machine stops no honest template
MAX_MEGABYTES = 400
GLANCE_SECONDS = 0.01

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from lessons_lib._jinja.worker import main; main()"
)


class Worker:
    def __init__(self) -> None:
        self._child: Any
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps([*map(str, sys.path)])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # Windows
        )
        if not (pid := self._child.stdout.readline()):
            raise OSError(f"{sys.executable} could not start the process that runs chat templates")
        self._process = psutil.Process(int(pid))
        self._owner = os.getpid()
        self._problem = "ended"

    def is_ready(self) -> bool:
        return self._owner == os.getpid() and self._child.poll() is None

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        done, line = threading.Event(), b""
        deadline = self._seconds_used() + MAX_SECONDS
        watcher = threading.Thread(target=self._watch, args=(done, deadline), daemon=True)
        watcher.start()
        try:
            with suppress(OSError):  # it was ended while it read
                self._child.stdin.write(pickle.dumps(request))  # JSON would change keys and tuples
                self._child.stdin.flush()
                line = self._child.stdout.readline()
        finally:
            done.set()
            watcher.join()
            answered = line.endswith(b"\n") and self._problem == "ended"
            if not answered:  # also on an interrupt, or the next request would get this answer
                self.end()
        return dict(json.loads(line)) if answered else {"problem": self._problem}

    def end(self) -> None:
        if self._owner != os.getpid():  # a forked process leaves its parent's worker alone
            return
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass

    def _seconds_used(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    def _watch(self, done: threading.Event, deadline: float) -> None:
        with suppress(psutil.NoSuchProcess):
            while not done.wait(GLANCE_SECONDS):
                too_large = self._process.memory_info().rss > MAX_MEGABYTES * 1e6
                if too_large or self._seconds_used() > deadline:
                    self._problem = "memory" if too_large else "time"
                    self._process.kill()
                    return


_lock = threading.Lock()
_worker: Worker | None = None


def ask(**request: Any) -> dict[str, Any]:
    """The worker's answer to the arguments of `worker.render`, or the problem that stopped it."""
    global _worker
    if _browser.HERE:
        from lessons_lib._browser.templates import within
        from lessons_lib._jinja.worker import answer

        return within(MAX_SECONDS, partial(answer, deepcopy(request)))
    with _lock:
        if _worker is None or not _worker.is_ready():
            _end_worker()
            _worker = Worker()
        return _worker.ask(request)


@atexit.register
def _end_worker() -> None:
    if _worker is not None:
        _worker.end()
