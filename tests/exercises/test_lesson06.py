"""Right answers, written as a learner might, and values worked by hand."""

import numpy as np
import pytest

from lessons_lib.exercises.judging import judge


def test_next_word_probs():
    def next_word_probs(words, word):
        after = [words[i + 1] for i in range(len(words) - 1) if words[i] == word]
        return {follower: after.count(follower) / len(after) for follower in after}

    assert next_word_probs(["a", "b", "a", "c", "a"], "a") == {"b": 0.5, "c": 0.5}
    assert judge("06.next_word_probs", next_word_probs).status == "correct"


def test_with_temperature():
    def with_temperature(probs, temperature):
        powers = (probs / probs.max()) ** (1 / temperature)
        return powers / powers.sum()

    assert with_temperature(np.array([0.8, 0.2]), 2) == pytest.approx([2 / 3, 1 / 3])
    assert judge("06.with_temperature", with_temperature).status == "correct"


def nucleus(probs, p, slack=1e-7):
    kept, total = [], 0
    for token_id in sorted(range(len(probs)), key=lambda i: -probs[i]):
        kept.append(token_id)
        total += probs[token_id]
        if total >= p - slack:
            break
    return kept


@pytest.mark.parametrize("seed", range(5))
def test_nucleus_in_any_order(seed):
    assert nucleus([0.1, 0.3, 0.6], 0.7) == [2, 1]
    assert judge("06.nucleus", nucleus, seed=seed).status == "correct"
    assert judge("06.nucleus", lambda probs, p: set(nucleus(probs, p))).status == "correct"


def test_a_nucleus_without_slack_is_told_about_floating_point():
    assert "floating point" in judge("06.nucleus", lambda probs, p: nucleus(probs, p, 0)).diagnosis
