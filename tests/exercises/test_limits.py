"""Answers that would take all the memory, or all day."""

import tracemalloc

import numpy as np
import pytest

from lessons_lib.exercises.exercise import find_exercise
from lessons_lib.exercises.judging import judge
from lessons_lib.exercises.running import EndlessLoop, OutOfMemory, run

EXERCISE = find_exercise("11.doubling_bucket")


# Each would end by itself, at a size that does no harm, if it were not stopped.
def appends_ever_longer_lists(distance):
    lists = [[]]
    while len(lists) < 5000:
        lists.append([*lists[-1], 0])


def doubles_an_array(distance):
    array = np.ones(1)
    while array.nbytes < 2e8:
        array = np.concatenate([array, array])


def doubles_a_list_inside_another(distance):
    held = {"items": [0]}
    while len(held["items"]) < 2e7:
        held["items"] *= 2


def returns_a_vast_array(distance):
    return np.zeros((3000, 3000))


def asks_for_more_than_there_is(distance):
    return [0] * 2**62


@pytest.mark.parametrize(
    "answer",
    [
        appends_ever_longer_lists,
        doubles_an_array,
        doubles_a_list_inside_another,
        returns_a_vast_array,
        asks_for_more_than_there_is,
    ],
)
def test_memory_is_bounded_and_named(answer):
    verdict = judge(EXERCISE.id, answer)
    assert (verdict.status, verdict.actual) == ("endless", "takes too much memory")
    assert "far more memory" in verdict.diagnosis
    assert not tracemalloc.is_tracing()


def test_a_number_that_is_squared_is_stopped():
    def squares(distance):
        number = 3
        while number.bit_length() < 5_000_000:
            number *= number

    assert type(run(EXERCISE, squares, (1,)).error) is EndlessLoop


def test_memory_that_was_held_before_does_not_count():
    tracemalloc.start()
    try:
        held = np.zeros(10**7)
        assert run(EXERCISE, lambda n: sum(i for i in range(n)), (50,)).value == 1225
        assert isinstance(run(EXERCISE, doubles_an_array, (held.size,)).error, OutOfMemory)
        assert tracemalloc.is_tracing()
    finally:
        tracemalloc.stop()
