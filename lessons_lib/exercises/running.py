"""Runs a function on one input, and records what came of it."""

import copy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

from lessons_lib.exercises.comparing import plain, snapshot
from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.output import Sink
from lessons_lib.exercises.reading import namespace_of

MAX_STEPS = 500_000  # the inputs are small: a right answer runs a few thousand lines
MAX_PRINTED = 600
MAX_LENGTH = 1_000_000  # items or bits: a value that doubles fills the memory in a few steps
STEPS_BETWEEN_LOOKS = 7
GROWING = {str, bytes, list, tuple}


class EndlessLoop(BaseException):
    """Not an Exception, so that the learner's own `except Exception` cannot swallow it."""


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: tuple[tuple[str, Any], ...] = ()  # (an argument's name, what it holds afterwards)
    steps: int = 0


def run(exercise: Exercise, answer: Answer, case: Case, max_steps: int = MAX_STEPS) -> Outcome:
    """Call `answer` on its own copy of `case`. Only the learner's interrupt gets through."""
    printed, counter = Sink(MAX_PRINTED), _StepCounter(answer, max_steps)
    arguments = copy.deepcopy(case)
    if exercise.prepare:
        arguments = exercise.prepare(*arguments)
    before = [snapshot(argument) for argument in arguments]
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
            counter.counting(),
        ):
            value = plain(exercise.observe(answer, *arguments))
        changed = tuple(
            (exercise.parameters[place], argument)
            for place, argument in enumerate(arguments)
            if snapshot(argument) != before[place]
            and exercise.parameters[place] not in exercise.may_change
        )
    except (Exception, SystemExit, EndlessLoop) as error:
        return Outcome(error=error, printed=printed.getvalue(), steps=counter.steps)
    return Outcome(value, printed=printed.getvalue(), changed=changed, steps=counter.steps)


class _StepCounter:
    """Counting lines, unlike a timer, gives the same verdict on every machine."""

    def __init__(self, answer: Answer, limit: int) -> None:
        self.steps = 0
        self._limit = limit
        self._namespace = namespace_of(answer)

    @contextmanager
    def counting(self) -> Iterator[None]:
        debugger = sys.gettrace()
        sys.settrace(self._enter)
        try:
            yield
        finally:
            sys.settrace(debugger)

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._count if frame.f_globals is self._namespace else None

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        if event != "line":  # what is raised while a generator closes would be lost
            return self._count
        if self.steps > self._limit:
            raise EndlessLoop
        if self.steps % STEPS_BETWEEN_LOOKS == 0:
            for value in frame.f_locals.values():
                if (type(value) in GROWING and len(value) > MAX_LENGTH) or (
                    type(value) is int and value.bit_length() > MAX_LENGTH
                ):
                    raise EndlessLoop
        return self._count
