"""Exercise 3: longest match from the right."""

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


def _takes_the_longest_ending(ids: list[int], tokens: list[str], text: str) -> bool:
    return takes_the_longest_each_time(ids[::-1], [token[::-1] for token in tokens], text[::-1])


EXERCISE = Exercise(
    solution=from_right,
    examples=[
        (["a", "b", "c", "ab", "bc"], "abc"),
        (["ab", "a", "b"], "ab"),
        (["a"], "ba"),
        (["a"], ""),
        (["c", "ab", "bc"], "abc"),
        (["a", "b", "c", "d", "cd", "abc"], "abcd"),
        (["a", "b", "c", "abc"], "cabc"),
        (["bc", "abc", "c", "a"], "bcabc"),
        (["아버지", "아버지가", "가방에", "방에"], "아버지가방에"),
        (["ab"], "bab"),
        (["a"], "ab"),
        *AWKWARD_TEXTS,
    ],
    random_case=tokens_and_text,
    more_cases=small_vocabularies_and_texts,
    hints=[
        "Start at the end of the text. Which is the longest token that *ends* there?",
        "`str.endswith` mirrors `str.startswith`. You will find the last token first.",
    ],
    mistakes={
        from_left: "You match from the left. Start with the longest token that ends the text.",
        lambda tokens, text: from_right(tokens, text)[::-1]: "Your cuts are right, but the "
        "ids are in the order that you found them, last first. Put them in reading order.",
        lambda tokens, text: from_left(tokens, text[::-1])[::-1]: "You reverse the text but "
        "not the tokens, so `ab` no longer matches its own letters. Reverse both, or neither.",
        partial(from_right, choose=shortest_of): "You take the shortest token that ends the "
        "text. Keep looking after a match: a longer one may end there too.",
        **mistakes_in_matching(from_right),
    },
    properties={
        **IDS_SPELL_THE_TEXT,
        "At one point you take a token where a longer one ends at the same place.": (
            _takes_the_longest_ending
        ),
    },
    features={
        **KINDS_OF_TEXT,
        "at some point no token matches": lambda *case: not can_encode(from_right, *case),
    },
    allows=lambda tokens, text: is_a_vocabulary(tokens),
)
