"""Llama (Touvron et al., 2023) in NumPy. Positions turn the queries and keys of every block.

Qwen is the same decoder with two options: Qwen 2 adds a bias to its queries, keys and values, and
Qwen 3 normalises each head's queries and keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib.attention.cache import Cache
from lessons_lib.models.pretrained import PretrainedModel, join_heads, split_heads
from lessons_lib.positions import rope

__all__ = ["RMSNorm", "silu"]


class RMSNorm(NamedTuple):
    """Give each vector a root mean square of 1, then a learned scale."""

    weight: Floats
    epsilon: float

    def __call__(self, x: Floats) -> Floats:
        mean_square = np.vecdot(x, x)[..., None] / x.shape[-1]
        normed: Floats = x / np.sqrt(mean_square + self.epsilon) * self.weight
        return normed


def silu(x: Floats) -> Floats:
    """A smooth max(x, 0): x times its sigmoid, written with tanh, which cannot overflow.

    >>> silu(np.array([-1.0, 0.0, 3.0])).round(2).tolist()
    [-0.27, 0.0, 2.86]
    """
    sigmoid: Floats = 0.5 + 0.5 * np.tanh(0.5 * x)
    return x * sigmoid


@dataclass(frozen=True, eq=False)
class Rotation:
    """A model's RoPE. Called, it is the model's `position`."""

    base: float
    speeds: Floats  # [head_dim / 2], after any scaling
    context_length: int
    attention_factor: float = 1.0

    def __call__(self, x: Floats, positions: Integers) -> Floats:
        return self.attention_factor * rope(x, positions, layout="half", speeds=self.speeds)


class Block(NamedTuple):
    """Every matrix is [in, out]."""

    attention_norm: RMSNorm
    qkv: Floats  # the matrices of the queries, keys and values, side by side
    mix: Floats
    mlp_norm: RMSNorm
    gate_and_up: Floats
    down: Floats
    qkv_bias: Floats | float = 0.0
    mix_bias: Floats | float = 0.0
    q_norm: RMSNorm | None = None
    k_norm: RMSNorm | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Llama(PretrainedModel):
    """A Llama model, such as SmolLM2, or a Qwen model.

    Its `rope` has the "half" layout and the base `rope_base`, and is scaled if its config says so.
    """

    blocks: Sequence[Block]
    final_norm: RMSNorm
    n_groups: int  # how many heads have keys and values of their own
    head_dim: int
    rope_base: float

    def forward(self, ids: Integers, positions: Integers, caches: Sequence[Cache]) -> Floats:
        """The final vector of each new token."""
        x = self.embed(ids)  # [n, dim]
        heads, groups = self.n_heads, self.n_groups
        for block, cache in zip(self.blocks, caches):
            # Attention: each token gathers from the tokens up to itself.
            qkv = block.attention_norm(x) @ block.qkv + block.qkv_bias  # SmolLM2's biases are 0
            q, k, v = np.split(split_heads(qkv, self.head_dim), [heads, heads + groups])
            if block.q_norm and block.k_norm:  # only Qwen 3, a later model, has these
                q, k = block.q_norm(q), block.k_norm(k)
            q = self.position(q, positions)  # [heads, n, head_dim]
            k = self.position(k, positions)  # [groups, n, head_dim]
            k, v = cache.extend(k, v)  # each [groups, all so far, head_dim]
            q = q.reshape(groups, -1, *q.shape[1:])  # a group of heads shares one k and one v
            gathered = self.attend(q, k[:, None], v[:, None])  # [groups, heads each, n, head_dim]
            x = x + join_heads(gathered) @ block.mix + block.mix_bias  # [n, dim]
            # The feed-forward network: each token on its own.
            gate, up = np.split(block.mlp_norm(x) @ block.gate_and_up, 2, axis=-1)  # [n, wider]
            x = x + (silu(gate) * up) @ block.down  # [n, dim]
        return self.final_norm(x)
