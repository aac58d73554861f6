"""The exercises of homework 9: training and context."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats

Arrays = dict[str, Floats]


def arrays(**values: Any) -> Arrays:
    return {name: np.array(value, dtype=float) for name, value in values.items()}


def random_arrays(rng: np.random.Generator, size: int) -> Arrays:
    shapes = {"a": (1 + size // 3,), "b": (2, 1 + size // 4), "c": (1,)}
    names = list(shapes)[: 1 + size // 3]
    return {name: rng.integers(-4, 5, shapes[name]) / 2 for name in names}


def flattened(named: Mapping[str, Any]) -> Floats:
    return np.concatenate([np.ravel(values) for values in named.values()])


def shapes_of(named: Mapping[str, Any], *_: Any) -> dict[str, list[int]]:
    return {name: list(np.shape(values)) for name, values in named.items()}


SHAPES = "Your names and shapes are {yours}, not {expected}."
