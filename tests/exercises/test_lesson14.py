"""Right answers, written as a learner might, and values worked by hand."""

import re
from functools import cache

import pytest

from lessons_lib.exercises.judging import judge
from lessons_lib.tokenization.trie import build_trie
from lessons_lib.tokenization.unigram_plain import all_cuts, build_lattice, forward_sums

BANANA = {"바": 0.1, "나": 0.2, "바나": 0.3, "나나": 0.25, "바나나": 0.05}


def test_count_cuts():
    def count_cuts(word, pieces):
        @cache
        def ways(rest):
            return sum(ways(rest[len(p) :]) for p in pieces if rest.startswith(p)) if rest else 1

        return ways(word)

    assert (count_cuts("바나나", list(BANANA)), count_cuts("aaaaa", ["a", "aa"])) == (4, 8)
    assert judge("14.count_cuts", count_cuts).status == "correct"


@pytest.mark.extended
def test_listing_the_cuts_is_too_slow():
    def count_cuts(word, pieces):
        firsts = [piece for piece in pieces if word.startswith(piece)]
        return sum(count_cuts(word[len(first) :], pieces) for first in firsts) if word else 1

    assert count_cuts("바나나", BANANA) == len(all_cuts("바나나", BANANA))
    assert "one by one" in judge("14.count_cuts", count_cuts).diagnosis


def test_boundary_chance():
    def boundary_chance(word, probabilities, position):
        root = build_trie(enumerate(probabilities))
        sums = forward_sums(build_lattice(root, word), probabilities)
        rest = forward_sums(build_lattice(root, word[position:]), probabilities)
        return sums[position] * rest[-1] / sums[-1]

    assert boundary_chance("바나나", BANANA, 2) == pytest.approx((0.004 + 0.06) / 0.139)
    assert judge("14.boundary_chance", boundary_chance).status == "correct"


def test_decode_pieces():
    def decode_pieces(tokens):
        data = bytearray()
        for token in tokens:
            if byte := re.fullmatch("<0x(..)>", token):
                data.append(int(byte[1], 16))
            else:
                data += token.replace("▁", " ").encode()
        text = data.decode("utf-8", "replace")
        return text[1:] if text[:1] == " " else text

    assert decode_pieces(["▁a", "▁caf", "<0xC3>", "<0xA9>"]) == "a café"
    assert judge("14.decode_pieces", decode_pieces).status == "correct"
