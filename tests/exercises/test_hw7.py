"""Right answers, written as a student might, and the values that the assignment prints."""

import heapq
import math
from functools import cache

import pytest

from lessons_lib.course import notebooks_folder
from lessons_lib.exercises.bank.hw7 import BANANA, merges_of
from lessons_lib.exercises.exercise import find_exercise
from lessons_lib.exercises.judging import judge
from lessons_lib.text import load_held_out, load_stories
from lessons_lib.tokenization import BPETokenizer, load_tokenizer, train_bpe
from lessons_lib.tokenization.merging import merge_by_rank
from tests.notebooks.lessons import read


def dead_tokens(merges):
    ranks = dict(zip(merges, range(len(merges))))
    return sorted({a + b for a, b in merges if len(merge_by_rank(a + b, ranks)) > 1})


def needed_merges(merges, wanted):
    maker = {b"".join(pair): pair for pair in merges}

    def under(token):
        return {maker[token]}.union(*map(under, maker[token])) if token in maker else set()

    return sorted(set().union(*map(under, wanted)), key=merges.index)


def length_chances(word, probabilities):
    @cache
    def mass(rest, tokens):
        if not rest or not tokens:
            return float(not rest and not tokens)
        firsts = [piece for piece in probabilities if rest.startswith(piece)]
        return sum(probabilities[p] * mass(rest[len(p) :], tokens - 1) for p in firsts)

    masses = [mass(word, tokens) for tokens in range(len(word) + 1)]
    return (each / sum(masses) for each in masses)


def loss_without(word_counts, probabilities, piece):
    @cache
    def chance(rest, banned):
        scale = 1 - probabilities.get(banned, 0)
        firsts = [p for p in probabilities if p != banned and rest.startswith(p)]
        ways = (probabilities[p] / scale * chance(rest[len(p) :], banned) for p in firsts)
        return sum(ways) if rest else 1

    return sum(n * math.log2(chance(w, None) / chance(w, piece)) for w, n in word_counts.items())


def n_best(word, probabilities, n):
    heap, visits = [(0.0, (), word)], {}
    while heap:
        cost, cut, rest = heapq.heappop(heap)
        visits[rest] = visits.get(rest, 0) + 1
        if visits[rest] <= n:
            if not rest:
                yield cut
            for piece in filter(rest.startswith, probabilities):
                step = -math.log(probabilities[piece])
                heapq.heappush(heap, (cost + step, (*cut, piece), rest[len(piece) :]))


def solution(name):
    return find_exercise(f"hw7.{name}").solution


@pytest.mark.parametrize(
    "answer", [dead_tokens, needed_merges, length_chances, loss_without, n_best]
)
def test_a_differently_written_answer_passes(answer):
    assert judge(f"hw7.{answer.__name__}", answer).status == "correct"


@pytest.mark.extended
def test_listing_every_cut_is_too_slow():
    def n_best(word, probabilities, n):
        def cuts(rest):
            firsts = filter(rest.startswith, probabilities)
            return [[p, *cut] for p in firsts for cut in cuts(rest[len(p) :])] if rest else [[]]

        return sorted(cuts(word), key=lambda cut: -math.prod(map(probabilities.get, cut)))[:n]

    assert "billions" in judge("hw7.n_best", n_best).diagnosis


def test_dead_tokens():
    lists = ["b+c a+b ab+c", "a+b b+c ab+c", "b+c a+b ab+c a+bc"]
    assert [solution("dead_tokens")(merges_of(m)) for m in lists] == [{b"abc"}, set(), set()]


@pytest.mark.parametrize(
    ("wanted", "kept"),
    [({b"low"}, "l+o lo+w"), ({b"lower"}, "l+o e+r lo+w low+er"), ({b"we", b"l"}, "w+e")],
)
def test_needed_merges(wanted, kept):
    merges = merges_of("l+o e+r lo+w w+e low+er")
    assert solution("needed_merges")(merges, wanted) == merges_of(kept)


def test_length_chances():
    chances = solution("length_chances")("바나나", BANANA)
    assert chances == pytest.approx([0, 0.05 / 0.139, 0.085 / 0.139, 0.004 / 0.139])
    assert [round(chance, 3) for chance in chances] == [0, 0.360, 0.612, 0.029]


def test_loss_without():
    halves = {"a": 0.25, "b": 0.25, "ab": 0.5}
    assert solution("loss_without")({"ab": 1}, halves, "ab") == pytest.approx(math.log2(9 / 4))
    assert solution("loss_without")({"ba": 3}, halves, "ab") == pytest.approx(-6)


def test_n_best():
    assert solution("n_best")("바나나", BANANA, 3) == [["바나", "나"], ["바나나"], ["바", "나나"]]


@pytest.mark.extended
def test_the_measurement_in_the_written_answer():
    gpt2, stories, story = load_tokenizer("gpt2"), load_stories("korean"), load_held_out("korean")
    pasted = BPETokenizer.from_merges([*gpt2.merges, *train_bpe(stories, 1256).merges])
    added = len(pasted.vocab) - len(gpt2.vocab)
    extended = gpt2.extend(stories, added)
    cells = read(notebooks_folder() / "solutions" / "hw7_unigram_and_vocabularies.ipynb").cells
    [said] = [" ".join(cell.source.split()) for cell in cells if cell.id == "hw7-written-answer"]
    assert f"{len(dead_tokens(pasted.merges))} of the {added} pasted tokens were dead" in said
    assert f"held-out story took {len(pasted.encode(story))} tokens" in said
    assert not dead_tokens(extended.merges)
    assert f"none dead, and the story took {len(extended.encode(story))}." in said
