"""Right answers, written as a student might, and the values that the assignment prints."""

import heapq
import math

import numpy as np
import pytest

from lessons_lib.exercises.exercise import find_exercise
from lessons_lib.exercises.judging import cases_for, judge


def toy(text):
    return np.array([[0.2, 0.5, 0.3], [0.1, 0.5, 0.4], [0.9, 0.06, 0.04]])[text[-1]]


def log_prob(next_probs, prompt, ids):
    text = np.array(prompt + ids)
    probs = [next_probs(text[:i])[text[i]] for i in range(len(prompt), len(text))]
    return np.float32(np.log(probs)).sum()


def sample_top_k(probs, k, u):
    kept = sorted(heapq.nlargest(k, range(len(probs)), key=lambda i: (probs[i], -i)))
    left = u * probs[kept].sum()
    for token in kept:
        left -= probs[token]
        if left <= 0:
            return np.int32(token)


def ban_repeats(logits, ids, n):
    seen = set(zip(*(ids[i:] for i in range(n))))
    return [-math.inf if (*ids, t)[-n:] in seen else x for t, x in enumerate(logits)]


def typical_probs(probs, mass):
    bits = {i: -math.log2(p) for i, p in enumerate(probs) if p}
    entropy = sum(probs[i] * bits[i] for i in bits)
    kept = np.zeros(len(probs), dtype=np.float32)
    for i in sorted(bits, key=lambda i: ((bits[i] - entropy) ** 2, -i)):
        if kept.sum() <= mass:
            kept[i] = probs[i]
    return kept / kept.sum()


def beam_search(next_probs, prompt, width, steps, end_id):
    beam = {(): 0.0}
    for _ in range(steps):
        for ids in [ids for ids in beam if end_id not in ids]:
            so_far = beam.pop(ids)
            beam |= {
                (*ids, t): so_far + math.log2(p) for t, p in enumerate(next_probs([*prompt, *ids]))
            }
        beam = {ids: beam[ids] for ids in sorted(beam, key=beam.get)[-width:]}
    return max(beam, key=beam.get)


RIGHT_ANSWERS = [log_prob, sample_top_k, ban_repeats, typical_probs, beam_search]


def solution(name):
    return find_exercise(f"hw4.{name}").solution


@pytest.mark.parametrize("answer", RIGHT_ANSWERS)
def test_a_differently_written_answer_passes(answer):
    assert judge(f"hw4.{answer.__name__}", answer).status == "correct"


def test_log_prob():
    assert solution("log_prob")(toy, [1], [2, 0]) == pytest.approx(-1.0217, abs=5e-5)
    assert solution("log_prob")(toy, [1], []) == 0


def test_sample_top_k():
    probs = np.array([0.2, 0.1, 0.4, 0.3])
    assert [solution("sample_top_k")(probs, 2, u) for u in (0.5, 0.57, 0.58, 0.9)] == [2, 2, 3, 3]


@pytest.mark.parametrize(
    ("n", "expected"), [(1, [-np.inf] * 3), (3, [1.0, -2.0, -np.inf]), (4, [1.0, -2.0, 0.5])]
)
def test_ban_repeats(n, expected):
    logits = np.array([1.0, -2.0, 0.5])
    assert solution("ban_repeats")(logits, [0, 1, 2, 1, 1, 0, 1], n).tolist() == expected


def test_typical_probs():
    kept = solution("typical_probs")(np.array([0.4, 0.3, 0.2, 0.1]), 0.45)
    assert kept == pytest.approx([0, 0.6, 0.4, 0])


def test_beam_search():
    assert solution("beam_search")(toy, [1], 2, 3, 0) == [2, 0]
    assert solution("beam_search")(toy, [1], 1, 3, 0) == [1, 1, 1]


@pytest.mark.extended
def test_ban_repeats_agrees_with_transformers(torch, transformers):
    for logits, ids, n in cases_for(find_exercise("hw4.ban_repeats"), seed=0):
        ban = transformers.NoRepeatNGramLogitsProcessor(n)
        theirs = ban(torch.tensor([ids], dtype=torch.long), torch.tensor(logits)[None])
        assert solution("ban_repeats")(logits, ids, n).tolist() == theirs[0].tolist()


@pytest.mark.extended
def test_typical_probs_agrees_with_transformers(torch, transformers):
    for probs, mass in cases_for(find_exercise("hw4.typical_probs"), seed=0):
        theirs = transformers.TypicalLogitsWarper(mass)(None, torch.tensor(probs).log()[None])
        assert solution("typical_probs")(probs, mass) == pytest.approx(
            theirs.softmax(-1)[0].numpy()
        )
