"""Exercise 2: where each token lies in the text."""

from itertools import accumulate, pairwise, product

from lessons_lib.exercises.bank.lesson01 import are_ids, tokens_and_ids
from lessons_lib.exercises.exercise import Exercise, length_of
from lessons_lib.exercises.inputs import rows


def _token_spans(tokens: list[str], ids: list[int]) -> list[tuple[int, int]]:
    edges = list(accumulate((len(tokens[i]) for i in ids), initial=0))
    return list(zip(edges, edges[1:]))


def _searches_the_text(tokens: list[str], ids: list[int]) -> list[tuple[int, int]]:
    text = "".join(tokens[i] for i in ids)
    return [(text.find(tokens[i]), text.find(tokens[i]) + len(tokens[i])) for i in ids]


def _gaps(spans: list[tuple[int, int]]) -> set[int]:
    return {after[0] - before[1] for before, after in pairwise(spans)}


EXERCISE = Exercise(
    solution=_token_spans,
    examples=[
        (["a", "bc"], [1, 0, 1]),
        (["a"], []),
        (["a"], [0]),
        (["a", "aa"], [0, 0, 1, 0]),
        (["봄", " 비 ", "🍎", "\n"], [1, 0, 2, 3, 1]),
        (["<end>", "internationalisation"], [1, 0, 1]),
    ],
    random_case=tokens_and_ids,
    more_cases=lambda: [
        *product([["a", "aa", "e\u0301 "]], rows(range(3), 3)),
        (["<0x41>", "▁a", "##b", "Ġ"], [0, 1, 2, 3] * 75),
    ],
    hints=[
        "Each token starts where the one before it ended.",
        "Keep a running position. A token's end is its start plus its length.",
    ],
    mistakes={
        lambda tokens, ids: [(a, b - 1) for a, b in _token_spans(tokens, ids)]: "Your ends "
        "are one too small. As in a slice, the end is the position just past the token.",
        lambda tokens, ids: [(0, len(tokens[i])) for i in ids]: "Every span of yours starts "
        "at 0. Move the start on after each token.",
        lambda tokens, ids: [(i, i + 1) for i in range(len(ids))]: "You count tokens. A span "
        "counts characters, and one token can hold several.",
        _searches_the_text: "You search the text for each token, and so find only its first "
        "place. A token can occur twice: keep a running position.",
    },
    properties={
        "The number of your spans is {yours}, but there must be "
        "one for each id: {expected}.": length_of,
        "Your first span starts at {yours}, but the text starts at {expected}.": lambda spans, *_: (
            spans[0][0]
        ),
        "Your spans are {yours} characters long, but "
        "their tokens are {expected}.": lambda spans, *_: [end - start for start, end in spans],
        "One of your spans does not start where the one before it ends.": lambda spans, *_: (
            _gaps(spans) <= {0}
        ),
    },
    features={
        "an id occurs twice": lambda tokens, ids: len(set(ids)) < len(ids),
        "a token is not ASCII, so that it has more bytes than characters": lambda tokens, ids: (
            not all(tokens[i].isascii() for i in ids)
        ),
        "a token holds white space": lambda tokens, ids: any(
            tokens[i] != tokens[i].strip() for i in ids
        ),
        "there are three ids or more": lambda tokens, ids: len(ids) > 2,
    },
    allows=are_ids,
)
