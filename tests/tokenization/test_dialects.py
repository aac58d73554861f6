import pytest
from tokenizers import Regex
from tokenizers.pre_tokenizers import Split

from lessons_lib.tokenization._pipeline import pre_tokenizers
from lessons_lib.tokenization._writing.dialects import portable
from tests.tokenization.peers import random_texts

TEXTS = random_texts(60, seed=3)
PATTERNS = [
    r"\d{1,3}+",
    r"\d{2}?\p{L}{,2}",
    r"\p{L}{1,3}?s|\s++$",
    r"^\S|\S$",
    r"\S\Z|\A..",
    r"\w+|\W\W",
    r"\b\S|\B\d",
    r"[^\W\d]+|[\w-]{2}",
    r"(?i)the|(t)(?<name>h)",
    r"[\]\[^.-]+|[]a]|\x41|\u00e9|\\+",
    r"\d*|the",
    r"(?<=a)a|(?>e+)s?+",
]


def by_oniguruma(pattern, text):
    return [piece for piece, _ in Split(Regex(pattern), "isolated").pre_tokenize_str(text)]


def by_python(pattern, text):
    return list(pre_tokenizers.Split(pattern)(text))


@pytest.mark.parametrize(
    "pattern", [*PATTERNS, r" ?[^(\s|[.,!?…。])]+", r"[a[^\p{L}]]+", r"\x{AC00}|\d+{2}"]
)
def test_a_loaded_pattern_cuts_as_in_oniguruma(pattern):
    for text in TEXTS:
        assert by_python(portable(pattern, "oniguruma"), text) == by_oniguruma(pattern, text)


@pytest.mark.parametrize("pattern", [*PATTERNS, r"[[a]+|\xe9|\U0001F600|\pL\pN"])
def test_a_saved_pattern_cuts_as_in_python(pattern):
    saved = portable(pattern, "python")
    for text in TEXTS:
        assert by_oniguruma(saved, text) == by_python(pattern, text)
        assert by_python(portable(saved, "oniguruma"), text) == by_python(pattern, text)


@pytest.mark.parametrize(
    "pattern", [r"\h", r"(?m).", r"a(?i)b", r"(a)\1", r"[a&&b]", r"[[:digit:]]", r"\xe9", "a{e}"]
)
def test_the_rest_is_refused(pattern):
    with pytest.raises(ValueError, match="not supported"):
        portable(pattern, "oniguruma")


@pytest.mark.parametrize("pattern", [r"(?i)\p{Lu}", r"(?i:a(\p{Ll}))", "^+", "a$?", "(?!a)*"])
def test_patterns_on_which_fuzzing_found_the_engines_to_differ(pattern):
    with pytest.raises(ValueError, match="not supported"):
        portable(pattern, "python")
