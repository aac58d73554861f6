"""Rotary embeddings."""

import numpy as np
from numpy.random import Generator

from lessons_lib._arrays import Floats
from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import (
    Draw,
    predict,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    between,
    number,
    pick,
    vector,
)
from lessons_lib.positions.plain import Layout, interpolate_positions, rotate_pairs


def quarter_turns(x: Floats, n: int) -> Floats:
    return rotate_pairs(x[None], np.array([[n * np.pi / 2]]), "half").round().ravel()


@work_it_out
def turned_score(rng: Generator) -> Draw:
    (q, k), m = rng.integers(1, 6, (2, 2)).astype(float), pick(rng, [2, 6])
    n = pick(rng, range(1, m, 2))
    query, key = quarter_turns(q, m), quarter_turns(k, n)
    return Draw(
        tr(
            "A head of width 2 uses RoPE with a quarter turn for each step of position. One "
            "quarter turn takes (a, b) to (−b, a). The query {q} is at position {m}, and "
            "the key {k} at position {n}. What is their dot product after turning?",
            q=vector(q),
            m=m,
            k=vector(k),
            n=n,
        ),
        number(query @ key),
        tr(
            "Each turns by its own position. The query becomes {query}, and the key {key}.",
            query=vector(query),
            key=vector(key),
        ),
        {
            number(q @ k): tr(
                "Turning leaves a dot product alone only if both vectors turn equally far."
            ),
            number(query @ k): tr("The key turns too, by its own position."),
            number(quarter_turns(q, -m) @ quarter_turns(k, -n)): tr(
                "That turns them the other way, which reverses the offset."
            ),
        },
    )


@predict
def same_score(rng: Generator) -> Draw:
    key, distance, shift = between(rng, 5, 30), between(rng, 2, 9), between(rng, 10, 40)
    query = key + distance

    def places(query: int, key: int) -> str:
        return tr("query at {query}, key at {key}", query=query, key=key)

    return Draw(
        tr(
            "Under RoPE, a query at position {query} and a key at position {key} have some "
            "score. Where are the same two vectors sure to have that score again?",
            query=query,
            key=key,
        ),
        places(query + shift, key + shift),
        tr(
            "Both have moved on by {shift}, so both turn further by the same angles. The "
            "offset is still {offset}.",
            shift=shift,
            offset=number(-distance),
        ),
        {
            places(key + shift, query + shift): tr(
                "The distance is the same, but the offset has changed its sign. RoPE tells "
                "ahead from behind."
            ),
            places(2 * query, 2 * key): tr("Doubling both positions doubles the offset."),
            places(query + shift, key): tr(
                "Moving only one of them changes the angle between them."
            ),
        },
    )


@predict
def partner(rng: Generator) -> Draw:
    dim = pick(rng, [8, 12, 16, 32, 64])
    own, arrow = between(rng, 1, dim - 2), np.zeros((1, dim))
    arrow[0, own] = 1

    def paired(layout: Layout) -> int:
        return int(abs(rotate_pairs(arrow, np.full((1, dim // 2), np.pi / 2), layout)).argmax())

    neighbour = paired("interleaved")
    return Draw(
        tr(
            "A RoPE head of width {dim} uses the half-split layout. With which dimension "
            "does dimension {own} turn as a pair? Count from 0.",
            dim=dim,
            own=own,
        ),
        number(paired("half")),
        tr(
            "The first half is paired with the second, in order, so partners are {half} apart.",
            half=dim // 2,
        ),
        {
            number(neighbour): tr(
                "That is its partner in the interleaved layout. Mixing the two up raises no error."
            ),
            number(dim - 1 - own): tr(
                "The halves are laid side by side, not folded: the first of one meets the first "
                "of the other."
            ),
            number(own // 2): tr(
                "That halves the dimension's number. It is the vector that is cut in half."
            ),
        },
    )


@work_it_out
def squeezed(rng: Generator) -> Draw:
    trained, factor = pick(rng, [100, 200, 500, 1000]), pick(rng, [2, 4, 5, 10])
    position = 20 * between(rng, trained // 20 + 1, trained * factor // 20 - 1)
    new = trained * factor
    return Draw(
        tr(
            "A RoPE model was trained on {trained} positions. Position interpolation lets "
            "it read {new}. As which position is the token at position {position} turned?",
            trained=number(trained),
            new=number(new),
            position=number(position),
        ),
        number(
            interpolate_positions(np.array([position]), trained_length=trained, new_length=new)[0]
        ),
        tr(
            "The text is {factor} times as long, so every position is squeezed: {position} "
            "/ {factor}.",
            factor=factor,
            position=number(position),
        ),
        {
            number(position * factor): tr(
                "That stretches the positions, to angles that the model has never met."
            ),
            number(position % trained): tr(
                "Positions do not start again. Far tokens would then look like neighbours."
            ),
            number(trained - 1): tr(
                "That clips them, so all the later tokens would share one position."
            ),
        },
    )
