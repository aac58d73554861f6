"""Decoding."""

from itertools import permutations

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
    number,
    some,
    table,
    tokens,
)
from lessons_lib.tokenization.vocabulary import decode

SYLLABLES = ("ba", "ko", "li", "mu", "ne", "ra", "so", "ti")


def _listed(vocabulary: list[str]) -> str:
    return f"\n\n{tokens(vocabulary)}"


@work_it_out
def decoding(rng: Generator) -> Draw:
    vocabulary, ids = some(rng, SYLLABLES, 6), some(rng, range(1, 6), 3)
    for spaced in (ids[between(rng, 1, 2)], between(rng, 0, 5)):
        vocabulary[spaced] = " " + vocabulary[spaced].strip()
    text, parts = decode(vocabulary, ids), [vocabulary[i] for i in ids]
    return Draw(
        tr(
            "Here is a whole vocabulary, in order. `␣` is a space. What do the ids {ids} "
            "decode to?",
            ids=ids,
        )
        + _listed(vocabulary),
        tokens([text]),
        tr(
            "Counting from 0, the ids pick {parts}. Join them with nothing between.",
            parts=tokens(parts),
        ),
        {
            tokens([decode(vocabulary, [i - 1 for i in ids])]): tr(
                "An id is an index into a list, so the first token has the id 0."
            ),
            tokens([" ".join(parts)]): tr(
                "Decoding adds no spaces. Any space is inside a token already."
            ),
            tokens([text.replace(" ", "")]): tr(
                "A token's space is part of the token, and stays in the text."
            ),
        },
    )


@work_it_out
def unknowns(rng: Generator) -> Draw:
    *known, new = some(rng, ANIMALS, 5)
    plural, opening = known[1] + "s", known[2]
    rest = (
        [plural] * between(rng, 2, 3)
        + [new] * between(rng, 1, 2)
        + some(rng, known[1:], between(rng, 1, 3))
    )
    pieces = [opening, *(" " + word for word in some(rng, rest, len(rest)))]
    vocabulary = [known[0], *(" " + word for word in known[1:])]
    missing = [piece for piece in pieces if piece not in vocabulary]
    return Draw(
        tr(
            "A tokenizer cuts text into words, each with the space before it if there is "
            "one. Its whole vocabulary is {vocabulary}. How many of the tokens of {text} "
            "are unknown? Count every occurrence.",
            vocabulary=tokens(vocabulary),
            text=tokens(["".join(pieces)]),
        ),
        number(len(missing)),
        tr(
            "A piece is known only if it is in the vocabulary exactly. These are not: {missing}.",
            missing=tokens(missing),
        ),
        {
            number(len(missing) - 1): tr(
                "Look at the first word. Without its space, it is another token."
            ),
            number(len(missing) - rest.count(plural)): tr(
                "To a vocabulary of words, a plural has nothing to do with its singular."
            ),
            number(len(pieces)): tr(
                "Those are all the tokens. A word that stands in the vocabulary, space and all, "
                "is known."
            ),
        },
    )


@choose
def three_cuts(rng: Generator) -> Draw:
    words = 10 * between(rng, 20, 40)
    measured = {
        tr("characters"): (between(rng, 60, 99), words * between(rng, 4, 5), 0),
        tr("subwords"): (100 * between(rng, 5, 9), words * 3 // 2, 0),
        tr("words"): (100 * between(rng, 20, 60), words, between(rng, 5, 30)),
    }
    right, *others = some(rng, list(permutations(measured)), 4)
    sizes, lengths, missing = zip(*(measured[cut] for cut in right))
    clues = dict(
        zip(
            measured,
            [
                tr("Characters give the smallest vocabulary and the longest sequence."),
                tr("Subwords lie between the others in both size and length."),
                tr("Words give the shortest sequence, but leave unknowns."),
            ],
        )
    )
    return Draw(
        tr(
            "Three tokenizers were built from one corpus, and measured on one held-out "
            "story. What does each cut text into, from left to right?"
        )
        + table(
            {
                tr("Tokenizer"): "XYZ",
                tr("Vocabulary size"): map(number, sizes),
                tr("Sequence length"): map(number, lengths),
                tr("Unknowns"): missing,
            }
        ),
        ", ".join(right),
        " ".join(clues.values()),
        {
            ", ".join(order): next(clues[a] for a, b in zip(order, right) if a != b)
            for order in others
        },
    )


@predict
def same_text(rng: Generator) -> Draw:
    word = "".join(some(rng, SYLLABLES, 2))
    head, tail = word[:1], word[1:]
    vocabulary = some(rng, [head, tail, word[:2], word[2:], " " + head, head.upper()], 6)

    def ids(*parts: str) -> list[int]:
        return [vocabulary.index(part) for part in parts]

    given = ids(word[:2], word[2:])
    return Draw(
        tr(
            "With this vocabulary, the encoder turns a text into {ids}. Which other ids "
            "would also come back as {ids}, if you decoded them and encoded the result?",
            ids=given,
        )
        + table({"id": range(6), tr("Token"): [tokens([each]) for each in vocabulary]}),
        str(ids(head, tail)),
        tr(
            "Both lists decode to {text}. Decoding forgets where the cuts were, and the "
            "encoder always picks the same ones.",
            text=tokens([decode(vocabulary, given)]),
        ),
        {
            str(given[::-1]): tr("The same tokens in another order spell another text."),
            str(ids(" " + head, tail)): tr(
                "That text begins with a space, so it is another text, with other ids."
            ),
            str(ids(head.upper(), tail)): tr(
                "A capital letter makes another text, with other ids."
            ),
        },
    )
