"""Compares results by what they hold, whatever their container or NumPy type."""

import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import fields, is_dataclass
from numbers import Real
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """`value` in Python's own types, with arrays and generators as lists."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        return value
    if isinstance(value, Mapping):
        return {_key(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return {_key(item) for item in value}
    items = [plain(item) for item in value]
    return tuple(items) if isinstance(value, tuple) else items


def snapshot(value: Any) -> Any:
    """All that an argument holds, in a form that later changes to it leave alone."""
    if isinstance(value, str | bytes | int | float):
        return value
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, list | tuple | bytearray):
        return [snapshot(item) for item in value]
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    if isinstance(value, Set):
        return set(value)
    if is_dataclass(value) and not callable(value):  # a model that is called may keep count
        return [snapshot(getattr(value, each.name)) for each in fields(value)]
    return None


def same(expected: Any, actual: Any) -> bool:
    """Whether two plain values agree, to the precision of float32.

    >>> same([1, (0.3, "a")], (1, [0.1 + 0.2, "a"]))
    True
    """
    if isinstance(expected, Mapping):
        return (
            isinstance(actual, Mapping)
            and expected.keys() == actual.keys()
            and all(same(item, actual[key]) for key, item in expected.items())
        )
    if isinstance(expected, Set):
        return (
            isinstance(actual, Set | list | tuple)
            and len(actual) == len(expected)
            and all(item in map(_key, actual) for item in expected)
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(expected) == len(actual)
            and all(map(same, expected, actual))
        )
    if isinstance(expected, float) and isinstance(actual, Real):
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=1e-5, abs_tol=1e-6)
    return bool(expected == actual)


def _key(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(_key(item) for item in value)
    return value.tolist() if hasattr(value, "tolist") else value
