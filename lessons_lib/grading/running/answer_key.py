"""The inputs of a hidden test and their right results, which never leave the grader's process."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lessons_lib._language import tr
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.judging import Verdict, cases_for
from lessons_lib.exercises.portable import unpacked
from lessons_lib.exercises.running import MAX_STEPS, Outcome, run
from lessons_lib.exercises.trials import agree, holds
from lessons_lib.exercises.wording import shown, wanted
from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.homework.cells import Cell


@dataclass(frozen=True)
class AnswerKey:
    exercise: Exercise
    inputs: list[tuple[Case, int]]  # each with the steps that it may take
    expected: list[Outcome]
    # Of an exercise whose solution the student's process lacks: what each known mistake gives
    mistakes: dict[str, list[Outcome]]

    def first_wrong(self, results: list[Any]) -> int | None:
        """The position of the first input whose result is wrong or lacking."""
        wrong = (at for at, right in enumerate(self.expected) if not self._is(right, at, results))
        return next(wrong, None)

    def verdict(self, at: int, results: list[Any]) -> Verdict:
        """What the grader itself can tell of a wrong result."""
        values = (shown(plain(value)) for value in self.inputs[at][0])
        try:
            actual = shown(unpacked(results[at]["value"]))
        except Exception:
            actual = tr("no result")
        arguments = tuple(zip(self.exercise.parameters, values))
        like = (
            diagnosis
            for diagnosis, outcomes in self.mistakes.items()
            if all(self._is(outcome, at, results) for at, outcome in enumerate(outcomes))
        )
        cause = next(like, "")
        expected = wanted(self.expected[at])
        return Verdict("wrong", 0, arguments, expected, actual, diagnosis=cause, cause=cause)

    def _is(self, expected: Outcome, at: int, results: list[Any]) -> bool:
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
            accepts is not None and holds(accepts, value, *self.inputs[at][0])
        )


def keys_for(assignment: Assignment, test: Cell, seed: int) -> dict[str, AnswerKey]:
    """Make them before other threads start, since running a solution redirects what is printed."""
    return {
        each.id: answer_key(each, seed, is_secret=each.id in assignment.own)
        for each in assignment.exercises_of(test)
    }


@lru_cache(maxsize=1024)
def answer_key(exercise: Exercise, seed: int, *, is_secret: bool = False) -> AnswerKey:
    inputs = [(case, MAX_STEPS) for case in cases_for(exercise, seed)]
    if effort := exercise.effort:
        inputs += [(case, effort.max_steps) for case in effort.cases]

    def outcomes(function: Answer) -> list[Outcome]:
        return [run(exercise, function, case, trusted=True) for case, _ in inputs]

    mistakes = {text: outcomes(each) for each, text in exercise.mistakes.items() if is_secret}
    return AnswerKey(exercise, inputs, outcomes(exercise.solution), mistakes)
