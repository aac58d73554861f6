"""Longer contexts."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import (
    Draw,
    predict,
    require,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    between,
    number,
    numbers,
    pick,
)
from lessons_lib.positions.scaling_plain import interpolated_speeds, llama3_speeds, ntk_speeds


@work_it_out
def lost_pairs(rng: Generator) -> Draw:
    speeds = np.array([1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001][: between(rng, 5, 7)])
    trained, factor = (
        pick(rng, [10, 12, 16, 30, 40, 50, 80, 100, 150, 300, 400]),
        pick(rng, [4, 8, 10]),
    )
    angles = trained * speeds
    require(abs(angles - 2 * np.pi).min() > 0.7)
    return Draw(
        tr(
            "A RoPE head's pairs turn by {speeds} radians a position. It was trained on "
            "{trained} positions, and now reads {new}, with no scaling. A full turn is "
            "about 6.28 radians. How many pairs reach angles that training never showed "
            "them?",
            speeds=numbers(speeds),
            trained=trained,
            new=number(trained * factor),
        ),
        number(np.sum(angles < 2 * np.pi)),
        tr(
            "In training the pairs turned by {angles} radians. Those that fell short of a "
            "full turn are lost.",
            angles=numbers(angles),
        ),
        {
            number(np.sum(angles > 2 * np.pi)): tr(
                "Those are the fast pairs. They went all the way round, and have met every angle."
            ),
            number(np.sum(angles * factor < 2 * np.pi)): tr(
                "What counts is whether a pair finished a turn in training, not in the longer text."
            ),
            number(len(speeds)): tr(
                "Every pair turns further, but after a full turn the same angles come round again."
            ),
        },
    )


@predict
def scaled_speeds(rng: Generator) -> Draw:
    speeds, factor = np.array([1, 0.1, 0.01]), pick(rng, [4, 25, 100])
    trained = pick(rng, [30, 32, 40, 48, 50])
    rules = {
        tr("position interpolation"): (
            interpolated_speeds(speeds, factor),
            tr("Position interpolation slows every pair by the whole factor."),
        ),
        tr("NTK-aware scaling"): (
            ntk_speeds(speeds, factor),
            tr(
                "NTK-aware scaling spares the first pair, slows the last in full, and goes "
                "between them in equal ratios."
            ),
        ),
        tr("Llama 3's rule"): (
            llama3_speeds(speeds, factor, trained),
            tr(
                "Llama 3's rule spares a pair that made 4 turns or more in training, and slows "
                "in full one that made 1 or fewer."
            ),
        ),
    }
    rule = pick(rng, list(rules))
    answer, working = rules.pop(rule)
    wrong = {
        numbers(new): tr("That is another rule. {how}", how=how) for new, how in rules.values()
    }
    wrong[numbers(speeds / [factor, 1, 1])] = tr(
        "That slows only the fast pair, the one that was never lost."
    )
    return Draw(
        tr(
            "Three pairs have the speeds {speeds}, in radians a position, and were trained "
            "on {trained} positions. A full turn is about 6.28 radians. What are their "
            "speeds under {rule}, with the factor {factor}?",
            speeds=numbers(speeds),
            trained=trained,
            rule=rule,
            factor=factor,
        ),
        numbers(answer),
        working,
        wrong,
    )


@work_it_out
def cache_size(rng: Generator) -> Draw:
    blocks, width = pick(rng, [5, 10, 20, 30]), pick(rng, [10, 20, 50, 100])
    groups, sharing = between(rng, 2, 4), between(rng, 3, 5)
    keys = blocks * groups * width
    return Draw(
        tr(
            "A model has {blocks} blocks. Each has {heads} heads of width {width}, in "
            "{groups} groups, with grouped-query attention. How many numbers does one token "
            "add to the KV cache?",
            blocks=blocks,
            heads=groups * sharing,
            width=width,
            groups=groups,
        ),
        number(2 * keys),
        tr(
            "Each group of each block keeps a key and a value: 2 × {width} × {groups} × {blocks}.",
            width=width,
            groups=groups,
            blocks=blocks,
        ),
        {
            number(2 * keys * sharing): tr(
                "That is the size without groups. The heads of a group share one key and one value."
            ),
            number(keys): tr("Those are the keys. The values are kept too."),
            number(2 * keys / blocks): tr("That is one block. Every block has a cache of its own."),
        },
    )


@predict
def longer_text(rng: Generator) -> Draw:
    size, scores, factor = (
        10 * between(rng, 2, 9),
        10**6 * between(rng, 2, 9),
        pick(rng, [2, 3, 4, 5, 10]),
    )

    def costs(cache_growth: int, score_growth: int) -> str:
        return tr(
            "cache {size} MB, scores {scores}",
            size=number(size * cache_growth),
            scores=number(scores * score_growth),
        )

    linear = tr(
        "Each token adds the same amount to the cache, so that grows {factor} times.", factor=factor
    )
    square = tr(
        "There are more queries, and each meets more keys, so the scores grow {factor} "
        "× {factor} times.",
        factor=factor,
    )
    return Draw(
        tr(
            "Reading a long text fills {size} MB of KV cache, and takes {scores} attention "
            "scores in all. About what does a text {factor} times as long take?",
            size=size,
            scores=number(scores),
            factor=factor,
        ),
        costs(factor, factor**2),
        f"{linear} {square}",
        {
            costs(factor, factor): square,
            costs(factor**2, factor**2): linear,
            costs(factor**2, factor): f"{linear} {square}",
        },
    )
