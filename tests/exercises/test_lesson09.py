"""Right answers, written as a learner might, and values worked by hand."""

import numpy as np
from numpy.testing import assert_allclose

from lessons_lib.exercises.judging import judge


def test_attend_one():
    def attend_one(query, keys, values):
        scores = keys @ query / np.sqrt(len(query))
        shares = np.exp(scores - scores.max())
        return sum(share * value for share, value in zip(shares, values)) / shares.sum()

    assert_allclose(attend_one(np.zeros(2), np.eye(2), np.eye(2)), [0.5, 0.5])
    assert judge("09.attend_one", attend_one).status == "correct"


def test_masked_weights():
    def masked_weights(scores):
        greatest = np.maximum.accumulate(scores, axis=1).diagonal()
        shares = np.tril(np.exp(scores - greatest[:, None]))
        return shares / shares.sum(axis=1, keepdims=True)

    assert_allclose(masked_weights(np.zeros((2, 2))), [[1, 0], [0.5, 0.5]])
    assert judge("09.masked_weights", masked_weights).status == "correct"


def test_may_look():
    def may_look(n_queries, n_keys):
        return [[k <= q for k in range(n_keys)] for q in range(n_keys - n_queries, n_keys)]

    assert may_look(2, 3) == [[True, True, False], [True, True, True]]
    assert judge("09.may_look", may_look).status == "correct"
