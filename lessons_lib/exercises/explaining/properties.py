"""Finds a property of every right result that a wrong one breaks."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.exercises.comparing import plain, same
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.explaining.evidence import Evidence, Explanation, Finding, finding
from lessons_lib.exercises.trials import Trial, holds
from lessons_lib.exercises.wording import briefly


def broken_property(exercise: Exercise, trial: Trial) -> list[Finding]:
    """The first of the exercise's properties that `trial` breaks, if any."""
    for message, test in exercise.properties.items():
        if found := _broken(message, test, trial):
            return [found]
    return []


def most_broken_property(evidence: Evidence) -> Explanation | None:
    """Of the first properties that each failure breaks, the commonest.

    Only a first one may be told, since its text may take those before it for granted.
    """
    found = [
        (trial, it) for trial in evidence.alike if (it := broken_property(evidence.exercise, trial))
    ]
    counts = Counter(findings[0].cause for _, findings in found)
    return Explanation(*max(found, key=lambda each: counts[each[1][0].cause])) if found else None


def _broken(message: str, test: Callable[..., Any], trial: Trial) -> Finding | None:
    if holds(lambda: np.isnan(trial.actual.value).any()):  # it fails every test, for one reason
        return None
    try:
        with np.errstate(all="ignore"):
            expected = plain(test(trial.expected.value, *trial.case))
            yours = plain(test(trial.actual.value, *trial.case))
        if isinstance(expected, bool):
            return finding(message) if expected and not yours else None
        if same(expected, yours) or briefly(expected) == briefly(yours):
            return None
    except Exception:  # a result of a kind that the test cannot read is no evidence
        return None
    return finding(message, yours=briefly(yours), expected=briefly(expected))
