"""Judges an attempt: right, not started, or wrong, with the smallest input that shows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from lessons_lib._checks import whole_number
from lessons_lib._language import for_later, tr
from lessons_lib.exercises.cases import cases_for, drawn
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.exercise import Answer, Case, Exercise, find_exercise, neighbours
from lessons_lib.exercises.explaining import explain
from lessons_lib.exercises.explaining.crashes import scene_of
from lessons_lib.exercises.explaining.evidence import Evidence, Explanation, finding
from lessons_lib.exercises.reading import forbidden_name, is_stub
from lessons_lib.exercises.running import MAX_STEPS
from lessons_lib.exercises.trials import Trial, attempt, large_trials, size_of
from lessons_lib.exercises.wording import described, shown, wanted

__all__ = ["Verdict", "cases_for", "judge", "passes", "verdict_on"]

PROBES_PER_SIZE = 4
PROBE_SEED = 2**32  # for the further inputs on which an explanation must hold
STEPS_ONCE_ENDLESS = 3000  # enough to tell which other inputs finish
MAX_ENDLESS = 12  # inputs; after so many the rest are not tried


@dataclass(frozen=True)
class Verdict:
    status: Literal["correct", "not started", "wrong", "error", "endless"]
    checked: int = 0  # how many inputs were tried
    arguments: tuple[tuple[str, str], ...] = ()  # the smallest failing input: (name, value)
    expected: str = ""
    actual: str = ""
    changed: tuple[tuple[str, str], ...] = ()  # an argument after the call: (name, value)
    line: str = ""  # the learner's own line that raised
    printed: str = ""
    diagnosis: str = ""
    cause: str = ""  # the same for all who made this mistake, in every language
    blamed: str = ""  # an earlier exercise: once that is right, so is this


def judge(exercise_id: str, answer: Any, *, seed: int = 0) -> Verdict:
    return verdict_on(
        find_exercise(exercise_id), answer, seed=whole_number("seed", seed, at_least=0)
    )


def verdict_on(exercise: Exercise, answer: Any, *, seed: int = 0) -> Verdict:
    """Like `judge`, for an exercise that need not be in the bank."""
    if _is_blank(answer):
        return Verdict("not started")
    trials = list(_trials(exercise, answer, cases_for(exercise, seed)))
    if all(_is_unwritten(trial, exercise, answer) for trial in trials):
        return Verdict("not started")
    if not all(trial.passed for trial in trials):
        probes = drawn(exercise, PROBE_SEED, PROBES_PER_SIZE)
        endless = any(trial.endless for trial in trials)
        trials += _trials(exercise, answer, probes, endless=endless)
        trials.sort(key=lambda trial: size_of(trial.case))
        return _failure(exercise, answer, trials, _explained(exercise, answer, trials))

    for trial in large_trials(exercise, answer):
        trials.append(trial)
        if exercise.effort and trial.endless:
            too_slow = Explanation(trial, [finding(exercise.effort.diagnosis)])
            return _failure(exercise, answer, trials, too_slow)
        if not trial.passed:
            return _failure(exercise, answer, trials, _explained(exercise, answer, trials))
    if name := forbidden_name(answer, exercise.forbids):
        cause = for_later(
            "Your results are right, but this exercise is to be done without `{name}`."
        )
        return Verdict("wrong", len(trials), diagnosis=tr(cause, name=name), cause=cause)
    return Verdict("correct", len(trials))


def passes(exercise: Exercise, answer: Any) -> bool:
    """Whether the verdict is "correct". It stops at the first failure, and explains nothing."""
    return (
        not _is_blank(answer)
        and all(trial.passed for trial in _trials(exercise, answer, cases_for(exercise, 0)))
        and all(trial.passed for trial in large_trials(exercise, answer))
        and not forbidden_name(answer, exercise.forbids)
    )


def _is_blank(answer: Any) -> bool:
    if answer is None or answer is ... or is_stub(answer):
        return True
    if not callable(answer):
        raise ValueError(
            tr(
                "answer must be your function itself, not the value {value}: pass its name, with "
                "no brackets after it",
                value=shown(answer),
            )
        )
    return False


def _is_unwritten(trial: Trial, exercise: Exercise, answer: Answer) -> bool:
    """Whether the stub's `raise` is still there, and is not an earlier exercise's."""
    if not isinstance(trial.actual.error, NotImplementedError):
        return False
    scene = scene_of(trial.actual.error, answer)
    others = {each.name for each in neighbours(exercise.id)}
    return scene is None or scene.frame.f_code.co_name not in others


def _trials(
    exercise: Exercise, answer: Answer, cases: list[Case], *, endless: bool = False
) -> Iterator[Trial]:
    stopped = int(endless)
    for case in cases:
        trial = attempt(exercise, answer, case, STEPS_ONCE_ENDLESS if stopped else MAX_STEPS)
        # With fewer steps than the first had, it may only have needed longer.
        if not (trial.endless and stopped and 5 * trial.expected.steps > STEPS_ONCE_ENDLESS):
            yield trial
        stopped += trial.endless
        if stopped > MAX_ENDLESS:
            return


def _explained(exercise: Exercise, answer: Answer, trials: list[Trial]) -> Explanation:
    try:
        return explain(Evidence(exercise, answer, trials))
    except Exception:  # a learner's objects may do anything when examined; the verdict stands
        return Explanation(next(trial for trial in trials if not trial.passed), [])


def _failure(
    exercise: Exercise, answer: Answer, trials: list[Trial], explanation: Explanation
) -> Verdict:
    trial, findings = explanation.trial, explanation.findings
    line = ""
    if scene := scene_of(trial.actual.error, answer):
        line = tr(
            "line {number}, in {function}: {source}",
            number=scene.number,
            function=scene.frame.f_code.co_name,
            source=scene.line,
        )
    return Verdict(
        "endless" if trial.endless else "error" if trial.actual.error else "wrong",
        checked=len(trials),
        arguments=tuple(zip(exercise.parameters, (shown(plain(value)) for value in trial.case))),
        expected=wanted(trial.expected),
        actual=described(trial.actual),
        changed=tuple((name, shown(plain(value))) for name, value in trial.actual.changed),
        line=line,
        printed=trial.actual.printed,
        diagnosis=" ".join(each.text for each in findings),
        cause=findings[0].cause if findings else "",
        blamed=explanation.blamed,
    )
