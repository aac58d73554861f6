"""Exercise 3: perplexity, from probabilities."""

import math
from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _chances(rng: np.random.Generator, size: int) -> Case:
    return ((rng.integers(1, 21, size) / 20).tolist(),)


def _loss(probs: list[float]) -> float:
    return -sum(map(math.log, probs)) / len(probs)


def _numpy_product(probs: list[float]) -> float:
    """Where Python raises on a product that has rounded to 0, NumPy gives infinity."""
    with np.errstate(divide="ignore"):
        return float(np.prod(probs) ** (-1 / len(probs)))


EXERCISE = Exercise(
    solution=lambda probs: math.exp(_loss(probs)),
    examples=[
        ([0.5, 0.25, 0.125],),
        ([0.1] * 400,),
        ([1.0],),
        ([0.5, 0.5, 0.125],),
        ([1e-15, 0.5],),
        ([1e-200, 1e-200, 1.0],),
        ([0.5] * 300 + [0.001] * 600,),
        ([0.5, 0.5],),
    ],
    random_case=_chances,
    more_cases=lambda: [
        *product(rows([1.0, 0.5, 1e-30], 3, 1)),
        ([1e-300],),
        ([1e-160, 3e-163],),
        ([0.999] * 300,),
    ],
    hints=[
        "Turn each probability into a surprise first: `-math.log(p)`.",
        "The loss is the mean surprise, and the perplexity is `math.exp` of the loss.",
    ],
    mistakes={
        _loss: "That is the loss. The perplexity is e to that power.",
        lambda probs: len(probs) / sum(probs): "You average the probabilities. Average the "
        "surprises, so that one very bad guess counts for a lot.",
        lambda probs: 2 ** _loss(probs): "`log` is the natural logarithm, so undo it with "
        "`exp`, not with a power of 2.",
        lambda probs: math.exp(-_loss(probs)): "You have lost a minus sign. The surprise is "
        "minus the logarithm, so a perplexity is never below 1.",
        lambda probs: math.prod(probs) ** (-1 / len(probs)): "Right on paper, but a long "
        "product of probabilities rounds to 0. Add logarithms instead.",
        _numpy_product: "Right on paper, but a long product of probabilities rounds to 0, "
        "and your answer becomes infinite. Add logarithms instead.",
        lambda probs: math.exp(
            -sum(map(math.log2, probs)) / len(probs)
        ): "You take logarithms to base 2, but undo them with `exp`. Use one base for both.",
        lambda probs: (
            sum(1 / p for p in probs) / len(probs)
        ): "You average `1 / p`. Average the surprises, and only then undo the logarithm.",
    },
    properties={
        "Your perplexity is below 1, which not even a perfect model gets.": lambda result, probs: (
            result >= 1
        ),
        "Your result does not lie between 1 over the greatest probability and 1 over the "
        "least, as an average must.": lambda result, probs: (
            0.999 / max(probs) <= result <= 1.001 / min(probs)
        ),
    },
    features={
        "the product of the probabilities is too small for a float": lambda probs: (
            math.prod(probs) == 0
        ),
        "a probability is tiny": lambda probs: min(probs) < 1e-9,
        "the probabilities are not all equal": lambda probs: len(set(probs)) > 1,
    },
    allows=lambda probs: len(probs) > 0,
)
