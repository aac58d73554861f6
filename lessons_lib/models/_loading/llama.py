"""The configs and weights of Llama, Qwen 2 and Qwen 3."""

from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib._checks import zero_or_more
from lessons_lib._language import for_later, tr
from lessons_lib.models._fast import llama as fast
from lessons_lib.models._loading.checkpoint import Checkpoint
from lessons_lib.models._loading.config import Config
from lessons_lib.models._loading.rope import read_rotation
from lessons_lib.models.llama import Block, Llama, RMSNorm

_QWEN = {
    "vocab_size": 151936,
    "intermediate_size": 22016,
    "num_key_value_heads": 32,
    "max_position_embeddings": 32768,
    "sliding_window": 4096,
}
# What transformers takes for a setting that is absent, where Qwen's is not Llama's.
DEFAULTS: dict[str, dict[str, Any]] = {
    "llama": {},
    "qwen2": _QWEN,
    "qwen3": _QWEN | {"head_dim": 128},
}


def load_llama(checkpoint: Checkpoint) -> Llama:
    config = checkpoint.config
    kind = config.choice("model_type", *DEFAULTS)
    config.values = DEFAULTS[kind] | config.values
    config.choice("hidden_act", "silu", "swish")
    has_mix_bias = kind != "qwen2" and config.choice("attention_bias", False, True)
    has_qkv_bias = kind == "qwen2" or has_mix_bias
    tied = config.choice("tie_word_embeddings", False, True)
    vocab_size, dim = config.size("vocab_size", 32000), config.size("hidden_size", 4096)
    n_blocks = config.size("num_hidden_layers", 32)
    n_heads = config.size("num_attention_heads", 32)
    n_groups = config.size("num_key_value_heads", n_heads)
    config.check_divides("num_key_value_heads", n_groups, "num_attention_heads", n_heads)
    head_dim = config.size("head_dim", dim // n_heads)
    if head_dim % 2:
        message = for_later("head_dim in {origin} must be even, not {head_dim}")
        raise ValueError(tr(message, origin=config.origin, head_dim=head_dim))
    inner = config.size("intermediate_size", 11008)
    epsilon = config.positive("rms_norm_eps", 1e-6)
    rotation = read_rotation(config, head_dim)
    if kind == "llama":
        config.choice("mlp_bias", False)
        config.check_no_window(rotation.context_length)
    else:
        _check_qwens_window(config, n_blocks, rotation.context_length)

    weights, shared = checkpoint.read_shared("model.", "embed_tokens.weight", vocab_size, dim, tied)

    def matrix(part: str, n_in: int, **n_out: int) -> Floats:
        return weights.take_columns(n_in, {f"{part}.{name}.weight": n for name, n in n_out.items()})

    def bias(part: str, **n_out: int) -> Floats:
        stored = [weights.take(f"{part}.{name}.bias", n) for name, n in n_out.items()]
        return np.concatenate(stored)

    def norm(name: str, width: int = dim) -> RMSNorm:
        return RMSNorm(weights.take(f"{name}.weight", width), epsilon)

    def block(layer: str) -> Block:
        attention = f"{layer}.self_attn"
        q_dim, kv_dim = n_heads * head_dim, n_groups * head_dim
        qkv = {"q_proj": q_dim, "k_proj": kv_dim, "v_proj": kv_dim}
        return Block(
            norm(f"{layer}.input_layernorm"),
            matrix(attention, dim, **qkv),
            matrix(attention, q_dim, o_proj=dim),
            norm(f"{layer}.post_attention_layernorm"),
            matrix(f"{layer}.mlp", dim, gate_proj=inner, up_proj=inner),
            matrix(f"{layer}.mlp", inner, down_proj=dim),
            qkv_bias=bias(attention, **qkv) if has_qkv_bias else 0.0,
            mix_bias=bias(attention, o_proj=dim) if has_mix_bias else 0.0,
            q_norm=norm(f"{attention}.q_norm", head_dim) if kind == "qwen3" else None,
            k_norm=norm(f"{attention}.k_norm", head_dim) if kind == "qwen3" else None,
        )

    blocks = tuple(block(f"layers.{i}") for i in range(n_blocks))
    final_norm = norm("norm")
    weights.check_all_taken()
    return Llama(
        **shared,
        context_length=rotation.context_length,
        n_heads=n_heads,
        n_groups=n_groups,
        head_dim=head_dim,
        rope_base=rotation.base,
        blocks=blocks,
        final_norm=final_norm,
        position=rotation,
    ).with_twin(fast.forward)


def _check_qwens_window(config: Config, n_blocks: int, context_length: int) -> None:
    """Qwen's configs name a window even when no block uses it, and only its use is refused."""
    if config.get("use_sliding_window") and config.get("layer_types") is None:
        name = config.name_of("max_window_layers")
        used = zero_or_more(name, config.get("max_window_layers", 28)) < n_blocks
        if used and config.size("sliding_window", context_length) < context_length:
            config.choice("use_sliding_window", False)
