"""Runs a function on one input, and records what came of it."""

import copy
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessons_lib.exercises.comparing import plain, snapshot
from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.inputs import with_gaps
from lessons_lib.exercises.limits import MAX_STEPS, EndlessLoop, Limits, OutOfMemory
from lessons_lib.exercises.output import Sink
from lessons_lib.exercises.reading import namespace_of

__all__ = ["MAX_STEPS", "EndlessLoop", "OutOfMemory", "Outcome", "run"]

MAX_PRINTED = 600


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: tuple[tuple[str, Any], ...] = ()  # (an argument's name, what it holds afterwards)
    steps: int = 0


def run(
    exercise: Exercise,
    answer: Answer,
    case: Case,
    max_steps: int = MAX_STEPS,
    *,
    trusted: bool = False,
) -> Outcome:
    """Call `answer` on its own copy of `case`. Only the learner's interrupt gets through.

    The memory of a `trusted` function is not watched, which makes it several times as quick.
    """
    printed = Sink(MAX_PRINTED)
    limits = Limits(namespace_of(answer), max_steps)
    arguments = _own_copy(case)
    if exercise.prepare:
        arguments = exercise.prepare(*arguments)
    before = [snapshot(argument) for argument in arguments]
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
            limits.enforced(on_memory=not trusted),
        ):
            value = plain(exercise.observe(answer, *arguments))
        changed = tuple(
            (exercise.parameters[place], argument)
            for place, argument in enumerate(arguments)
            if snapshot(argument) != before[place]
            and exercise.parameters[place] not in exercise.may_change
        )
    except (MemoryError, OutOfMemory) as error:
        _let_go(error)
        stopped = OutOfMemory().with_traceback(error.__traceback__)
        return Outcome(error=stopped, printed=printed.getvalue(), steps=limits.steps)
    except (Exception, SystemExit, EndlessLoop) as error:
        return Outcome(error=error, printed=printed.getvalue(), steps=limits.steps)
    return Outcome(value, printed=printed.getvalue(), changed=changed, steps=limits.steps)


def _let_go(error: BaseException) -> None:
    """Empties the frames that an error keeps."""
    traceback.clear_frames(error.__traceback__)
    for frame, _ in traceback.walk_tb(error.__traceback__):
        len(frame.f_locals)  # before Python 3.13 it is a copy, which is renewed when it is read


def _own_copy(value: Any) -> Any:
    """Unlike `deepcopy`, it keeps an array's gaps, and equal values do not stay one object."""
    kind = type(value)
    if kind is int:
        return value + 1 - 1
    if kind is str:
        return f"{value} "[:-1]
    if kind is float or kind is bytes:
        return value
    if kind is list or kind is tuple:
        return kind(map(_own_copy, value))
    if kind is dict:
        return dict(zip(map(_own_copy, value), map(_own_copy, value.values())))
    if kind is np.ndarray and not value.flags.forc:
        return with_gaps(value)
    return copy.deepcopy(value)
