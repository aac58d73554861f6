"""The GPT-2 of `gpt2_plain.py`, with a KV cache and with pieces that can be replaced."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib.attention.cache import Cache
from lessons_lib.models.gpt2_plain import Weights, feed_forward, layer_norm, linear
from lessons_lib.models.pretrained import PretrainedModel, join_heads, split_heads


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GPT2(PretrainedModel):
    """A GPT-2 model. `position_table` is its learned positions, [context_length, dim]."""

    blocks: Sequence[Weights]
    final_norm: Weights
    position_table: Floats
    epsilon: float = 1e-5

    def forward(self, ids: Integers, positions: Integers, caches: Sequence[Cache]) -> Floats:
        """The final vector of each new token."""
        x = self.position(self.embed(ids), positions)  # [n, dim]
        head_dim = x.shape[-1] // self.n_heads
        for block, cache in zip(self.blocks, caches):
            qkv = linear(layer_norm(x, block, "ln_1", self.epsilon), block, "attn.c_attn")
            q, k, v = np.split(split_heads(qkv, head_dim), 3)  # each [heads, n, head_dim]
            k, v = cache.extend(k, v)  # each [heads, all so far, head_dim]
            x = x + linear(join_heads(self.attend(q, k, v)), block, "attn.c_proj")  # [n, dim]
            x = x + feed_forward(layer_norm(x, block, "ln_2", self.epsilon), block)  # [n, dim]
        final: Floats = layer_norm(x, self.final_norm, "ln_f", self.epsilon)
        return final

    @property
    def weights(self) -> Weights:
        """The weights by their names in the file, as `gpt2_plain` takes them. None is copied."""
        named = {"wte.weight": self.embeddings, "wpe.weight": self.position_table}
        for i, block in enumerate(self.blocks):
            named |= {f"h.{i}.{name}": weight for name, weight in block.items()}
        return named | self.final_norm
