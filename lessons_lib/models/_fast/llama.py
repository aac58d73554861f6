"""`Llama.forward`, with less work around its matrix products.

- Queries go a few at a time, each lot against the keys up to its last. So the masked half of the
  scores is never computed, and the rest stays in the processor's cache.
- The heads that share keys and values are stacked, and make one product instead of several.
- Softmax divides the mixed values, which are few, instead of a weight for every key. It subtracts
  the best score only if the weights turn out too large or too small without that.
- The angles of RoPE are computed once for all blocks, and turn queries and keys together.
- Elementwise steps work in place, on as many rows as fit the cache.
- To choose the next token, the last block needs every key and value, but only the last query.
- For a lone token a NumPy call costs more than its arithmetic, so `_step` makes as few as it can.

A model whose `position` or `attend` was replaced runs `Llama.forward` itself.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import cast

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib.attention.cache import Cache
from lessons_lib.attention.plain import causal_mask
from lessons_lib.models.llama import Llama, RMSNorm, Rotation

QUERIES = 64  # at a time: fewer make the products slow, and more compute more of the masked half
ROWS = 32  # of the feed-forward network's wide vectors at a time
SAFE = 1e25  # a total within this factor of 1 has lost nothing to the ends of float32's range

_MASK = causal_mask(QUERIES, QUERIES).T.astype(np.float32)  # [key, query]


def forward(
    model: Llama, ids: Integers, positions: Integers, caches: Sequence[Cache], *, last_only: bool
) -> Floats:
    """The final vector of each new token, or of the last alone."""
    x = model.embed(ids).copy()  # [n, dim], added to in place
    n, heads, turned = len(x), model.n_heads, model.n_heads + model.n_groups
    cos, sin = _turns(cast(Rotation, model.position), positions)
    if n == 1:
        return _step(model, x[0], cos, sin, caches)
    for block, cache in zip(model.blocks, caches):
        qkv = _plus(block.attention_norm(x) @ block.qkv, block.qkv_bias)
        qkv = qkv.reshape(n, -1, model.head_dim)  # [n, heads + 2 * groups, head_dim]
        qk, v = qkv[:, :turned], qkv[:, turned:]
        if block.q_norm and block.k_norm:
            qk[:, :heads], qk[:, heads:] = block.q_norm(qk[:, :heads]), block.k_norm(qk[:, heads:])
        qk = _turned(qk, cos, sin)
        q, k = qk[:, :heads], qk[:, heads:]
        k, v = cache.extend(k.swapaxes(0, 1), v.swapaxes(0, 1))
        if last_only and cache is caches[-1]:
            x, q = x[-1:], q[-1:]
        x += _plus(_attend(q, k, v) @ block.mix, block.mix_bias)
        x += _gated(block.mlp_norm(x) @ block.gate_and_up) @ block.down
    return model.final_norm(x)


@np.errstate(over="ignore")  # as in `_gated`
def _step(model: Llama, x: Floats, cos: Floats, sin: Floats, caches: Sequence[Cache]) -> Floats:
    """`forward` for one token, whose `x` is [dim]."""
    heads, groups, head_dim = model.n_heads, model.n_groups, model.head_dim
    turn = _turned(np.eye(head_dim, dtype=np.float32)[None], cos, sin)[0]  # RoPE as a matrix
    turn_and_scale = turn / math.sqrt(head_dim)
    for block, cache in zip(model.blocks, caches):
        qkv = _plus(_normed(x, block.attention_norm).dot(block.qkv), block.qkv_bias)
        qkv = qkv.reshape(-1, head_dim)
        q, k, v = qkv[:heads], qkv[heads:-groups], qkv[-groups:]
        if block.q_norm and block.k_norm:
            q, k = block.q_norm(q), block.k_norm(k)
        k, v = cache.extend(k.dot(turn)[:, None], v[:, None])
        scores = q.dot(turn_and_scale).reshape(groups, -1, head_dim) @ k.mT
        x += _plus(_mixed(scores, v).ravel().dot(block.mix), block.mix_bias)
        gate_and_up = _normed(x, block.mlp_norm).dot(block.gate_and_up)
        width = len(block.down)
        x += _gate(gate_and_up[:width], gate_and_up[width:]).dot(block.down)
    return model.final_norm(x[None])


def _normed(vector: Floats, norm: RMSNorm) -> Floats:
    return vector * norm.weight / math.sqrt(float(vector.dot(vector)) / len(vector) + norm.epsilon)


def _plus(x: Floats, bias: Floats | float) -> Floats:
    if isinstance(bias, np.ndarray) or bias:
        x += bias
    return x


def _turns(rotation: Rotation, positions: Integers) -> tuple[Floats, Floats]:
    """What each half of a vector is multiplied by, and what the other half is: [n, 1, 2, pairs]."""
    angles = positions[:, None, None, None] * rotation.speeds
    cos = np.cos(angles) * [[1], [1]] * rotation.attention_factor
    sin = np.sin(angles) * [[-1], [1]] * rotation.attention_factor
    return cos.astype(np.float32), sin.astype(np.float32)


def _turned(x: Floats, cos: Floats, sin: Floats) -> Floats:
    """RoPE in the "half" layout, for `x` [n, heads, head_dim]."""
    halves = x.reshape(*x.shape[:2], 2, -1)
    turned = halves * cos
    turned += halves[:, :, ::-1] * sin
    return turned.reshape(x.shape)


def _attend(q: Floats, k: Floats, v: Floats) -> Floats:
    """From `q` [n, heads, head_dim] and [groups, n_k, head_dim], to [n, heads * head_dim]."""
    n, (groups, n_keys, head_dim) = len(q), k.shape
    q = q.reshape(n, groups, -1, head_dim) / math.sqrt(head_dim)  # [n, groups, heads each, dim]
    mask = _MASK.repeat(q.shape[2], axis=1)
    gathered = np.empty_like(q)
    for group, start in product(range(groups), range(0, n, QUERIES)):
        end = min(start + QUERIES, n)
        size, seen = end - start, n_keys - n + end
        stacked = q[start:end, group].reshape(-1, head_dim)
        mixed = _attend_stacked(
            stacked, k[group, :seen], v[group, :seen], mask[:size, : len(stacked)]
        )
        gathered[start:end, group] = mixed.reshape(size, -1, head_dim)
    return gathered.reshape(n, -1)


@np.errstate(over="ignore", invalid="ignore")  # an overflow shows in the totals
def _attend_stacked(q: Floats, k: Floats, v: Floats, mask: Floats) -> Floats:
    """`mask` is for the last keys. The scores have a row for each key, which multiplies faster."""
    for subtract_best in (False, True):
        scores = k @ q.T
        scores[-len(mask) :] += mask
        if subtract_best:
            scores -= scores.max(axis=0)
        weights = np.exp(scores, out=scores)
        totals = np.ones(len(k), k.dtype) @ weights
        if totals.min() > 1 / SAFE and totals.max() < SAFE:
            break
    mixed: Floats = v.T @ weights / totals
    return mixed.T


def _mixed(scores: Floats, v: Floats) -> Floats:
    """softmax(scores) @ v. It writes over `scores`."""
    scores -= np.maximum.reduce(scores, axis=-1, keepdims=True)
    weights = np.exp(scores, out=scores)
    mixed = weights @ v
    mixed /= np.add.reduce(weights, axis=-1, keepdims=True)
    return mixed


@np.errstate(over="ignore")  # a gate far below 0 is divided by infinity, and gives 0 as it should
def _gated(gate_and_up: Floats) -> Floats:
    width = gate_and_up.shape[1] // 2
    for start in range(0, len(gate_and_up), ROWS):
        rows = gate_and_up[start : start + ROWS]
        _gate(rows[:, :width], rows[:, width:])
    return gate_and_up[:, width:]


def _gate(gate: Floats, up: Floats) -> Floats:
    """silu(gate) * up, written over `up`. NumPy's exp takes half the time of its tanh."""
    divisor = np.exp(-gate)
    divisor += 1
    up *= np.divide(gate, divisor, out=divisor)
    return up
