"""Extending a tokenizer, and bits per character."""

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
    between,
    number,
    numbers,
    some,
    table,
    vector,
)
from lessons_lib.models.extending import with_mean_rows


@predict
def new_ids(rng: Generator) -> Draw:
    size, added = 1000 * between(rng, 2, 9), 100 * between(rng, 1, 9)

    def ids(end: int, first: int) -> str:
        return tr("end token {end}, first new token {first}", end=number(end), first=number(first))

    return Draw(
        tr(
            "A trained model's tokenizer has {size} tokens, of which the end token is the "
            "last. You extend it by {added} tokens. Which ids do the end token and the "
            "first new token have now?",
            size=number(size),
            added=added,
        ),
        ids(size - 1, size),
        tr(
            "The old ids run from 0 to {last}, and none may move, since each picks a "
            "trained row. New tokens take the free ids after them.",
            last=number(size - 1),
        ),
        {
            ids(size + added - 1, size - 1): tr(
                "The end token does not stay last. If it moved, a new token would get its "
                "trained row."
            ),
            ids(size, size + 1): tr(
                "Ids count from 0, so the last is one less than the vocabulary size."
            ),
            ids(size + added - 1, 0): tr(
                "That moves every old token to a row that was trained for another."
            ),
        },
    )


@work_it_out
def bits_per_character(rng: Generator) -> Draw:
    n, bits, length = 10 * between(rng, 2, 12), between(rng, 4, 8), 10 * between(rng, 4, 40)
    require(n < length and n * bits % length == 0 and length * bits % n == 0)
    return Draw(
        tr(
            "A text of {length} characters is {n} tokens, and a model's perplexity on them "
            "is {perplexity}. How many bits per character is that?",
            length=length,
            n=n,
            perplexity=2**bits,
        ),
        number(n * bits / length),
        tr(
            "That perplexity is {bits} bits a token. Add them up, and share them among the "
            "characters: {n} × {bits} / {length}.",
            bits=bits,
            n=n,
            length=length,
        ),
        {
            number(bits): tr("Those are the bits per token, which depend on the tokenizer."),
            number(n * 2**bits / length): tr(
                "Perplexities do not add up, but bits do. Take the logarithm first."
            ),
            number(length * bits / n): tr(
                "Multiply by the tokens and divide by the characters, not the other way round."
            ),
        },
    )


@choose
def best_model(rng: Generator) -> Draw:
    lengths = 10 * np.sort(some(rng, range(2, 13), 4))
    bits, order = np.sort(some(rng, range(1, 9), 4))[::-1], rng.permutation(4)
    lengths, bits = lengths[order], bits[order]
    totals = lengths * bits
    require(len(set(totals)) == 4)
    return Draw(
        tr(
            "Four models with different tokenizers are marked on the same text. Which "
            "predicts that text best?"
        )
        + table({tr("Model"): "WXYZ", tr("Tokens"): lengths, tr("Perplexity"): 2**bits}),
        "WXYZ"[totals.argmin()],
        tr(
            "The bits in all are tokens × log₂(perplexity): {totals}. The characters are "
            "the same for every model, so the fewest bits win.",
            totals=numbers(totals),
        ),
        {
            "WXYZ"[bits.argmin()]: tr(
                "Perplexity is per token. This model is asked easier questions, but more of them."
            ),
            "WXYZ"[lengths.argmin()]: tr(
                "It needs the fewest tokens, but each surprises it a great deal."
            ),
            "WXYZ"[totals.argmax()]: tr(
                "It needs the most bits. Bits count surprise, so fewer are better."
            ),
        },
    )


@work_it_out
def new_row(rng: Generator) -> Draw:
    rows, cut = rng.integers(-4, 10, (4, 2)).astype(float), some(rng, range(4), 2)
    require(not (rows[cut].sum(axis=0) % 2).any() and not (rows.sum(axis=0) % 4).any())
    return Draw(
        tr(
            "A new token, id 4, stands for what used to be the ids {cut}. The model is "
            "extended as in the lesson, from the old tokens that spelled it. What does the "
            "new row start as?",
            cut=cut,
        )
        + table({"id": range(4), tr("Embedding"): map(vector, rows)}),
        vector(with_mean_rows(rows, 4, [cut])[4]),
        tr(
            "Take the mean of {first} and {second}. It is only a first guess, which "
            "training must improve.",
            first=vector(rows[cut[0]]),
            second=vector(rows[cut[1]]),
        ),
        {
            vector(rows[cut].sum(axis=0)): tr(
                "That is their sum. The mean keeps the new row about as long as the old ones."
            ),
            vector(rows.mean(axis=0)): tr(
                "That is the mean of the whole table, which says nothing of this token."
            ),
            vector(rows[cut[-1]]): tr("That copies the last old token, and forgets the first."),
        },
    )
