"""Exercise 1: a learning rate that warms up, then decays."""

import math
from itertools import product

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise


def _step_and_schedule(rng: np.random.Generator, size: int) -> Case:
    warmup = int(rng.integers(3 * size))
    total = warmup + int(rng.integers(1, 5 * size + 1))
    return int(rng.integers(total + 4)), float(rng.choice([0.1, 0.5, 2])), warmup, total


def _rate_at(step: int, peak: float, warmup: int, total: int) -> float:
    if step < warmup:
        return peak * step / warmup
    done = min((step - warmup) / (total - warmup), 1)
    return peak * (1 + math.cos(math.pi * done)) / 2


def _rises_again(step: int, peak: float, warmup: int, total: int) -> float:
    wave = peak * (1 + math.cos(math.pi * (step - warmup) / (total - warmup))) / 2
    return wave if step > total else _rate_at(step, peak, warmup, total)


def _decays_from_step_zero(step: int, peak: float, warmup: int, total: int) -> float:
    return _rate_at(step, peak, warmup if step < warmup else 0, total)


def _decays_in_a_line(step: int, peak: float, warmup: int, total: int) -> float:
    line = peak * max(total - step, 0) / (total - warmup)
    return _rate_at(step, peak, warmup, total) if step < warmup else line


def _warms_a_step_early(step: int, peak: float, warmup: int, total: int) -> float:
    return _rate_at(step + (step < warmup), peak, warmup, total)


EXERCISE = Exercise(
    solution=_rate_at,
    examples=[
        *((step, 0.4, 4, 10) for step in (1, 0, 3, 4, 5, 6, 7, 9, 10, 11, 16)),
        (0, 2.0, 0, 3),
        (1, 2.0, 0, 3),
        (700, 0.03, 100, 1000),
    ],
    random_case=_step_and_schedule,
    more_cases=lambda: [
        *product(range(8), [0.5], range(4), [1, 4, 5]),
        *((step, 3e-7, 2000, 600_000) for step in (1, 2000, 300_001, 590_000, 10**7)),
    ],
    hints=[
        "There are three stretches: before `warmup`, from there to `total`, and after it.",
        "In the second, work out the share of the decay that is done: 0 at `warmup`, 1 at `total`.",
        "cos(π × share) runs from 1 to −1. Shift and scale it so that it runs from `peak` to 0.",
    ],
    mistakes={
        _rises_again: "Past `total` your rate rises again with the cosine. It must stay at 0.",
        _decays_from_step_zero: "Your decay is measured from step 0, so the rate jumps down when "
        "the warm-up ends. Measure it from `warmup`.",
        _decays_in_a_line: "Your rate falls in a straight line, not along half a cosine wave.",
        _warms_a_step_early: "Your warm-up is one step ahead. At step 0 the rate is 0.",
    },
    properties={
        "Your rate is below 0.": lambda rate, *_: rate >= -1e-9,
        "Your rate is above `peak`.": lambda rate, step, peak, *_: rate <= peak + 1e-9,
        "Your rate is {yours} times `peak`, not {expected} times.": lambda rate, step, peak, *_: (
            rate / peak
        ),
    },
    features={
        "there is no warm-up": lambda step, peak, warmup, total: warmup == 0,
        "the step is in the warm-up": lambda step, peak, warmup, total: step < warmup,
        "the step is in the decay": lambda step, peak, warmup, total: warmup <= step <= total,
        "the step is past `total`": lambda step, peak, warmup, total: step > total,
    },
    allows=lambda step, peak, warmup, total: step >= 0 and peak > 0 and 0 <= warmup < total,
)
