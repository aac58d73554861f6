"""Tiny GPT-2, Llama and Qwen folders with random weights, for tests that need no download."""

import json

import numpy as np
from safetensors.numpy import save_file

from lessons_lib.tokenization import BPETokenizer

VOCAB, DIM, INNER, CONTEXT = 257, 16, 24, 160
CONFIGS = {
    "gpt2": {"n_embd": DIM, "n_layer": 2, "n_head": 4, "n_inner": INNER, "n_positions": CONTEXT},
    "llama": {
        "hidden_size": DIM,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "intermediate_size": INNER,
        "max_position_embeddings": CONTEXT,
        "tie_word_embeddings": True,
    },
}
CONFIGS["qwen2"] = CONFIGS["llama"]
CONFIGS["qwen3"] = CONFIGS["llama"] | {"head_dim": 4}
_YARN, _LINEAR = {"type": "yarn", "factor": 4.0}, {"type": "linear", "factor": 4.0}
_OWN_CODE = {"auto_map": {"AutoModelForCausalLM": "own.Model"}, "architectures": ["Own"]}
IGNORED = [  # (kind, settings, further ones that make no difference to transformers)
    ("llama", {"rope_scaling": _YARN}, {"rope_scaling": _YARN | {"attn_factor": 0.8}}),
    ("llama", {"rope_scaling": _YARN}, {"rope_scaling": _YARN | {"finetuned": True}}),
    ("qwen3", {"rope_scaling": _YARN}, {"rope_scaling": _YARN | {"beta_fast": 0, "beta_slow": 0}}),
    ("llama", {"rope_scaling": _LINEAR}, {"rope_scaling": _LINEAR | {"attention_factor": 2.0}}),
    ("llama", {}, {"rope_scaling": {"type": "dynamic", "factor": 2.0}}),
    ("qwen2", {}, {"rope_scaling": {"rope_type": "default", "mrope_section": [1, 1]}}),
    ("llama", {}, {"rope_interleaved": True, "partial_rotary_factor": 0.5}),
    ("llama", {}, {"sliding_window": CONTEXT}),
    ("llama", {}, {"sliding_window": 2, "layer_types": ["full_attention"] * 2}),
    ("qwen2", {}, {"mlp_bias": True, "attention_chunk_size": 2}),
    ("qwen3", {}, {"use_sliding_window": True, "sliding_window": 999, "max_window_layers": 0}),
    ("llama", {}, _OWN_CODE),
    ("gpt2", {}, _OWN_CODE | {"pruned_heads": {"0": [1]}, "attention_chunk_size": CONTEXT}),
    ("gpt2", {}, {"activation_function": "gelu_python_tanh"}),
    ("gpt2", {}, {"activation_function": "gelu_accurate"}),
]


def random_weights(kind):
    if kind == "gpt2":
        shapes = {"wte.weight": (VOCAB, DIM), "wpe.weight": (CONTEXT, DIM)}
        shapes |= {"ln_f.weight": (DIM,), "ln_f.bias": (DIM,)}
        block = {
            "ln_1": (DIM,),
            "ln_2": (DIM,),
            "attn.c_attn": (DIM, 3 * DIM),
            "attn.c_proj": (DIM, DIM),
            "mlp.c_fc": (DIM, INNER),
            "mlp.c_proj": (INNER, DIM),
        }
        shapes |= {f"h.{i}.{name}.weight": block[name] for i in (0, 1) for name in block}
        shapes |= {f"h.{i}.{name}.bias": block[name][-1:] for i in (0, 1) for name in block}
    else:
        shapes = {"model.embed_tokens.weight": (VOCAB, DIM), "model.norm.weight": (DIM,)}
        block = {
            "input_layernorm": (DIM,),
            "post_attention_layernorm": (DIM,),
            "self_attn.q_proj": (DIM, DIM),
            "self_attn.k_proj": (DIM // 2, DIM),
            "self_attn.v_proj": (DIM // 2, DIM),
            "self_attn.o_proj": (DIM, DIM),
            "mlp.gate_proj": (INNER, DIM),
            "mlp.up_proj": (INNER, DIM),
            "mlp.down_proj": (DIM, INNER),
        }
        shapes |= {f"model.layers.{i}.{name}.weight": block[name] for i in (0, 1) for name in block}
    options = {
        "qwen2": {"q_proj.bias": DIM, "k_proj.bias": DIM // 2, "v_proj.bias": DIM // 2},
        "qwen3": {"q_norm.weight": 4, "k_norm.weight": 4},
    }
    for name, width in options.get(kind, {}).items():
        shapes |= {f"model.layers.{i}.self_attn.{name}": (width,) for i in (0, 1)}
    rng = np.random.default_rng(0)
    return {name: rng.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}


def write_tokenizer(folder):
    BPETokenizer.from_merges([], special_tokens=["<|endoftext|>"]).save(folder / "tokenizer.json")


def write_model(folder, kind, weights=None, **settings):
    folder.mkdir(exist_ok=True)
    config = {"model_type": kind, "vocab_size": VOCAB, "eos_token_id": 256, **CONFIGS[kind]}
    (folder / "config.json").write_text(json.dumps(config | settings), encoding="utf-8")
    save_file(weights or random_weights(kind), folder / "model.safetensors")
    write_tokenizer(folder)
    return folder


def write_generation_config(folder, settings):
    (folder / "generation_config.json").write_text(json.dumps(settings), encoding="utf-8")
