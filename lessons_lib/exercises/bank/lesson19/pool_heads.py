"""Exercise 3: keys shared by groups of heads."""

from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise, shape_of
from lessons_lib.exercises.inputs import SCALES, waves


def _pool_heads(k: Floats, groups: int) -> Any:
    return k.reshape(groups, len(k) // groups, *k.shape[1:]).mean(axis=1)


def _keys_and_groups(rng: np.random.Generator, size: int) -> Case:
    groups, each = rng.integers(1, 3 + size // 4, 2).tolist()
    return rng.integers(-4, 5, (groups * each, 1 + size // 4, 2)).astype(float), groups


EXERCISE = Exercise(
    solution=_pool_heads,
    examples=[
        (np.array([1.0, 3, 10, 20]).reshape(4, 1, 1), 2),
        (np.arange(36.0).reshape(6, 3, 2) ** 2, 2),
        (np.arange(48.0).reshape(6, 2, 4) ** 2, 3),
        (np.arange(6.0).reshape(3, 1, 2) ** 2, 1),
        (np.arange(8.0).reshape(2, 2, 2), 2),
    ],
    random_case=_keys_and_groups,
    more_cases=lambda: [
        *(
            (waves(heads, n, dim), groups)
            for heads in (1, 4, 6)
            for groups in (1, 2, 3, 4)
            for n, dim in ((1, 1), (2, 3), (4, 4))
        ),
        *((waves(4, 1, 2) * scale, 2) for scale in SCALES),
    ],
    hints=[
        "Each group has `len(k) // groups` heads, which stand next to each other.",
        "Reshape `k` to `[groups, heads in a group, n, head_dim]`, and take the mean over one "
        "axis. `np.split(k, groups)` is another way.",
    ],
    mistakes={
        lambda k, groups: k.reshape(-1, groups, *k.shape[1:]).mean(axis=0): "You deal the "
        "heads out in turn, like cards. A group is a run of neighbouring heads.",
        lambda k, groups: _pool_heads(k, groups) * (len(k) // groups): "You add the keys up. "
        "Take their mean, so that they keep their size.",
        lambda k, groups: k[:: len(k) // groups]: "You keep each group's first head and drop "
        "the others. Take the mean of them all.",
        lambda k, groups: _pool_heads(k, len(k) // groups): "`groups` is the number of groups, "
        "not the number of heads in each.",
    },
    properties={
        "Your result has the shape {yours}, not {expected}.": shape_of,
        "The mean over your groups is not the mean over all the heads.": lambda pooled, k, _: (
            np.allclose(np.mean(pooled, axis=0), k.mean(axis=0))
        ),
    },
    features={
        "there are several groups": lambda k, groups: groups > 1,
        "a group has several heads": lambda k, groups: len(k) > groups,
        "there are several tokens": lambda k, groups: k.shape[1] > 1,
    },
    allows=lambda k, groups: k.ndim == 3 and k.size and groups > 0 and len(k) % groups == 0,
)
