"""Exercise 1: attention for one query."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.attention import attend, attention_scores, attention_weights
from lessons_lib.exercises.exercise import Case, Exercise, shape_of
from lessons_lib.exercises.inputs import SCALES, waves
from lessons_lib.sampling import softmax


def _query_keys_values(rng: np.random.Generator, size: int) -> Case:
    dim = 2 + size // 3
    query, keys, values = (rng.integers(-2, 3, shape) for shape in (dim, (size, dim), (size, dim)))
    return query.astype(float), keys.astype(float), values.astype(float)


def _attend_one(query: Floats, keys: Floats, values: Floats) -> Floats:
    output: Floats = attend([query], keys, values)[0]
    return output


EXERCISE = Exercise(
    solution=_attend_one,
    examples=[
        (np.array([2.0, 0]), np.array([[1.0, 0], [0, 1], [0, 0]]), np.eye(3, 2) * 4),
        (np.array([2.0, 0, 0]), np.eye(2, 3), np.eye(2, 3) * 4),
        (np.array([2.0]), np.array([[1.0], [-1]]), np.array([[3.0], [5]])),
        (np.array([1.0, 2]), np.array([[1.0, 0]]), np.array([[3.0, 5]])),
        (np.array([1.0, 2]), np.array([[1.0, 3], [0, 1]]), np.array([[3.0, 5], [7, 1]])),
        (np.array([10.0, 0]), np.array([[20.0, 0], [19.9, 0], [-20, 0]]), np.eye(3, 2)),
    ],
    random_case=_query_keys_values,
    more_cases=lambda: [
        *((waves(dim), *waves(2, n, dim)) for n in (1, 2, 5, 60) for dim in (1, 2, 5, 16)),
        *(
            (np.ones(1), np.array([[score], [score - 1]]), waves(2, 1))
            for score in (-2000.0, 2000.0)
        ),
        *((waves(2), waves(3, 2), waves(3, 2) * scale) for scale in SCALES),
    ],
    hints=[
        "There are three steps: scores, weights, and the weighted average of the values.",
        "`keys @ query` gives every dot product. Divide by the square root of the width, "
        "`len(query)`, before `softmax`.",
    ],
    mistakes={
        lambda q, k, v: softmax(k @ q) @ v: "Your weights are too sharp. Divide the scores "
        "by the square root of the width.",
        lambda q, k, v: softmax(k @ q / len(q)) @ v: "You divide by the width. Divide by its "
        "square root.",
        lambda q, k, v: softmax(k @ q / 2**0.5) @ v: "You always divide by √2, which suits "
        "only a width of 2. The width is `len(query)`.",
        lambda q, k, v: softmax(k @ q / len(k) ** 0.5) @ v: "You divide by the root of the "
        "number of keys. It is the width of one key that counts.",
        lambda q, k, v: attention_scores([q], k)[0] @ v: "You weight the values by the raw "
        "scores. Softmax turns scores into shares that sum to 1.",
        lambda q, k, v: _attend_one(q, k, k): "You average the keys. Keys are only for "
        "matching: what is passed on is the values.",
        lambda q, k, v: attention_weights([q], k)[0]: "These are the weights. Use them to "
        "average the values.",
        lambda q, k, v: (
            softmax(k @ q * len(q) ** 0.5) @ v
        ): "You multiply the scores by the root of the width. Divide by it.",
        lambda q, k, v: softmax(k @ q) / len(q) ** 0.5 @ v: "You divide after softmax, so the "
        "weights no longer sum to 1. Divide the scores.",
        lambda q, k, v: _attend_one(
            q, v, k
        ): "You have swapped the keys and the values. The query is matched with the keys.",
        lambda q, k, v: v[np.argmax(k @ q)]: "You take the best key's value alone. Every value "
        "counts, by its weight.",
        lambda q, k, v: v.mean(
            axis=0
        ): "Every value gets the same weight, whatever its score. Does "
        "softmax run over all the scores together?",
    },
    properties={
        "Your result has the shape {yours}, but one output "
        "vector has the shape {expected}.": shape_of,
        "Your output lies outside the range of the values. A weighted average, with weights "
        "that are positive and add up to 1, cannot.": lambda output, q, k, v: np.all(
            (v.min(axis=0) - 1e-6 <= output) & (output <= v.max(axis=0) + 1e-6)
        ),
    },
    features={
        "a score is in the thousands, where `np.exp` overflows or rounds to 0": lambda q, k, v: (
            abs(k @ q).max() > 1000
        ),
        "there is more than one key": lambda q, k, v: len(k) > 1,
        "the number of keys differs from the width": lambda q, k, v: len(k) != len(q),
        "the width is not 2": lambda q, k, v: len(q) != 2,
        "a score is negative": lambda q, k, v: (k @ q).min() < 0,
    },
)
