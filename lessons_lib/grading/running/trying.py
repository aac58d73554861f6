"""In the student's process: give their function the inputs, and tell what came of them."""

import functools
import inspect
import sys
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import replace
from types import CodeType, FrameType
from typing import Any

from lessons_lib.exercises.exercise import (
    ADDED,
    Answer,
    Case,
    Exercise,
    all_exercises,
    find_exercise,
)
from lessons_lib.exercises.judging import Verdict, cases_for, verdict_on
from lessons_lib.exercises.output import Sink
from lessons_lib.exercises.portable import packed
from lessons_lib.exercises.reading import forbidden_name
from lessons_lib.exercises.running import EndlessLoop, run
from lessons_lib.exercises.trials import attempt
from lessons_lib.grading.running.wording import CHECKS, REFERENCE

WATCHED = 8  # of the random inputs, so many are run again under watch


def unsolved(exercise_id: str) -> Exercise:
    """What it takes to call an answer, and no more."""
    exercise = find_exercise(exercise_id)

    def no_solution() -> None: ...

    vars(no_solution)["__signature__"] = inspect.signature(exercise.solution)
    return replace(exercise, solution=no_solution, mistakes={})


def results_of(exercise: Exercise, answer: Any, inputs: list[tuple[Case, int]]) -> list[Any]:
    """One for each input, up to the first that does not finish."""
    results: list[dict[str, Any]] = []
    if forbidden_name(answer, exercise.forbids):
        return results
    for case, max_steps in inputs:
        outcome = run(exercise, answer, case, max_steps)
        if isinstance(outcome.error, EndlessLoop):
            break
        results.append({"changed": bool(outcome.changed)})
        if outcome.error is not None:
            results[-1]["raised"] = [kind.__name__ for kind in type(outcome.error).__mro__]
        else:
            with suppress(Exception):  # as for a list that holds itself
                results[-1]["value"] = packed(outcome.value)
    return results


def diagnose(
    exercise_id: str, answer: Any, failed: list[Case]
) -> tuple[Verdict, BaseException | None]:
    """The verdict of `check` with `failed` among its inputs, and the error, if that is why."""
    exercise = find_exercise(exercise_id)
    verdict = verdict_on(exercise, answer)
    if verdict.status == "correct" and exercise_id not in ADDED:  # whose solution is not here
        exercise = replace(exercise, examples=[*exercise.examples, *failed])
        verdict = verdict_on(exercise, answer)
    if verdict.status != "error":
        return verdict, None
    trials = (attempt(exercise, answer, case) for case in cases_for(exercise, 0))
    return verdict, next(filter(None, (t.actual.error for t in trials if not t.right)), None)


class Watch:
    """Sees how much an answer prints, and the first library code that it leans on."""

    def __init__(self, exercise: Exercise, may_use: Iterable[Any], notebook: dict[str, Any]):
        self.printed = Sink()
        self.borrowed = ""
        self._exercise, self._notebook = exercise, notebook
        self._allowed = set(map(_name, may_use))

    def run(self, answer: Any, cases: list[Case]) -> None:
        function = answer
        while isinstance(function, functools.partial):
            function = function.func
        self._note(_name(function), getattr(function, "__code__", None))
        self._own = (id(self._notebook), id(getattr(answer, "__globals__", self._notebook)))
        watched = replace(self._exercise, observe=self._observe)
        for case in [*self._exercise.examples, *cases[:: max(1, len(cases) // WATCHED)]]:
            if isinstance(run(watched, answer, case).error, EndlessLoop):
                break

    def _observe(self, answer: Answer, *case: Any) -> Any:
        self._allowed |= {_name(each if inspect.isroutine(each) else type(each)) for each in case}
        with redirect_stdout(self.printed), redirect_stderr(self.printed):
            sys.setprofile(self._profile)
            try:
                result = self._exercise.observe(answer, *case)
                return list(result) if inspect.isgenerator(result) else result
            finally:
                sys.setprofile(None)

    def _profile(self, frame: FrameType, event: str, value: Any) -> None:
        called: FrameType | None = None
        if event == "call" and frame.f_back and id(frame.f_back.f_globals) in self._own:
            called = frame
        elif event == "return" and id(frame.f_globals) in self._own:
            called = value.gi_frame if inspect.isgenerator(value) else None  # yet to run
        if called is not None:
            module = called.f_globals.get("__name__")
            self._note(f"{module}.{called.f_code.co_qualname}", called.f_code)

    def _note(self, name: str, code: CodeType | None) -> None:
        if self.borrowed or not name.startswith("lessons_lib."):
            return
        if code is not None and code in references():
            self.borrowed = REFERENCE
        elif any(f"{name}.".startswith(f"{allowed}.") for allowed in self._allowed):
            return
        elif name.startswith("lessons_lib.exercises.bank."):
            self.borrowed = CHECKS
        elif name.split(".")[1] not in ("exercises", "views", "grading"):
            self.borrowed = name.removesuffix(".__init__")


@functools.cache
def references() -> set[CodeType | None]:
    return {getattr(each.solution, "__code__", None) for each in all_exercises().values()}


def _name(thing: Any) -> str:
    return f"{getattr(thing, '__module__', '')}.{getattr(thing, '__qualname__', '')}"
