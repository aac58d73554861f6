"""Sampling."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import (
    Draw,
    choose,
    predict,
    require,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    ANIMALS,
    between,
    by_token,
    fraction,
    number,
    numbers,
    pick,
    shares,
    some,
)
from lessons_lib.sampling.plain import filtered_probs


@work_it_out
def temperature(rng: Generator) -> Draw:
    names, probs = some(rng, ANIMALS, 3), shares(rng, 3, 10)
    squares = np.square(probs)
    return Draw(
        tr(
            "A model gives these probabilities. At temperature 0.5, what is the probability "
            "of `{name}`?",
            name=names[0],
        )
        + by_token(names, tr("Probability"), probs),
        fraction(filtered_probs(np.log(probs), 0.5, None, None, None)[0]),
        tr(
            "Temperature 0.5 doubles the logits, which squares the probabilities: "
            "{squares}. Divide by their total: {own} / {total}.",
            squares=numbers(squares),
            own=number(squares[0]),
            total=number(squares.sum()),
        ),
        {
            fraction(probs[0]): tr(
                "Temperature divides the logits, not the probabilities, so it does change the "
                "proportions."
            ),
            fraction(squares[0]): tr("The squares no longer add up to 1. Divide by their total."),
            fraction(squares[0] / (squares[0] + 1 - probs[0])): tr(
                "Temperature acts on every token, so square the other probabilities too."
            ),
        },
    )


@work_it_out
def top_p(rng: Generator) -> Draw:
    names, probs = some(rng, ANIMALS, 4), shares(rng, 4, 20)
    ranked = sorted(probs, reverse=True)
    totals = np.cumsum(ranked)
    p, asked = totals[1] + 0.05 * between(rng, 1, 3), probs.index(ranked[between(rng, 0, 1)])
    require(p < totals[2] - 0.01)
    return Draw(
        tr(
            "A model gives these probabilities. With top-p {p}, what is the probability "
            "that `{name}` is drawn?",
            p=number(p),
            name=names[asked],
        )
        + by_token(names, tr("Probability"), probs),
        fraction(filtered_probs(np.log(probs), 1, None, p, None)[asked]),
        tr(
            "From the likeliest down, the running totals are {totals}. The third is the "
            "first to reach {p}, so three tokens stay and share the probability: {own} / "
            "{kept}.",
            totals=numbers(totals),
            p=number(p),
            own=number(probs[asked]),
            kept=number(totals[2]),
        ),
        {
            fraction(probs[asked] / totals[1]): tr(
                "You stopped short of p. The token that takes the total past p stays too."
            ),
            fraction(probs[asked]): tr(
                "That is its probability before the filter. The survivors share what was dropped."
            ),
            fraction(probs[asked] / p): tr(
                "The survivors hold more than p. Divide by what they hold."
            ),
        },
    )


@predict
def min_p(rng: Generator) -> Draw:
    names, p = some(rng, ANIMALS, 5), pick(rng, [0.2, 0.3, 0.4, 0.6])
    probs = np.array(shares(rng, 5, 50))
    threshold, totals = p * probs.max(), np.cumsum(np.sort(probs)[::-1])
    require(np.abs(np.array([*(probs - threshold), *(probs - p), *(totals - p)])).min() > 0.01)
    kept = np.count_nonzero(filtered_probs(np.log(probs), 1, None, None, p))
    require(kept > 1 and probs.max() > p)
    return Draw(
        tr(
            "A model gives these probabilities. With min-p {p}, how many tokens can still "
            "be drawn?",
            p=p,
        )
        + by_token(names, tr("Probability"), probs),
        number(kept),
        tr(
            "The threshold is {p} × {best} = {threshold}. Count the tokens that reach it.",
            p=p,
            best=number(probs.max()),
            threshold=number(threshold),
        ),
        {
            number(np.sum(probs > p)): tr(
                "The threshold is not p itself, but p times the favourite's probability."
            ),
            number(5 - kept): tr(
                "Those are the tokens that min-p drops. It keeps the ones above the threshold."
            ),
            number(5): tr(
                "A filter does more than make a token rare: below the threshold, its "
                "probability is 0."
            ),
        },
    )


@choose
def setting(rng: Generator) -> Draw:
    names, probs = some(rng, ANIMALS, 5), np.sort(shares(rng, 5, 20))[::-1]
    k, top, least = between(rng, 2, 4), between(rng, 5, 9) / 10, between(rng, 2, 7) / 10
    require(np.abs([*(probs.cumsum() - top), *(probs - least * probs[0])]).min() > 0.01)
    kept = {
        f"top-k {k}": filtered_probs(np.log(probs), 1, k, None, None),
        f"top-p {top}": filtered_probs(np.log(probs), 1, None, top, None),
        f"min-p {least}": filtered_probs(np.log(probs), 1, None, None, least),
    }
    counts = {option: np.count_nonzero(left) for option, left in kept.items()}
    answer = pick(rng, list(counts)[1:])  # top-k would take no working out
    wanted = counts.pop(answer)
    require(1 < wanted < len(probs) and wanted not in counts.values())
    wrong = {
        option: tr("The number of tokens that this keeps is {n}.", n=n)
        for option, n in counts.items()
    }
    cold = tr("temperature {t}", t=between(rng, 2, 7) / 10)
    wrong[cold] = tr(
        "A temperature above 0 removes no token. It only makes the unlikely ones rarer."
    )
    return Draw(
        tr(
            "Here only the {n} likeliest tokens make sense. Which setting, used alone, lets "
            "each of them be drawn, and never another?",
            n=wanted,
        )
        + by_token(names, tr("Probability"), probs),
        answer,
        tr(
            "Top-k keeps {k} tokens. Top-p stops at the first of the totals {totals} to "
            "reach {top}. Min-p keeps what reaches {least} × {best}.",
            k=k,
            totals=numbers(probs.cumsum()),
            top=top,
            least=least,
            best=number(probs[0]),
        ),
        wrong,
    )
