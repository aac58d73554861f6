"""Stops an answer that runs too many lines, or holds too much memory.

Counting, unlike a timer or a limit on the process, works alike on every system and in a browser.
"""

import sys
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

MAX_STEPS = 500_000  # the inputs are small: a right answer runs a few thousand lines
BYTES_PER_STEP = 64  # of memory held, for each step that is allowed: 32 MB in all
LEAST_BYTES = 4_000_000
COPIED_PER_STEP = 4000  # bytes: a loop that copies an ever longer array runs few lines, slowly
MAX_BITS = 200_000  # a number that is squared takes minutes a step, long before it fills memory
LITTLE = 20_000  # bytes; a greater rise since the last look, and every line is looked at
STEPS_BETWEEN_LOOKS = 7
ORIGINAL = "<original>"  # under this key, a copy of a notebook's globals holds the notebook's


class EndlessLoop(BaseException):
    """Not an Exception, so that the learner's own `except Exception` cannot swallow it."""


class OutOfMemory(EndlessLoop):
    pass


class Limits:
    """Counts the lines that are run in the functions of one notebook, and the bytes they hold."""

    def __init__(self, namespace: dict[str, Any] | None, max_steps: int) -> None:
        self._namespace, self._max_steps = namespace, max_steps
        self._original = namespace and namespace.get(ORIGINAL)
        self._room = max(LEAST_BYTES, BYTES_PER_STEP * max_steps)
        self._may_copy = max(100 * LEAST_BYTES, COPIED_PER_STEP * max_steps)
        self._modules, self._start, self._held = len(sys.modules), 0, 0
        # Under tracemalloc each new object is dear: a step makes no large number and no method.
        self._counted = self._since_look = self._close_looks = 0
        self._between_looks = STEPS_BETWEEN_LOOKS
        self._trace = self._count

    @property
    def steps(self) -> int:
        return self._counted + self._since_look

    @contextmanager
    def enforced(self, *, on_memory: bool) -> Iterator[None]:
        debugger, starts = sys.gettrace(), on_memory and not tracemalloc.is_tracing()
        if starts:
            tracemalloc.start()
        self._start = self._held = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        sys.settrace(self._enter)
        try:
            yield
        finally:
            sys.settrace(debugger)
            if starts:
                tracemalloc.stop()

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        is_theirs = frame.f_globals is self._namespace or frame.f_globals is self._original
        return self._trace if is_theirs else None

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._since_look += 1
        if event == "line":  # what is raised while a generator closes would be lost
            if self._since_look >= self._between_looks:
                self._look(frame)
        elif event == "return" and type(argument) is np.ndarray and argument.nbytes > self._room:
            raise OutOfMemory  # before it is turned into lists
        return self._trace

    def _look(self, frame: FrameType) -> None:
        self._counted, self._since_look = self.steps, 0
        now, peak = tracemalloc.get_traced_memory()
        if len(sys.modules) != self._modules:  # an import is free
            self._modules, self._start, peak = len(sys.modules), now, now
        tracemalloc.reset_peak()
        self._may_copy -= peak - now
        if now - self._start > self._room:
            raise OutOfMemory
        if self._counted > self._max_steps or self._may_copy < 0:
            raise EndlessLoop
        is_growing, self._held = peak - self._held > LITTLE, now
        if is_growing:
            self._close_looks = STEPS_BETWEEN_LOOKS
            if any(type(x) is int and x.bit_length() > MAX_BITS for x in frame.f_locals.values()):
                raise EndlessLoop
        self._close_looks -= 1
        self._between_looks = 1 if self._close_looks > 0 else STEPS_BETWEEN_LOOKS
