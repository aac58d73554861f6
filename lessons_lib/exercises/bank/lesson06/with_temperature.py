"""Exercise 2: temperature, from probabilities."""

from itertools import product

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.bank.lesson06 import random_probs
from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Exercise, total_of
from lessons_lib.sampling import next_token_probs


def _with_temperature(probs: Floats, temperature: float) -> Floats:
    return next_token_probs(np.log(probs), temperature=temperature)


def _takes_plain_powers(probs: Floats, temperature: float) -> Floats:
    powers: Floats = probs ** (1 / temperature)
    return powers / np.float64(powers.sum())


EXERCISE = Exercise(
    solution=_with_temperature,
    examples=[
        (np.array([0.8, 0.2]), 0.5),
        (np.array([0.4, 0.3, 0.2, 0.1]), 2.0),
        (np.array([1.0]), 3.0),
        (np.array([0.2, 0.5, 0.3]), 0.02),
        (np.array([0.2, 0.5, 0.3]), 100),
        (np.array([1 - 1e-12, 1e-12]), 10.0),
    ],
    random_case=lambda rng, size: (
        random_probs(rng, size),
        float(rng.choice([0.25, 0.5, 0.7, 1, 1.5, 2, 4])),
    ),
    more_cases=lambda: [
        *product(
            [np.array([1.0, tiny, 3 * tiny]) for tiny in (1e-12, 1e-40)], [0.25, 1, 1.001, 30]
        ),
        (np.arange(1, 301) / 45_150, 0.1),
        *((np.array([0.3, 0.2999, 0.1, 0.3001]), temperature) for temperature in (1e-3, 1e6)),
    ],
    hints=[
        "Temperature divides logits, and you are given probabilities. How do you get back?",
        "`np.log` gives logits. Or skip them: at temperature 0.5 you squared each probability. "
        "Which power is it in general? Either way, make the result add up to 1.",
        "At a very low temperature every power rounds to 0. Divide by the greatest probability "
        "first, or let `softmax` do the work.",
    ],
    mistakes={
        _takes_plain_powers: "Right on paper, but at a very low temperature all your numbers round "
        "to 0 before you rescale them. Divide by the greatest probability first, or take the "
        "greatest logit off.",
        lambda probs, temperature: next_token_probs(probs, temperature=temperature): "You "
        "treat the probabilities as logits. Take their logarithm first.",
        lambda probs, temperature: _with_temperature(probs, 1 / temperature): "Your high "
        "temperatures sharpen and your low ones flatten. Divide the logits; do not multiply.",
        lambda probs, temperature: probs ** (1 / temperature): "The proportions are right, "
        "but they no longer add up to 1. Divide by their sum.",
        lambda probs, temperature: probs: "Nothing changes. Dividing every probability by the "
        "same number is undone when you rescale: divide the logits.",
    },
    properties={
        "Your probabilities add up to {yours}, not {expected}.": total_of,
        "Another token has become the likeliest. Temperature never changes the order.": (
            lambda result, probs, _: probs[np.argmax(result)] == probs.max()
        ),
        "A temperature below 1 must raise the likeliest token, and one above 1 must lower it. "
        "Yours goes the other way.": lambda result, probs, temperature: (
            (max(result) - probs.max()) * (1 - temperature) >= -1e-9
        ),
    },
    features={
        "the temperature is not 1": lambda probs, temperature: temperature != 1,
        "the temperature is below 1": lambda probs, temperature: temperature < 1,
        "the temperature is above 1": lambda probs, temperature: temperature > 1,
        "one probability is tiny": lambda probs, temperature: probs.min() < 1e-6,
    },
    agree=same_however_small,
)
