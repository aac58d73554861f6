"""The exercises of homework 4: sampling and search."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib._language import tr

NextProbs = Callable[[list[int]], Floats]
MARGIN = 1e-3  # random inputs stay this far from any tie or boundary, so rounding decides nothing
ROUNDING = 1e-6  # nearer than this counts as on the boundary


@dataclass(frozen=True)
class ToyModel:
    """A toy `next_probs`. It uses the row for the longest ending of the text that it has."""

    rows: dict[tuple[int, ...], list[float]]

    def __call__(self, ids: Sequence[int]) -> Floats:
        text = tuple(map(int, list(ids)[-max(map(len, self.rows)) :]))
        for start in range(len(text)):
            if text[start:] in self.rows:
                return np.array(self.rows[text[start:]])
        raise LookupError(
            tr("next_probs needs the whole text so far, prompt included, not {ids}", ids=ids)
        )

    def __repr__(self) -> str:
        return "; ".join(f"{list(ids)} → {row}" for ids, row in self.rows.items())


def random_probs(rng: np.random.Generator, length: int, *, parts: int = 100) -> Floats:
    """Multiples of 1 / parts, all above 0, that add up to 1."""
    cuts = np.sort(rng.choice(np.arange(1, parts), length - 1, replace=False))
    return np.asarray(np.diff([0, *cuts, parts]) / parts)


def random_model(rng: np.random.Generator, length: int) -> ToyModel:
    return ToyModel({(i,): random_probs(rng, length).tolist() for i in range(length)})


def each_prob(next_probs: NextProbs, prompt: list[int], ids: list[int]) -> list[float]:
    return [float(next_probs(prompt + ids[:i])[token]) for i, token in enumerate(ids)]


def total_log_prob(next_probs: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return math.fsum(map(math.log, each_prob(next_probs, prompt, ids)))


def last_id_only(next_probs: NextProbs) -> NextProbs:
    return lambda ids: next_probs(ids[-1:])


def best_first(probs: Floats) -> list[int]:
    return sorted(range(len(probs)), key=lambda i: -probs[i])


def keep_only(probs: Floats, ids: Sequence[int]) -> Floats:
    return np.where(np.isin(np.arange(len(probs)), ids), probs, 0.0)


def are_known(model: ToyModel, ids: Sequence[int]) -> bool:
    return all((i,) in model.rows for i in ids)


def looks_further_back(model: ToyModel, *_: Any) -> bool:
    return max(map(len, model.rows)) > 1


TOY = ToyModel({(0,): [0.2, 0.5, 0.3], (1,): [0.1, 0.5, 0.4], (2,): [0.9, 0.06, 0.04]})
LONGER_MEMORY = ToyModel({**TOY.rows, (1, 2): [0.1, 0.1, 0.8], (2, 1): [0.8, 0.15, 0.05]})
WHOLE_TEXT = (
    "You show the model only the last id. Give it the prompt and all that follows: a real model "
    "looks further back."
)
FIRST_ID_MATTERS = ToyModel({**TOY.rows, (0, *[1] * 11): [0.05, 0.15, 0.8]})
