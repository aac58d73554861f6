"""Right answers, written as a learner might, and values worked by hand."""

import numpy as np

from lessons_lib.exercises.judging import judge


def best_without(logits, tokens, letter):
    return next(i for i in np.argsort(-logits) if letter not in tokens[i].lower())


def until(pieces, stop):
    text = ""
    for piece in pieces:
        for character in piece:
            yield character
            text += character
            if text.endswith(stop):
                return


def attend_nearby(q, k, v, window):
    out = np.zeros(q.shape)
    for head, i in np.ndindex(q.shape[:2]):
        end = k.shape[1] - q.shape[1] + i + 1
        seen = slice(max(end - window, 0), end)
        scores = k[head, seen] @ q[head, i] / q.shape[-1] ** 0.5
        weights = np.exp(scores - scores.max())
        out[head, i] = weights @ v[head, seen] / weights.sum()
    return out


def test_best_without():
    assert best_without(np.array([3, 2, 1]), ["the", " Egg", " fox"], "e") == 2
    assert judge("13.best_without", best_without).status == "correct"


def test_until():
    assert "".join(until(["Hi", ".", '" he', " said"], '."')) == 'Hi."'
    assert judge("13.until", until).status == "correct"


def test_attend_nearby():
    zeros, values = np.zeros((1, 3, 1)), np.array([[[10], [20], [40]]])
    assert attend_nearby(zeros, zeros, values, 2).ravel().tolist() == [10, 15, 30]
    assert judge("13.attend_nearby", attend_nearby).status == "correct"
