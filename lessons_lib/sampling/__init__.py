"""From a model's logits to its next token.

`next_token_probs` and `sample` apply the filters in the order that transformers does. The single
steps are here too: they check their input, and run those of `plain.py`.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib._arrays import Floats, checked_rng, float_array
from lessons_lib._checks import entrance_to, positive_number, token_ids, whole_number
from lessons_lib._language import tr
from lessons_lib.sampling import plain
from lessons_lib.sampling.checks import checked_logits, checked_settings, checked_temperature, share
from lessons_lib.sampling.filters_fast import drawn, survivors

__all__ = [
    "apply_temperature",
    "draw",
    "filtered_probs",
    "greedy",
    "keep_min_p",
    "keep_top_k",
    "keep_top_p",
    "next_token_probs",
    "penalise_repeats",
    "sample",
    "softmax",
]


@entrance_to(plain.filtered_probs, tuned=survivors)
def next_token_probs(
    logits: ArrayLike,
    *,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    min_p: float | None = None,
) -> Floats:
    """Every token's probability once the filters have run: float64, full length, summing to 1.

    `logits` is 1-D, and -inf means impossible. The filters run in this order, each on what the
    one before left, and among equal tokens the lower id wins:

    - `temperature` divides the logits; 0 is greedy.
    - `top_k` keeps exactly k tokens, or all if there are fewer.
    - `top_p` keeps the fewest tokens whose mass reaches p - 1e-7; 1 keeps all.
    - `min_p` keeps the tokens at least p times as likely as the likeliest.

    >>> next_token_probs(np.log([0.4, 0.3, 0.2, 0.1]), top_k=2).round(4).tolist()
    [0.5714, 0.4286, 0.0, 0.0]
    """
    row = checked_logits(logits)
    ids, kept = survivors(row, checked_settings(temperature, top_k, top_p, min_p))
    probs = np.zeros(len(row))
    probs[ids] = kept
    return probs


@entrance_to(plain.filtered_probs, tuned=drawn)
def sample(
    logits: ArrayLike,
    *,
    rng: np.random.Generator,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    min_p: float | None = None,
) -> int:
    """Draw one id from `next_token_probs`, using one random number from `rng`.

    >>> sample([1, 3, 2], rng=np.random.default_rng(0), temperature=0)
    1
    """
    row = checked_logits(logits)
    return drawn(row, checked_settings(temperature, top_k, top_p, min_p), checked_rng(rng))


@entrance_to(plain.softmax)
def softmax(x: ArrayLike) -> Floats:
    x = float_array("x", x, "...", "n")
    if not np.isfinite(x.max(axis=-1, initial=-np.inf)).all():
        raise ValueError(tr("x must have a finite score in each row, and no NaN or +inf"))
    return plain.softmax(x)


@entrance_to(plain.greedy)
def greedy(logits: ArrayLike) -> int:
    return plain.greedy(checked_logits(logits))


@entrance_to(plain.penalise_repeats)
def penalise_repeats(logits: ArrayLike, ids: Iterable[int], penalty: float) -> Floats:
    row, penalty = checked_logits(logits), positive_number("penalty", penalty)
    return plain.penalise_repeats(row, token_ids(ids, len(row)), penalty)


@entrance_to(plain.apply_temperature)
def apply_temperature(logits: ArrayLike, temperature: float) -> Floats:
    return plain.apply_temperature(checked_logits(logits), checked_temperature(temperature))


@entrance_to(plain.keep_top_k)
def keep_top_k(logits: ArrayLike, k: int) -> Floats:
    return plain.keep_top_k(checked_logits(logits), whole_number("k", k))


@entrance_to(plain.keep_top_p)
def keep_top_p(logits: ArrayLike, p: float) -> Floats:
    return plain.keep_top_p(checked_logits(logits), share("p", p, may_be_0=False))


@entrance_to(plain.keep_min_p)
def keep_min_p(logits: ArrayLike, p: float) -> Floats:
    return plain.keep_min_p(checked_logits(logits), share("p", p, may_be_0=True))


@entrance_to(plain.filtered_probs)
def filtered_probs(
    logits: ArrayLike,
    temperature: float,
    top_k: int | None,
    top_p: float | None,
    min_p: float | None,
) -> Floats:
    settings = checked_settings(temperature, top_k, top_p, min_p)
    return plain.filtered_probs(checked_logits(logits), *settings)


@entrance_to(plain.draw)
def draw(probs: ArrayLike, rng: np.random.Generator) -> int:
    probs = float_array("probs", probs, "n")
    if not 0 < probs.sum() < np.inf or probs.min() < 0:
        raise ValueError(tr("probs must be finite, 0 or more and not all 0; softmax makes them"))
    return plain.draw(probs, checked_rng(rng))
