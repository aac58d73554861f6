"""Exercise 5: the cut with the fewest tokens."""

from collections.abc import Callable
from functools import partial

from lessons_lib.exercises.bank.hw1 import (
    AWKWARD_TEXTS,
    KINDS_OF_TEXT,
    can_encode,
    from_left,
    from_right,
    is_a_vocabulary,
    pieces_of,
    small_vocabularies_and_texts,
    tokens_and_text,
)
from lessons_lib.exercises.exercise import Effort, Exercise, length_of


def _cut(tokens: list[str], text: str, choose: Callable[[list[list[str]]], list[str]]) -> list[str]:
    """Cut each beginning of `text` in turn; `choose` picks among the ways to end it."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(text) + 1):
        if ways := [[*cut, text[at:end]] for at, cut in best.items() if text[at:end] in tokens]:
            best[end] = choose(ways)
    if len(text) not in best:
        raise ValueError("no tokens spell this text")
    return best[len(text)]


def _fewest_tokens(tokens: list[str], text: str) -> list[str]:
    return _cut(tokens, text, lambda ways: min(ways, key=len))


def _better_direction(tokens: list[str], text: str) -> list[str]:
    shorter = min(from_left(tokens, text), from_right(tokens, text), key=len)
    return pieces_of(tokens, shorter)


def _gives_up_quietly(tokens: list[str], text: str) -> list[str] | None:
    try:
        return _fewest_tokens(tokens, text)
    except ValueError:
        return None


def _is_as_short(pieces: list[str], tokens: list[str], text: str) -> bool:
    """Any cut of the text into as few tokens is right."""
    return (
        isinstance(pieces, list | tuple)
        and set(pieces) <= set(tokens)
        and "".join(pieces) == text
        and len(pieces) == len(_fewest_tokens(tokens, text))
    )


def _greedy_is_enough(tokens: list[str], text: str) -> bool:
    return can_encode(from_left, tokens, text) and len(from_left(tokens, text)) == len(
        _fewest_tokens(tokens, text)
    )


def _has_a_dead_end(tokens: list[str], text: str) -> bool:
    return not all(can_encode(_fewest_tokens, tokens, text[:end]) for end in range(len(text)))


EXERCISE = Exercise(
    solution=_fewest_tokens,
    examples=[
        (["a", "b", "c", "d", "ab", "bcd"], "abcd"),
        (["a", "b", "c", "d", "cd", "abc"], "abcd"),
        (["a", "b", "c", "d", "e", "f", "ab", "ef", "bcde"], "abcdef"),
        (["a", "ab", "bc"], "abc"),
        (["c", "ab", "bc"], "abc"),
        (["a"], "ab"),
        (["a"], ""),
        (["a", "b", "ab"], "ab"),
        (["a", "b", "c", "ab", "bc"], "abc"),
        (["a", "aaa", "aaaa"], "aaaaaa"),
        (["a", "b", "c", "d", "e", "f", "g", "abc", "defg", "bcdef"], "abcdefg"),
        (["ab", "b"], "aab"),
        (["a", "b"], "axb"),
        *AWKWARD_TEXTS,
    ],
    random_case=tokens_and_text,
    more_cases=small_vocabularies_and_texts,
    hints=[
        "Suppose that you knew the best cut of every shorter beginning of the text. How "
        "would you find the best cut of the whole?",
        "The best cut of `text[:end]` is some token that ends at `end`, after the best cut "
        "of whatever comes before that token. Try each such token.",
        "Fill in a table from `end = 0`, whose cut is empty. Some beginnings have no cut at "
        "all: that is an error only for the whole text.",
    ],
    mistakes={
        lambda tokens, text: pieces_of(tokens, from_left(tokens, text)): "This is longest "
        "match. A long token now can force several short ones later, or a dead end.",
        lambda tokens, text: pieces_of(tokens, from_right(tokens, text)): "This is longest "
        "match from the right, which is just as short-sighted as from the left.",
        _better_direction: "You take the better of the two greedy cuts, but both can miss a "
        "long token in the middle.",
        partial(_cut, choose=lambda ways: ways[0]): "At each position you keep the way that "
        "ends in the longest token. Compare the ways by how many tokens they use in all.",
        partial(_cut, choose=lambda ways: ways[-1]): "At each position you keep the way that "
        "ends in the shortest token. Replace a cut only with one that has fewer tokens.",
        lambda tokens, text: [tokens.index(t) for t in _fewest_tokens(tokens, text)]: "You "
        "give ids. This exercise asks for the tokens themselves.",
        _gives_up_quietly: "You give `None` when no cut exists. Raise `ValueError`.",
        lambda tokens, text: len(_fewest_tokens(tokens, text)): (
            "You give the number of tokens, and it is right. Give the tokens themselves."
        ),
    },
    properties={
        "Your result is not a list of strings. Give the tokens themselves.": (
            lambda pieces, *_: (
                isinstance(pieces, list | tuple) and all(isinstance(piece, str) for piece in pieces)
            )
        ),
        "One of your pieces is not in `tokens`.": lambda pieces, tokens, text: (
            set(pieces) <= set(tokens)
        ),
        "Your tokens spell the text from the last to the first. Put them in reading order.": (
            lambda pieces, tokens, text: "".join(pieces) == text or "".join(pieces[::-1]) != text
        ),
        "Joining your tokens does not give the text back.": lambda pieces, tokens, text: (
            "".join(pieces) == text
        ),
        "Your cut has {yours} tokens, where {expected} are enough.": length_of,
    },
    features={
        **KINDS_OF_TEXT,
        "no cut exists": lambda *case: not can_encode(_fewest_tokens, *case),
        "longest match does not find the best cut": lambda *case: not _greedy_is_enough(*case),
        "some beginning of the text has no cut of its own": _has_a_dead_end,
    },
    allows=lambda tokens, text: is_a_vocabulary(tokens),
    accepts=_is_as_short,
    effort=Effort(
        cases=[(["a", "aa", "aaa"], "a" * 61), (["a", "aa", "aaa"], "a" * 60 + "b")],
        max_steps=400_000,
        diagnosis="Your cuts are right on short texts, but your work multiplies with every "
        "character, and 61 are too many. Solve each position once, and remember "
        "the result, even when it is that no cut exists.",
    ),
)
