"""Finds a function that the attempt behaves like: a listed mistake, or the solution, misfed."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from lessons_lib._language import for_later, tr
from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.explaining.evidence import (
    ENOUGH,
    Evidence,
    Explanation,
    Finding,
    finding,
    patience,
)
from lessons_lib.exercises.running import Outcome, run
from lessons_lib.exercises.trials import Trial, agree, attempt, holds

NEARLY_ALL = 0.85
MOST = 0.7

OF_A_NUMBER: dict[str, Callable[[Any], Any]] = {
    for_later("Your results would be right if `{name}` were 1 greater."): lambda x: x + 1,
    for_later("Your results would be right if `{name}` were 1 less."): lambda x: x - 1,
    for_later("Your results would be right if `{name}` had the other sign."): (
        lambda x: -x if isinstance(x, float) else x  # a count has no other sign
    ),
    for_later("Your results would be right if `{name}` were doubled."): lambda x: 2 * x,
    for_later("Your results would be right if `{name}` were halved."): (
        lambda x: x // 2 if isinstance(x, int) else x / 2
    ),
    for_later("Your results are the right ones for `1 / {name}`."): lambda x: 1 / x,
    for_later("Your results are as if `{name}` were always 0."): lambda x: 0,
    for_later("Your results are as if `{name}` were always 1."): lambda x: 1,
}
OF_A_SEQUENCE: dict[str, Callable[[Any], Any]] = {
    for_later("Your results are as if `{name}` lacked its last item."): lambda x: x[:-1],
    for_later("Your results are as if `{name}` lacked its first item."): lambda x: x[1:],
    for_later("Your results are as if `{name}` held only its first item."): lambda x: x[:1],
    for_later("Your results are as if `{name}` held only its last item."): lambda x: x[-1:],
    for_later("Your results are as if `{name}` were reversed."): lambda x: x[::-1],
    for_later("Your results are as if `{name}` were sorted."): (
        lambda x: np.sort(x) if isinstance(x, np.ndarray) else type(x)(sorted(x))
    ),
    for_later("Your results are as if `{name}` were transposed."): lambda x: x.swapaxes(-1, -2),
    for_later("Your results are as if `{name}` had lost its repeats."): (
        lambda x: type(x)(dict.fromkeys(x))
    ),
}
OF_A_TEXT: dict[str, Callable[[Any], Any]] = {
    for_later("Your results are as if `{name}` were put in lower case first."): str.lower,
    for_later("Your results are as if `{name}` had no white space at its ends."): str.strip,
    for_later("Your results are as if `{name}` lacked its last character."): lambda x: x[:-1],
    for_later("Your results are as if `{name}` lacked its first character."): lambda x: x[1:],
    for_later("Your results are as if `{name}` were reversed."): lambda x: x[::-1],
}


def listed_mistake(evidence: Evidence) -> Explanation | None:
    exercise = evidence.exercise
    for mistake, diagnosis in exercise.mistakes.items():
        if all(
            agree(exercise, _tried(exercise, mistake, trial).actual, trial.actual)
            for trial in (evidence.wrong[0], *evidence.trials)
        ):
            return Explanation(evidence.wrong[0], [finding(diagnosis)])
    return None


def nearly_a_listed_mistake(evidence: Evidence) -> Explanation | None:
    found = {
        diagnosis: _failures_explained(evidence, mistake)
        for mistake, diagnosis in evidence.exercise.mistakes.items()
    }
    diagnosis = max(found, key=lambda each: len(found[each]), default="")
    if not found.get(diagnosis):
        return None
    text = tr(
        "On nearly every input, your function acts as one with this mistake does: {diagnosis}",
        diagnosis=tr(diagnosis),
    )
    return Explanation(found[diagnosis][0], [Finding(text, diagnosis)])


def right_for_another(evidence: Evidence) -> Explanation | None:
    """A small change to every input, after which the solution gives the attempt's results."""
    if evidence.exercise.prepare:  # the learner never sees the case
        return None
    for found, alter in _alterations(evidence.exercise, evidence.alike[0].case):
        matching = []
        for trial in (*evidence.alike, *(each for each in evidence.trials if each.right)):
            outcome = _solved(evidence.exercise, alter, trial)
            if outcome and not agree(evidence.exercise, outcome, trial.actual):
                break
            if outcome and not trial.right:
                matching.append(trial)
        else:
            if len(matching) >= max(ENOUGH, MOST * len(evidence.alike)):
                return Explanation(matching[0], [found])
    return None


def _tried(exercise: Exercise, mistake: Answer, trial: Trial) -> Trial:
    return attempt(exercise, mistake, trial.case, 20 * patience(trial), trusted=True)


def _failures_explained(evidence: Evidence, mistake: Answer) -> list[Trial]:
    """The failures that `mistake` reproduces; none, unless the two are alike nearly everywhere."""
    explained, unlike, missed = [], 0, 0
    for trial in evidence.trials:
        theirs = _tried(evidence.exercise, mistake, trial)
        if trial.right and theirs.right:
            continue
        if trial.right:  # where the mistake shows, the attempt is free of it
            return []
        alike = agree(evidence.exercise, theirs.actual, trial.actual)
        if alike and str(theirs.actual.error) == str(trial.actual.error):
            explained.append(trial)
            continue
        unlike += 1
        missed += not theirs.right
        if unlike > (1 - NEARLY_ALL) * len(evidence.trials):
            return []
    needed = max(ENOUGH, MOST * len(evidence.wrong), NEARLY_ALL * (len(explained) + missed))
    return explained if len(explained) >= needed else []


def _alterations(exercise: Exercise, case: Case) -> Iterator[tuple[Finding, Callable[..., Case]]]:
    names = exercise.parameters
    for place, value in enumerate(case):
        if isinstance(value, int | float):
            changes = OF_A_NUMBER
        else:
            changes = OF_A_TEXT if isinstance(value, str) else OF_A_SEQUENCE
        for message, change in changes.items():
            yield finding(message, name=names[place]), partial(_changed, place, change)
    for i, j in combinations(range(len(case)), 2):
        if type(case[i]) is type(case[j]):
            message = for_later("Your results are as if `{first}` and `{second}` were swapped.")
            yield finding(message, first=names[i], second=names[j]), partial(_swapped, i, j)


def _changed(place: int, change: Callable[[Any], Any], case: Case) -> Case:
    return (*case[:place], change(case[place]), *case[place + 1 :])


def _swapped(i: int, j: int, case: Case) -> Case:
    return tuple(case[{i: j, j: i}.get(place, place)] for place in range(len(case)))


def _solved(exercise: Exercise, alter: Callable[..., Case], trial: Trial) -> Outcome | None:
    """The solution's result on the altered input, if that input makes sense."""
    if not holds(alter, trial.case):
        return None
    if exercise.allows and not holds(exercise.allows, *alter(trial.case)):
        return None
    outcome = run(exercise, exercise.solution, alter(trial.case), patience(trial), trusted=True)
    return None if outcome.error else outcome
