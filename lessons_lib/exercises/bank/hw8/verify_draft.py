"""Exercise 5: the accept-or-reject step of speculative sampling."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows

Verdict = tuple[list[int], Floats]

SMALL = np.array([[0.5, 0.3, 0.2], [0.1, 0.8, 0.1]])
LARGE = np.array([[0.6, 0.2, 0.2], [0.4, 0.4, 0.2], [0.1, 0.2, 0.7]])


def _random_case(rng: np.random.Generator, size: int) -> Case:
    """Probabilities are twentieths, and each u ends in a 3, so that none is on a border."""
    length = 1 + size // 3
    rows = rng.multinomial(20, np.ones(3) / 3, 2 * length + 1) / 20
    draft = [int(rng.choice(3, p=row)) for row in rows[:length]]
    us = (10 * rng.integers(20, 100, length) + 3) / 1000
    return draft, rows[:length], rows[length:], us.tolist()


def _chances(draft: list[int], small: Floats, large: Floats) -> list[float]:
    return [large[i, token] / small[i, token] for i, token in enumerate(draft)]


def _shortfall(small: Floats, large: Floats) -> Floats:
    return (large - small).clip(0)


def _scaled(weights: Floats) -> Floats:
    return weights / float(weights.sum())


def _verify_draft(
    draft: list[int],
    small: Floats,
    large: Floats,
    us: list[float],
    *,
    chances: Callable[[list[int], Floats, Floats], list[float]] = _chances,
    instead: Callable[[Floats, Floats], Floats] = lambda *rows: _scaled(_shortfall(*rows)),
) -> Verdict:
    for i, chance in enumerate(chances(draft, small, large)):
        if us[i] > chance:
            return draft[:i], instead(small[i], large[i])
    return draft, large[-1]


def _goes_on(draft: list[int], small: Floats, large: Floats, us: list[float]) -> Verdict:
    passed = [t for t, u, chance in zip(draft, us, _chances(draft, small, large)) if u < chance]
    return passed, _verify_draft(draft, small, large, us)[1]


def _is_well_formed(draft: list[int], small: Floats, large: Floats, us: list[float]) -> bool:
    rows = np.vstack([small, large])
    return (
        0 < len(draft) == len(us) == len(small) == len(large) - 1
        and rows.min() >= 0
        and np.allclose(rows.sum(axis=1), 1)
        and all(0 <= t < rows.shape[1] and small[i, t] > 0 for i, t in enumerate(draft))
        and all(0 < u < 1 for u in us)
        and not np.isclose(us, _chances(draft, small, large)).any()
    )


def _kept(*case: Any) -> int:
    return len(_verify_draft(*case)[0])


EXERCISE = Exercise(
    solution=_verify_draft,
    examples=[
        ([0, 1], SMALL, LARGE, [0.9, 0.7]),
        ([0, 1], SMALL, LARGE, [0.9, 0.3]),
        ([1, 0], SMALL, LARGE, [0.7, 0.1]),
        ([1, 1], SMALL, LARGE, [0.66, 0.501]),
        ([1, 1], SMALL, LARGE, [0.67, 0.499]),
        ([2], SMALL[:1], LARGE[:2], [0.999]),
        ([0], np.array([[1.0, 0.0]]), np.array([[0.0, 1.0], [0.5, 0.5]]), [0.001]),
        ([0, 1, 2, 2], SMALL[[0, 1, 0, 0]], LARGE[[0, 1, 2, 1, 0]], [0.5, 0.2, 0.9, 0.8]),
        ([0, 1, 1, 2], SMALL[[0, 1, 1, 0]], LARGE[[0, 1, 2, 1, 0]], [0.5, 0.2, 0.3, 0.1]),
    ],
    random_case=_random_case,
    more_cases=lambda: [
        *(
            (draft, SMALL, LARGE, us)
            for draft in rows(range(3), 2, 2)
            for us in rows([0.3, 0.8], 2, 2)
        ),
        ([1], np.array([[1.0, 2e-30]]), np.array([[1.0, 1e-30], [1.0, 1e-20]]), [0.3]),
        (
            [0],
            np.array([[4e-9, 0.5, 0.5 - 4e-9]]),
            np.array([[0, 0.5 + 1e-9, 0.5 - 1e-9], LARGE[0]]),
            [0.5],
        ),
    ],
    hints=[
        "Row `i` of each table belongs to `draft[i]`. Return from inside the loop at the first "
        "rejection.",
        "`np.maximum(large[i] - small[i], 0)` is the shortfall of every token at once. It does "
        "not add up to 1 yet.",
        "If the loop ends with no rejection, one row of `large` has not been used.",
    ],
    mistakes={
        partial(_verify_draft, instead=lambda small, large: large): "After a rejection you give "
        "the large model's own row. The tokens that the small model favours have had their share "
        "already: use the shortfall.",
        partial(_verify_draft, instead=_shortfall): "The shortfall is right, but it does not add "
        "up to 1. Divide by its sum.",
        partial(_verify_draft, instead=lambda small, large: _scaled(abs(large - small))): "You "
        "take the size of each difference. Where the small model gives more, the shortfall is 0.",
        partial(
            _verify_draft, chances=lambda draft, small, large: _chances(draft, small * 0 + 1, large)
        ): "You compare `u` with the large model's probability alone. Divide that by the small "
        "model's.",
        _goes_on: "You go on after a rejection. The rest of the draft followed a token that is "
        "gone, so it goes too.",
        lambda draft, small, large, us: _verify_draft(
            draft, small, np.vstack([large[:-1], large[-2]]), us
        ): "When the whole draft is kept you give the row of its last token. The next token has "
        "a row of its own, the last of `large`.",
    },
    properties={
        "You keep {yours} tokens, not {expected}.": lambda result, *_: len(result[0]),
        "The tokens that you keep are not the start of the draft.": lambda result, draft, *_: (
            list(result[0]) == draft[: len(result[0])]
        ),
        "One of your probabilities is negative.": lambda result, *_: min(result[1]) >= 0,
        "Your probabilities add up to {yours}, not {expected}.": lambda result, *_: sum(result[1]),
    },
    features={
        "the whole draft is kept": lambda *case: _kept(*case) == len(case[0]),
        "a token is rejected": lambda *case: _kept(*case) < len(case[0]),
        "the first token is rejected": lambda *case: _kept(*case) == 0,
        "the draft has several tokens": lambda draft, *_: len(draft) > 1,
    },
    allows=_is_well_formed,
    agree=same_however_small,
)
