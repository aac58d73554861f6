"""Embeddings."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.embeddings.plain import cosine_similarity, look_up, nearest
from lessons_lib.exercises.questions.question import (
    Draw,
    predict,
    require,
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
    tokens,
    vector,
)

WHOLE_LENGTHS = ((3, 4), (4, 3), (-3, 4), (4, -3), (6, 8), (8, 6), (5, 12), (0, 2), (3, 0))


@predict
def shape(rng: Generator) -> Draw:
    batch, length = between(rng, 2, 7), pick(rng, [10, 12, 20, 24])
    size, dim = 100 * between(rng, 3, 9), pick(rng, [16, 32, 64, 128])
    vectors = look_up(np.zeros((size, dim)), np.zeros((batch, length), dtype=int))
    return Draw(
        tr(
            "A vocabulary has {size} tokens, and its embeddings have the dimension {dim}. "
            "You look up a batch of {batch} windows, each of {length} ids. What shape has "
            "the result?",
            size=size,
            dim=dim,
            batch=batch,
            length=length,
        ),
        str(list(vectors.shape)),
        tr(
            "The ids have the shape [{batch}, {length}], and each is replaced by its row of "
            "{dim} numbers.",
            batch=batch,
            length=length,
            dim=dim,
        ),
        {
            str([batch, length, size]): tr(
                "That is the shape of the one-hot rows. A row of the table is as long as the "
                "dimension."
            ),
            str([batch, dim]): tr(
                "A look-up gives a vector for each token, not one for each window."
            ),
            str([batch, size, dim]): tr(
                "A window gets only the rows of its own ids, not the whole table."
            ),
        },
    )


@work_it_out
def one_hot(rng: Generator) -> Draw:
    rows, token = rng.integers(-4, 10, (4, 2)).astype(float), between(rng, 1, 3)
    row = np.eye(4, dtype=int)[token]
    return Draw(
        tr(
            "An embedding table has the rows {rows}, from top to bottom. What is the matrix "
            "product `{row} @ table`?",
            rows=", ".join(map(vector, rows)),
            row=row.tolist(),
        ),
        vector(look_up(rows, np.array(token))),
        tr(
            "The product multiplies each row by the matching number, and adds the rows up. "
            "Only row {token} is left, so it is a look-up of that id.",
            token=token,
        ),
        {
            vector(rows[token - 1]): tr(
                "That row is multiplied by 0. Count the places and the rows from the same start."
            ),
            vector(rows.sum(axis=0)): tr(
                "The rows are added up only after each is multiplied by its 0 or 1."
            ),
            vector((1 - row) @ rows): tr(
                "The 1 keeps its row, and the zeros strike the others out."
            ),
        },
    )


@work_it_out
def cosine(rng: Generator) -> Draw:
    a, b = np.array(some(rng, WHOLE_LENGTHS, 2))
    dot, (m, n) = a @ b, np.linalg.norm([a, b], axis=1)
    similarity = float(cosine_similarity(a, b))
    require(0.1 < abs(similarity) < 0.99)
    return Draw(
        tr("What is the cosine similarity of {a} and {b}?", a=vector(a), b=vector(b)),
        fraction(similarity),
        tr(
            "Divide the dot product by both lengths: {dot} / ({m} × {n}).",
            dot=number(dot),
            m=number(m),
            n=number(n),
        ),
        {
            fraction(dot / (m + n)): tr("Divide by the product of the lengths, not by their sum."),
            fraction(dot / (m * n) ** 2): tr(
                "A length is the square root of the sum of squares. You left out the root."
            ),
            fraction(dot / (abs(a).sum() * abs(b).sum())): tr(
                "A length comes from Pythagoras, not from adding the vector's numbers."
            ),
        },
    )


@predict
def neighbour(rng: Generator) -> Draw:
    (x, y), own = some(rng, range(1, 5), 2), between(rng, 20, 80)
    query, (asked, *names) = 2 * np.array([x, y]), some(rng, ANIMALS, 5)
    aligned = query * pick(rng, [0.5, 1.5, 2])
    rows = np.array([aligned, query + pick(rng, [(1, -1), (-1, 1)]), (9 * y, 9 * x), (-y, x)])
    ids = [own + pick(rng, [-1, 1]) * gap for gap in (*some(rng, range(5, 19), 3), 1)]
    order = rng.permutation(4)
    return Draw(
        tr(
            "The token `{asked}` has the id {own} and the embedding {query}. Which of these "
            "is its nearest neighbour, by cosine similarity?",
            asked=asked,
            own=own,
            query=vector(query),
        )
        + table(
            {
                tr("Token"): [tokens([names[i]]) for i in order],
                "id": [ids[i] for i in order],
                tr("Embedding"): map(vector, rows[order]),
            }
        ),
        tokens([names[nearest(rows, query, 1)[0][0]]]),
        tr(
            "{aligned} is a multiple of {query}. It points the same way, so the cosine is "
            "1, the highest possible.",
            aligned=vector(aligned),
            query=vector(query),
        ),
        {
            tokens([names[1]]): tr(
                "Its numbers are close, but the cosine compares directions alone."
            ),
            tokens([names[2]]): tr(
                "Its dot product is large only because it is long. The cosine divides the "
                "length out."
            ),
            tokens([names[3]]): tr("Near ids mean nothing. An id is only a row number."),
        },
    )
