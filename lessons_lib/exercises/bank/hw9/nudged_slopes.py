"""Exercise 3: slopes by central differences, to check a gradient with."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lessons_lib.exercises.bank.hw9 import (
    SHAPES,
    Arrays,
    arrays,
    flattened,
    random_arrays,
    shapes_of,
)
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import waves

Loss = Callable[[Arrays], float]


@dataclass(frozen=True, repr=False)
class _ToyLoss:
    """With `coupled`, each weight's slope depends on all the others."""

    power: int
    coupled: bool = False

    def __call__(self, weights: Arrays) -> float:
        w = flattened(weights)
        return float(np.sum(w**self.power) + self.coupled * np.sum(w) ** 2)

    def __repr__(self) -> str:
        return f"<Σ w ** {self.power}{' + (Σ w) ** 2' * self.coupled}>"


def _loss_weights_and_nudge(rng: np.random.Generator, size: int) -> Case:
    loss = _ToyLoss(int(rng.integers(2, 5)), bool(rng.integers(2)))
    return loss, random_arrays(rng, size), float(rng.choice([0.5, 0.1, 0.01]))


def _losses_after(loss: Loss, weights: Arrays, change: float) -> Arrays:
    """The loss when each weight in turn, and no other, has been moved by `change`."""
    losses: Arrays = {name: np.empty(values.shape) for name, values in weights.items()}
    for name, values in weights.items():
        for index in np.ndindex(values.shape):
            moved = values.copy()
            moved[index] += change
            losses[name][index] = loss(weights | {name: moved})
    return losses


def _rises(loss: Loss, weights: Arrays, low: float, high: float, over: float) -> Arrays:
    below, above = _losses_after(loss, weights, low), _losses_after(loss, weights, high)
    return {name: (above[name] - below[name]) / over for name in weights}


def _nudged_slopes(loss: Loss, weights: Arrays, nudge: float) -> Arrays:
    return _rises(loss, weights, -nudge, nudge, 2 * nudge)


def _never_puts_back(loss: Loss, weights: Arrays, nudge: float) -> Arrays:
    moved = {name: values.copy() for name, values in weights.items()}
    slopes: Arrays = {name: np.empty(values.shape) for name, values in weights.items()}
    for name, values in moved.items():
        for index in np.ndindex(values.shape):
            slopes[name][index] = _nudged_slopes(loss, moved, nudge)[name][index]
            values[index] -= nudge
    return slopes


EXERCISE = Exercise(
    solution=_nudged_slopes,
    examples=[
        (_ToyLoss(3), arrays(a=[1, 2]), 0.1),
        (_ToyLoss(2, coupled=True), arrays(a=[1], b=[-3]), 0.5),
        (_ToyLoss(4, coupled=True), arrays(a=[[1, 0, -2], [0.5, 3, 1]], b=[2, 2]), 0.25),
        (_ToyLoss(3), arrays(a=[[[0, 1]], [[2, -1]]]), 1e-4),
    ],
    random_case=_loss_weights_and_nudge,
    more_cases=lambda: [
        *(
            (_ToyLoss(3, coupled=True), arrays(a=waves(*shape), b=[0.1]), 0.3)
            for shape in [(), (1, 3), (3, 1), (2, 2), (2, 3, 2)]
        ),
        (_ToyLoss(2), arrays(a=[1e-4, -3e-4]), 1e-9),
    ],
    hints=[
        "`np.ndindex(array.shape)` visits every index of an array, whatever its shape.",
        "For each index, copy the array, change that one number, and call `loss` on a dictionary "
        "that holds the copy beside the other arrays: `weights | {name: copy}`.",
        "The two losses are taken `2 * nudge` apart, so that is what you divide by.",
    ],
    mistakes={
        lambda loss, weights, nudge: _rises(loss, weights, 0, nudge, nudge): "You nudge upwards "
        "only. Compare the loss above the weight with the loss below it.",
        lambda loss, weights, nudge: _rises(loss, weights, -nudge, nudge, nudge): "Your slopes are "
        "twice too large. The two losses are taken `2 * nudge` apart.",
        lambda loss, weights, nudge: _rises(loss, weights, nudge, -nudge, 2 * nudge): "Your slopes "
        "have the wrong sign. Take the loss below from the loss above.",
        lambda loss, weights, nudge: _rises(loss, weights, 0, nudge, 2 * nudge): "Your second loss "
        "is at the weight itself. After a nudge up, one nudge down only brings it back.",
        _never_puts_back: "You leave each weight nudged down when you go on to the next.",
    },
    properties={
        SHAPES: shapes_of,
        "Your slopes add up to {yours}, not {expected}.": lambda slopes, *_: float(
            flattened(slopes).sum()
        ),
    },
    features={
        "there are several arrays": lambda loss, weights, nudge: len(weights) > 1,
        "an array has several axes": lambda loss, weights, nudge: any(
            w.ndim > 1 for w in weights.values()
        ),
        "a weight's slope depends on the other weights": lambda loss, *_: loss.coupled,
    },
    allows=lambda loss, weights, nudge: flattened(weights).size and nudge > 0,
)
