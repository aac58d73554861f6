"""What is known about a failed attempt, and what may be said about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from lessons_lib._language import tr
from lessons_lib.exercises.cases import cases_for
from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.reading import forbidden_name
from lessons_lib.exercises.running import MAX_STEPS
from lessons_lib.exercises.trials import Trial, attempt

ENOUGH = 3  # inputs; a likeness on fewer may be chance


@dataclass(frozen=True)
class Finding:
    text: str
    cause: str  # untranslated, and without the values of this one attempt


def finding(message: str, /, **values: object) -> Finding:
    return Finding(tr(message, **values), message)


@dataclass(frozen=True)
class Explanation:
    trial: Trial  # the input to show, of which the findings speak
    findings: list[Finding]
    blamed: str = ""


@dataclass(frozen=True)
class Evidence:
    exercise: Exercise
    answer: Answer
    trials: list[Trial]  # smallest first

    @cached_property
    def wrong(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.right]

    @cached_property
    def alike(self) -> list[Trial]:
        """The wrong trials that fail in the same way as the smallest: one mistake at a time."""
        return [trial for trial in self.wrong if trial.symptom == self.wrong[0].symptom]

    def is_cured_by(self, experiment: Callable[[], Answer], *, effort_too: bool = True) -> bool:
        """Whether a changed answer passes the whole check. `experiment` gives it, for each call."""
        exercise, effort = self.exercise, self.exercise.effort if effort_too else None
        trials = chain(
            (
                attempt(exercise, experiment(), t.case, patience(t))
                for t in (*self.wrong, *self._right)
            ),
            (attempt(exercise, experiment(), case) for case in self._untried),
            (attempt(exercise, experiment(), c, effort.max_steps) for c in effort.cases)
            if effort
            else (),
        )
        return all(t.passed for t in trials) and not forbidden_name(experiment(), exercise.forbids)

    @cached_property
    def _right(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.right]

    @cached_property
    def _untried(self) -> list[Case]:
        """An answer that keeps being stopped is not given every input."""
        tried = {id(trial.case) for trial in self.trials}
        return [case for case in cases_for(self.exercise, 0) if id(case) not in tried]


def patience(trial: Trial) -> int:
    """The steps that an experiment gets, on the input of `trial`."""
    steps = trial.expected.steps + (0 if trial.endless else trial.actual.steps)
    return min(MAX_STEPS, 1000 + 5 * steps)
