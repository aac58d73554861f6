"""Exercise 3: attention in a sliding window."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.attention import attend
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import waves
from lessons_lib.positions import relative_offsets

_ROWS = np.array([[[1.0, 0.0], [0.0, 1.0], [2.0, 1.0]]])
_WIDE = np.arange(40.0).reshape(2, 5, 4) % 7 / 2


def _attend_where(q: Floats, k: Floats, v: Floats, nearest: int, furthest: int) -> Floats:
    back = -relative_offsets(q.shape[-2], k.shape[-2])
    hidden = np.where((nearest <= back) & (back <= furthest), 0, -np.inf)
    return attend(q, k, v, causal=False, bias=hidden)


def _attend_nearby(q: Floats, k: Floats, v: Floats, window: int) -> Floats:
    return _attend_where(q, k, v, 0, window - 1)


def _forgets_the_cache(q: Floats, k: Floats, v: Floats, window: int) -> Floats:
    n = q.shape[-2]
    return _attend_nearby(q, k[..., :n, :], v[..., :n, :], window)


def _heads_and_window(rng: np.random.Generator, size: int) -> Case:
    n_k, heads = 1 + size // 2, 1 + size // 5
    q, k, v = rng.integers(-2, 3, (3, heads, n_k, 2 + size % 2)).astype(float)
    return q[:, rng.integers(n_k) :], k, v, int(rng.integers(1, 4))


def _stays_in_the_window(output: Floats, q: Floats, k: Floats, v: Floats, window: int) -> bool:
    for i, end in enumerate(range(k.shape[1] - q.shape[1] + 1, k.shape[1] + 1)):
        seen, row = v[:, max(end - window, 0) : end], np.asarray(output)[:, i]
        if not np.allclose(row, row.clip(seen.min(axis=1), seen.max(axis=1))):
            return False
    return True


EXERCISE = Exercise(
    solution=_attend_nearby,
    examples=[
        (_ROWS, _ROWS, _ROWS, 2),
        (_ROWS[:, 2:], _ROWS, _ROWS, 2),
        (_ROWS, _ROWS, _ROWS, 1),
        (_ROWS, _ROWS, _ROWS, 32),
        (_WIDE[:, 2:], _WIDE[::-1], _WIDE[..., ::-1], 3),
        (-10 * _ROWS, 10 * _ROWS + 1, _ROWS, 2),
    ],
    random_case=_heads_and_window,
    more_cases=lambda: [
        *(
            (waves(2, n_q, 3), *waves(2, 2, n_k, 3), window)
            for n_k in (1, 2, 4)
            for n_q in range(1, n_k + 1)
            for window in (1, 2, 3, 5)
        ),
        *(
            (np.ones((1, 2, 1)), waves(1, 4, 1) + shift, waves(1, 4, 1), 2)
            for shift in (-2000, 2000)
        ),
        (np.ones((1, 1, 1)), np.array([[[1e12], [0.0]]]), waves(1, 2, 1), 1),
        (waves(1, 2, 2), *waves(2, 1, 300, 2), 290),
    ],
    hints=[
        "Start from `my_attend`. Only the line that hides keys has to change.",
        "`offsets` is 0 for the query's own key and −1 for the one before. With a window of "
        "2, those two stay, and every other score becomes `-np.inf`.",
    ],
    mistakes={
        lambda q, k, v, window: _attend_nearby(q, k, v, window + 1): "Your window is one too "
        "wide. The query's own key counts as one.",
        lambda q, k, v, window: _attend_where(q, k, v, 1 - window, window - 1): "Your window "
        "reaches forwards too. Later keys must stay hidden.",
        _forgets_the_cache: "You put the queries at positions 0, 1, … With a KV cache they "
        "are the last ones, from `n_k - n_q`.",
        lambda q, k, v, window: attend(q, k, v): "That is ordinary causal attention. Hide "
        "the keys that are `window` or more places back as well.",
        lambda q, k, v, window: _attend_nearby(q * q.shape[-1] ** 0.5, k, v, window): "Your "
        "weights are too sharp. Divide the scores by the square root of the width.",
        lambda q, k, v, window: _attend_where(q, k, v, -k.shape[-2], window - 1): "You hide the "
        "keys that are too far back, but no longer the later ones. Both must be hidden.",
    },
    properties={
        "Your result has the shape {yours}, but `q` has the shape {expected}.": lambda output, *_: (
            list(np.shape(output))
        ),
        "A query's output lies outside the range of the values in its window. It sees a key "
        "that it should not, or its weights do not add up to 1.": _stays_in_the_window,
    },
    features={
        "a score is in the thousands, where `np.exp` overflows or rounds to 0": lambda q, k, *_: (
            abs(k).max() > 1000
        ),
        "there are more keys than queries, as with a cache": lambda q, k, v, window: (
            q.shape[1] < k.shape[1]
        ),
        "there are several queries": lambda q, k, v, window: q.shape[1] > 1,
        "there are several heads": lambda q, k, v, window: len(q) > 1,
        "some key lies outside a window": lambda q, k, v, window: window < k.shape[1],
        "a query has fewer keys than the window holds": lambda q, k, v, window: (
            k.shape[1] - q.shape[1] + 1 < window
        ),
        "a query sees more than one key": lambda q, k, v, window: min(window, k.shape[1]) > 1,
    },
)
