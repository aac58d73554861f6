"""Exercise 2: longest match from the left."""

from functools import partial

from lessons_lib.exercises.bank.hw1 import (
    AWKWARD_TEXTS,
    IDS_SPELL_THE_TEXT,
    KINDS_OF_TEXT,
    can_encode,
    from_left,
    from_right,
    is_a_vocabulary,
    mistakes_in_matching,
    shortest_of,
    small_vocabularies_and_texts,
    takes_the_longest_each_time,
    tokens_and_text,
)
from lessons_lib.exercises.exercise import Exercise


def _never_backs_up(tokens: list[str], text: str) -> list[int]:
    ids = []
    while text:
        end = 1
        while end < len(text) and any(token.startswith(text[: end + 1]) for token in tokens):
            end += 1
        ids.append(tokens.index(text[:end]))
        text = text[end:]
    return ids


def _until_stuck(tokens: list[str], text: str) -> list[int]:
    ends = [end for end in range(len(text) + 1) if can_encode(from_left, tokens, text[:end])]
    return from_left(tokens, text[: ends[-1]])


EXERCISE = Exercise(
    solution=from_left,
    examples=[
        (["a", "b", "ab"], "ab"),
        (["ab", "a", "b"], "ab"),
        (["가나다", "가", "나", "라", "다"], "가나라다"),
        (["a"], "ab"),
        (["a"], ""),
        (["a", "ab", "bc"], "abc"),
        (["a", "b", "c", "ab", "bc", "abca"], "abca"),
        (["a", "b", "c", "d", "ab", "bcd"], "abcd"),
        (["ab", "abc", "a", "c"], "abcab"),
        (["ab"], "aba"),
        (["a"], "ba"),
        *AWKWARD_TEXTS,
    ],
    random_case=tokens_and_text,
    more_cases=small_vocabularies_and_texts,
    hints=[
        "Solve the smaller problem first: which is the longest token that starts at a given "
        "position?",
        "A match is not the end of the search, since a longer one may follow. Remember it, "
        "and keep looking.",
        "When the search ends, use the last match that you remembered and move on by its "
        "length. If there was none, raise.",
    ],
    mistakes={
        partial(from_left, choose=shortest_of): "You stopped at the first token that matched: "
        "keep walking, and remember the last one.",
        **mistakes_in_matching(from_left),
        _never_backs_up: "You walk as far as the text leads, and expect a token there. The "
        "walk can end in the middle of a longer token: go back to the last whole one.",
        partial(from_left, choose=lambda matches: matches[-1]): (
            "You take the last token in the list that matches. Compare the lengths of all the "
            "matches."
        ),
        lambda tokens, text: from_left(sorted(tokens, key=len, reverse=True), text): (
            "Your ids are places in a sorted list. An id is a token's place in `tokens` as it "
            "is given."
        ),
        from_right: (
            "You match from the right. Start with the longest token that starts the text."
        ),
        _until_stuck: (
            "When no token matches, you give the ids so far, and the rest of the text is "
            "lost. Raise `ValueError`."
        ),
    },
    properties={
        **IDS_SPELL_THE_TEXT,
        "At one point you take a token where a longer one matches too.": (
            takes_the_longest_each_time
        ),
    },
    features={
        **KINDS_OF_TEXT,
        "at some point no token matches": lambda *case: not can_encode(from_left, *case),
    },
    allows=lambda tokens, text: is_a_vocabulary(tokens),
)
