"""What must hold for every exercise."""

from contextlib import suppress

import numpy as np
import pytest

from lessons_lib.exercises.cases import fixed_cases
from lessons_lib.exercises.exercise import all_exercises
from lessons_lib.exercises.judging import cases_for, judge
from lessons_lib.exercises.running import run
from lessons_lib.exercises.trials import attempt

every_exercise = pytest.mark.parametrize("exercise", all_exercises().values(), ids=lambda e: e.id)


def values_of(function, argument_lists):
    """What `function` gives where it does not raise."""
    values = []
    for arguments in argument_lists:
        with suppress(Exception), np.errstate(all="ignore"):
            values.append(function(*arguments))
    return values


@every_exercise
def test_the_solution_fails_only_on_purpose_and_leaves_its_arguments_alone(exercise):
    for case in cases_for(exercise, seed=2):
        outcome = run(exercise, exercise.solution, case, trusted=True)
        assert isinstance(outcome.error, ValueError | None), case
        assert not outcome.changed, case


@every_exercise
def test_every_input_is_one_that_the_exercise_allows(exercise):
    if exercise.allows:
        assert [case for case in cases_for(exercise, seed=2) if not exercise.allows(*case)] == []


@every_exercise
def test_each_property_can_be_read_and_holds_of_the_right_results(exercise):
    """A property that always raises would never be told, and one that is false would mislead."""
    outcomes = [
        (run(exercise, exercise.solution, case, trusted=True), case)
        for case in cases_for(exercise, 2)
    ]
    right = [(outcome.value, *case) for outcome, case in outcomes if outcome.error is None]
    for text, measure in exercise.properties.items():
        values = values_of(measure, right)
        assert values, text
        assert all(value for value in values if isinstance(value, bool | np.bool_)), text


@every_exercise
def test_each_feature_is_had_by_some_inputs_and_not_by_others(exercise):
    cases = cases_for(exercise, seed=0)
    for text, feature in exercise.features.items():
        assert 0 < sum(map(bool, values_of(feature, cases))) < len(cases), text


@every_exercise
@pytest.mark.extended
def test_each_mistake_fails_with_its_own_diagnosis(exercise):
    assert len(set(exercise.mistakes.values())) == len(exercise.mistakes) >= 2
    for mistake, diagnosis in exercise.mistakes.items():
        assert judge(exercise.id, mistake).diagnosis == diagnosis


@every_exercise
def test_the_fixed_inputs_alone_expose_each_mistake(exercise):
    """So no seed can let a known mistake through."""
    cases = [*fixed_cases(exercise), *(exercise.effort.cases if exercise.effort else ())]
    for mistake, diagnosis in exercise.mistakes.items():
        trials = (attempt(exercise, mistake, case, trusted=True) for case in cases)
        assert not all(trial.passed for trial in trials), diagnosis


@every_exercise
def test_there_are_hints_to_take_one_at_a_time(exercise):
    assert len(exercise.hints) >= 2
