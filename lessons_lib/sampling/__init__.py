"""From a model's logits to its next token.

`next_token_probs` and `sample` check their input and apply the filters in the order that
transformers does. The single steps are here too, as lesson 06 shows them: they take a NumPy row
of floats and check nothing.
"""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib._arrays import Floats, checked_rng
from lessons_lib._checks import entrance_to
from lessons_lib.sampling.checks import checked_logits, checked_settings
from lessons_lib.sampling.filters_fast import drawn, survivors
from lessons_lib.sampling.plain import (
    apply_temperature,
    draw,
    filtered_probs,
    greedy,
    keep_min_p,
    keep_top_k,
    keep_top_p,
    penalise_repeats,
    softmax,
)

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


@entrance_to(filtered_probs, tuned=survivors)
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


@entrance_to(draw, filtered_probs, tuned=drawn)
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
