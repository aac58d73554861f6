"""Exercise 3: cutting to a token budget."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from lessons_lib.exercises.bank.hw3 import (
    EDGES,
    KINDS_OF_TOKENS,
    are_tokens,
    byte_by_byte,
    cut_at,
    is_whole,
    random_tokens,
    text_of,
)
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import cuts


def _tokens_and_budget(rng: np.random.Generator, size: int) -> Case:
    tokens = random_tokens(rng, size)
    return tokens, int(rng.integers(len(tokens) + 2))


def _fit_budget(
    tokens: list[bytes], budget: int, *, whole: Callable[[list[bytes]], bool] = is_whole
) -> int:
    return max(n for n in range(min(budget, len(tokens)) + 1) if n == 0 or whole(tokens[:n]))


def _backs_off_once(tokens: list[bytes], budget: int) -> int:
    return len(tokens[:budget]) - (not is_whole(tokens[:budget]))


def _stops_at_the_first_split(tokens: list[bytes], budget: int) -> int:
    return _fit_budget(tokens, budget, whole=lambda kept: all(is_whole([t]) for t in kept))


def _finishes_the_character(tokens: list[bytes], budget: int) -> int:
    ends = range(min(budget, len(tokens)), len(tokens) + 1)
    return min(n for n in ends if is_whole(tokens[:n]))


def _steps_back(tokens: list[bytes], budget: int) -> int:
    return len(tokens[:budget]) - _fit_budget(tokens, budget)


def _by_the_next_byte(tokens: list[bytes], budget: int, *, continuing: range) -> int:
    keep = len(tokens[:budget])
    while 0 < keep < len(tokens) and tokens[keep][0] in continuing:
        keep -= 1
    return keep


_SPRING_RAIN = cut_at("a봄비!", 1, 2, 3, 4, 6, 7)

EXERCISE = Exercise(
    solution=_fit_budget,
    examples=[
        *((_SPRING_RAIN, budget) for budget in (0, 3, 4, 5, 9)),
        (cut_at("봄비", 4), 1),
        (cut_at("\ufffda", 3), 1),
        ([], 2),
        (_SPRING_RAIN, 7),
        (cut_at("a가", 1, 3), 2),
        (cut_at("a\u00bf", 1, 2), 2),
        (cut_at("aé", 1), 1),
        ([b"abc", b"de", b"f"], 2),
        ([b"a", b"a", b"a"], 2),
        ([b"a"], 0),
        ([], 0),
        (cut_at("a" + "봄" * 12, 1, *range(2, 36, 3)), 12),
        *((byte_by_byte(EDGES), budget) for budget in (1, 2, 3, 4, 5, 8, 11, 12, 15, 16, 19)),
    ],
    random_case=_tokens_and_budget,
    more_cases=lambda: [
        *product(cuts("é봄a".encode()), [1, 2, 3]),
        *product(cuts("🐇a".encode()), [3]),
        (byte_by_byte("봄" * 100), 299),
    ],
    hints=[
        "Start with as many tokens as you may keep. How can you tell whether they end in "
        "the middle of a character?",
        "Strict decoding raises `UnicodeDecodeError` on half a character. Judge the kept "
        "tokens joined together, not one by one.",
        "Give up one token at a time until the rest is whole. That can take several steps, "
        "and may leave none.",
    ],
    mistakes={
        lambda tokens, budget: len(tokens[:budget]): "You cut at the budget, even in the "
        "middle of a character. Step back until the text is whole.",
        _backs_off_once: "You step back only once. A character can lie in up to four "
        "tokens, and the cut before it may split another.",
        _stops_at_the_first_split: "You stop at the first token that is not whole. A later "
        "token within the budget may finish that character.",
        partial(_fit_budget, whole=lambda kept: is_whole(kept[-1:])): "You ask whether the "
        "last token decodes by itself. It may finish a character that an earlier one began: "
        "decode them together.",
        partial(_fit_budget, whole=lambda kept: "\ufffd" not in text_of(kept, "replace")): "You "
        "look for `\ufffd` in the decoded text, but a text may really hold that character. "
        "Decode strictly, and catch the error.",
        _finishes_the_character: "You go over the budget to finish a character. Step back, "
        "never forward.",
        lambda tokens, budget: budget if budget > len(tokens) else _fit_budget(tokens, budget): (
            "With room to spare you give the budget, which is more tokens than there are."
        ),
        partial(_by_the_next_byte, continuing=range(0x81, 0xC0)): (
            "You miss 0x80, which is a continuation byte too: they run from 0x80 to 0xBF."
        ),
        partial(_by_the_next_byte, continuing=range(0x80, 0xBF)): (
            "You miss 0xBF, which is a continuation byte too: they run from 0x80 to 0xBF."
        ),
        partial(_by_the_next_byte, continuing=range(0x80, 0x100)): (
            "You take every byte beyond ASCII for a continuation. One from 0xC0 up starts a "
            "new character."
        ),
        lambda tokens, budget: tokens[: _fit_budget(tokens, budget)]: (
            "You give the tokens that are kept. Give how many they are."
        ),
    },
    properties={
        "Your result is not a number of tokens, from 0 up.": lambda keep, *_: (
            isinstance(keep, int) and keep >= 0
        ),
        "You keep more tokens than the budget allows.": lambda keep, tokens, budget: keep <= budget,
        "You keep more tokens than there are.": lambda keep, tokens, budget: keep <= len(tokens),
        "The tokens that you keep end in the middle of a character.": (
            lambda keep, tokens, budget: is_whole(tokens[:keep])
        ),
        "You keep too few: more tokens would fit the budget, and still end on a whole "
        "character.": lambda keep, *case: keep >= _fit_budget(*case),
    },
    features={
        **KINDS_OF_TOKENS,
        "the budget is 0": lambda tokens, budget: budget == 0,
        "the budget covers all the tokens": lambda tokens, budget: budget >= len(tokens),
        "the budget is more than there are tokens": lambda tokens, budget: budget > len(tokens),
        "the budget ends where a character does": lambda *case: _steps_back(*case) == 0,
        "more than one token must be given up": lambda *case: _steps_back(*case) > 1,
        "more than three tokens must be given up": lambda *case: _steps_back(*case) > 3,
        "the text that fits ends in a real `\ufffd`": lambda tokens, budget: text_of(
            tokens[: _fit_budget(tokens, budget)]
        ).endswith("\ufffd"),
        "no token can be kept": lambda *case: _fit_budget(*case) == 0,
    },
    allows=lambda tokens, budget: are_tokens(tokens) and budget >= 0,
)
