"""The lattice's algorithms against hand calculations, brute force, and each other."""

from collections import Counter
from itertools import combinations
from math import log, prod
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib.tokenization._fast import lattices
from lessons_lib.tokenization._fast.lattices import ArrayTrie, Lattices
from lessons_lib.tokenization._fast.shared_lattices import PieceLattices, Substrings, WordLattices
from lessons_lib.tokenization.trie import build_trie
from lessons_lib.tokenization.unigram_plain import (
    all_cuts,
    best_cut,
    build_lattice,
    em_step,
    expected_counts,
    forward_sums,
    removal_costs,
    sample_cut,
)

BANANA = {"바": 0.1, "나": 0.2, "바나": 0.3, "나나": 0.25, "바나나": 0.05, "귤": 0.1}

chances = st.sampled_from([0.5, 0.25, 0.125]) | st.floats(0.01, 1)  # halves make ties
vocabularies = st.builds(
    dict.__or__,
    st.fixed_dictionaries({"a": chances, "봄": chances}),
    st.dictionaries(st.text("a봄", min_size=2, max_size=4), chances, max_size=8),
)
words = st.text("a봄", min_size=1, max_size=9)


def lattice_of(word, pieces):
    return build_lattice(build_trie(enumerate(pieces)), word)


def logs(probabilities):
    return {piece: log(probability) for piece, probability in probabilities.items()}


def test_the_banana_by_hand():
    lattice = lattice_of("바나나", BANANA)
    assert len(all_cuts("바나나", BANANA)) == 4
    assert best_cut(lattice, logs(BANANA)) == ["바나", "나"]
    assert forward_sums(lattice, BANANA) == pytest.approx([1, 0.1, 0.32, 0.139])
    counts = {"바": 0.2086, "나": 0.4892, "바나": 0.4317, "나나": 0.1799, "바나나": 0.3597}
    assert expected_counts(lattice, BANANA) == pytest.approx(counts, abs=5e-5)
    assert removal_costs(BANANA)["바나"] == pytest.approx(0.3 * log(0.3 / 0.02))


def test_cuts_are_drawn_by_their_shares():
    rng, lattice = np.random.default_rng(0), lattice_of("바나나", BANANA)
    drawn = Counter("|".join(sample_cut(lattice, BANANA, rng)) for _ in range(3000))
    shares = {"바|나|나": 0.0288, "바나|나": 0.4317, "바|나나": 0.1799, "바나나": 0.3597}
    assert {cut: n / 3000 for cut, n in drawn.items()} == pytest.approx(shares, abs=0.025)


@given(words, vocabularies)
def test_one_pass_equals_trying_every_cut(word, pieces):
    cuts, lattice = all_cuts(word, pieces), lattice_of(word, pieces)
    chance = [prod(map(pieces.get, cut)) for cut in cuts]
    assert forward_sums(lattice, pieces)[-1] == pytest.approx(sum(chance))
    assert chance[cuts.index(best_cut(lattice, logs(pieces)))] == pytest.approx(max(chance))
    for piece, count in expected_counts(lattice, pieces).items():
        uses = sum(cut.count(piece) * p for cut, p in zip(cuts, chance))
        assert count == pytest.approx(uses / sum(chance))


@given(words, vocabularies)
def test_em_never_makes_the_text_less_likely(word, pieces):
    lattice, counts = lattice_of(word, pieces), {word: 2}
    before = {piece: p / sum(pieces.values()) for piece, p in pieces.items()}
    after = em_step(counts, before)
    assert forward_sums(lattice, after)[-1] >= forward_sums(lattice, before)[-1] * (1 - 1e-9)


@given(st.lists(words, min_size=1, max_size=6, unique=True), vocabularies, st.integers(1, 7))
def test_arrays_equal_the_plain_version(texts, probabilities, few_words):
    pieces, scores = list(probabilities), np.array(list(logs(probabilities).values()))
    with mock.patch.object(lattices, "FEW_WORDS", few_words):
        arrays = Lattices.of(texts, ArrayTrie(pieces), np.ones(len(pieces), bool))
    plain = [p for text in texts for p in best_cut(lattice_of(text, pieces), logs(probabilities))]
    assert [pieces[i] for i in arrays.ids[arrays.best_cuts(scores)]] == plain


@given(st.dictionaries(words, st.integers(1, 3), min_size=1, max_size=6), st.integers(0, 99))
def test_training_in_arrays_equals_the_plain_version(word_counts, seed):
    substrings, rng = Substrings(word_counts, 4), np.random.default_rng(seed)
    everywhere = Counter()
    for word, count in word_counts.items():
        for start, end in combinations(range(len(word) + 1), 2):
            everywhere[word[start:end]] += count * (end - start <= 4)
    expected = {part: count for part, count in everywhere.items() if count > 1 or len(part) == 1}
    assert {substrings[i]: count for i, count in enumerate(substrings.counts)} == expected

    scores = rng.uniform(-9, 0, len(substrings.counts))
    alive = (rng.random(len(scores)) < 0.7) | (substrings.lengths == 1)
    kept = alive.nonzero()[0]
    probabilities = {substrings[i]: np.exp(scores[i]) for i in kept}
    at_first = alive | (rng.random(len(scores)) < 0.5)
    text, own = WordLattices(substrings, at_first), PieceLattices(substrings, at_first)
    text.keep(alive)
    own.keep(alive)
    counts = text.expected_counts(scores)
    after = em_step(word_counts, probabilities)
    assert list(counts[kept] / counts.sum()) == pytest.approx(list(after.values()))
    costs = dict.fromkeys(probabilities, np.inf) | removal_costs(probabilities)
    assert list(own.removal_costs(scores, kept)) == pytest.approx(list(costs.values()))
