"""The program that a worker starts. With --fork, it imports once and is copied for each student.

It is told nothing but a folder, and runs no student's code itself, so a copy inherits no secret.
"""

import ctypes
import gc
import json
import os
import pickle
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

import psutil

from lessons_lib.grading.running import confinement, trying
from lessons_lib.grading.running.session import Session, make_shell

_PR_SET_PDEATHSIG = 1


def copy_for_each_student(shell: Any) -> None:
    """The grader sends two pipes for each copy, gets its pid, and says when to end it."""
    if sys.platform != "linux":
        return
    grader = socket.socket(fileno=0)
    trying.references()
    with suppress(OSError):
        confinement.require()  # for its imports
    gc.freeze()  # or each copy's first collection would touch, and so copy, all the memory
    while pipes := socket.recv_fds(grader, 1, 2)[1]:
        if (pid := os.fork()) == 0:
            os.setsid()
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            grader.detach()
            os.dup2(pipes[0], 0)
            os.dup2(pipes[1], 1)
            os.closerange(3, max(pipes) + 1)
            serve(shell)
        for pipe in pipes:
            os.close(pipe)
        with suppress(OSError):  # the grader may be gone
            grader.sendall(pid.to_bytes(8))
            grader.recv(1)
        for kill in (os.killpg, os.kill):  # unconfined, it may have left others running
            with suppress(OSError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        with suppress(OSError):
            grader.sendall(b".")


def serve(shell: Any, grader: int | None = None) -> NoReturn:
    # The pipes to the grader move out of the way of the student's `input` and `print`.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere, pid = os.open(os.devnull, os.O_RDWR), os.getpid()
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)

    def tell(**message: object) -> None:
        if os.getpid() != pid:  # the student's code forked, and this is the copy
            return
        replies.write(b"\n" + json.dumps(message).encode() + b"\n")
        replies.flush()
        if "statement" in message:
            pickle.load(requests)  # the grader looks at the disk before each one

    try:
        folder, confined = pickle.load(requests)
        try:
            _move_in(folder, confined=confined)
        except Exception as error:
            tell(refused=str(error))
            raise
        if grader is not None:
            threading.Thread(target=_end_with, args=[grader], daemon=True).start()
        session = Session(shell, tell)
        tell(ready=True)
        while os.getpid() == pid:
            outcome = session.run(pickle.load(requests))
            tell(outcome=vars(outcome) | {"problems": list(map(asdict, outcome.problems))})
    finally:
        os._exit(0)


def _move_in(folder: Path, *, confined: bool) -> None:
    for name in ("work", "home"):
        (folder / name).mkdir()
    os.chdir(folder / "work")
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], str(folder / "home")))
    vars(sys.modules["tempfile"])["tempdir"] = None
    sys.path.insert(0, "")
    sys.dont_write_bytecode = True
    confinement.limit_resources()
    if confined:
        confinement.confine(folder)


def _end_with(grader: int) -> None:
    """An endless loop must not outlive a grader that was killed."""
    while psutil.pid_exists(grader) if sys.platform == "win32" else os.getppid() == grader:
        time.sleep(1)
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "--fork":
        copy_for_each_student(make_shell())
    else:
        serve(make_shell(), int(sys.argv[1]))
