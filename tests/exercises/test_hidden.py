"""The call that tests a solution notebook."""

import sys

import numpy as np
import pytest

from lessons_lib.exercises.exercise import all_exercises, find_exercise
from lessons_lib.exercises.hidden import hidden_test

ID = "hw1.encode_from_left"


def right(tokens, text):
    if not text:
        return []
    longest = max((token for token in tokens if text.startswith(token)), key=len)
    return [tokens.index(longest), *right(tokens, text[len(longest) :])]


def test_a_right_answer_passes_in_silence_whatever_it_prints_or_warns(capsys, recwarn):
    def noisy(tokens, text):
        print("debugging", np.log(0), file=sys.stderr)
        return tuple(map(np.int64, right(tokens, text)))

    hidden_test(ID, noisy)
    assert (tuple(capsys.readouterr()), len(recwarn)) == (("", ""), 0)


def test_a_stub_raises():
    def stub(tokens, text):
        raise NotImplementedError

    with pytest.raises(AssertionError, match="Not started"):
        hidden_test(ID, stub)


def test_a_wrong_answer_raises_with_its_smallest_input():
    with pytest.raises(AssertionError, match=r"text +''\n +Expected +\[\]\n +Yours +\[0\]"):
        hidden_test(ID, lambda tokens, text: [0])


@pytest.mark.extended
@pytest.mark.parametrize("exercise_id", [name for name in all_exercises() if name.startswith("hw")])
def test_each_known_mistake_raises_with_its_diagnosis(exercise_id):
    for mistake, diagnosis in find_exercise(exercise_id).mistakes.items():
        with pytest.raises(AssertionError) as raised:
            hidden_test(exercise_id, mistake)
        assert str(raised.value).startswith(diagnosis)
