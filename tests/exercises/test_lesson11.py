"""Right answers, written as a learner might, and values worked by hand."""

import numpy as np
from numpy.testing import assert_allclose

from lessons_lib.exercises.judging import judge


def test_shaw_rows():
    def shaw_rows(n_queries, n_keys, limit):
        queries = range(n_keys - n_queries, n_keys)
        return [[max(-limit, min(limit, k - q)) + limit for k in range(n_keys)] for q in queries]

    assert shaw_rows(1, 4, 2) == [[0, 0, 1, 2]]
    assert judge("11.shaw_rows", shaw_rows).status == "correct"


def test_doubling_bucket():
    def doubling_bucket(distance):
        return sum(distance >= edge for edge in (1, 2, 4, 8, 16, 32, 64))

    assert [doubling_bucket(d) for d in (0, 1, 2, 3, 4, 7, 8, 500)] == [0, 1, 2, 2, 3, 3, 4, 7]
    assert judge("11.doubling_bucket", doubling_bucket).status == "correct"


def test_alibi_weights():
    def alibi_weights(scores, slope):
        biased = scores + slope * np.arange(len(scores))  # softmax ignores a constant
        shares = np.exp(biased - biased.max())
        return shares / shares.sum()

    assert_allclose(alibi_weights(np.zeros(3), np.log(2)), [1 / 7, 2 / 7, 4 / 7])
    assert judge("11.alibi_weights", alibi_weights).status == "correct"
