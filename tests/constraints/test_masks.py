"""The automaton's masks, against partial matching and against brute force."""

from itertools import product

import numpy as np
import pytest
import regex
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.constraints import Constraint, heal
from lessons_lib.constraints._automaton import START, Automaton
from lessons_lib.constraints.plain import allowed_tokens, completions, could_match
from lessons_lib.tokenization import BPETokenizer, load_tokenizer, train_unigram
from lessons_lib.tokenization.wordpiece import WordPieceTokenizer
from tests.constraints.vocabularies import END, Listed, with_every_byte

TEXT = "ab1 귤é.가a\n각B😀-".encode()
PIECES = {TEXT[i : i + n] for i in range(len(TEXT)) for n in (2, 3, 4, 5)}
BYTES = with_every_byte(*sorted(PIECES), "aa", "aab", b"\xed\xa0", b"\xe0\x80", b"\xf4\x90")
# The plain version tries thousands of characters for each of these, so it is spared most of them.
SLOW = [
    i
    for i, token in enumerate(BYTES.tokens)
    if (token[-1] >= 0xE0 and token != b"\xea") or token.endswith(b"\xf0\x9f")
]
SETS = [*"ab1 귤가é😀.", r"\.", "[ab]", "[^a]", "[가-힣]", r"\d", r"\w", r"\s"]
COUNTS = ["*", "+", "?", "{2}", "{0,2}", "{1,}", "{,2}"]


def patterns(sets, counts=COUNTS):
    return st.recursive(
        st.sampled_from(sets),
        lambda inner: (
            st.builds("{}{}".format, inner, inner)
            | st.builds("({}|{})".format, inner, inner | st.just(""))
            | st.builds("(?:{}){}".format, inner, st.sampled_from(counts))
        ),
        max_leaves=6,
    )


def spelled(constraint, ids=()):
    allowed = np.flatnonzero(constraint.allowed(ids))
    return {constraint.tokenizer.decode([i]) for i in allowed}


def examples(few, many, *strategies):
    """Runs a property on a few examples by default, and on many among the extended tests."""

    def as_test(holds):
        @pytest.mark.parametrize("n", [few, pytest.param(many, marks=pytest.mark.extended)])
        def test(n):
            settings(max_examples=n, deadline=None, derandomize=True)(given(*strategies)(holds))()

        return test

    return as_test


@examples(10, 40, st.sampled_from(["", "", "(?i)", "(?s)", "(?a)"]), patterns(SETS), st.randoms())
def test_the_masks_equal_the_plain_versions(flags, pattern, random):
    constraint, ids = Constraint(BYTES, flags + pattern, end_id=END), []
    tokens = [b"" if i in (END, *SLOW) else token for i, token in enumerate(BYTES.tokens)]
    while END not in ids and len(ids) < 4:
        mask = constraint.allowed(ids)
        assert mask.any()
        mask[SLOW] = False
        written = b"".join(tokens[i] for i in ids)
        assert mask.tolist() == allowed_tokens(flags + pattern, tokens, written, END).tolist()
        ids.append(random.choice(np.flatnonzero(mask).tolist() or [END]))


@examples(
    25,
    100,
    patterns(["a", "귤", "[a귤]", r"[^\s\S]"], counts=["?", "{2}", "??"]),
    st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4)), min_size=1, max_size=7),
)
def test_with_any_vocabulary_just_the_tokens_that_lead_to_a_match_are_allowed(pattern, cuts):
    source = "aa귤귤a귤a".encode()
    tokenizer = Listed([source[start : start + length] for start, length in cuts])
    tokens = tokenizer.tokens[1:]

    def matches_from(text):
        if regex.fullmatch(pattern, text):
            yield text.encode()
        for letter in "a귤":
            if could_match(pattern.replace("??", "?"), text + letter) and len(text) < 40:
                yield from matches_from(text + letter)

    def spellable(rest):
        return not rest or any(rest.startswith(t) and spellable(rest[len(t) :]) for t in {*tokens})

    matches = list(matches_from(""))
    if not any(map(spellable, matches)):
        with pytest.raises(ValueError, match="can spell no text"):
            Constraint(tokenizer, pattern, end_id=END)
        return
    constraint = Constraint(tokenizer, pattern, end_id=END)
    for ids in (ids for n in range(3) for ids in product(range(1, len(tokens) + 1), repeat=n)):
        written = b"".join(tokenizer.tokens[i] for i in ids)
        expected = [
            any(m.startswith(written + t) and spellable(m[len(written + t) :]) for m in matches)
            for t in tokens
        ]
        assert constraint.allowed(ids).tolist() == [written in matches, *expected]


@pytest.mark.parametrize(
    "pattern",
    [
        *[r"^a$|^b\Z", "a{", "a{}", "{a}", "a]", "[]a]+", "[^]]", r"[\]b]", "[[:alpha:]]{2}"],
        *["(?P<x>a)(?<y>b)", "a+?b*?", r"\x61\u0062\U00000061", r"\N{DIGIT ONE}", r"\pL\PL"],
        *["(?i)A[^B]", "", "a||b", "(a*)*b", "a{0}b", "a{,}", r"\{\]", r"a\n?", r"\p{Hangul}a"],
        *[r"[^\x61-b\]]", "[a-]", "[-b]", r"[1-a\n귤-귤]", "[a-b-}]", "(?=a)", "a(?!b)", "(?!).|a"],
        *["(?=.*1)(?!.*b).+", "(?:(?!ab).)*", "(?=a(?!b))..", "(?!a(?=b|1.)).*", "(?=a*)b|(?!)"],
    ],
)
def test_syntax_means_what_it_means_to_regex(pattern):
    automaton = Automaton(pattern)
    for text in ("".join(each) for n in range(4) for each in product("ab1{}]\n귤", repeat=n)):
        state, _ = automaton.after(START, 0, text.encode())
        assert automaton.accepts[state] == bool(regex.fullmatch(pattern, text)), text


def test_partial_matching_is_too_generous_where_the_rest_is_impossible():
    pattern = r"a[^\s\S]|b"
    assert could_match(pattern, "a")
    assert spelled(Constraint(Listed("ab"), pattern, end_id=END)) == {"b"}


def test_only_valid_utf8_is_allowed():
    """The ranges are those of table 3-7 in the Unicode standard."""
    anything = Constraint(with_every_byte(), "(?s).", end_id=END)

    def after(*data):
        return (np.flatnonzero(anything.allowed([byte + 1 for byte in data])) - 1).tolist()

    assert after() == [*range(0x80), *range(0xC2, 0xF5)]
    assert after(0xE0) == [*range(0xA0, 0xC0)]
    assert after(0xED) == [*range(0x80, 0xA0)]
    assert after(0xF0) == [*range(0x90, 0xC0)]
    assert after(0xF4) == [*range(0x80, 0x90)]
    assert list(completions(b"\xed\xa0")) == list(completions(b"\x80")) == []


def test_a_korean_syllable_is_spelled_through_gpt2s_fragments():
    gpt2 = load_tokenizer("gpt2")
    constraint, ids = Constraint(gpt2, " 귤", end_id=50256), gpt2.encode(" 귤")
    assert len(ids) > 2
    for n in range(len(ids)):
        rest = b"".join(map(gpt2.token_bytes, ids[n:]))
        expected = [i for i in range(50256) if rest.startswith(gpt2.token_bytes(i))]
        assert np.flatnonzero(constraint.allowed(ids[:n])).tolist() == expected
    assert np.flatnonzero(constraint.allowed(ids)).tolist() == [50256]


def test_special_tokens_are_never_text():
    tokenizer = BPETokenizer.from_merges([], special_tokens=["<a>", "<b>", "<c>"])
    a, b, c = tokenizer.special_tokens.values()
    constraint = Constraint(tokenizer, "<a>|<c>", end_id=[a, b])
    assert spelled(constraint) == {"<"}
    assert spelled(constraint, tokenizer.encode("<c>")) == {"<a>", "<b>"}
    for ids in [[c], [*tokenizer.encode("<a>"), a], tokenizer.encode("x")]:
        assert not constraint.allowed(ids).any()


def test_an_ordinary_token_that_ends_the_text_is_not_text():
    constraint = Constraint(Listed(["a", "."]), r"a\.?a", end_id=2)
    assert (spelled(constraint, [1]), spelled(constraint, [1, 1])) == ({"a"}, {"."})


def test_wordpiece_tokens_count_with_their_spaces():
    tokenizer = WordPieceTokenizer({"pear": 0, "##s": 1, "s": 2, "[UNK]": 3, "end": 5})
    constraint = Constraint(tokenizer, r" pears| \[UNK\]", end_id=5)
    assert (spelled(constraint), spelled(constraint, [0])) == ({"pear"}, {"##s"})


def test_a_sentencepiece_vocabulary_spells_spaces_and_falls_back_to_bytes():
    tokenizer = train_unigram("사과 사과 딸기 사과 딸기", 268, special_tokens=["</s>"])
    end, prompt = tokenizer.special_tokens["</s>"], tokenizer.encode("딸기")
    constraint, rng = Constraint(tokenizer, " (사과|귤)", end_id=end), np.random.default_rng(0)
    texts = set()
    for _ in range(30):
        ids = []
        while end not in ids:
            ids.append(rng.choice(np.flatnonzero(constraint.allowed(ids))))
        texts.add(tokenizer.decode(prompt + ids[:-1]))
    assert texts == {"딸기 사과", "딸기 귤"}
    assert constraint.allowed(tokenizer.encode("딸기 사과")[len(prompt) :])[end]


def test_a_mask_is_the_callers_own():
    constraint = Constraint(Listed("ab"), "a", end_id=END)
    constraint.allowed([])[:] = True
    assert spelled(constraint) == {"a"}


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (r"(a)\1", "backreference"),
        ("a(?=b)", "can spell no text"),
        ("(?<!b)a", "lookbehind"),
        (r"\ba", "word boundary"),
        ("a^b", "anchor"),
        ("(a$)b", "anchor"),
        ("a++", "possessive"),
        ("(?>a)", "special group"),
        ("(?R)", "special group"),
        ("(?x)a", "flag"),
        ("a{e<=1}", "fuzzy"),
        (r"\X", "escape"),
        ("a\\", "escape"),
        ("(a", "position 0 with no partner"),
        ("a)", "position 1 with no partner"),
        ("[a", "no partner"),
        ("[]", "no partner"),
        ("*", "nothing to repeat"),
        ("a**", "nothing to repeat"),
        ("a{3,2}", "smaller number first"),
        ("[z-a]", "no set of characters"),
        (r"\p{Nonsense}", "no set of characters"),
        ("\ud83d", "can spell no text"),
        ("[ab]*a[ab]{30}", "too large"),
        ("((a{1000}){1000}){1000}", "too large"),
        ("(){99999999999999999999999}", "too large"),
        ("(a?){5000}", "too large"),
        pytest.param("(" * 2000 + ")" * 2000, "inside one another", id="deep"),
        pytest.param("a" * 300_001, "at most 300,000", id="long"),
        pytest.param("".join(rf"[\w{n}]" for n in range(101)), "different sets", id="sets"),
        (b"a", "must be a str"),
    ],
)
def test_a_pattern_is_refused_with_the_reason(pattern, message, monkeypatch):
    monkeypatch.setattr("lessons_lib.constraints._graph.MAX_WORK", 50_000)  # only to be quick
    with pytest.raises(ValueError, match=message):
        Constraint(BYTES, pattern, end_id=END)


def test_other_bad_arguments_are_named():
    for end_id in (None, [], 9999, "<end>"):
        with pytest.raises(ValueError, match="end_id must"):
            Constraint(BYTES, "a", end_id=end_id)
    with pytest.raises(ValueError, match="tokenizer must"):
        Constraint("gpt2", "a", end_id=END)
    with pytest.raises(ValueError, match="new_ids must"):
        Constraint(BYTES, "a", end_id=END).allowed([-1])


def test_healing_offers_the_tokens_that_begin_with_the_last_one():
    tokenizer = Listed(["http", ":", "://", "//", "<", b"\xea", b"\xea\xb7"])
    for prompt, first in [([1, 2], [2, 3]), ([1, 5], [5]), ([1, 6], [6, 7])]:
        ids, healing = heal(tokenizer, prompt)
        assert (ids, np.flatnonzero(healing.allowed([])).tolist()) == ([1], first)
        assert healing.allowed(first[:1]).all()


@pytest.mark.parametrize("prompt", [[], [1], [1, END]])
def test_healing_keeps_an_only_token_and_a_special_one(prompt):
    ids, healing = heal(Listed("ab"), prompt)
    assert ids == prompt
    assert healing.allowed([]).all()


def test_healing_reaches_back_over_several_tokens():
    gpt2 = load_tokenizer("gpt2")
    ids, healing = heal(gpt2, gpt2.encode("It was a beautif"))
    assert gpt2.decode(ids) == "It was a"
    assert spelled(healing) == {" beautiful", " beautifully", " beaut"}
    assert healing.allowed(gpt2.encode(" beautiful")).all()
    assert "ify" in spelled(healing, gpt2.encode(" beaut"))
    assert all(text.startswith("if") for text in spelled(healing, gpt2.encode(" beaut")))
    assert not healing.allowed(gpt2.encode(" beauty")).any()


def test_healing_reaches_past_an_ending_that_begins_no_token_but_not_past_a_special_one():
    tokenizer = Listed(["a", "b", "c", "abcd"])
    assert heal(tokenizer, [3, 1, 2, 3])[0] == [3]
    assert heal(tokenizer, [3, 1, END, 2, 3])[0] == [3, 1, END, 2]


def test_a_first_token_is_read_with_and_without_the_space_that_decode_drops():
    tokenizer = WordPieceTokenizer({"end": 0, "a": 1, "##b": 2, "##c": 3, "[UNK]": 4})
    both = Constraint(tokenizer, "ab| ac", end_id=END)
    assert (spelled(both), spelled(both, [1])) == ({"a"}, {"##b", "##c"})
    assert spelled(Constraint(tokenizer, "a a", end_id=END), [1]) == {"a"}
    assert spelled(Constraint(Listed(["a", " a"]), "a", end_id=END)) == {"a"}


@pytest.mark.extended
@pytest.mark.parametrize("pattern", ["[ab]*a[ab]{30}", "(a?){5000}", "a{100001}", "(?:(?=.*a).)*"])
def test_the_real_limits_refuse_what_is_too_large(pattern):
    with pytest.raises(ValueError, match=r"too large|too many groups"):
        Constraint(BYTES, pattern, end_id=END)


def test_a_tokenizer_that_marks_the_ends_of_words_is_refused(tmp_path):
    model = tokenizers.models.BPE({"a": 0, "a</w>": 1}, [], end_of_word_suffix="</w>")
    peer = tokenizers.Tokenizer(model)
    peer.decoder = tokenizers.decoders.BPEDecoder()
    peer.save(str(path := tmp_path / "tokenizer.json"))
    with pytest.raises(ValueError, match="ends of words"):
        Constraint(load_tokenizer(path), "a", end_id=END)


@pytest.mark.extended
def test_t5_can_begin_a_text_with_a_whole_word():
    t5 = load_tokenizer("google-t5/t5-small")
    constraint = Constraint(t5, "Pizza|Pasta|ü", end_id=1)
    for text in ("Pizza", "Pasta", "ü"):
        ids = [*t5.encode(text), 1]
        assert all(constraint.allowed(ids[:n])[ids[n]] for n in range(len(ids)))
