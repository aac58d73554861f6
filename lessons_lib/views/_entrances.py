"""A public view or widget is imported on first use, and its annotations check its arguments."""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from reprlib import repr as brief
from types import UnionType
from typing import Any, Union, get_args, get_origin

import lazy_loader  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import ArrayLike

from lessons_lib._arrays import real_array
from lessons_lib._checks import finite_number, string, zero_or_more
from lessons_lib._language import for_later, tr

CHECKS: dict[Any, Callable[[str, Any], object]] = {
    str: string,
    int: zero_or_more,
    float: finite_number,
    ArrayLike: real_array,
    np.ndarray: real_array,
}


def lazy_entrances(package: str, file: str) -> tuple[Callable[[str], Any], Any, list[str]]:
    """`__getattr__`, `__dir__` and `__all__`, for the functions that the package's stub names."""
    load, listing, names = lazy_loader.attach_stub(package, file)

    def entrance(name: str) -> Any:
        function = load(name)
        signature = inspect.signature(function)

        @functools.wraps(function)
        def checking(*args: Any, **kwargs: Any) -> Any:
            for key, value in signature.bind_partial(*args, **kwargs).arguments.items():
                _check(signature.parameters[key], value)
            return function(*args, **kwargs)

        checking.__module__ = package
        setattr(sys.modules[package], name, checking)
        return checking

    return entrance, listing, names


def _check(parameter: inspect.Parameter, value: Any) -> None:
    name, hint = parameter.name, parameter.annotation
    if parameter.kind is parameter.VAR_POSITIONAL:
        hint = Sequence[hint]  # type: ignore[valid-type]
    if value is None and type(None) in get_args(hint):
        return
    hint = get_args(hint)[0] if get_args(hint)[1:] == (type(None),) else hint
    if check := CHECKS.get(hint) or CHECKS.get(get_origin(hint)):
        check(name, value)
    elif not _is_a(hint, value):
        kind = str(hint).replace(str(ArrayLike), "array") if get_args(hint) else hint.__name__
        message = for_later("{name} must be a {kind}, not {value}")
        raise ValueError(
            tr(message, name=name, kind=re.sub(r"\w+\.", "", kind), value=brief(value))
        )


def _is_a(hint: Any, value: Any) -> bool:
    """Lenient where Python is: an array is a Sequence, and NumPy's numbers are numbers."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if hint is ArrayLike:
        return np.asarray(value).dtype.kind in "biuf"
    if kind in (Union, UnionType):
        return any(_is_a(each, value) for each in inner)
    if kind in (int, float):
        return hasattr(value, "__index__" if kind is int else "__float__")
    if kind is Mapping:
        return isinstance(value, Mapping) and all(_is_a(inner[1], v) for v in value.values())
    if kind is Sequence and isinstance(value, Mapping):
        return False
    if kind in (Sequence, Collection, Iterable) and isinstance(value, Collection):
        return all(_is_a(inner[0], item) for item in value)
    if kind in (Any, bool) or not isinstance(kind, type) or getattr(kind, "_is_protocol", False):
        return True  # a tokenizer or a model has a check of its own, which says more
    return isinstance(value, kind) or type(value).__name__ == kind.__name__  # a learner's copy
