"""The inputs of a hidden test and their right results, which never leave the grader's process."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lessons_lib._language import tr
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.exercise import Case, Exercise, find_exercise
from lessons_lib.exercises.judging import Verdict, cases_for
from lessons_lib.exercises.running import MAX_STEPS, Outcome, run
from lessons_lib.exercises.trials import agree, holds
from lessons_lib.exercises.wording import described, shown
from lessons_lib.grading.homework.cells import Cell
from lessons_lib.grading.running.messages import unpacked
from lessons_lib.grading.running.statements import hidden_call


@dataclass(frozen=True)
class AnswerKey:
    exercise: Exercise
    inputs: list[tuple[Case, int]]  # each with the steps that it may take
    expected: list[Outcome]

    def first_wrong(self, results: list[Any]) -> int | None:
        """The position of the first input whose result is wrong or lacking."""
        wrong = (at for at in range(len(self.inputs)) if not self._is_right(at, results))
        return next(wrong, None)

    def verdict(self, at: int, results: list[Any]) -> Verdict:
        """What the grader itself can tell of a wrong result."""
        values = (shown(plain(value)) for value in self.inputs[at][0])
        try:
            actual = shown(unpacked(results[at]["value"]))
        except Exception:
            actual = tr("no result")
        arguments = tuple(zip(self.exercise.parameters, values))
        return Verdict("wrong", 0, arguments, described(self.expected[at]), actual)

    def _is_right(self, at: int, results: list[Any]) -> bool:
        (case, _), expected = self.inputs[at], self.expected[at]
        try:
            result = results[at]
            if result["changed"]:
                return False
            if expected.error is not None:
                return type(expected.error).__name__ in result["raised"]
            value = unpacked(result["value"])
        except Exception:  # it raised, or the reply is not what the process was asked for
            return False
        accepts = self.exercise.accepts
        return agree(self.exercise, expected, Outcome(value)) or (
            accepts is not None and holds(accepts, value, *case)
        )


def exercises_of(test: Cell) -> list[str]:
    """The ids that a test cell passes to `hidden_test`."""
    calls = filter(None, map(hidden_call, ast.parse(test.source).body))
    if not (ids := [exercise_id for exercise_id, _ in calls]):
        raise ValueError(f'the test cell {test.id} must call hidden_test("ID", function)')
    return ids


def keys_for(test: Cell, seed: int) -> dict[str, AnswerKey]:
    """Make them before other threads start, since running a solution redirects what is printed."""
    return {exercise_id: _key(exercise_id, seed) for exercise_id in exercises_of(test)}


@lru_cache(maxsize=1024)
def _key(exercise_id: str, seed: int) -> AnswerKey:
    exercise = find_exercise(exercise_id)
    inputs = [(case, MAX_STEPS) for case in cases_for(exercise, seed)]
    if effort := exercise.effort:
        inputs += [(case, effort.max_steps) for case in effort.cases]
    expected = [run(exercise, exercise.solution, case) for case, _ in inputs]
    return AnswerKey(exercise, inputs, expected)
