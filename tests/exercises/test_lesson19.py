"""Right answers, written as a learner might, and values worked by hand."""

import numpy as np

from lessons_lib.exercises.judging import judge


def lost_pairs(speeds, slowed, trained_length, length):
    never_round = 2 * np.pi / speeds > trained_length
    return np.flatnonzero(never_round & (speeds / slowed < length / trained_length))


def tokens_that_fit(memory, blocks, groups, head_dim, bits):
    return 4 * memory // bits // head_dim // groups // blocks


def pool_heads(k, groups):
    return [sum(heads) / len(heads) for heads in np.split(k, groups)]


def test_lost_pairs():
    speeds = np.array([1, 1 / 8, 1 / 64])
    assert lost_pairs(speeds, speeds / [1, 2, 4], 32, 128).tolist() == [1]
    assert judge("19.lost_pairs", lost_pairs).status == "correct"


def test_tokens_that_fit():
    assert tokens_that_fit(46_080, 30, 3, 64, 32) == 1
    assert judge("19.tokens_that_fit", tokens_that_fit).status == "correct"


def test_pool_heads():
    assert np.ravel(pool_heads(np.reshape([1, 3, 10, 20], (4, 1, 1)), 2)).tolist() == [2, 15]
    assert judge("19.pool_heads", pool_heads).status == "correct"
