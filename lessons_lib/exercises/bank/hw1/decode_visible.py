"""Exercise 1: decoding without the special tokens."""

from itertools import product

import numpy as np

from lessons_lib.exercises.bank.hw1 import is_a_vocabulary
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import HUGE, rows


def _tokens_ids_and_specials(rng: np.random.Generator, size: int) -> Case:
    tokens = rng.permutation(["<s>", "<pad>", "봄", " rain", "<3"]).tolist()[: size + 1]
    spill = int(rng.random() < 0.25)
    ids = rng.integers(-spill, len(tokens) + spill, size=size).tolist()
    return tokens, ids, [i for i, token in enumerate(tokens) if token.endswith(">")]


def _decode_visible(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    for i in ids:
        if not 0 <= i < len(tokens):
            raise ValueError(f"no token has the id {i}")
    return _never_checks(tokens, ids, special_ids)


def _never_checks(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    return "".join(tokens[i] for i in ids if i not in special_ids)


def _lets_negatives_through(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    _decode_visible(tokens, [i for i in ids if i >= 0], special_ids)
    return _never_checks(tokens, ids, special_ids)


def _allows_one_too_many(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    return "".join(
        tokens[i] if i == len(tokens) else _decode_visible(tokens, [i], special_ids) for i in ids
    )


def _goes_by_spelling(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    return _decode_visible(tokens, ids, [i for i, t in enumerate(tokens) if t.startswith("<")])


def _joins_with_spaces(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    return " ".join(_decode_visible(tokens, [i], []) for i in ids if i not in special_ids)


def _stops_at_a_special(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    end = min((ids.index(i) for i in special_ids if i in ids), default=len(ids))
    return _decode_visible(tokens, ids[:end], [])


def _removes_the_spelling(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    text = _decode_visible(tokens, ids, [])
    for i in special_ids:
        text = text.replace(tokens[i], "")
    return text


def _skips_bad_ids(tokens: list[str], ids: list[int], special_ids: list[int]) -> str:
    return _never_checks(tokens, [i for i in ids if 0 <= i < len(tokens)], special_ids)


EXERCISE = Exercise(
    solution=_decode_visible,
    examples=[
        (["<s>", "봄", "비"], [0, 1, 2, 0], [0]),
        (["<s>", "<3"], [1, 0], [0]),
        (["a", "b"], [-1], []),
        (["a", "b"], [2], []),
        (["a", "b"], [], [0]),
        (["a", "b"], [-3], []),
        (["a", "<s>"], [0, 1, 7], [1]),
        (["a", "<s>"], [1, 0, -1, 0], [1]),
        (["a", "<s>"], [1, 1], [1]),
        (["a", "b", "<s>", "end"], [0, 2, 2, 1, 3, 0, 0, 2], [3, 2]),
        (["<s>", "a"], [0, 1], []),
        (["<s>", "<", "s>", "a<s>"], [1, 2, 0, 3], [0]),
        ([" A", "\n", " ", "<s>"], [0, 2, 2, 3, 0, 1], [3]),
        (["##a", "▁b", "Ġc", "d</w>"], [0, 1, 2, 3, 0], []),
    ],
    random_case=_tokens_ids_and_specials,
    more_cases=lambda: [
        *product([["a", "<s>"]], rows(range(-1, 3), 2), [[], [1], [1, 0]]),
        (["a", "b"], [HUGE], []),
        ([*map(str, range(300))], [298, 299, 0] * 100, [299]),
    ],
    hints=[
        "Each id meets one of three fates: it is refused, skipped or looked up.",
        "`tokens[-1]` is not an error in Python, so test both ends of the range yourself.",
    ],
    mistakes={
        _never_checks: "You never check the ids. Python reads `tokens[-1]` as the last token, "
        "and raises `IndexError` past the end: raise `ValueError` for both.",
        _lets_negatives_through: "You refuse ids that are too large, but a negative one "
        "slips through: Python counts it from the end of the list.",
        _allows_one_too_many: "You let the id `len(tokens)` through. The last id is one less.",
        lambda tokens, ids, _: _decode_visible(tokens, ids, []): "You keep the special "
        "tokens. Leave out each id that is in `special_ids`.",
        _goes_by_spelling: "You tell special tokens by their spelling, but ordinary text can "
        "start with `<` too. Only `special_ids` knows.",
        _joins_with_spaces: "You put spaces between the tokens. Tokens carry their own.",
        _stops_at_a_special: "You stop at the first special token. Skip it, and read on.",
        _removes_the_spelling: (
            "You cut the special tokens' spelling out of the joined text, but ordinary tokens "
            "can spell the same. Leave them out by id."
        ),
        _skips_bad_ids: "You pass over an id that no token has. Raise `ValueError`.",
    },
    properties={
        "Your result is not one string. Join the tokens.": lambda text, *_: isinstance(text, str),
        "A special token is left in your text.": lambda text, tokens, ids, special_ids: all(
            text.count(tokens[i]) <= _decode_visible(tokens, ids, special_ids).count(tokens[i])
            for i in special_ids
        ),
        "Part of the ordinary tokens' text is missing from yours.": lambda text, *case: (
            len(text) >= len(_decode_visible(*case))
        ),
    },
    features={
        "`ids` is empty": lambda tokens, ids, _: not ids,
        "an id is negative": lambda tokens, ids, _: min(ids) < 0,
        "an id is exactly `len(tokens)`": lambda tokens, ids, _: len(tokens) in ids,
        "an id is too large": lambda tokens, ids, _: max(ids) >= len(tokens),
        "an id is out of range": lambda tokens, ids, _: min(ids) < 0 or max(ids) >= len(tokens),
        "the id 0 is among `ids`": lambda tokens, ids, _: 0 in ids,
        "the last token's id is among `ids`": lambda tokens, ids, _: len(tokens) - 1 in ids,
        "an id occurs twice": lambda tokens, ids, _: len(set(ids)) < len(ids),
        "`special_ids` is empty": lambda _, ids, special: not special,
        "there are several special ids": lambda _, ids, special: len(special) > 1,
        "`ids` holds a special token": lambda _, ids, special: any(i in special for i in ids),
        "a special token occurs twice": lambda _, ids, special: any(
            ids.count(i) > 1 for i in special
        ),
        "a special token stands in the middle": lambda _, ids, special: any(
            i in special for i in ids[1:-1]
        ),
    },
    allows=lambda tokens, ids, special: (
        is_a_vocabulary(tokens) and all(0 <= i < len(tokens) for i in special)
    ),
)
