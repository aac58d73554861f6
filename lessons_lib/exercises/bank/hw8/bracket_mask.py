"""Exercise 4: a mask for balanced brackets, within a limit on the text's length."""

import re

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import HUGE, texts

TOKENS = ["a", "(", ")", "]", "])", "[]", "[[", ")("]
ROOMY = 9999  # a limit that no input comes near


def _unpaired(text: str) -> str:
    """The brackets that are left when every pair of neighbours has been taken out."""
    left, count = re.subn(r"[^][(){}]|\(\)|\[\]|\{\}", "", text)
    return _unpaired(left) if count else left


def _can_finish(text: str, limit: int) -> bool:
    left = _unpaired(text)
    return set(left) <= set("([{") and len(text) + len(left) <= limit


def _bracket_mask(tokens: list[str], written: str, limit: int) -> list[bool]:
    return [_can_finish(written + token, limit) for token in tokens]


def _random_case(rng: np.random.Generator, size: int) -> Case:
    def text(length: int) -> str:
        return "".join(rng.choice(list("(([[{))]]}a"), length))

    written = ""
    for character in text(size):
        written += character * _can_finish(written + character, ROOMY)
    tokens = [text(int(rng.integers(1, 4))) for _ in range(2 + size // 2)]
    return tokens, written, len(written) + len(_unpaired(written)) + int(rng.integers(6))


def _any_closes_any(tokens: list[str], written: str, limit: int) -> list[bool]:
    alike = str.maketrans("[]{}", "()()")
    return _bracket_mask([t.translate(alike) for t in tokens], written.translate(alike), limit)


def _no_room_to_close(tokens: list[str], written: str, limit: int) -> list[bool]:
    return [_can_finish(written + t, ROOMY) and len(written + t) <= limit for t in tokens]


def _keeps_each_token(tokens: list[str], written: str, limit: int) -> list[bool]:
    mask, stack = [], _unpaired(written)
    for token in tokens:
        mask.append(_can_finish(stack + token, limit - len(written) + len(stack)))
        if _can_finish(stack + token, ROOMY):
            stack = _unpaired(stack + token)
    return mask


EXERCISE = Exercise(
    solution=_bracket_mask,
    examples=[
        *((TOKENS, "([", limit) for limit in (4, 5, 6, 8)),
        (TOKENS, "", 2),
        (TOKENS, "(귤)", 7),
        (["}", ")", "]", "{}}", "{)", "<", ">"], "[a]{", 9),
        (["(", ")", "a)", "))"], "(", 20),
        (["(]", "[)", "([)]", "([])", "{[(", "{]", "[}", "(}"], "", 20),
        ([")" * 30, ")" * 31, "("], "(" * 30, 61),
        (["a"], "", 0),
        ([], "(", 2),
    ],
    random_case=_random_case,
    more_cases=lambda: [
        *(
            (texts("([)]a", 2, 1), written, limit)
            for written in ("", "(", "([", "[()")
            for limit in range(2, 8)
        ),
        (texts("(){}", 3, 3), "{", 6),
        (["(", "a", ")"], "(", HUGE),
    ],
    hints=[
        "Keep a stack of the brackets that are open. A closing bracket must match the top one.",
        "Once a text has passed, its shortest ending is one character for each bracket on the "
        "stack. Is there room for that?",
        "Write a helper that judges one whole text, and call it on `written + token` for each "
        "token. Then no token can spoil the stack for the next.",
    ],
    mistakes={
        _any_closes_any: "You let any closing bracket close any opening one. Counting is not "
        "enough: keep a stack, and compare the kinds.",
        _no_room_to_close: "The token fits, but leaves no room to close what is open: a dead end. "
        "Count one more character for each open bracket.",
        lambda tokens, written, limit: _bracket_mask(tokens, written, ROOMY): "You never use "
        "`limit`.",
        lambda tokens, written, limit: _bracket_mask(tokens, written, limit - 1): "A text of "
        "exactly `limit` characters is allowed.",
        lambda tokens, written, limit: [
            len(written + token) <= limit and not _unpaired(written + token) for token in tokens
        ]: "You ask whether the text is balanced already. It is enough that it can become so.",
        _keeps_each_token: "One token's brackets stay on your stack when you try the next. The "
        "tokens are alternatives: start each from a copy.",
    },
    properties={
        "You give {yours} marks for {expected} tokens.": length_of,
        "You allow a token that closes the wrong bracket, "
        "or one that is not open.": lambda result, tokens, written, _: all(
            _can_finish(written + token, ROOMY) for token, mark in zip(tokens, result) if mark
        ),
        "You allow a token that leaves too little room.": lambda result, *case: all(
            right for mark, right in zip(result, _bracket_mask(*case)) if mark
        ),
        "You strike out a token after which the text can be finished.": lambda result, *case: all(
            mark for mark, right in zip(result, _bracket_mask(*case)) if right
        ),
    },
    features={
        "no bracket is open": lambda tokens, written, limit: not _unpaired(written),
        "the limit rules out a token": lambda tokens, written, limit: (
            _bracket_mask(tokens, written, limit) != _bracket_mask(tokens, written, ROOMY)
        ),
        "there are curly brackets": lambda tokens, written, limit: (
            not set("{}").isdisjoint(written + "".join(tokens))
        ),
    },
    allows=lambda tokens, written, limit: all(tokens) and _can_finish(written, limit),
)
