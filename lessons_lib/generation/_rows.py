"""Several texts from one prompt, sharing as much work as the model's run allows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.generation._plan import Plan
from lessons_lib.generation.plain import LanguageModel, Run

MAX_ROWS = 32  # at a time: more gain little, and each holds a cache

# `feed(ids, rows)` adds ids[i] to row rows[i] of its last call, and gives the logits of each.
Feed = Callable[[list[int], list[int]], Iterable[Floats]]


def write_rows(model: LanguageModel, plan: Plan, seeds: Iterable[int]) -> list[list[int]]:
    rngs, starts = map(np.random.default_rng, seeds), _starts(model, plan.prompt)
    rows = []
    for rng in rngs:
        logits, feed, room = next(starts)
        rows += _step_together(plan, logits, feed, [rng, *islice(rngs, room - 1)])
    return rows


def _starts(model: LanguageModel, prompt: list[int]) -> Iterator[tuple[Floats, Feed, int]]:
    """Again and again: the logits after `prompt`, a way to go on, and how many rows that takes."""
    while True:  # a run that cannot be copied has to read the prompt for each row
        run = model.start()
        logits = run.feed(prompt)
        while hasattr(run, "branch") and (branched := run.branch()):
            yield logits, branched.feed, MAX_ROWS
        while hasattr(run, "fork"):
            yield logits, _one_row(run.fork(len(prompt))), 1
        yield logits, _one_row(run), 1


def _one_row(run: Run) -> Feed:
    return lambda ids, rows: [run.feed(ids)]


def _step_together(
    plan: Plan, first_logits: Floats, feed: Feed, rngs: list[np.random.Generator]
) -> list[list[int]]:
    texts = [list(plan.prompt) for _ in rngs]
    going = list(zip(texts, rngs))
    logits: Iterable[Floats] = [np.array(first_logits) for _ in rngs]  # a sampler may write on them
    for step in range(1, plan.steps + 1):
        for row, (text, rng) in zip(logits, going):
            text.append(plan.choose(row, text, rng))
        kept = [i for i, (text, _) in enumerate(going) if text[-1] not in plan.end_ids]
        if not kept or step == plan.steps:
            break
        going = [going[i] for i in kept]
        logits = feed([text[-1] for text, _ in going], kept)
    return [text[len(plan.prompt) :] for text in texts]
