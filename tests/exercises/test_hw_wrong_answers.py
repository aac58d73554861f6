"""Wrong answers that only an edge of the statement shows. No seed may let one through."""

import math
import re

import numpy as np
import pytest

from lessons_lib.exercises.cases import fixed_cases
from lessons_lib.exercises.exercise import find_exercise
from lessons_lib.exercises.judging import judge
from lessons_lib.exercises.trials import size_of


@pytest.fixture(autouse=True)
def _only_the_fixed_examples(monkeypatch):
    monkeypatch.setattr(
        "lessons_lib.exercises.judging.cases_for",
        lambda e, seed: sorted(fixed_cases(e), key=size_of),
    )


def right(exercise_id):
    return find_exercise(exercise_id).solution


def assert_told(exercise_id, answer, words=""):
    verdict = judge(exercise_id, answer)
    assert verdict.status in ("wrong", "error", "endless")
    assert verdict.diagnosis
    assert words in verdict.diagnosis


pytestmark = pytest.mark.extended

ENCODERS = ["hw1.encode_from_left", "hw1.encode_from_right", "hw1.fewest_tokens"]


@pytest.mark.parametrize("exercise_id", ENCODERS)
@pytest.mark.parametrize("tidy", [str.strip, str.lower, lambda text: text.replace("\r", "")])
def test_an_encoder_that_tidies_the_text(exercise_id, tidy):
    solution = right(exercise_id)
    assert_told(exercise_id, lambda tokens, text: solution(tokens, tidy(text)))


@pytest.mark.parametrize("exercise_id", ENCODERS)
@pytest.mark.parametrize("limit", [5, 32])
def test_an_encoder_that_tries_only_short_tokens(exercise_id, limit):
    solution = right(exercise_id)

    def encode(tokens, text):
        return solution([t if len(t) <= limit else "unmatchable" for t in tokens], text)

    assert_told(exercise_id, encode, "long token")


def test_an_unescaped_regex():
    def encode_from_left(tokens, text):
        pieces = re.findall("|".join(sorted(tokens, key=len, reverse=True)), text)
        if "".join(pieces) != text:
            raise ValueError
        return [tokens.index(piece) for piece in pieces]

    assert_told("hw1.encode_from_left", encode_from_left, "a sign such as")


@pytest.mark.parametrize("remembers", [lambda cut: False, bool], ids=["nothing", "no dead end"])
def test_fewest_tokens_in_exponential_time(remembers):
    def fewest_tokens(tokens, text):
        known = {"": [[]]}

        def best(rest):
            if rest in known:
                return known[rest]
            cuts = [[t, *cut] for t in tokens if rest.startswith(t) for cut in best(rest[len(t) :])]
            shortest = sorted(cuts, key=len)[:1]
            if remembers(shortest):
                known[rest] = shortest
            return shortest

        return min(best(text))

    assert_told("hw1.fewest_tokens", fewest_tokens, "Solve each position once")


def test_a_merge_that_compares_joined_strings():
    def merge_word(word, pair):
        merged, rest = [], list(word)
        while rest:
            merged.append(rest.pop(0))
            if rest and merged[-1] + rest[0] == "".join(pair):
                merged[-1] += rest.pop(0)
        return merged

    assert_told("hw2.merge_word", merge_word, "joined strings")


@pytest.mark.parametrize(("low", "high", "words"), [(0x81, 0xBF, "0x80"), (0x80, 0xBE, "0xBF")])
def test_continuation_bytes_that_lack_an_end(low, high, words):
    def fit_budget(tokens, budget):
        starts = [i for i, token in enumerate(tokens) if not low <= token[0] <= high]
        return max(i for i in [*starts, len(tokens)] if i <= budget)

    assert_told("hw3.fit_budget", fit_budget, f"You miss {words}")


def log_prob(next_probs, prompt, ids):
    total = 0
    for token in ids:
        total += math.log(next_probs(prompt)[token])
        prompt.append(token)
    return total


def beam_search(next_probs, prompt, width, steps, end_id):
    beam = [[]]
    for _ in range(steps):
        tokens = range(len(next_probs(prompt)))
        candidates = [ids for ids in beam if end_id in ids]
        candidates += [[*ids, token] for ids in beam if end_id not in ids for token in tokens]
        beam = sorted(candidates, key=lambda ids: -log_prob(next_probs, prompt, ids))[:width]
    return beam[0]


def test_a_log_prob_that_appends_to_the_prompt_is_blamed_and_not_its_caller():
    assert_told("hw4.log_prob", log_prob, "changes `prompt`")
    assert_told("hw4.beam_search", beam_search, "`log_prob`")


def test_beam_search_in_exponential_time():
    def search(next_probs, prompt, width, steps, end_id):
        def beam(step):
            if step == 0:
                return [(0, [])]
            candidates = [(score, ids) for score, ids in beam(step - 1) if end_id in ids]
            for score, ids in beam(step - 1):
                if end_id not in ids:
                    for token, p in enumerate(next_probs(prompt + ids)):
                        candidates.append((score + math.log(p), [*ids, token]))
            return sorted(candidates, reverse=True)[:width]

        return beam(steps)[0][1]

    assert_told("hw4.beam_search", search, "grows too fast")


# NumPy's heapsort and default sort differ from one processor to the next, and neither is stable.
@pytest.mark.parametrize("kind", [None, "heapsort"])
def test_ties_left_to_an_unstable_sort(kind):
    sample, pack = right("hw4.sample_top_k"), right("hw5.pack")

    def sample_top_k(probs, k, u):
        kept = np.isin(np.arange(len(probs)), np.argsort(-probs, kind=kind)[:k])
        return sample(probs * kept, len(probs), u)

    def pack_unstably(lengths, capacity):
        order = np.argsort(-np.array(lengths), kind=kind)
        return [order[row] for row in pack([lengths[i] for i in order], capacity)]

    assert_told("hw4.sample_top_k", sample_top_k, "tie")
    assert_told("hw5.pack", pack_unstably, "tie")


@pytest.mark.parametrize("floor", [0, 1e-12, 1e-300])
def test_a_loss_by_softmax_and_then_log(floor):
    def batch_loss(logits, targets):
        rows, ids = logits[targets >= 0], targets[targets >= 0]
        if not len(ids):
            raise ValueError
        weights = np.exp(rows - rows.max(axis=1, keepdims=True))
        probs = weights / weights.sum(axis=1, keepdims=True)
        return -np.log(probs[np.arange(len(ids)), ids] + floor).mean()

    assert_told("hw5.batch_loss", batch_loss, "unlikely")
