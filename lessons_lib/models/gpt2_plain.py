"""All of GPT-2 (Radford et al., 2019), from a dict of weights to new ids.

The weights have the names that they have in the model's file, such as "h.0.attn.c_attn.weight".
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any  # a NumPy array, whose shape the comments give
Weights = dict[str, Array]


def linear(x: Array, w: Weights, name: str) -> Array:
    """Each output is a weighted sum of the inputs, plus a constant."""
    return x @ w[f"{name}.weight"] + w[f"{name}.bias"]  # [n, out]


def layer_norm(x: Array, w: Weights, name: str, epsilon: float = 1e-5) -> Array:
    """Give each vector mean 0 and variance 1, then a learned scale and shift."""
    x = x - x.mean(axis=-1, keepdims=True)
    x = x / np.sqrt((x * x).mean(axis=-1, keepdims=True) + epsilon)
    return x * w[f"{name}.weight"] + w[f"{name}.bias"]


def gelu(x: Array) -> Array:
    """A smooth max(x, 0).

    >>> gelu(np.array([-1.0, 0.0, 3.0])).round(2).tolist()
    [-0.16, 0.0, 3.0]
    """
    return x * (0.5 + 0.5 * np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x)))


def softmax(scores: Array) -> Array:
    """Turn each row of scores into shares that add up to 1."""
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return shares / shares.sum(axis=-1, keepdims=True)


def attention(x: Array, w: Weights, n_heads: int) -> Array:
    """Each token gathers from the tokens up to itself. Only here do tokens meet."""
    n, dim = x.shape
    qkv = linear(x, w, "attn.c_attn").reshape(n, 3, n_heads, dim // n_heads)
    q, k, v = qkv.transpose(1, 2, 0, 3)  # each [heads, n, head_dim]
    scores = q @ k.mT / q.shape[-1] ** 0.5  # [heads, n, n]
    scores = np.where(np.tri(n), scores, -np.inf)  # hide the keys that come later
    gathered = softmax(scores) @ v  # [heads, n, head_dim]
    return linear(np.hstack(gathered), w, "attn.c_proj")  # the heads side by side: [n, dim]


def feed_forward(x: Array, w: Weights) -> Array:
    """Each token on its own: widen its vector, bend it, and narrow it again."""
    wide = gelu(linear(x, w, "mlp.c_fc"))  # [n, 4 * dim]
    return linear(wide, w, "mlp.c_proj")  # [n, dim]


def part(w: Weights, prefix: str) -> Weights:
    """The weights whose names begin with `prefix`, without it.

    >>> part({"h.0.ln_1.bias": 7, "h.1.ln_1.bias": 8}, "h.1.")
    {'ln_1.bias': 8}
    """
    return {name.removeprefix(prefix): w[name] for name in w if name.startswith(prefix)}


def next_logits(ids: list[int], w: Weights, n_heads: int) -> Array:
    """The whole model: a score for each token that could follow `ids`."""
    tokens = w["wte.weight"]  # [vocabulary, dim]
    positions = w["wpe.weight"]  # [context, dim]
    x = tokens[ids] + positions[: len(ids)]  # [n, dim]
    n_blocks = sum(name.endswith("ln_1.weight") for name in w)
    for i in range(n_blocks):
        block = part(w, f"h.{i}.")
        x = x + attention(layer_norm(x, block, "ln_1"), block, n_heads)
        x = x + feed_forward(layer_norm(x, block, "ln_2"), block)
    return tokens @ layer_norm(x[-1], w, "ln_f")  # the same table scores: [vocabulary]


def generate(
    prompt: list[int], w: Weights, n_heads: int, n_new: int, choose: Callable[..., Any] = np.argmax
) -> list[int]:
    """Score, choose, append and repeat. Unless you pass a `choose`, the likeliest token wins."""
    w = part(w, "transformer.") or w  # some files put this before every name
    ids = list(prompt)
    for _ in range(n_new):
        ids.append(int(choose(next_logits(ids, w, n_heads))))
    return ids[len(prompt) :]
