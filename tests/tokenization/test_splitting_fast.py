"""The rules on arrays cut where `regex` does."""

import random
from itertools import pairwise, product
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib.text import load_held_out
from lessons_lib.tokenization import load_tokenizer, train_bpe
from lessons_lib.tokenization._fast import splitting
from lessons_lib.tokenization._pipeline.pre_tokenizers import DIGITS, cut
from lessons_lib.tokenization.patterns import GPT2, PATTERNS, split_by
from tests.tokenization.peers import LLAMA3, QWEN, awkward_text

FAMILY = {name: [split_by(name)] for name in PATTERNS} | {
    "llama3": [split_by(LLAMA3)],
    "qwen": [split_by(QWEN)],
    "each digit": [DIGITS["each"], GPT2],
    "runs of digits": [DIGITS["runs"], GPT2],
}
ONE_OF_EACH_KIND = " \n\t1.'/\u0301가sS"
each_pattern = pytest.mark.parametrize("steps", FAMILY.values(), ids=FAMILY)


def assert_cut_alike(texts, steps):
    data = "".join(texts).encode()
    bounds = splitting.piece_starts(texts, data, steps).nonzero()[0].tolist()
    pieces = [data[start:end].decode() for start, end in pairwise(bounds)]
    same = pieces == [piece for text in texts for piece in cut(text, steps)]
    if not same and len(texts) > 1:  # name the one text, if one is enough
        for text in texts:
            assert_cut_alike([text], steps)
    assert same, ascii(texts)[:300]


def assert_rules_cut_alike(texts, steps):
    with mock.patch.object(splitting, "cut", side_effect=AssertionError("left to regex")):
        assert_cut_alike(texts, steps)


@given(texts=st.lists(awkward_text | st.text(), min_size=1, max_size=4))
def test_awkward_texts(texts):
    for steps in FAMILY.values():
        assert_cut_alike(texts, steps)


@each_pattern
def test_every_text_of_four_characters(steps):
    assert_rules_cut_alike(list(map("".join, product(ONE_OF_EACH_KIND, repeat=4))), steps)


@each_pattern
@pytest.mark.parametrize(
    "parts",
    [
        [*"'''sSſdlLrRevEǅʰ가\u0301 .", "'ll", "'s"],
        [*"aA가\u0301.. \n'"],
        [*"./\n\r \u3000a"],
        [*"1111٣½ \na"],
    ],
    ids=["endings", "marks", "lines", "numbers"],
)
def test_long_texts_of_few_kinds(steps, parts):
    rng = random.Random(0)
    texts = [
        "".join(part * rng.choice([1, 1, 1, 1, 2, 9]) for part in rng.choices(parts, k=20))
        for _ in range(300)
    ]
    assert_rules_cut_alike(texts, steps)


def test_marks_and_slashes_that_decide_about_each_other():
    rng = random.Random(0)
    for _ in range(300):
        parts = rng.choices([".", "..", "\u0301", "\u0301\n/", "\n", "/", " ", "a"], k=9)
        assert_cut_alike(["".join(parts)], FAMILY["o200k"])


@each_pattern
def test_real_text(steps):
    assert_rules_cut_alike([load_held_out("english"), "", load_held_out("korean")], steps)


@given(text=awkward_text, size=st.integers(1, 9))
def test_chunks_end_where_pieces_do(text, size):
    for steps in FAMILY.values():
        pieces = [piece for chunk in splitting.chunks(text, size) for piece in cut(chunk, steps)]
        assert pieces == list(cut(text, steps))


@pytest.mark.parametrize("pattern", [*PATTERNS, LLAMA3, QWEN])
def test_a_saved_pattern_is_still_known(tmp_path, pattern):
    train_bpe("aa", 257, pattern=pattern).save(tmp_path / "tokenizer.json")
    assert splitting.rules_of([split_by(load_tokenizer(tmp_path).pattern)]) is not None
