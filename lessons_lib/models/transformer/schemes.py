"""The position schemes of lessons 10 to 12, written so that slopes can pass through them.

A scheme that has numbers to learn keeps them in its attribute `learned`. They are trained with
the model's other weights, under the name "positions".
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from reprlib import repr as brief

import numpy as np

from lessons_lib._arrays import Floats, Integers, broadcasts, float_array
from lessons_lib._checks import finite_number
from lessons_lib._language import for_later, tr
from lessons_lib.positions import Absolute, Layout, PositionScheme, RoPE, plain, rope

SCHEMES = ("none", "learned", "sinusoidal", "t5", "alibi", "rope")
METHODS = ("add", "turn", "bias")


@dataclass(frozen=True, eq=False)
class Learned(PositionScheme):
    """Add a learned row to each input."""

    learned: Floats  # [n_positions, dim]

    def add(self, x: Floats, positions: Integers) -> Floats:
        return x + self.learned[positions]


@dataclass(frozen=True, eq=False)
class Fixed(PositionScheme):
    """Add a row of a table that training leaves alone, such as the sinusoidal one."""

    table: Floats  # [n_positions, dim]

    def add(self, x: Floats, positions: Integers) -> Floats:
        return x + self.table[positions].astype(x.dtype)


@dataclass(frozen=True, eq=False)
class Buckets(PositionScheme):
    """T5's way: each head adds to a score a learned number for the offset's bucket."""

    learned: Floats  # [heads, buckets]

    def bias(self, q: Floats, offsets: Integers) -> Floats:
        # The last bucket begins within the lesson's 32 tokens, so that every one gets trained.
        buckets = plain.relative_buckets(
            offsets, bidirectional=False, num_buckets=self.learned.shape[1], max_distance=T5_REACH
        )
        # Adam moves a number by about the learning rate a step, and a bias must grow to several.
        return T5_GAIN * self.learned[:, buckets]  # [heads, n, n]


T5_BUCKETS, T5_REACH, T5_GAIN = 16, 32, 8  # the real T5 has 32 buckets, which reach 128


class Slopes(PositionScheme):
    """ALiBi, with its own slope for each head."""

    def bias(self, q: Floats, offsets: Integers) -> Floats:
        return plain.alibi_bias(offsets, plain.alibi_slopes(q.shape[1]))  # [heads, n, n]


@dataclass(frozen=True, eq=False)
class Rotary(PositionScheme):
    """RoPE: pair i turns by `speeds[i]` radians a position. `scale` multiplies what is turned."""

    speeds: Floats  # [head_dim / 2]
    scale: float = 1.0
    layout: Layout = "half"

    def __post_init__(self) -> None:
        finite_number("scale", self.scale)
        pairs = max(1, len(float_array("speeds", self.speeds, "pairs")))
        rope(np.zeros((1, 2 * pairs)), [0], layout=self.layout, speeds=self.speeds)  # checks both

    def turn(self, x: Floats, positions: Integers) -> Floats:
        dim = x.shape[-1]
        angles: Floats = np.outer(positions, self.speeds)  # [n, pairs]
        # Turning is linear: row j of a position's matrix is the j-th unit vector, turned.
        units = np.broadcast_to(np.eye(dim)[:, None], (dim, len(positions), dim))
        turns = self.scale * plain.rotate_pairs(units, angles, self.layout).swapaxes(0, 1)
        by_position = x.reshape(-1, len(positions), dim).swapaxes(0, 1)  # [n, batch * heads, dim]
        return (by_position @ turns.astype(x.dtype)).swapaxes(0, 1).reshape(x.shape)


def scheme_for(position: object, dim: int, heads: int, n_positions: int) -> PositionScheme:
    """The scheme that `position` names or is, in a form that can be trained."""
    match position:
        case RoPE(layout, base):
            if dim // heads % 2:
                message = for_later("RoPE turns pairs, so dim / heads must be even, not {width}")
                raise ValueError(tr(message, width=dim // heads))
            return Rotary(plain.pair_speeds(dim // heads, base), layout=layout)
        case Absolute(table):
            return Fixed(float_array("table", table, "n_positions", "dim"))
        case PositionScheme():
            return position
        case str("none"):
            return PositionScheme()
        case str("learned"):
            return Learned(np.zeros((n_positions, dim)))
        case str("sinusoidal"):
            return Fixed(plain.sinusoidal(n_positions, dim))
        case str("t5"):
            return Buckets(np.zeros((heads, T5_BUCKETS)))
        case str("alibi"):
            return Slopes()
        case str("rope"):
            return scheme_for(RoPE("half"), dim, heads, n_positions)
    message = for_later("position must be one of {names}, or a PositionScheme(), not {value}")
    raise ValueError(tr(message, names=", ".join(map(repr, SCHEMES)), value=brief(position)))


def with_learned(scheme: PositionScheme, weights: Mapping[str, Floats]) -> PositionScheme:
    """`scheme` with its numbers as training has left them."""
    if "positions" in weights:
        scheme = copy(scheme)
        vars(scheme)["learned"] = weights["positions"]
    return scheme


def check_scheme(scheme: PositionScheme, dim: int, heads: int, n_positions: int) -> None:
    """Try each of the scheme's methods once, so that a fault is named before training begins."""
    n = min(n_positions, 3)
    positions = np.arange(n_positions - n, n_positions)
    x, q = np.ones((2, n, dim), np.float32), np.ones((2, heads, n, dim // heads), np.float32)
    if isinstance(scheme, Rotary) and 2 * np.size(scheme.speeds) != q.shape[-1]:
        message = for_later("speeds must hold {wanted:g} numbers, one for each pair, not {n}")
        raise ValueError(tr(message, wanted=q.shape[-1] / 2, n=np.size(scheme.speeds)))
    if isinstance(scheme, Fixed) and (
        len(scheme.table) < n_positions or scheme.table.shape[1] != dim
    ):
        message = for_later("the position table must have the shape {wanted}, not {found}")
        raise ValueError(tr(message, wanted=(n_positions, dim), found=scheme.table.shape))
    bias, scores = scheme.bias(q, plain.relative_offsets(n, n)), (2, heads, n, n)
    own = [m for m in METHODS if getattr(type(scheme), m) is not getattr(PositionScheme, m)]
    if bias is None and "bias" in own:
        raise ValueError(tr("position.bias returned nothing; is its `return` missing?"))
    if not own and type(scheme) is not PositionScheme:
        message = for_later("{name} has none of the methods add, turn and bias")
        raise ValueError(tr(message, name=type(scheme).__name__))
    given = scores if bias is None else np.shape(bias)
    fits = len(given) <= len(scores) and broadcasts(given, scores)
    for method, found, wanted in [
        ("add", np.shape(scheme.add(x, positions)), x.shape),
        ("turn", np.shape(scheme.turn(q, positions)), q.shape),
        ("bias", scores if fits else given, scores),
    ]:
        if found != wanted:
            message = for_later("position.{method} must give the shape {wanted}, not {found}")
            raise ValueError(tr(message, method=method, wanted=wanted, found=found))
