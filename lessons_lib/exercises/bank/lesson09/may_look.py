"""Exercise 3: the causal mask with a cache."""

from itertools import product

import numpy as np

from lessons_lib.attention import causal_mask
from lessons_lib.exercises.exercise import Exercise, shape_of


def _may_look(n_queries: int, n_keys: int) -> object:
    return causal_mask(n_queries, n_keys) == 0


EXERCISE = Exercise(
    solution=_may_look,
    examples=[
        (2, 3),
        (1, 4),
        (1, 1),
        (3, 3),
        (3, 9),
    ],
    random_case=lambda rng, size: (int(rng.integers(1, size + 1)), size),
    more_cases=lambda: [*product(range(1, 7), repeat=2), (2, 300)],
    hints=[
        "With 5 keys and 2 queries, which positions are the queries at?",
        "Query number i stands at position `n_keys - n_queries + i`, and may look at every "
        "key up to and including that position.",
    ],
    mistakes={
        lambda n_q, n_k: np.tri(n_q, n_k, dtype=bool): "You count the queries from position "
        "0, which hides the cache from them. They are the last positions.",
        lambda n_q, n_k: np.tri(n_q, n_k, n_k - n_q - 1, dtype=bool): "You stop one key "
        "short. A token may look at itself.",
        lambda n_q, n_k: causal_mask(n_q, n_k) < 0: "You mark the hidden keys. `True` "
        "means that the query may look.",
    },
    properties={
        "Your matrix has the shape {yours}, not {expected}: a row for each query, and a "
        "column for each key.": shape_of,
        "Your matrix holds something other than `True` and `False`.": lambda mask, *_: np.isin(
            mask, [0, 1]
        ).all(),
        "Your queries may look at {yours} keys each, where {expected} is right. The last "
        "query is the last position.": lambda mask, *_: np.sum(mask, axis=1),
        "Each query sees the right number of keys, but not the earliest ones.": lambda mask, *_: (
            np.all(np.diff(np.array(mask, dtype=int)) <= 0)
        ),
    },
    features={
        "there are more keys than queries": lambda n_q, n_k: n_k > n_q,
        "there are several queries": lambda n_q, n_k: n_q > 1,
        "the cache does not hold exactly one token": lambda n_q, n_k: n_k - n_q != 1,
    },
    allows=lambda n_q, n_k: 0 < n_q <= n_k,
)
