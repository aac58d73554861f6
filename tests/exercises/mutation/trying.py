"""Tries a mutant as cheaply as can be: up to its first failing input, and with no diagnosis."""

import resource
import signal
from contextlib import contextmanager
from pathlib import Path

from lessons_lib.exercises.running import EndlessLoop
from lessons_lib.exercises.trials import attempt

MAX_STEPS = 200_000
PATIENCE = 2.0  # seconds of CPU, for a mutant that is stuck where no line is counted
SPARE_MEMORY = 2**29  # bytes, for a mutant that doubles a list for ever
STATM = Path("/proc/self/statm")


class Trial:
    def __init__(self, exercise, cases):
        self.exercise = exercise
        limits = [(case, MAX_STEPS) for case in cases]
        if effort := exercise.effort:
            limits += [(case, effort.max_steps) for case in effort.cases]
        self.limits = limits

    def first_failure(self, answer):
        with _limits():
            for case, max_steps in self.limits:
                if not attempt(self.exercise, answer, case, max_steps, trusted=True).passed:
                    return case
        return None


@contextmanager
def _limits():
    def give_up(*_):
        raise EndlessLoop

    memory = resource.getrlimit(resource.RLIMIT_AS)
    if STATM.exists():
        in_use = int(STATM.read_text(encoding="ascii").split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_MEMORY, memory[1]))
    handler = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
        resource.setrlimit(resource.RLIMIT_AS, memory)
