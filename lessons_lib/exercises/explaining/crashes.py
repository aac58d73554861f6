"""Explains an error: one that was raised, or one that should have been."""

import dis
import inspect
import linecache
import re
import traceback
from dataclasses import dataclass
from types import FrameType

import numpy as np

from lessons_lib._language import for_later, tr
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.exercise import Answer, Exercise
from lessons_lib.exercises.explaining.evidence import Finding, finding
from lessons_lib.exercises.reading import namespace_of
from lessons_lib.exercises.running import EndlessLoop, OutOfMemory
from lessons_lib.exercises.trials import Trial, holds
from lessons_lib.exercises.wording import briefly, error_text

MAX_VALUES = 4
MEANINGS: dict[type[BaseException], str] = {  # the narrower kinds first
    OutOfMemory: for_later(
        "Your function was stopped at `{code}`, because it takes far more memory than this input "
        "needs. Does something grow for ever, or double?"
    ),
    EndlessLoop: for_later(
        "A loop never ends, or takes far too long: it was stopped at `{code}`. Does every pass "
        "through it move something forward?"
    ),
    RecursionError: for_later(
        "The calls at `{code}` go deeper than Python allows. Does each get a smaller problem, and "
        "has the smallest an answer of its own? If so, use a loop."
    ),
    IndexError: for_later("`{code}` asks for a place that is not there ({error})."),
    KeyError: for_later(
        "`{code}` looks up a key that is not there ({error}). Decide what a missing key means."
    ),
    ZeroDivisionError: for_later("`{code}` divides by zero, or takes a negative power of it."),
    OverflowError: for_later("`{code}` makes a number that is too large to hold ({error})."),
    UnboundLocalError: for_later(
        "`{code}` is read before anything has been assigned to it. Give it a first value on every "
        "way through the function."
    ),
    NameError: for_later(
        "`{code}` is not defined. Is it misspelled, not imported, or in a cell that has not run?"
    ),
    UnicodeDecodeError: for_later(
        "`{code}` decodes bytes that are not whole characters: they begin or end inside one."
    ),
    AttributeError: for_later("`{code}` asks a value for something that it lacks ({error})."),
    TypeError: for_later("`{code}` meets a value of a kind that it cannot use ({error})."),
    StopIteration: for_later("`{code}` asks for another item when there is none left."),
    BaseException: for_later("`{code}` fails on the values that it is given ({error})."),
}


@dataclass(frozen=True)
class Scene:
    """The place in the learner's own code where an error arose."""

    frame: FrameType
    number: int
    line: str
    code: str  # the part of the line that was running
    on_purpose: bool


def scene_of(error: BaseException | None, answer: Answer) -> Scene | None:
    step, last, namespace = error.__traceback__ if error else None, None, namespace_of(answer)
    while step:
        if step.tb_frame.f_globals is namespace:
            last = step
        step = step.tb_next
    if last is None:
        return None
    place = traceback.extract_tb(last, limit=1)[0]
    line = linecache.getline(place.filename, place.lineno or 0)
    code = line.strip()
    if place.end_lineno == place.lineno and not isinstance(error, EndlessLoop):
        code = line.encode()[place.colno : place.end_colno].decode(errors="ignore").strip()
    raises = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    on_purpose = raises and not isinstance(error, EndlessLoop)
    return Scene(last.tb_frame, place.lineno or 0, line.strip(), code or place.name, on_purpose)


def about_the_error(exercise: Exercise, answer: Answer, trial: Trial) -> list[Finding]:
    error, expected = trial.actual.error, type(trial.expected.error).__name__
    if isinstance(trial.actual.value, BaseException):
        return [finding(for_later("You return the error as a result. It needs `raise`."))]
    if error is None:
        message = for_later("This input must be refused with `{expected}`, but you give a result.")
        return [finding(message, expected=expected)]
    findings = _about_a_crash(exercise, answer, trial, error)
    if trial.expected.error and not trial.endless:
        message = for_later(
            "This input must be refused with `{expected}`, but your function raises `{yours}`."
        )
        findings.insert(0, finding(message, expected=expected, yours=type(error).__name__))
    return findings


def _about_a_crash(
    exercise: Exercise, answer: Answer, trial: Trial, error: BaseException
) -> list[Finding]:
    scene = scene_of(error, answer)
    if scene is None and isinstance(error, OutOfMemory):
        return [finding(MEANINGS[OutOfMemory], code="return")]
    if scene is None:
        if not holds(lambda: inspect.signature(answer).bind(*trial.case)):
            message = for_later("Your function must take these arguments: `{names}`.")
            return [finding(message, names=", ".join(exercise.parameters))]
        message = for_later("The check could not use what your function gave it ({error}).")
        return [finding(message, error=error_text(error))]
    if scene.on_purpose and trial.expected.error:
        return []
    if scene.on_purpose:
        message = for_later(
            "This input is valid, but your function refuses it in line {line}. Look at what "
            "leads there."
        )
        return [finding(message, line=scene.number)]
    message = next(text for kind, text in MEANINGS.items() if isinstance(error, kind))
    return [finding(message, code=scene.code, error=error_text(error)), *_values_at(scene)]


def _values_at(scene: Scene) -> list[Finding]:
    known = scene.frame.f_locals
    notes = []
    for name in dict.fromkeys(re.findall(r"(?<![.\w])\w+", scene.code)):
        if name not in known:
            continue
        value = known[name]
        if isinstance(value, np.ndarray):
            notes.append(f"`{name}.shape = {value.shape}`")
        elif isinstance(value, np.generic):
            notes.append(f"`{name} = {briefly(plain(value))}`")
        elif not callable(value):
            notes.append(f"`{name} = {briefly(value)}`")
    if not notes:
        return []
    return [Finding(tr("At that moment: {values}.", values=", ".join(notes[:MAX_VALUES])), "")]
