"""Exercise 2: the loss of a padded batch."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats, Integers
from lessons_lib.exercises.bank.hw5 import IGNORE
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows, waves


def _logits_and_targets(rng: np.random.Generator, size: int) -> Case:
    batch, n, vocabulary = 1 + size // 3, 1 + size // 2, 2 + size // 3
    targets = rng.integers(vocabulary, size=(batch, n))
    targets[np.arange(n) >= rng.integers(1, n + 1, size=(batch, 1))] = IGNORE
    return rng.normal(scale=2, size=(batch, n, vocabulary)).round(1), targets


def _log_softmax(logits: Floats) -> Any:
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def _overflows(logits: Floats) -> Any:
    return np.log(np.exp(logits) / np.exp(logits).sum(axis=-1, keepdims=True))


def _batch_loss(
    logits: Floats, targets: Integers, *, log_probs: Callable[[Floats], Any] = _log_softmax
) -> float:
    real = targets != IGNORE
    if not real.any():
        raise ValueError("every target is padding")
    return float(-log_probs(logits)[real][np.arange(real.sum()), targets[real]].mean())


def _mean_of_rows(logits: Floats, targets: Integers) -> float:
    return float(np.mean([_batch_loss(*row) for row in zip(logits, targets)]))


def _looks_up_the_padding(logits: Floats, targets: Integers) -> float:
    loss = _batch_loss(logits, targets)
    np.take_along_axis(logits, targets[..., None], axis=-1)  # an IndexError, if any is padding
    return loss


def _averages_nothing(logits: Floats, targets: Integers) -> float:
    return np.nan if (targets == IGNORE).all() else _batch_loss(logits, targets)


def _shifted(logits: Floats) -> Any:
    return logits - logits.max(axis=-1, keepdims=True)


def _one_shift_for_all(logits: Floats) -> Any:
    lowered = logits - logits.max()
    return lowered - np.log(np.exp(lowered).sum(axis=-1, keepdims=True))


def _least_likely(logits: Floats, targets: Integers) -> float:
    real = targets != IGNORE
    return float(_log_softmax(logits)[real][np.arange(real.sum()), targets[real]].min())


def _is_a_batch(logits: Floats, targets: Integers) -> bool:
    known = (targets == IGNORE) | ((targets >= 0) & (targets < logits.shape[-1]))
    return logits.size > 0 and logits.shape[:-1] == targets.shape and bool(known.all())


EXERCISE = Exercise(
    solution=_batch_loss,
    examples=[
        (np.log([[[1, 1], [1, 3]], [[7, 1], [1, 1]]]), np.array([[0, 0], [1, IGNORE]])),
        (np.array([[[1000.0, 1001.0]]]), np.array([[0]])),
        (np.zeros((1, 1, 2)), np.array([[IGNORE]])),
        (np.array([[[1000.0, 0.0]]]), np.array([[1]])),
        (np.array([[[1000.0, -1000.0]]]), np.array([[0]])),
        (np.array([[[40.0, 0.0]]]), np.array([[1]])),
        (np.array([[[-1000.0, -999.0]]]), np.array([[0]])),
        (np.array([[[1000.0, 999.0], [0.0, 2.0]]]), np.array([[1, 0]])),
        (np.array([[[1000.0, 0.0]], [[0.0, 2.0]]]), np.array([[IGNORE], [0]])),
        (np.array([[[3.0]]]), np.array([[0]])),
        (np.log([[[1, 2], [1, 3], [4, 1], [1, 5]]]), np.array([[IGNORE, 0, IGNORE, 1]])),
        (np.sin(np.arange(24.0)).reshape(2, 3, 4), np.array([[3, 1, 2], [0, 3, 3]])),
        (np.zeros((2, 2, 3)), np.full((2, 2), IGNORE)),
    ],
    random_case=_logits_and_targets,
    more_cases=lambda: [
        *(
            (3 * waves(2, 2, 3), np.reshape(targets, (2, 2)))
            for targets in rows([IGNORE, 0, 2], 4, 4)[::2]
        ),
        (waves(1, 2, 120), np.array([[20, IGNORE]])),
        (9 * waves(2, 150, 2), np.ones((2, 150), dtype=int)),
    ],
    hints=[
        "Forget the batch at first. What is the surprise at one place, from its logits?",
        "Indexing with an array of booleans picks out the real places, and flattens the batch "
        "for you. Or gather the surprises in one list, with two loops.",
        "Taking the same number off all the logits of a place changes no probability. Which "
        "number keeps `np.exp` from overflowing?",
    ],
    mistakes={
        lambda logits, t: _batch_loss(logits, t) * np.mean(t != IGNORE): "You leave the "
        "padding out of the sum, but still divide by all the places. Divide by the number of "
        "real targets.",
        _mean_of_rows: "You average each row, and then the rows, so a token of a short "
        "document counts for more. Take one mean over all the real targets.",
        lambda logits, t: _batch_loss(logits, t) * np.sum(t != IGNORE): "You give the sum of "
        "the surprises. The loss is their mean.",
        lambda logits, t: -_batch_loss(logits, t): "Your sign is wrong. A surprise is minus "
        "the logarithm, so a loss is never negative.",
        partial(_batch_loss, log_probs=_overflows): "`np.exp` overflows on a large logit. "
        "Take each place's greatest logit off first.",
        partial(_batch_loss, log_probs=lambda logits: logits): "You read the logits as if "
        "they were the logarithms of probabilities. They have not been through softmax yet.",
        _looks_up_the_padding: "You use -100 as an index. That is an error here, and with a "
        "real vocabulary it quietly reads another token's logit. Select the real targets "
        "first.",
        _averages_nothing: "With no real target you take the mean of nothing, which is NaN. "
        "Raise `ValueError`.",
        partial(_batch_loss, log_probs=lambda logits: _overflows(_shifted(logits))): (
            "You take the softmax and then its logarithm. A very unlikely target's "
            "probability rounds to 0 on the way: work out the logarithm without it."
        ),
        partial(_batch_loss, log_probs=_one_shift_for_all): (
            "You take one number off the whole batch, so at a place with far lower logits "
            "every `np.exp` rounds to 0. Take off each place's own greatest."
        ),
        lambda logits, t: _batch_loss(logits, t) / np.log(2): (
            "You take logarithms to base 2. Use the natural logarithm."
        ),
        lambda logits, t: np.exp(_batch_loss(logits, t)): (
            "That is the perplexity. The loss is the mean surprise itself."
        ),
        lambda logits, t: _batch_loss(logits, np.where(t > 0, t, IGNORE)): (
            "You leave out the targets that are 0, but 0 is a real id. Only -100 is padding."
        ),
    },
    properties={
        "Your result is not one number.": lambda loss, *_: isinstance(loss, int | float),
        "Your loss is not finite, though every logit is. Somewhere an `np.exp` overflows or "
        "rounds to 0, or you divide by 0.": lambda loss, *_: math.isfinite(loss),
        "Your loss is negative, but a surprise never is.": lambda loss, *_: loss >= -1e-9,
        "Your loss is too low where a target is very unlikely. A surprise has no upper "
        "limit: clip nothing, and add nothing.": lambda loss, *case: (
            _least_likely(*case) > -8 or not 8 < loss < 0.999 * _batch_loss(*case)
        ),
    },
    features={
        "no target is real": lambda logits, targets: (targets == IGNORE).all(),
        "some targets are padding": lambda logits, targets: (targets == IGNORE).any(),
        "a whole row is padding": lambda logits, targets: (targets == IGNORE).all(axis=1).any(),
        "padding stands before a real target": lambda logits, targets: (
            (targets[:, :-1] == IGNORE) & (targets[:, 1:] != IGNORE)
        ).any(),
        "the batch has several rows": lambda logits, targets: len(targets) > 1,
        "there is more than one place": lambda logits, targets: targets.size > 1,
        "a logit is in the hundreds, where `np.exp` overflows or rounds to 0": (
            lambda logits, targets: np.abs(logits).max() > 700
        ),
        "a target is very unlikely, where adding or clipping to a small number changes its "
        "logarithm": lambda *case: _least_likely(*case) < -8,
    },
    allows=_is_a_batch,
)
