"""The grader's end of the process that runs a student's code."""

import io
import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, Full, Queue, SimpleQueue
from typing import IO, Any

import cloudpickle
import numpy as np
import psutil

from lessons_lib.exercises.inputs import with_gaps
from lessons_lib.grading.results import Trouble
from lessons_lib.grading.running.confinement import NoConfinementError
from lessons_lib.grading.running.messages import Outcome, Step, checked, read_outcome
from lessons_lib.grading.running.meters import TICK, OwnTime, wrote_too_much

FORKS = sys.platform == "linux"  # Windows cannot, and macOS's own libraries do not survive it
START_SECONDS = 120
PATIENCE = 100  # times the limit, by the wall clock: for a process that gets no turn at all
MAX_REPLY = 16 * 1024**2  # bytes
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    **dict.fromkeys(["HF_HUB_OFFLINE", "PIP_NO_INDEX", "UV_OFFLINE"], "1"),  # even if unconfined
}
_FOR_PYTHON_TO_START = ("PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT")


@dataclass(frozen=True)
class Settings:
    """What all the submissions of one run have in common."""

    timeout: int  # seconds for each cell
    seed: int  # replaced for each assignment, as the language is for each notebook
    scratch: Path  # a folder that is removed after the run
    confined: bool = True
    language: str = "en"
    cancelled: threading.Event = field(default_factory=threading.Event)
    # Started once and used again. They end when these settings are dropped.
    idle_workers: "SimpleQueue[Worker]" = field(default_factory=SimpleQueue)


@dataclass
class StuckError(Exception):
    """The process hung, died or broke a limit, and is gone."""

    trouble: Trouble
    statement: int = 0
    line: int = 0
    flooded: bool = False


class Worker:
    """This environment's Python. Each `start` gives a fresh one, with its own pipes and folder."""

    def __init__(self) -> None:
        self._launcher: socket.socket | None = None
        self._looked = 0.0  # when the disk was last checked
        self.running = False

    def start(self, settings: Settings) -> None:
        self._folder = tempfile.TemporaryDirectory(dir=settings.scratch, ignore_cleanup_errors=True)
        pid, requests, replies = self._copy() if FORKS else self._spawn()
        self._process, self._line, self.running = (
            psutil.Process(pid),
            _Line(requests, replies),
            True,
        )
        self._line.send((Path(self._folder.name).resolve(), settings.confined))
        try:  # no student's code has run yet, so this reply can be believed
            reply = self._receive(OwnTime(self._process), START_SECONDS, settings)
        except StuckError:
            self.stop()
            raise OSError("a Python that imports lessons_lib would not start") from None
        if "refused" in reply:
            self.stop()
            raise NoConfinementError(reply["refused"])

    def run(self, step: Step, seconds: float, settings: Settings) -> Outcome:
        """Run one cell, for at most `seconds` of its own time."""
        clock, progress = OwnTime(self._process), dict[str, Any]()
        self._line.send(step)
        try:
            while "outcome" not in (reply := self._receive(clock, seconds, settings)):
                if "statement" in reply:  # it waits, so what is on the disk is the last one's doing
                    self._check_the_disk()
                    self._line.send("go on")
                for name, kind in {"statement": int, "line": int, "flooded": bool}.items():
                    progress |= {name: checked(reply[name], kind)} if name in reply else {}
            self._check_the_disk()
            return read_outcome(reply["outcome"])
        except StuckError as error:
            trouble = error.trouble
        except (TypeError, ValueError, LookupError, AttributeError):  # the reply is not ours
            trouble = Trouble.CRASH
        self.stop()
        raise StuckError(trouble, **progress)

    def stop(self) -> None:
        if not self.running:
            return
        self.running = False
        with suppress(psutil.Error):
            for each in [*self._process.children(recursive=True), self._process]:
                with suppress(psutil.Error):
                    each.kill()
        if self._launcher is None:
            self._spawned.wait()
        else:
            try:
                self._launcher.sendall(b".")
                ended = self._launcher.recv(1)
            except OSError:
                ended = b""
            self._launcher = self._launcher if ended else None
        self._line.close()
        try:
            self._folder.cleanup()
        except RecursionError:  # folders within folders, deeper than Python can go
            subprocess.run(["rm", "-rf", "--", self._folder.name], check=False)

    def _spawn(self) -> tuple[int, IO[bytes], IO[bytes]]:
        self._spawned = _python(str(os.getpid()), subprocess.PIPE, subprocess.PIPE)
        assert self._spawned.stdin is not None
        assert self._spawned.stdout is not None
        return self._spawned.pid, self._spawned.stdin, self._spawned.stdout

    def _copy(self) -> tuple[int, IO[bytes], IO[bytes]]:
        assert sys.platform == "linux"
        if self._launcher is None:
            self._launcher, theirs = socket.socketpair()
            with theirs:
                process = _python("--fork", theirs.fileno(), subprocess.DEVNULL)
            weakref.finalize(self, _end, self._launcher, process)
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        pipes = os.fdopen(our_out, "wb"), os.fdopen(our_in, "rb")
        pid = 0
        with suppress(OSError):
            socket.send_fds(self._launcher, [b"."], [their_in, their_out])
            pid = int.from_bytes(self._launcher.recv(8))
        os.close(their_in)
        os.close(their_out)
        if not pid:
            self._launcher = None
            raise OSError("a Python that imports lessons_lib would not start")
        return pid, *pipes

    def _receive(self, clock: OwnTime, seconds: float, settings: Settings) -> dict[str, Any]:
        while clock.read() < seconds and time.monotonic() - clock.began < seconds * PATIENCE:
            if settings.cancelled.is_set():
                raise CancelledError
            if time.monotonic() > self._looked + TICK:
                self._check_the_disk()
            with suppress(Empty, ValueError, RecursionError):  # a kill may leave half a line
                if not (line := self._line.replies.get(timeout=TICK)):
                    raise StuckError(Trouble.CRASH)
                if isinstance(reply := json.loads(line), dict):
                    return reply
        raise StuckError(Trouble.TIMEOUT)

    def _check_the_disk(self) -> None:
        self._looked = time.monotonic()
        if wrote_too_much(self._process, self._folder.name):
            raise StuckError(Trouble.DISK)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """An input may be a function, or an array whose gaps in memory are the point."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and not value.flags.forc:
            return with_gaps, (value.copy(),)
        return super().reducer_override(value)


class _Line:
    """Two pipes. A process that reads nothing, or writes without end, cannot hold up the grader."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.replies: Queue[bytes] = Queue(maxsize=4)  # the last is empty
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._closed = False
        threading.Thread(target=self._write, args=[requests], daemon=True).start()
        threading.Thread(target=self._read, args=[replies], daemon=True).start()

    def send(self, request: object) -> None:
        _Pickler(content := io.BytesIO()).dump(request)
        self._requests.put(content.getvalue())

    def close(self) -> None:
        self._closed = True
        self._requests.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while request := self._requests.get():
                pipe.write(request)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            line = b"\n"
            while line and not self._closed:
                line = pipe.readline(MAX_REPLY)
                while line != b"\n" and not self._closed:
                    with suppress(Full):
                        self.replies.put(line, timeout=TICK)
                        break


def _python(argument: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    """Of the instructor's environment it gets only where Python and its packages are."""
    environment = {name: os.environ[name] for name in _FOR_PYTHON_TO_START if name in os.environ}
    environment |= {"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}
    if (root := Path(__file__).parents[3]).name not in ("site-packages", "dist-packages"):
        environment["PYTHONPATH"] = str(root)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.launcher", argument],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        cwd=tempfile.gettempdir(),
        env=environment | _ENVIRONMENT,
        # Ctrl-C is for the grader. Here it would look like a crash of the student's.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _end(launcher: socket.socket, process: subprocess.Popen[bytes]) -> None:
    launcher.close()
    process.kill()
    process.wait()
