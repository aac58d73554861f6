"""The whole way from text to text."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.lesson12 import quarter_turns
from lessons_lib.exercises.questions.question import (
    Draw,
    find_the_fault,
    predict,
    require,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    ANIMALS,
    between,
    number,
    numbers,
    some,
    table,
    tokens,
    vector,
)
from lessons_lib.sampling.plain import greedy
from lessons_lib.tokenization.vocabulary import decode


@predict
def next_token(rng: Generator) -> Draw:
    names, rows = some(rng, ANIMALS, 4), rng.integers(-3, 4, (4, 2)).astype(float)
    last = between(rng, 0, 3)
    turned = quarter_turns(rows[last], 1)
    logits = rows @ turned
    best, backwards = greedy(logits), greedy(-logits)
    require(len(set(logits)) == 4 and last not in (best, backwards))
    require(greedy(rows @ rows[last]) == last)
    (other,) = set(range(4)) - {best, backwards, last}
    return Draw(
        tr(
            "A tiny model uses this table both to embed and to score. Its middle turns the "
            "last token's vector (a, b) into (−b, a). Which token does it choose greedily "
            "after `{last}`?",
            last=names[last],
        )
        + table(
            {tr("Token"): [tokens([name]) for name in names], tr("Embedding"): map(vector, rows)}
        ),
        tokens([names[best]]),
        tr(
            "The middle gives {turned}. Its dot products with the rows are the logits: "
            "{logits}. Take the greatest.",
            turned=vector(turned),
            logits=numbers(logits),
        ),
        {
            tokens([names[last]]): tr(
                "Score the vector that comes out of the middle, not the one that went in."
            ),
            tokens([names[backwards]]): tr(
                "That has the lowest logit. Check which of the two numbers changes its sign."
            ),
            tokens([names[other]]): tr(
                "Its logit is only {logit}. Score every row before you choose.",
                logit=number(logits[other]),
            ),
        },
    )


@work_it_out
def ids_read(rng: Generator) -> Draw:
    prompt, new = between(rng, 5, 30), between(rng, 3, 6)
    return Draw(
        tr(
            "A model with a KV cache gets a prompt of {prompt} ids, and writes {new} "
            "tokens. The loop stops as soon as the last is chosen. How many ids are fed to "
            "the model in all?",
            prompt=prompt,
            new=new,
        ),
        number(prompt + new - 1),
        tr(
            "The prompt is fed once. Then each chosen id but the last is fed back: {prompt} "
            "+ {back}.",
            prompt=prompt,
            back=new - 1,
        ),
        {
            number(sum(range(prompt, prompt + new))): tr(
                "That reads the whole text again for each token, which the cache makes needless."
            ),
            number(prompt): tr(
                "One pass gives only one token. Each choice must be fed back to get the next."
            ),
            number(new): tr("The cache starts empty, so every id of the prompt must be read once."),
        },
    )


@find_the_fault
def broken_piece(rng: Generator) -> Draw:
    pieces = [
        tr("The tokenizer"),
        tr("The embedding look-up"),
        tr("The attention"),
        tr("The sampler"),
    ]
    stages = [
        tr("Sum of the prompt's ids"),
        tr("Sum of the embeddings"),
        tr("Sum of the logits"),
        tr("Chosen id"),
    ]
    right = rng.integers([200, 20, 8, 100], [900, 60, 20, 900])
    broken = between(rng, 0, 3)
    yours = right + rng.integers(1, [90, 9, 6, 90]) * (np.arange(4) >= broken)
    rows = {"": [tr("Reference"), tr("Your pieces")]}
    rows |= {stages[i]: [str(right[i]), str(yours[i])] for i in rng.permutation(4)}
    too_early = tr("What that piece gives still agrees with the reference.")
    too_late = tr("That piece was already handed something wrong. Look earlier on the way.")
    return Draw(
        tr(
            "You run your own pieces beside a reference, greedily, on one prompt. Exactly "
            "one piece is broken. The rows below are in no special order. Which piece is "
            "it?"
        )
        + table(rows),
        pieces[broken],
        tr(
            "The way leads from ids to embeddings, to logits, to a chosen id. The first to "
            "differ is “{stage}”. All that follows inherits the fault.",
            stage=stages[broken],
        ),
        {
            piece: too_early if i < broken else too_late
            for i, piece in enumerate(pieces)
            if i != broken
        },
    )


@find_the_fault
def hidden_by_round_trip(rng: Generator) -> Draw:
    first, second = some(rng, ANIMALS, 2)
    right, at = [first, " " + second, "s"], between(rng, 1, 3)
    plural = f" {second}s"
    recut = [first, plural[:at], plural[at:]]
    lost = tr("That decodes to another text, so the round trip would catch it.")
    return Draw(
        tr(
            "A model's own tokenizer cuts a text into {right}. You test another only by the "
            "round trip from text to ids to text. Which cut passes that test, and yet "
            "gives the model the wrong input?",
            right=tokens(right),
        ),
        tokens(recut),
        tr(
            "It spells the same text, {text}, with other ids. The model sees only ids, and "
            "was trained on its own tokenizer's.",
            text=tokens([decode(recut, range(3))]),
        ),
        {
            tokens(right): tr(
                "That passes, but it is the right input: the very cut that the model was "
                "trained on."
            ),
            tokens([first[:at], first[at:] + second, "s"]): lost,
            tokens([first + " ", plural[:at], plural[at:]]): lost,
        },
    )
