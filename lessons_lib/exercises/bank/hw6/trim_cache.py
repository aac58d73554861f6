"""Exercise 5: trimming a cache of turned keys."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import SCALES, waves
from lessons_lib.positions import Layout, rope


def _cache_and_limits(rng: np.random.Generator, size: int) -> Case:
    heads = () if size < 5 else (int(rng.integers(1, 4)),)
    keys = rng.integers(-3, 4, size=(*heads, size + 1, 2 + 2 * (size // 3))).astype(float)
    n_first, n_last = int(rng.integers(1, 3)), int(rng.integers(size + 1))
    return keys, n_first, n_last, 10.0 ** int(rng.integers(2, 5))


def _kept(keys: Floats, n_first: int, n_last: int) -> Any:
    n = keys.shape[-2]
    return np.array([p for p in range(n) if p < n_first or p >= n - n_last], dtype=int)


def _trim_cache(
    keys: Floats,
    n_first: int,
    n_last: int,
    base: float,
    *,
    layout: Layout = "half",
    turn: Any = np.subtract,
) -> Floats:
    """`turn(new, old)` gives the steps by which each key is turned."""
    old = _kept(keys, n_first, n_last)
    return rope(keys[..., old, :], turn(np.arange(len(old)), old), layout=layout, base=base)


def _turns_the_first_too(new: Any, old: Any) -> Any:
    return np.full(len(new), (new - old).min())


def _slices_from_minus_zero(keys: Floats, n_first: int, n_last: int, base: float) -> Floats:
    if n_last or n_first >= keys.shape[-2]:
        return _trim_cache(keys, n_first, n_last, base)
    return _both_ends(keys, n_first, n_last, base, tail=keys)


def _lets_the_ends_overlap(keys: Floats, n_first: int, n_last: int, base: float) -> Floats:
    tail = keys[..., max(keys.shape[-2] - n_last, 0) :, :]
    return _both_ends(keys, n_first, n_last, base, tail=tail)


def _both_ends(keys: Floats, n_first: int, n_last: int, base: float, *, tail: Floats) -> Floats:
    steps = [n_first + n_last - keys.shape[-2]] * tail.shape[-2]
    turned = rope(tail, steps, layout="half", base=base)
    return np.concatenate([keys[..., :n_first, :], turned], axis=-2)


def _lengths(keys: Any) -> Any:
    return np.linalg.norm(keys, axis=-1)


def _keeps_the_right_keys(result: Any, keys: Floats, n_first: int, n_last: int, _: float) -> bool:
    return np.allclose(
        _lengths(result), _lengths(keys)[..., _kept(keys, n_first, n_last)], atol=1e-5
    )


def _is_a_cache(keys: Floats, n_first: int, n_last: int, base: float) -> bool:
    return (
        keys.ndim in (2, 3)
        and keys.size > 0
        and keys.shape[-1] % 2 == 0
        and min(n_first, n_last) >= 0
        and n_first + n_last > 0
        and base > 1
    )


EXERCISE = Exercise(
    solution=_trim_cache,
    examples=[
        (rope([[1, 0]] * 5, range(5), layout="half"), 1, 2, 100.0),
        (np.ones((3, 4)), 1, 1, 100.0),
        (np.eye(2), 1, 0, 100.0),
        (np.eye(2), 1, 2, 100.0),
        (np.eye(2), 0, 1, 100.0),
        (np.arange(12.0).reshape(2, 3, 2), 1, 1, 100.0),
        (waves(1, 2), 1, 0, 100.0),
        (waves(3, 4), 1, 2, 100.0),
        (waves(3, 4), 5, 0, 100.0),
        (waves(3, 4), 0, 5, 100.0),
        (waves(3, 4), 2, 2, 100.0),
        (waves(5, 4), 2, 0, 100.0),
        (waves(5, 4), 0, 3, 10_000),
        (waves(8, 6), 3, 2, 500_000.0),
        (waves(1, 5, 4), 1, 2, 100.0),
        (waves(4, 4, 4), 1, 2, 10.0),
        (waves(5, 2, 2), 2, 1, 100.0),
        (waves(70, 4), 2, 3, 100.0),
    ],
    random_case=_cache_and_limits,
    more_cases=lambda: [
        *product([waves(4, 4), waves(3, 2, 2), waves(2, 5, 6)], range(4), range(4), [100.0]),
        *((waves(4, 2) * scale, 1, 1, 100.0) for scale in SCALES),
    ],
    hints=[
        "List the old positions of the keys that stay. Beside each, write its new position.",
        "Turns add up: a key turned by 7 steps and then by -3 is the key turned by 4. `rope` "
        "takes negative positions.",
        "Select along the axis before the last, with `keys[..., kept, :]`. Then try your list "
        "with `n_last = 0`, and with a cache that is shorter than `n_first + n_last`.",
    ],
    mistakes={
        partial(_trim_cache, turn=lambda new, old: 0 * new): "You keep the right keys, but "
        "they are still turned for their old positions. Turn the later ones back.",
        partial(_trim_cache, turn=lambda new, old: new): "You turn each key by its new "
        "position, as if it were fresh. It is turned by its old one already, and turns add up.",
        partial(_trim_cache, turn=lambda new, old: old - new): "You turn the keys forwards, "
        "which doubles the gap. They move to lower positions, so the turn is negative.",
        partial(_trim_cache, turn=lambda new, old: -old): "You undo each key's old turn, and "
        "stop there. It must end up turned by its new position.",
        partial(_trim_cache, turn=_turns_the_first_too): "You turn the first keys back too. "
        "They have not moved.",
        partial(_trim_cache, layout="interleaved"): "You pair neighbouring dimensions. These "
        "keys are in the half layout.",
        lambda keys, first, last, base: _trim_cache(keys, first, last, 10_000): "You turn "
        "with the default base. Use the `base` that the keys were turned with.",
        _slices_from_minus_zero: "When `n_last` is 0 you keep every key: the slice `-0:` is "
        "the same as `0:`.",
        _lets_the_ends_overlap: "When the cache is short, the first and the last keys "
        "overlap, and you keep some twice. Such a cache stays as it is.",
        partial(_trim_cache, turn=lambda new, old: new - old - (new < old)): (
            "You turn the later keys back one step too far. The turn is the number of keys "
            "that are dropped."
        ),
        partial(_trim_cache, turn=lambda new, old: new - old + (new < old)): (
            "You turn the later keys back one step too few. The turn is the number of keys "
            "that are dropped."
        ),
    },
    properties={
        "Your result has other heads or another `dim` than `keys`. Only the axis before the "
        "last gets shorter.": lambda result, keys, *_: (
            np.ndim(result) == keys.ndim
            and np.shape(result)[:-2] == keys.shape[:-2]
            and np.shape(result)[-1] == keys.shape[-1]
        ),
        "You keep {yours} keys, not {expected}.": lambda result, *_: np.shape(result)[-2],
        "Your keys do not have the lengths of those that should stay. A turn keeps a "
        "key's length: either you keep other keys, or what you do to them is no "
        "turn.": _keeps_the_right_keys,
        "You change the first `n_first` keys, which have not moved.": (
            lambda result, keys, n_first, *_: np.allclose(
                np.array(result)[..., :n_first, :], keys[..., :n_first, :], atol=1e-5
            )
        ),
        "You keep the right keys, but the last ones do not end up turned by their new "
        "positions, in the half layout and with this `base`.": lambda result, *case: np.allclose(
            result, _trim_cache(*case), atol=1e-5
        ),
    },
    features={
        "`keys` has an axis for the heads": lambda keys, first, last, base: keys.ndim == 3,
        "`keys` has no axis for the heads": lambda keys, first, last, base: keys.ndim == 2,
        "a key has more than one pair": lambda keys, first, last, base: keys.shape[-1] > 2,
        "`n_first` is 0": lambda keys, first, last, base: first == 0,
        "`n_last` is 0": lambda keys, first, last, base: last == 0,
        "`n_last` is above 1": lambda keys, first, last, base: last > 1,
        "the cache is shorter than `n_first + n_last`": lambda keys, first, last, base: (
            keys.shape[-2] < first + last
        ),
        "some keys are dropped": lambda keys, first, last, base: keys.shape[-2] > first + last,
        "`base` is not 10,000": lambda keys, first, last, base: base != 10_000,
    },
    allows=_is_a_cache,
)
