"""Constrained decoding."""

from itertools import compress

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.constraints.plain import allowed_tokens, apply_mask, healing_mask
from lessons_lib.exercises.questions.question import (
    Draw,
    predict,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    ANIMALS,
    between,
    by_token,
    fraction,
    number,
    pick,
    shares,
    some,
    tokens,
)
from lessons_lib.sampling.plain import filtered_probs


@work_it_out
def mask_and_top_k(rng: Generator) -> Draw:
    names, probs = some(rng, ANIMALS, 4), np.sort(shares(rng, 4, 20))[::-1]
    banned = between(rng, 0, 1)
    asked, allowed = 1 - banned, np.arange(4) != banned
    return Draw(
        tr(
            "A model gives these probabilities. A mask forbids `{banned}`, and the sampler "
            "uses top-k 2. What is the probability that `{asked}` is drawn?",
            banned=names[banned],
            asked=names[asked],
        )
        + by_token(names, tr("Probability"), probs),
        fraction(filtered_probs(apply_mask(np.log(probs), allowed), 1, 2, None, None)[asked]),
        tr(
            "The mask comes first. Top-k then keeps {kept}, which share the probability: "
            "{own} / {total}.",
            kept=tokens([names[asked], names[2]]),
            own=number(probs[asked]),
            total=number(probs[asked] + probs[2]),
        ),
        {
            fraction(1): tr(
                "That puts top-k first, which could leave nothing to draw. The mask comes "
                "before every filter."
            ),
            fraction(probs[asked] / probs[allowed].sum()): tr(
                "That is after the mask alone. Top-k still drops one of the three that are left."
            ),
            fraction(probs[asked]): tr("What is struck out is shared among the survivors."),
        },
    )


@predict
def allowed_token(rng: Generator) -> Draw:
    unit, written = pick(rng, ["won", "yen", "days", "cats"]), str(between(rng, 10, 99))
    pattern, digit = "[0-9]{2,3} " + unit, str(between(rng, 1, 9))
    late = tr("It starts well, but the whole token must fit, to its last character.")
    replies = {
        str(between(rng, 10, 99)): tr("The text so far counts too. This would make four digits."),
        unit[: between(rng, 1, 3)]: tr(
            "The pattern asks for a space first, and a space counts as a letter does."
        ),
        pick(rng, [f" {unit}.", f" {unit[0]}i", f"{digit} {unit[0]}i"]): late,
    }
    offered = [*replies, pick(rng, ["", digit]) + " " + unit[: between(rng, 1, 2)]]
    mask = allowed_tokens(pattern, [*map(str.encode, offered), b""], written.encode(), 4)
    (answer,) = compress(offered, mask)
    return Draw(
        tr(
            "A model must match the pattern `{pattern}`, and has written `{written}`. Which "
            "of these tokens does the mask allow next? `␣` is a space.",
            pattern=pattern,
            written=written,
        ),
        tokens([answer]),
        tr(
            "With it, the text is {text}. That does not match yet, but it still could, "
            "which is all that the mask asks.",
            text=tokens([written + answer]),
        ),
        {tokens([token]): reply for token, reply in replies.items()},
    )


@predict
def healing(rng: Generator) -> Draw:
    word = " " + pick(rng, ["garden", "market", "rabbit", "forest", "school", "winter", "basket"])
    at = between(rng, 3, 4)
    shorter, removed, rest = word[: at - 1], word[:at], word[at:]
    vocabulary = [shorter, removed, word, rest]
    mask = healing_mask([token.encode() for token in vocabulary], removed.encode())
    return Draw(
        tr(
            "A prompt ends with the token {removed}. Token healing is used. Which option "
            "lists all of the tokens {vocabulary} that the model may write first?",
            removed=tokens([removed]),
            vocabulary=tokens(some(rng, vocabulary, 4)),
        ),
        tokens(compress(vocabulary, mask)),
        tr(
            "The last token is taken off the prompt. The mask then allows the tokens that "
            "begin with its text, itself included."
        ),
        {
            tokens([shorter, removed, word]): tr(
                "An allowed token begins with the removed text. It is not a beginning of that text."
            ),
            tokens([word, rest]): tr(
                "One of those carries on after the cut, which is what healing avoids. The last "
                "token is written again."
            ),
            tokens([word]): tr("The model may also write the removed token again, just as it was."),
        },
    )


@work_it_out
def distortion(rng: Generator) -> Draw:
    first, (after_x, after_y) = between(rng, 2, 8) / 10, np.array(some(rng, range(1, 10), 2)) / 10
    x, y = first * after_x, (1 - first) * after_y
    masked, rejected = fraction(first), fraction(x / (x + y))

    def both(masking: str, rejection: str) -> str:
        return tr("masking {masking}, rejection {rejection}", masking=masking, rejection=rejection)

    mask = tr(
        "A mask asks only whether a match is possible, so it leaves the first choice as it was."
    )
    reject = tr(
        "Rejection keeps each valid text in proportion to its whole probability: {x} / "
        "({x} + {y}).",
        x=number(x),
        y=number(y),
    )
    return Draw(
        tr(
            "A model writes `X` with probability {first}, and otherwise `Y`. It then writes "
            "`!` with probability {after_x} after `X`, and {after_y} after `Y`. Only `X!` "
            "and `Y!` are valid. What share of the results is `X!` under masking, and under "
            "rejection sampling?",
            first=first,
            after_x=after_x,
            after_y=after_y,
        ),
        both(masked, rejected),
        f"{mask} {reject}",
        {
            both(rejected, rejected): mask,
            both(masked, masked): reject,
            both(rejected, masked): f"{mask} {reject}",
        },
    )
