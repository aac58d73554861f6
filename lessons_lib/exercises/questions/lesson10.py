"""Absolute positions."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.embeddings.plain import look_up
from lessons_lib.exercises.questions.question import (
    Draw,
    predict,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    ANIMALS,
    between,
    number,
    numbers,
    pick,
    some,
    table,
    tokens,
    vector,
)
from lessons_lib.positions.plain import pair_angles


@work_it_out
def input_vector(rng: Generator) -> Draw:
    words, at = some(rng, ANIMALS, 3), between(rng, 1, 2)
    own, rows = rng.integers(2, 10, 2), rng.integers(-3, 4, (4, 2)).astype(float)
    row = look_up(rows, np.array(at))
    return Draw(
        tr(
            "A model has this table of absolute positions, and reads {words}. The embedding "
            "of `{word}` is {own}. What is the model's input at that token?",
            words=tokens(words),
            word=words[at],
            own=vector(own),
        )
        + table({tr("Position"): range(4), tr("Position embedding"): map(vector, rows)}),
        vector(own + row),
        tr(
            "Counting from 0, the token is at position {at}. Add that row: {own} + {row}.",
            at=at,
            own=vector(own),
            row=vector(row),
        ),
        {
            vector(own + rows[at + 1]): tr("Positions are counted from 0."),
            vector(own + at): tr(
                "Add the position's row, not the position itself, which would soon drown the word."
            ),
            vector(own * row): tr("The two vectors are added, not multiplied."),
        },
    )


@work_it_out
def sinusoid(rng: Generator) -> Draw:
    position, dimension = between(rng, 2, 99), between(rng, 2, 4)
    pair, odd = divmod(dimension, 2)
    angle = number(pair_angles(np.array([position]), 8)[0, pair])
    too_slow = number(position / 10**dimension)
    wave, other = ("cos", "sin") if odd else ("sin", "cos")
    which_wave = tr("Even dimensions hold sines, and odd ones cosines.")
    which_pair = tr(
        "Two dimensions share one hand, so dimension {dimension} belongs to pair {pair}.",
        dimension=dimension,
        pair=pair,
    )
    return Draw(
        tr(
            "In a sinusoidal table of width 8, the four hands turn by 1, 0.1, 0.01 and "
            "0.001 radians a position. What stands in dimension {dimension} at position "
            "{position}? Both count from 0.",
            dimension=dimension,
            position=position,
        ),
        f"{wave} {angle}",
        f"{which_pair} {which_wave}",
        {
            f"{other} {angle}": which_wave,
            f"{wave} {too_slow}": which_pair,
            f"{other} {too_slow}": f"{which_pair} {which_wave}",
        },
    )


@predict
def same_similarity(rng: Generator) -> Draw:
    a, offset, shift = between(rng, 10, 40), between(rng, 3, 9), between(rng, 11, 40)
    b, nudge = a + offset, between(rng, 2, 6)
    return Draw(
        tr(
            "In a sinusoidal table, which two positions are exactly as similar to each "
            "other as positions {a} and {b}?",
            a=a,
            b=b,
        ),
        numbers([a + shift, b + shift]),
        tr("The similarity depends on the offset alone, which is {offset} in both.", offset=offset),
        {
            numbers([2 * a, 2 * b]): tr(
                "The ratio is the same, but the offset has doubled, and every hand turns twice "
                "as far."
            ),
            numbers([a - nudge, b + nudge]): tr(
                "The midpoint is the same, but only the offset matters."
            ),
            numbers([b, b + offset + nudge]): tr(
                "Sharing a position does not help. The offset is another one."
            ),
        },
    )


@predict
def longer_table(rng: Generator) -> Draw:
    old, dim = 100 * between(rng, 1, 5), pick(rng, [20, 30, 40, 50, 60])
    extra = 100 * between(rng, 1, 6)

    def weights(learned: int, sinusoidal: int) -> str:
        return tr(
            "learned {learned}, sinusoidal {sinusoidal}",
            learned=number(learned),
            sinusoidal=number(sinusoidal),
        )

    by_formula = tr("Sinusoids come from a formula, so they have nothing to learn.")
    by_row = tr(
        "A learned table needs a whole row for each new position: {extra} × {dim}.",
        extra=extra,
        dim=dim,
    )
    return Draw(
        tr(
            "A model of width {dim} is to have {new} positions in place of {old}. How many "
            "more weights must it learn with learned positions, and how many with "
            "sinusoidal ones?",
            dim=dim,
            new=number(old + extra),
            old=old,
        ),
        weights(extra * dim, 0),
        f"{by_row} {by_formula}",
        {
            weights(extra * dim, extra * dim): by_formula,
            weights(extra, 0): by_row,
            weights(extra, extra): f"{by_row} {by_formula}",
        },
    )
