"""Causal attention with a cache, for GPT-2 and Llama alike.

- Queries go a few at a time, each lot against the keys up to its last. So the masked half of the
  scores is never computed, and the rest stays in the processor's cache.
- The heads that share keys and values are stacked, and make one product instead of several.
- Softmax divides the mixed values, which are few, instead of a weight for every key. It subtracts
  the best score only if the weights turn out too large or too small without that.
- Texts that begin alike share the keys and values of that beginning.
"""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib.attention.cache import Cache
from lessons_lib.attention.plain import causal_mask

# One block's attention. It takes `q` [n_q, heads, head_dim] of the last n_q new tokens, and `k` and
# `v` [n, groups, head_dim] of all the new ones, which it keeps. It gives [n_q, heads * head_dim].
Gather = Callable[[Floats, Floats, Floats], Floats]

QUERIES = 64  # at a time: fewer make the products slow, and more compute more of the masked half
SAFE = 1e25  # a total within this factor of 1 has lost nothing to the ends of float32's range

_MASK = causal_mask(QUERIES, QUERIES).T.astype(np.float32)  # [key, query]


def gather(cache: Cache, q: Floats, k: Floats, v: Floats) -> Floats:
    """The `Gather` of tokens that follow one another in the text that `cache` holds."""
    k, v = cache.extend(k.swapaxes(0, 1), v.swapaxes(0, 1))
    n, (groups, n_keys, head_dim) = len(q), k.shape
    q = q.reshape(n, groups, -1, head_dim) / math.sqrt(head_dim)  # [n, groups, heads each, dim]
    if n == 1:
        weights, totals = _exponentials(q[0] @ k.mT)
        return (weights @ v / totals).reshape(1, -1)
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


class Branches:
    """The `Gather` of one new token for each of several texts, which all begin with `trunk`'s."""

    def __init__(self, trunk: Cache) -> None:
        self._k, self._v = _held(trunk)  # [groups, n_trunk, head_dim]
        self._own = Cache()  # [rows, groups, n_own, head_dim]

    def keep(self, rows: Integers) -> None:
        """Go on with these rows only."""
        if len(self._own):
            (k, v), self._own = _held(self._own), Cache()
            self._own.extend(k[rows], v[rows])

    def __call__(self, q: Floats, k: Floats, v: Floats) -> Floats:
        k, v = self._own.extend(k[:, :, None], v[:, :, None])
        rows, (groups, n_trunk, head_dim) = len(q), self._k.shape
        q = q.reshape(rows, groups, -1, head_dim) / math.sqrt(head_dim)
        scores = np.concatenate([_times_shared(q, self._k.mT), q @ k.mT], axis=-1)
        weights, totals = _exponentials(scores)
        mixed = _times_shared(weights[..., :n_trunk], self._v) + weights[..., n_trunk:] @ v
        gathered: Floats = mixed / totals
        return gathered.reshape(rows, -1)


def _held(cache: Cache) -> tuple[Floats, Floats]:
    return cache._keys[..., : len(cache), :], cache._values[..., : len(cache), :]


def _times_shared(x: Floats, shared: Floats) -> Floats:
    """[rows, groups, heads each, a] @ [groups, a, b], in one product for each group."""
    rows, groups, each, width = x.shape
    stacked = x.swapaxes(0, 1).reshape(groups, -1, width) @ shared
    return stacked.reshape(groups, rows, each, -1).swapaxes(0, 1)


def _exponentials(scores: Floats) -> tuple[Floats, Floats]:
    """What softmax divides, written over `scores`, and what it divides by."""
    scores -= np.maximum.reduce(scores, axis=-1, keepdims=True)
    return np.exp(scores, out=scores), np.add.reduce(scores, axis=-1, keepdims=True)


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
