"""Compares results by what they hold, whatever their container or NumPy type."""

import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import fields, is_dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

ROUNDING = 1e-10  # what is left where the whole result should be 0
UNDERFLOW = 1e-300  # below this, a float has too few digits to compare
SIMPLE = {int, float, str, bytes, bool}


def plain(value: Any) -> Any:
    """`value` in Python's own types, with arrays and generators as lists."""
    if type(value) in SIMPLE:
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return value.tolist()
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
    if type(value) in SIMPLE or isinstance(value, str | bytes | int | float):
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
    """Whether two plain values agree, to about five digits.

    Sums that cancel leave rounding where 0 is right. So a number may also be off by a millionth
    of the result's largest, or of 1 if that is less.

    >>> same([1, (0.3, "a")], (1, [0.1 + 0.2, "a"])), same([1.0, 0.0], [1.0, 1e-7])
    (True, True)
    >>> same([1e-7, 2e-7], [2e-7, 1e-7])
    False
    """
    if expected == actual:
        return True
    return _within(max(ROUNDING, 1e-6 * min(1, _largest(expected))), expected, actual)


def same_however_small(expected: Any, actual: Any) -> bool:
    """For results in which nothing cancels, such as probabilities: each to five digits of its own.

    >>> same_however_small([1.0, 1e-30], [1.0, 1e-20])
    False
    """
    return expected == actual or _within(UNDERFLOW, expected, actual)


IN_ORDER = (same, same_however_small)  # the comparisons that go place by place


def _within(slack: float, expected: Any, actual: Any) -> bool:
    if isinstance(expected, float) and isinstance(actual, float | Real):
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=1e-5, abs_tol=slack)
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(expected) == len(actual)
            and all(map(partial(_within, slack), expected, actual))
        )
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and expected.keys() == actual.keys()
            and all(_within(slack, item, actual[key]) for key, item in expected.items())
        )
    if isinstance(expected, set):
        return (
            isinstance(actual, set | list | tuple)
            and len(actual) == len(expected)
            and all(item in map(_key, actual) for item in expected)
        )
    return bool(expected == actual)


def _largest(value: Any) -> float:
    if isinstance(value, list | tuple | dict):
        return max(map(_largest, value.values() if isinstance(value, dict) else value), default=0)
    return abs(value) if isinstance(value, float) and math.isfinite(value) else 0


def _key(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(_key(item) for item in value)
    return value.tolist() if hasattr(value, "tolist") else value
