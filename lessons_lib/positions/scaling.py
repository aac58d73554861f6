"""RoPE for texts longer than those of training. Pass a rule's result to `rope` as `speeds`.

The functions check their input, and run those of `scaling_plain.py`.
"""

from reprlib import repr as brief
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib._arrays import Floats, float_array
from lessons_lib._checks import entrance_to, finite_number, positive_number, whole_number
from lessons_lib._language import for_later, tr
from lessons_lib.positions import scaling_plain as plain

__all__ = [
    "interpolated_speeds",
    "llama3_speeds",
    "ntk_speeds",
    "yarn_attention_factor",
    "yarn_speeds",
]


@entrance_to(plain.interpolated_speeds)
def interpolated_speeds(speeds: ArrayLike, factor: float) -> Floats:
    return plain.interpolated_speeds(_speeds(speeds), positive_number("factor", factor))


@entrance_to(plain.ntk_speeds)
def ntk_speeds(speeds: ArrayLike, factor: float) -> Floats:
    return plain.ntk_speeds(_speeds(speeds), positive_number("factor", factor))


@entrance_to(plain.llama3_speeds)
def llama3_speeds(
    speeds: ArrayLike, factor: float, trained_length: int, *, few: float = 1, many: float = 4
) -> Floats:
    ramp = _ramp(speeds, factor, trained_length, few, many)
    return plain.llama3_speeds(*ramp, few=few, many=many)


@entrance_to(plain.yarn_speeds)
def yarn_speeds(
    speeds: ArrayLike,
    factor: float,
    trained_length: int,
    *,
    few: float = 1,
    many: float = 32,
    whole_pairs: bool = True,
) -> Floats:
    ramp = _ramp(speeds, factor, trained_length, few, many)
    return plain.yarn_speeds(*ramp, few=few, many=many, whole_pairs=whole_pairs)


@entrance_to(plain.yarn_attention_factor)
def yarn_attention_factor(factor: float) -> float:
    return plain.yarn_attention_factor(positive_number("factor", factor))


def _speeds(value: Any) -> Floats:
    speeds = float_array("speeds", value, "pairs").astype(np.float64, copy=False)
    usable = len(speeds) >= 2 and np.isfinite(speeds).all()
    if not usable or speeds[-1] <= 0 or (np.diff(speeds) >= 0).any():
        message = for_later(
            "speeds must be two or more numbers above 0, fastest first, as pair_speeds gives "
            "them, not {value}"
        )
        raise ValueError(tr(message, value=brief(speeds.tolist())))
    return speeds


def _ramp(speeds: Any, factor: Any, length: Any, few: Any, many: Any) -> tuple[Floats, float, int]:
    if positive_number("few", few) >= finite_number("many", many):
        raise ValueError(tr("many must be above few, {few:g}, not {many:g}", few=few, many=many))
    length = whole_number("trained_length", length)
    return _speeds(speeds), positive_number("factor", factor), length
