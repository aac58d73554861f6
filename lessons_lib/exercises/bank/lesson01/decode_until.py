"""Exercise 1: decoding up to the end token."""

from itertools import product, takewhile

import numpy as np

from lessons_lib.exercises.bank.lesson01 import are_ids, tokens_and_ids
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _with_end_id(rng: np.random.Generator, size: int) -> Case:
    tokens, ids = tokens_and_ids(rng, size)
    others = [token for token in tokens if token != "<end>"]
    end_id = int(rng.integers(len(others)))
    return [*others[:end_id], "<end>", *others[end_id:]][: len(tokens)], ids, end_id


def _decode_until(tokens: list[str], ids: list[int], end_id: int) -> str:
    return "".join(tokens[i] for i in takewhile(lambda i: i != end_id, ids))


def _skips_the_end(tokens: list[str], ids: list[int], end_id: int) -> str:
    return "".join(tokens[i] for i in ids if i != end_id)


def _prints_the_end(tokens: list[str], ids: list[int], end_id: int) -> str:
    return _decode_until(tokens, ids, end_id) + tokens[end_id] * (end_id in ids)


def _needs_an_end(tokens: list[str], ids: list[int], end_id: int) -> str:
    return "".join(tokens[i] for i in ids[: ids.index(end_id)])


def _joins_with_spaces(tokens: list[str], ids: list[int], end_id: int) -> str:
    return " ".join(tokens[i] for i in takewhile(lambda i: i != end_id, ids))


def _stops_in_time(text: str, tokens: list[str], ids: list[int], end_id: int) -> bool:
    right = _decode_until(tokens, ids, end_id)
    return end_id not in ids or text == right or not text.startswith(right)


EXERCISE = Exercise(
    solution=_decode_until,
    examples=[
        (["<end>", "봄", "비"], [1, 2, 0, 1], 0),
        (["<end>", "봄"], [1, 1], 0),
        (["<end>", "a"], [], 0),
        (["<end>", "a"], [0, 1], 0),
        (["a", "b", "</s>"], [0, 1, 2, 0, 2, 1], 2),
        (["<end>", " A", "b ", "\n"], [1, 2, 2, 3, 0], 0),
        (["<end>", "<", "end>", "!"], [1, 2, 3, 0], 0),
        (["a", "<end>", "."], [0, 1, 0, 2], 2),
        (["<end>", "ab", "c"], [1, 2] * 150, 0),
    ],
    random_case=_with_end_id,
    more_cases=lambda: [
        *product([["a", " b", "<end>"]], rows(range(3), 3), [0, 2]),
        ([*map(str, range(300))], [298, 0, 299, 7, 299], 299),
    ],
    hints=[
        "Go through the ids in order, adding each one's token to the text.",
        "Compare each id with `end_id` before you add its token. `break` leaves a loop.",
    ],
    mistakes={
        _skips_the_end: "You skip the end token and carry on. Nothing after it belongs to "
        "this text: stop there.",
        _prints_the_end: "You stop in the right place, but after adding the end token "
        "itself. Test first, then add.",
        _needs_an_end: "`ids.index` fails when there is no end token. Then all the ids count.",
        _joins_with_spaces: "You put spaces between the tokens. Tokens carry their own.",
    },
    properties={
        "Your text holds the end token. It marks the end, "
        "and is no part of the text.": lambda text, tokens, ids, end_id: (
            tokens[end_id] not in text or tokens[end_id] in _decode_until(tokens, ids, end_id)
        ),
        "Your text goes on after the place of the first end token.": _stops_in_time,
    },
    features={
        "there is no end token": lambda tokens, ids, end_id: end_id not in ids,
        "there is an end token": lambda tokens, ids, end_id: end_id in ids,
        "the end token occurs more than once": lambda tokens, ids, end_id: ids.count(end_id) > 1,
        "the end token comes first": lambda tokens, ids, end_id: ids[0] == end_id,
        "something follows the end token": lambda tokens, ids, end_id: end_id in ids[:-1],
        "`end_id` is not 0": lambda tokens, ids, end_id: end_id != 0,
        "the text begins or ends with white space": lambda *case: (
            _decode_until(*case).strip() != _decode_until(*case)
        ),
        "ordinary tokens spell the same text as an end token": lambda *case: (
            "<end>" in _decode_until(*case)
        ),
    },
    allows=lambda tokens, ids, end_id: are_ids(tokens, [*ids, end_id]),
)
