"""Exercise 1: the log-probability of a whole text."""

import math
from itertools import product

import numpy as np

from lessons_lib.exercises.bank.hw4 import (
    FIRST_ID_MATTERS,
    LONGER_MEMORY,
    TOY,
    WHOLE_TEXT,
    NextProbs,
    ToyModel,
    are_known,
    each_prob,
    last_id_only,
    looks_further_back,
    random_model,
    total_log_prob,
)
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _model_prompt_and_ids(rng: np.random.Generator, size: int) -> Case:
    prompt, ids = rng.integers(3, size=1 + size // 4), rng.integers(3, size=size)
    return random_model(rng, 3), prompt.tolist(), ids.tolist()


def _product(next_probs: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return float(math.prod(each_prob(next_probs, prompt, ids)))


def _never_moves_on(next_probs: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return float(np.log(next_probs(prompt)[ids]).sum())


def _looks_ahead(next_probs: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return math.fsum(math.log(next_probs(prompt + ids[: i + 1])[t]) for i, t in enumerate(ids))


def _gives_the_mean(model: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return total_log_prob(model, prompt, ids) / max(len(ids), 1)


def _scores_the_prompt(model: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return total_log_prob(model, prompt[:1], prompt[1:] + ids)


def _keeps_the_last(model: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return total_log_prob(model, prompt + ids[:-1], ids[-1:])


def _prompt_left_out(next_probs: NextProbs, prompt: list[int], ids: list[int]) -> float:
    return total_log_prob(lambda text: next_probs(text[len(prompt) :] or prompt), prompt, ids)


_UNDERFLOW = "The product of many probabilities rounds to 0"


def _counts_every_token(
    total: float, next_probs: NextProbs, prompt: list[int], ids: list[int]
) -> bool:
    terms = np.log(each_prob(next_probs, prompt, ids))
    return len(ids) < 2 or not np.isclose(total, terms.sum() - terms[terms < -0.01]).any()


_NEARLY_SURE = ToyModel({(0,): [1.0, 1e-30], (1,): [1e-12, 1 - 1e-12]})

EXERCISE = Exercise(
    solution=total_log_prob,
    examples=[
        (TOY, [1], [2, 0]),
        (TOY, [1], []),
        (LONGER_MEMORY, [1], [2, 0]),
        (TOY, [2], [2] * 300),
        (TOY, [0], [1]),
        (LONGER_MEMORY, [0], [1, 2, 0]),
        (TOY, [2, 0, 1], [0, 1, 0, 2]),
        (TOY, [1, 2], []),
        (FIRST_ID_MATTERS, [0, *[1] * 8], [1, 1, 1, 2]),
        (_NEARLY_SURE, [1], [0]),
        (_NEARLY_SURE, [0], [1, 0]),
    ],
    random_case=_model_prompt_and_ids,
    more_cases=lambda: [
        *product([LONGER_MEMORY], [[1], [1, 2]], rows(range(3), 3)),
        (ToyModel({(0,): [1.0, 1e-200], (1,): [1e-250, 1.0]}), [0], [1, 0, 1]),
    ],
    hints=[
        "Each token has its own probability, given all that stands before it.",
        "Ask the model once for each token of `ids`. The first time, the text is the prompt alone.",
        "The logarithm of a product is the sum of the logarithms. Score a token first, and "
        "only then add it to the text.",
    ],
    mistakes={
        _product: "That is the probability itself. Give its natural logarithm.",
        lambda *case: float(np.log(_product(*case))): f"{_UNDERFLOW}, so a long text gets "
        "`-inf`. Take each logarithm first, and add.",
        lambda *case: math.log(_product(*case)): f"{_UNDERFLOW}, which has no logarithm. "
        "Take each logarithm first, and add.",
        lambda *case: -total_log_prob(*case): "Your sign is wrong. A probability is at most 1, "
        "so its logarithm is at most 0.",
        _never_moves_on: "You score every token as if it came straight after the prompt. "
        "Add each one to the text before you ask about the next.",
        _looks_ahead: "You add a token to the text before you score it, so you ask how "
        "likely it is to follow itself. Score it first.",
        lambda model, *rest: total_log_prob(last_id_only(model), *rest): WHOLE_TEXT,
        _gives_the_mean: ("You give the mean of the logarithms. The whole text's is their sum."),
        lambda *case: total_log_prob(*case) / math.log(2): (
            "You take logarithms to base 2. Use the natural logarithm."
        ),
        _scores_the_prompt: (
            "You score the prompt's own tokens too. It is given: score only `ids`."
        ),
        lambda *case: sum(each_prob(*case)): "You add the probabilities. Add their logarithms.",
        _keeps_the_last: (
            "You give the last token's log-probability alone. Add up all the tokens'."
        ),
        _prompt_left_out: (
            "After the first token you no longer show the model the prompt. It needs the "
            "whole text."
        ),
    },
    properties={
        "Your result is not one number.": lambda total, *_: isinstance(total, int | float),
        "Your result is not finite, though no probability is 0.": lambda total, *_: math.isfinite(
            total
        ),
        "Your result is above 0, but the logarithm of a probability never is.": (
            lambda total, *_: total <= 1e-9
        ),
        "Your sum lacks one token of `ids`.": _counts_every_token,
        "Your result is not the sum of the tokens' log-probabilities, each given the prompt "
        "and the ids before it.": lambda total, *case: math.isclose(
            total, total_log_prob(*case), rel_tol=1e-5, abs_tol=1e-6
        ),
    },
    features={
        "`ids` is empty": lambda model, prompt, ids: not ids,
        "`ids` has more than one token": lambda model, prompt, ids: len(ids) > 1,
        "the text is hundreds of tokens long": lambda model, prompt, ids: len(ids) > 100,
        "the prompt has more than one token": lambda model, prompt, ids: len(prompt) > 1,
        "the id 0 stands before the end of `ids`": lambda model, prompt, ids: 0 in ids[:-1],
        "an id occurs twice": lambda model, prompt, ids: len(set(ids)) < len(ids),
        "a token's probability is tiny, where adding or clipping to a small number changes "
        "its logarithm": lambda *case: min(each_prob(*case)) < 1e-6,
        "the model looks further back than the last id": looks_further_back,
        "the model looks back more than eight ids": lambda model, *_: max(map(len, model.rows)) > 8,
    },
    allows=lambda model, prompt, ids: bool(prompt) and are_known(model, prompt + ids),
)
