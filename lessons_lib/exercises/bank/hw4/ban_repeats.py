"""Exercise 3: banning repeated n-grams."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows, waves


def _logits_ids_and_n(rng: np.random.Generator, size: int) -> Case:
    ids = rng.choice([0, 0, 1, 1, 2], rng.integers(2 * size)).tolist()
    return rng.normal(size=3).round(1), ids, int(rng.integers(1, 5))


def _repeats(ids: list[int], n: int) -> list[int]:
    """The last token of each n-gram that begins as the text ends."""
    grams = [ids[i : i + n] for i in range(len(ids) - n + 1)]
    return [gram[-1] for gram in grams if gram[:-1] == ids[len(ids) - n + 1 :]]


def _ban_repeats(
    logits: Floats,
    ids: list[int],
    n: int,
    *,
    find: Callable[[list[int], int], list[int]] = _repeats,
    banned: float = -np.inf,
) -> Floats:
    return np.where(np.isin(np.arange(len(logits)), find(ids, n)), banned, logits)


def _misses_the_last_ngram(ids: list[int], n: int) -> list[int]:
    ending = ids[len(ids) - n + 1 :]
    return [ids[i + n - 1] for i in range(len(ids) - n) if ids[i : i + n - 1] == ending]


def _banned(result: Floats, logits: Floats) -> set[int]:
    return {i for i, (new, old) in enumerate(zip(result, logits)) if new == -np.inf != old}


def _to_ban(logits: Floats, ids: list[int], n: int) -> set[int]:
    return _banned(_ban_repeats(logits, ids, n), logits)


EXERCISE = Exercise(
    solution=_ban_repeats,
    examples=[
        *((np.array([1.0, -2.0, 0.5]), [0, 1, 2, 1, 1, 0, 1], n) for n in (1, 2, 3, 4)),
        (np.array([1.0, -2.0]), [1, 1], 2),
        (np.array([1.0, -2.0]), [0], 3),
        (np.array([1.0, -2.0]), [], 2),
        (np.array([1.0, -2.0]), [], 1),
        (np.array([1.0, -2.0, 0.0]), [2], 1),
        (np.array([1.0, -2.0]), [0], 2),
        (np.array([1.0, -2.0]), [0, 0], 3),
        (np.array([1.0, -2.0]), [0, 0, 0], 3),
        (np.array([1.0, -2.0]), [0, 1, 0], 2),
        (np.array([1.0, -2.0]), [0, 0, 0], 5),
        (np.array([1.0, -2.0, 0.5]), [1, 0, 2, 0, 1], 3),
        (np.array([1.0, -2.0, 0.5]), [0, 1, 0, 2, 0, 0], 2),
        (np.array([-np.inf, 1e30, -1e30, 0.123456]), [1, 2, 1], 2),
        (np.array([-np.inf, 1.0]), [0, 1, 0, 0], 2),
        (np.arange(13.0), [11, 2, 1, 12, 1], 2),
        (np.arange(13.0), [1, 12, 3, 11, 2], 3),
        (np.arange(4.0), [0, 1, 2, 0, 1, 3, 1, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1], 6),
        (np.arange(4.0), [3, 2, *[0, 1] * 40, 3], 2),
    ],
    random_case=_logits_ids_and_n,
    more_cases=lambda: [
        *product([np.array([0.5, -1.0])], rows([0, 1], 4, 1), [1, 2, 3]),
        (np.array([1e-30, 0.0, -1e-7]), [1, 1], 2),
        (waves(300), [299, 298, 257, 299, 298], 3),
    ],
    hints=[
        "The next token would complete an n-gram. Which tokens of that n-gram do you know already?",
        "Look for every earlier place where the last `n - 1` ids stand. What came next "
        "there must not come next now.",
        "Try `[1, 1]` with `n = 2`, and any text with `n = 1`. Beware that `ids[-0:]` is "
        "the whole list, not an empty one.",
    ],
    mistakes={
        partial(_ban_repeats, banned=0.0): "You set a banned logit to 0, which is an "
        "ordinary score, and may even raise it. Only `-np.inf` means impossible.",
        partial(_ban_repeats, find=lambda ids, n: ids): "You ban every token that has "
        "occurred. Ban one only if it would repeat a whole n-gram.",
        partial(_ban_repeats, find=lambda ids, n: _repeats(ids, n + 1)): "You match the "
        "last `n` ids. The next token is one of the `n`, so match the last `n - 1`.",
        partial(_ban_repeats, find=lambda ids, n: _repeats(ids, n)[:1]): "You stop at the "
        "first match. The same ids may have had other followers later.",
        partial(_ban_repeats, find=lambda ids, n: _repeats(ids, n)[-1:]): "You remember "
        "only the latest follower. The same ids may have had several: ban them all.",
        partial(_ban_repeats, find=_misses_the_last_ngram): "You miss the n-gram that ends "
        "the text. There are `len(ids) - n + 1` of them.",
        partial(_ban_repeats, find=lambda ids, n: _repeats(ids, n) if n > 1 else []): "All "
        "is right but `n = 1`, which bans every id so far. `ids[-0:]` is the whole list.",
        lambda logits, ids, n: (
            _ban_repeats(logits, ids, n) if n == 1 else _ban_repeats(logits, ids, 2)
        ): "You match only the last id. Match the last `n - 1`.",
    },
    properties={
        "Your result does not have one logit for each id.": lambda result, logits, *_: (
            np.shape(result) == logits.shape
        ),
        "A banned token gets another logit than `-np.inf`.": lambda result, *case: all(
            result[i] == -np.inf or np.isclose(result[i], case[0][i]) for i in _to_ban(*case)
        ),
        "You change a logit that should stay as it is.": lambda result, logits, *_: all(
            new == -np.inf or np.isclose(new, old) for new, old in zip(result, logits)
        ),
        "You ban a token that would repeat no n-gram.": lambda result, *case: (
            _banned(result, case[0]) <= _to_ban(*case)
        ),
        "You let through a token that would repeat an n-gram.": lambda result, *case: (
            _banned(result, case[0]) >= _to_ban(*case)
        ),
    },
    features={
        "`n` is 1": lambda logits, ids, n: n == 1,
        "`n` is 3 or more": lambda logits, ids, n: n > 2,
        "`ids` is empty": lambda logits, ids, n: not ids,
        "the text is shorter than `n`": lambda logits, ids, n: len(ids) < n,
        "the text is exactly `n` tokens long": lambda logits, ids, n: len(ids) == n,
        "an id has two digits": lambda logits, ids, n: max(ids) > 9,
        "a logit is `-np.inf` already": lambda logits, ids, n: np.isinf(logits).any(),
        "several tokens must be banned": lambda logits, ids, n: len(set(_repeats(ids, n))) > 1,
        "the id 0 must be banned": lambda logits, ids, n: 0 in _repeats(ids, n),
        "no token is left": lambda *case: np.isinf(_ban_repeats(*case)).all(),
    },
    allows=lambda logits, ids, n: (
        n > 0 and len(logits) > 0 and all(0 <= i < len(logits) for i in ids)
    ),
    agree=same_however_small,
)
