"""What a lesson shows holds no check, and its entrance refuses bad input."""

import inspect
import pickle

import pytest

from lessons_lib.tokenization import learn_merges
from lessons_lib.tokenization.hangul import split_syllable
from lessons_lib.tokenization.trie import TrieNode, encode_by_trie


@pytest.mark.parametrize(
    ("function", "arguments", "idea"),
    [
        (split_syllable, {"syllable": "ab"}, "divmod("),
        (learn_merges, {"word_counts": {}, "num_merges": 0, "ties": "last"}, "count_pairs("),
        (encode_by_trie, {"root": TrieNode(), "text": "a", "unknown_id": None}, "longest_match("),
    ],
)
def test_the_listing_is_the_plain_function(function, arguments, idea):
    listing = inspect.getsource(function)
    assert idea in listing
    assert "check" not in listing
    assert "raise" not in listing
    with pytest.raises(ValueError, match=r"must be|no token matches"):
        list(function(**arguments))
    assert pickle.loads(pickle.dumps(function)) is function
