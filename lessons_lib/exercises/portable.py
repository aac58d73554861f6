"""Plain data as JSON can hold it, and back. Unlike a pickle, it can run no code."""

from dataclasses import dataclass
from numbers import Complex, Number, Real
from typing import Any

import numpy as np

DTYPES = {np.dtype(code).name for code in "?bhiqBHIQefd"}


def packed(value: Any) -> Any:
    """Of an object that is not plain data, only the type's name goes.

    >>> unpacked(packed({(1, b"a"): [2**70, {0.5}, None]}))
    {(1, b'a'): [1180591620717411303424, {0.5}, None]}
    """
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else {"int": hex(value)}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, list):
        return [packed(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[packed(key), packed(item)] for key, item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": [packed(item) for item in value]}
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(packed, value), key=repr)}
    if isinstance(value, np.ndarray | np.generic) and value.dtype.name in DTYPES:
        return {"array": [value.dtype.name, list(value.shape), value.ravel().tolist()]}
    if isinstance(value, Complex) and not isinstance(value, Real):
        return {"complex": [float(value.real), float(value.imag)]}
    if isinstance(value, Number):  # a Fraction or a Decimal
        number: Any = value
        return packed(int(number) if number % 1 == 0 else float(number))
    return {"object": type(value).__name__}


@dataclass(frozen=True, eq=False)
class _Object:
    """Equal to nothing, whatever the original's `__eq__` said."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


def unpacked(value: Any) -> Any:
    match value:
        case list():
            return [unpacked(item) for item in value]
        case {"int": digits}:
            return int(digits, 16)
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"dict": pairs}:
            return {_hashable(key): unpacked(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(unpacked, items))
        case {"set": items}:
            return set(map(_hashable, items))
        case {"array": [dtype, shape, items]} if dtype in DTYPES:
            return np.array(items, dtype).reshape(shape)[()]
        case {"complex": [real, imaginary]}:
            return complex(real, imaginary)
        case dict():
            return _Object(str(value["object"])[:80])
    return value


def _hashable(value: Any) -> Any:
    found = unpacked(value)
    return frozenset(found) if isinstance(found, set) else found
