"""Faults that lie outside the calculation: in an earlier function, in state, in the arguments."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from lessons_lib._language import for_later
from lessons_lib.exercises.comparing import same
from lessons_lib.exercises.exercise import Answer, neighbours
from lessons_lib.exercises.explaining.copies import working_copies
from lessons_lib.exercises.explaining.evidence import (
    Evidence,
    Explanation,
    Finding,
    finding,
    patience,
)
from lessons_lib.exercises.inputs import is_scattered, with_arrays
from lessons_lib.exercises.reading import (
    assigned_outside,
    default_values,
    function_of,
    outside_values,
    own_functions,
    unused_parameters,
)
from lessons_lib.exercises.trials import Trial, attempt, holds


def earlier_function(evidence: Evidence) -> Explanation | None:
    """Blames the learner's answers to earlier exercises, if the solutions in their place help."""
    exercise, functions = evidence.exercise, own_functions(evidence.answer)
    known = {name: value for each in functions for name, value in outside_values(each).items()}
    faulty = [
        earlier
        for earlier in neighbours(exercise.id)
        if function_of(known.get(earlier.name)) in functions[1:]
        and not all(attempt(earlier, known[earlier.name], case).passed for case in earlier.examples)
    ]
    if not faulty:
        return None
    solutions = {earlier.name: earlier.solution for earlier in faulty}
    helped = working_copies(evidence.answer, values=solutions)[0]
    failures = [trial for trial in evidence.trials if not trial.passed]
    if evidence.is_cured_by(lambda: helped, effort_too=False):  # a solution's steps go uncounted
        message = for_later(
            "The fault is in your `{name}`, which this function calls. With a right `{name}`, "
            "these failures go away. Go back and make that one pass its check."
        )
        return Explanation(failures[0], [finding(message, name=faulty[0].name)], faulty[0].id)
    if attempt(exercise, helped, failures[0].case).passed:
        message = for_later(
            "This input fails because of your `{name}`, which this function calls. "
            "Make that one pass its check first."
        )
        return Explanation(failures[0], [finding(message, name=faulty[0].name)])
    return None


def kept_state(evidence: Evidence) -> Explanation | None:
    for name, empty in _stores(evidence.answer):
        if _is_right_afresh(evidence, name, empty):
            message = for_later(
                "`{name}` keeps what earlier calls left in it. When it starts afresh for each "
                "call, your function is right. Create it inside the function: a default value, "
                "like a variable outside, is made only once."
            )
            return Explanation(evidence.wrong[0], [finding(message, name=name)])
    for trial in evidence.wrong[:3]:
        repeat = attempt(evidence.exercise, evidence.answer, trial.case, patience(trial))
        if trial.actual.error or repeat.actual.error:
            continue
        if repeat.right or _differ(trial.actual.value, repeat.actual.value):
            message = for_later(
                "Two calls with this same input gave different results. Your function keeps "
                "something from one call to the next, depends on chance, or leaves part of an "
                "`np.empty` array unfilled."
            )
            return Explanation(trial, [finding(message)])
    return None


def assumed_layout(evidence: Evidence) -> Explanation | None:
    """The answer fails only on scattered arrays, and is right on the same numbers in one block."""
    if not all(is_scattered(trial.case) for trial in evidence.wrong):
        return None
    packed = (with_arrays(np.ascontiguousarray, trial.case) for trial in evidence.wrong)
    if not all(attempt(evidence.exercise, evidence.answer, case).right for case in packed):
        return None
    message = for_later(
        "Here an array's numbers do not lie in memory row after row, just as those of `a.T` or "
        "`a[::2]` do not. When they do, you are right on this same input. On such an array `ravel` "
        "and `reshape` may give a copy in place of a view, and the order in memory is not the "
        "order of the indices."
    )
    return Explanation(evidence.wrong[0], [finding(message)])


def changed_argument(evidence: Evidence) -> Explanation:
    trial = next(trial for trial in evidence.trials if trial.actual.changed)
    return Explanation(trial, [about_the_change(trial)])


def about_the_change(trial: Trial) -> Finding:
    message = for_later(
        "Your function changes `{name}`, which belongs to its caller, who may need it again. "
        "Work on a copy, or build a new value."
    )
    return finding(message, name=trial.actual.changed[0][0])


def no_return(evidence: Evidence) -> Explanation | None:
    returned = [trial for trial in evidence.trials if trial.actual.error is None]
    wrong = [trial for trial in returned if not trial.right]
    if wrong and all(trial.actual.value is None for trial in returned):
        message = for_later(
            "Your function gives back None: it needs a `return` with the result. Printing is not "
            "returning, and methods such as `sort` and `append` give None."
        )
        return Explanation(wrong[0], [finding(message)])
    return None


def unused_argument(evidence: Evidence) -> list[Finding]:
    message = for_later("Your function never uses its argument `{name}`.")
    return [finding(message, name=name) for name in unused_parameters(evidence.answer)[:1]]


def _differ(first: Any, second: Any) -> bool:
    """Objects of the learner's own class equal nothing, which shows no difference."""
    return holds(lambda: same(first, copy.deepcopy(first))) and not holds(same, first, second)


def _stores(answer: Answer) -> Iterator[tuple[str, Any]]:
    """Each variable that outlives a call, with what it may have held before the first."""
    for function in own_functions(answer):
        for name, value in (outside_values(function) | default_values(function)).items():
            if isinstance(value, list | dict | set | bytearray) and value:
                empty = copy.copy(value)
                empty.clear()
                yield name, empty
            elif name in assigned_outside(function) and isinstance(value, int | str | bytes):
                yield name, type(value)()
            if name in assigned_outside(function):
                yield name, None


def _is_right_afresh(evidence: Evidence, name: str, empty: Any) -> bool:
    """Whether the answer writes to `name`, and is right when that is `empty` at each call."""
    writes = any(name in assigned_outside(function) for function in own_functions(evidence.answer))
    stores = []

    def afresh() -> Answer:
        stores.append(copy.copy(empty))
        return working_copies(evidence.answer, values={name: stores[-1]})[0]

    return evidence.is_cured_by(afresh) and (writes or any(stores))
