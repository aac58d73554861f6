"""Exercise 5: beam search."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product

import numpy as np

from lessons_lib.exercises.bank.hw4 import (
    FIRST_ID_MATTERS,
    LONGER_MEMORY,
    MARGIN,
    TOY,
    WHOLE_TEXT,
    NextProbs,
    ToyModel,
    are_known,
    last_id_only,
    looks_further_back,
    random_model,
    total_log_prob,
)
from lessons_lib.exercises.exercise import Case, Effort, Exercise

Scored = tuple[float, list[int]]  # a text's score, and its new ids


def _search_problem(rng: np.random.Generator, size: int) -> Case:
    length = 3 + size // 5
    while True:
        model, prompt = random_model(rng, length), rng.integers(length, size=1 + size // 4).tolist()
        case = model, prompt, int(rng.integers(1, 4)), 1 + size // 2, int(rng.integers(length))
        if _has_no_ties(*case):
            return case


def _rounds(
    next_probs: NextProbs,
    prompt: list[int],
    width: int,
    end_id: int,
    *,
    rescore: Callable[[float, float], float] = lambda score, p: score + math.log(p),
    keep_finished: bool = True,
    start: float = 0.0,
) -> Iterator[list[Scored]]:
    """Each step's candidates, best first."""
    beam: list[Scored] = [(start, [])]
    while True:
        candidates = []
        for score, ids in beam:
            if ids[-1:] != [end_id]:
                probs = next_probs(prompt + ids)
                candidates += [(rescore(score, p), [*ids, i]) for i, p in enumerate(probs)]
            elif keep_finished:
                candidates.append((score, ids))
        candidates = sorted(candidates or beam, key=lambda candidate: -candidate[0])
        yield candidates
        beam = candidates[:width]


def _best_after(steps: int, rounds: Iterator[list[Scored]]) -> list[int]:
    return [[], *(ranked[0][1] for ranked in islice(rounds, steps))][-1]


def _beam_search(
    next_probs: NextProbs, prompt: list[int], width: int, steps: int, end_id: int
) -> list[int]:
    return _best_after(steps, _rounds(next_probs, prompt, width, end_id))


def _searching_with(rounds: Callable[..., Iterator[list[Scored]]]) -> Callable[..., list[int]]:
    return lambda model, prompt, width, steps, end: _best_after(
        steps, rounds(model, prompt, width, end)
    )


def _takes_the_first_to_finish(
    next_probs: NextProbs, prompt: list[int], width: int, steps: int, end_id: int
) -> list[int]:
    for ranked in islice(_rounds(next_probs, prompt, width, end_id), steps):
        for _, ids in ranked[:width]:
            if ids[-1] == end_id:
                return ids
    return _beam_search(next_probs, prompt, width, steps, end_id)


def _has_no_ties(model: NextProbs, prompt: list[int], width: int, steps: int, end_id: int) -> bool:
    """None for the first place, and none for the last that survives."""
    return all(
        ranked[place - 1][0] - ranked[place][0] > MARGIN
        for ranked in islice(_rounds(model, prompt, width, end_id), steps)
        for place in (1, width)
        if place < len(ranked)
    )


def _can_be_searched(
    model: ToyModel, prompt: list[int], width: int, steps: int, end_id: int
) -> bool:
    return (
        bool(prompt)
        and width > 0
        and steps >= 0
        and are_known(model, [*prompt, end_id])
        and _has_no_ties(model, prompt, width, steps, end_id)
    )


def _last_beam(
    model: NextProbs, prompt: list[int], width: int, steps: int, end_id: int
) -> list[list[int]]:
    rounds = list(islice(_rounds(model, prompt, width, end_id), steps))
    return [ids for _, ids in rounds[-1][:width]] if rounds else [[]]


def _lead(ids: list[int], model: NextProbs, prompt: list[int], *rest: int) -> float:
    """How much likelier `ids` is than the right result, as a log-probability."""
    right = _beam_search(model, prompt, *rest)
    return total_log_prob(model, prompt, list(ids)) - total_log_prob(model, prompt, right)


def _without_the_end(
    model: NextProbs, prompt: list[int], width: int, steps: int, end_id: int
) -> list[int]:
    return [i for i in _beam_search(model, prompt, width, steps, end_id) if i != end_id]


def _allows_for_length(
    model: NextProbs, prompt: list[int], width: int, steps: int, end_id: int
) -> list[int]:
    beam: list[list[int]] = [[]]
    for _ in range(steps):
        candidates = [ids for ids in beam if end_id in ids]
        candidates += [
            [*ids, i] for ids in beam if end_id not in ids for i in range(len(model(prompt)))
        ]
        beam = sorted(candidates, key=lambda ids: -total_log_prob(model, prompt, ids) / len(ids))[
            :width
        ]
    return beam[0]


_LATE_BLOOMER = ToyModel(
    {(0,): [0.2, 0.45, 0.35], (1,): [0.25, 0.4, 0.35], (2,): [0.3, 0.38, 0.32]}
)
_EARLY_END = ToyModel({(0,): [0.2, 0.5, 0.3], (1,): [0.15, 0.8, 0.05], (2,): [0.3, 0.6, 0.1]})
_SURE_LAST_STEP = ToyModel({**TOY.rows, (1,): [0.5, 0.1, 0.4]})
_THIRD_WINS = ToyModel(
    {
        (0,): [0.3, 0.36, 0.33, 0.01],
        (1,): [0.4, 0.34, 0.25, 0.01],
        (2,): [0.01, 0.02, 0.03, 0.94],
        (3,): [0.1, 0.2, 0.3, 0.4],
    }
)
# With a width of 2, the finished text is cut in the second step, and would have won the third.
_END_IS_CUT = ToyModel(
    {
        (0,): [0.16, 0.69, 0.15],
        (1,): [0.02, 0.5, 0.48],
        (2,): [0.02, 0.01, 0.97],
        (1, 2): [0.3, 0.36, 0.34],
        (1, 1): [0.33, 0.32, 0.35],
    }
)
# With a width of 2, the third candidate of the second step is cut, and would have won the next.
_THIRD_WINS_LATER = ToyModel(
    {
        (0,): [0.01, 0.55, 0.43, 0.01],
        (1,): [0.01, 0.47, 0.5, 0.02],
        (2,): [0.01, 0.2, 0.3, 0.49],
        (3,): [0.01, 0.015, 0.005, 0.97],
    }
)
_END_FALLS_OUT = ToyModel(
    {(0,): [0.11, 0.8, 0.09], (1,): [0.02, 0.53, 0.45], (2,): [0.03, 0.46, 0.51]}
)
_NEVER_ENDS = ToyModel(
    {
        (0,): [1e-30, 0.5, 0.3, 0.2],
        (1,): [1e-30, 0.2, 0.7, 0.1],
        (2,): [1e-30, 0.11, 0.26, 0.63],
        (3,): [1e-30, 0.13, 0.06, 0.81],
    }
)

# After 400 steps, the product of its probabilities is too small for a float.
_NEVER_SURE = ToyModel(
    {(i,): [0.09, 0.12, 0.13, 0.145, 0.135, 0.14, 0.125, 0.115] for i in range(8)}
)

EXERCISE = Exercise(
    solution=_beam_search,
    examples=[
        (TOY, [1], 1, 3, 0),
        (TOY, [1], 2, 3, 0),
        (TOY, [1], 2, 0, 0),
        (TOY, [0], 2, 2, 0),
        (LONGER_MEMORY, [2, 1], 2, 2, 0),
        (_LATE_BLOOMER, [1], 2, 2, 0),
        (_EARLY_END, [2], 2, 2, 0),
        (_SURE_LAST_STEP, [1], 2, 2, 0),
        (TOY, [1], 2, 1, 0),
        (TOY, [1], 20, 3, 0),
        (TOY, [2], 1, 3, 0),
        (TOY, [2], 2, 3, 1),
        (TOY, [1], 2, 3, 2),
        (FIRST_ID_MATTERS, [0, *[1] * 10], 1, 2, 0),
        *((_THIRD_WINS, [1], width, 2, 3) for width in (2, 3)),
        (_END_FALLS_OUT, [0], 2, 5, 0),
        (_THIRD_WINS_LATER, [0], 2, 3, 0),
        (_END_IS_CUT, [0], 2, 3, 0),
        (ToyModel({(0,): [1e-20, 1.0], (1,): [0.3, 0.7]}), [0], 2, 5, 0),
    ],
    random_case=_search_problem,
    more_cases=lambda: product(
        [_LATE_BLOOMER, LONGER_MEMORY], [[0], [1]], [1, 2, 3], [2, 4], range(3)
    ),
    hints=[
        "Keep the beam as a list of pairs: a score, and the new ids. What does it hold "
        "before the first step?",
        "In each step, pour the candidates from all the texts into one list, and only then "
        "sort it and cut it to `width`.",
        "A finished text goes into that list too, with its score unchanged. Only a new id "
        "can finish a text: the prompt may end in `end_id`.",
    ],
    mistakes={
        _searching_with(partial(_rounds, rescore=lambda score, p: score * p, start=1.0)): "Right "
        "on paper, but after hundreds of steps a product of probabilities rounds to 0, and all the "
        "candidates tie. Add logarithms instead.",
        lambda model, prompt, _, *rest: _beam_search(model, prompt, 1, *rest): "This is "
        "greedy: only one text survives each step. Keep `width` different ones.",
        lambda model, prompt, _, *rest: _beam_search(model, prompt, 10**6, *rest): "You "
        "never cut the candidates down to `width`. That finds the likeliest text, but its "
        "cost multiplies with every step.",
        _searching_with(partial(_rounds, rescore=lambda _, p: p)): "You rank the candidates "
        "by their last token alone. Add its log-probability to the text's score.",
        _searching_with(partial(_rounds, rescore=lambda score, p: score + p)): "You add "
        "probabilities, which rewards mere length. Add their logarithms.",
        lambda model, prompt, width, steps, _: _beam_search(model, prompt, width, steps, -1): (
            "You extend texts that have ended. After `end_id`, a text stays as it is."
        ),
        _searching_with(partial(_rounds, keep_finished=False)): "You lose a text once it has "
        "ended. It stays among the candidates, with its score unchanged.",
        _takes_the_first_to_finish: "You return the first text that ends. Another in the "
        "beam may be likelier: carry on, and let them compete.",
        lambda model, prompt, *rest: prompt + _beam_search(model, prompt, *rest): "Your "
        "search is right, but you give the prompt too. Give only the new ids.",
        lambda model, *rest: _beam_search(last_id_only(model), *rest): WHOLE_TEXT,
        _without_the_end: "You leave `end_id` out. It belongs to a finished continuation.",
        _allows_for_length: (
            "You divide each score by the text's length. Compare the whole log-probabilities."
        ),
        lambda model, prompt, width, steps, _: _beam_search(model, prompt, width, steps, 0): (
            "You take 0 for the end token. Use `end_id`."
        ),
        lambda model, prompt, width, steps, end: (
            [] if prompt[-1] == end else _beam_search(model, prompt, width, steps, end)
        ): (
            "You take a prompt that ends in `end_id` for finished. Only a new id can finish a "
            "continuation."
        ),
    },
    properties={
        "Your result is not a list of ids. Give one continuation, without its score.": (
            lambda ids, model, *_: (
                isinstance(ids, list | tuple)
                and all(isinstance(i, int) for i in ids)
                and are_known(model, ids)
            )
        ),
        "Your continuation has more ids than there are steps.": (
            lambda ids, model, prompt, width, steps, end: len(ids) <= steps
        ),
        "Your continuation goes on after `end_id`.": lambda ids, *case: case[-1] not in ids[:-1],
        "Your continuation is not finished, yet has fewer ids than there are steps.": (
            lambda ids, model, prompt, width, steps, end: len(ids) >= steps or end in ids
        ),
        "Your continuation is in the last beam, but is not its likeliest. Finished or not "
        "makes no difference.": lambda ids, *case: list(ids) not in _last_beam(*case)[1:],
        "A beam of this width finds a likelier continuation than yours. All candidates "
        "compete in one list, by their whole log-probability.": lambda ids, *case: (
            _lead(ids, *case) > -1e-9
        ),
        "Your continuation is one that a beam of this width cuts on the way. Only `width` "
        "candidates survive each step, finished ones included.": lambda ids, *case: (
            _lead(ids, *case) < 1e-9
        ),
    },
    features={
        "`steps` is 0": lambda model, prompt, width, steps, end: steps == 0,
        "there is more than one step": lambda model, prompt, width, steps, end: steps > 1,
        "`width` is above 1": lambda model, prompt, width, steps, end: width > 1,
        "`width` is more than there are tokens": lambda model, prompt, width, steps, end: (
            width > len(model(prompt))
        ),
        "`end_id` is not 0": lambda model, prompt, width, steps, end: end != 0,
        "the prompt holds `end_id`": lambda model, prompt, width, steps, end: end in prompt,
        "the best continuation is finished": lambda *case: case[-1] in _beam_search(*case),
        "the best continuation is not finished": lambda *case: case[-1] not in _beam_search(*case),
        "the whole beam is finished": lambda *case: all(
            case[-1] in ids for ids in _last_beam(*case)
        ),
        "the model looks further back than the last id": looks_further_back,
    },
    allows=_can_be_searched,
    effort=Effort(
        cases=[(_NEVER_ENDS, [1], 3, 24, 0), (_NEVER_SURE, [1], 1, 400, 0)],
        max_steps=400_000,
        diagnosis="Your search is right for a few steps, but its work grows too fast for many. "
        "Keep only `width` continuations, each with its score, and work each beam out once.",
    ),
)
