"""Training a transformer."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import (
    Draw,
    choose,
    predict,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    ANIMALS,
    between,
    fraction,
    number,
    pick,
    some,
    table,
)
from lessons_lib.models.transformer.plain import Adam


@predict
def where_it_ends(rng: Generator) -> Draw:
    (before, usual, rare), (few, many) = some(rng, ANIMALS, 3), sorted(some(rng, range(1, 10), 2))
    return Draw(
        tr(
            "In a training text, `{before}` is followed by `{usual}` {many} times out of "
            "{total}, and by `{rare}` otherwise. A model sees only `{before}`, and is "
            "trained until its loss can fall no further. What probability does it then give "
            "`{usual}`?",
            before=before,
            usual=usual,
            rare=rare,
            many=many,
            total=few + many,
        ),
        fraction(many / (few + many)),
        tr(
            "The mean surprise is lowest when the probabilities are the text's own shares: "
            "{many} in {total}.",
            many=many,
            total=few + many,
        ),
        {
            fraction(1): tr(
                "Then the rarer token would be an infinite surprise, and the loss infinite too."
            ),
            fraction(1 / 2): tr(
                "An even guess is where training starts. The slope there is not 0."
            ),
            fraction((many - few) / (few + many)): tr(
                "The rarer token does not cancel the other's occurrences. Each gets its own share."
            ),
        },
    )


@work_it_out
def adam_step(rng: Generator) -> Draw:
    weight, rate = between(rng, 1, 9), pick(rng, [0.1, 0.2, 0.5])
    slope = pick(rng, [-1, 1]) * pick(rng, [0.2, 0.4, 3, 4, 6, 8])
    moved = Adam(rate).step({"w": np.array([float(weight)])}, {"w": np.array([slope])})["w"][0]
    against = tr("A step goes against the slope, to lower the loss.")
    scaled = tr(
        "Adam divides the slope by its own usual size, so a steady slope moves the "
        "weight by just the learning rate."
    )
    return Draw(
        tr(
            "A weight is now {weight}, and its slope has been {slope} in every batch, this "
            "one too. Adam has the learning rate {rate}. What is the weight after the next "
            "step?",
            weight=weight,
            slope=number(slope),
            rate=rate,
        ),
        number(moved),
        f"{scaled} {against}",
        {
            number(weight - rate * slope): scaled,
            number(2 * weight - moved): against,
            number(weight + rate * slope): f"{scaled} {against}",
        },
    )


@choose
def early_stopping(rng: Generator) -> Draw:
    steps, turn = pick(rng, [25, 50, 100, 200]) * np.arange(1, 7), between(rng, 1, 3)
    training = (52 - rng.integers(4, 8, 6).cumsum()) / 10
    changes = rng.integers(1, 4, 6) * np.where(np.arange(6) <= turn, -1, 1)
    held_out = training[0] + (4 + changes.cumsum()) / 10
    return Draw(
        tr("A run has these losses. Which step's snapshot should you keep?")
        + table(
            {
                tr("Step"): map(number, steps),
                tr("On training text"): map(number, training),
                tr("On held-out text"): map(number, held_out),
            }
        ),
        number(steps[held_out.argmin()]),
        tr(
            "Keep the snapshot with the lowest held-out loss, {best}. After it, the model "
            "is learning its text by heart.",
            best=number(held_out.min()),
        ),
        {
            number(steps[-1]): tr(
                "The training loss is lowest there, but it goes on falling while a model overfits."
            ),
            number(steps[0]): tr(
                "The two losses are closest there, but the held-out loss is still falling."
            ),
            number(steps[turn + 1]): tr(
                "That is where you notice the rise. Keep the snapshot before it."
            ),
        },
    )


@choose
def shown_better(rng: Generator) -> Draw:
    level, names = between(rng, 30, 60), some(rng, "WXYZ", 4)
    gaps = [
        between(rng, -8, -6) + np.array([-1, 0, 1]),
        np.array([between(rng, -13, -10), 1, 4]),
        np.array([-2, -1, 1]),
        between(rng, 6, 9) + np.array([-1, 0, 1]),
    ]
    runs = {name: rng.permutation(level + gap) for name, gap in zip(names, gaps)}
    rows: dict[str, list[int]] = {
        tr("Seed"): [0, 1, 2],
        tr("Baseline"): some(rng, [level - 1, level, level + 2], 3),
    }
    return Draw(
        tr(
            "A baseline and four position schemes were each trained under three seeds, with "
            "these held-out perplexities. Which scheme do they show to be better "
            "than the baseline?"
        )
        + table({**rows, **{name: runs[name] for name in "WXYZ"}}),
        names[0],
        tr(
            "Its worst run, {worst}, is well below the baseline's best, {best}. The gap is "
            "larger than the spread of either.",
            worst=runs[names[0]].max(),
            best=level - 1,
        ),
        {
            names[1]: tr(
                "It has the best single run, but that may be luck: its other runs are no better "
                "than the baseline."
            ),
            names[2]: tr("Its mean is a little lower, but the gap is smaller than the spread."),
            names[3]: tr("It is clearly different, but worse: a lower perplexity is better."),
        },
    )
