"""Byte-level BPE."""

from itertools import pairwise

from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.lesson02 import by_longest_match
from lessons_lib.exercises.questions.question import (
    Draw,
    predict,
    require,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    ANIMALS,
    LETTERS,
    between,
    in_hex,
    merges,
    number,
    pick,
    some,
    table,
    tokens,
)
from lessons_lib.tokenization import bpe_plain
from lessons_lib.tokenization.merging import merge_by_rank
from lessons_lib.tokenization.subwords import apply_merges
from lessons_lib.tokenization.trie.plain import build_trie
from lessons_lib.tokenization.wordpiece import encode_word


@work_it_out
def characters(rng: Generator) -> Draw:
    text = "".join(some(rng, "aeknoséñж봄비꽃🍎🐇", between(rng, 3, 6)))
    data, single = text.encode(), sum(map(str.isascii, text))
    require(single and 7 <= len(data) <= 12)
    return Draw(
        tr(
            "A text is {data} in UTF-8, written in hex. The continuation bytes are those "
            "from `80` to `BF`. How many characters has the text?",
            data=in_hex(data),
        ),
        number(len(text)),
        tr(
            "Every byte that is not a continuation starts a character: {groups}.",
            groups=" ".join(in_hex(each.encode()) for each in text),
        ),
        {
            number(len(data)): tr(
                "Those are the bytes. A character takes from one to four of them."
            ),
            number(len(data) - len(text)): tr(
                "Those are the continuation bytes, the only ones that start no character."
            ),
            number(single): tr(
                "Those are the characters of one byte. A byte above `BF` starts a character too."
            ),
        },
    )


@predict
def pieces(rng: Generator) -> Draw:
    name, ending = pick(rng, ["Ann", "Tom", "Mina", "Joe"]), pick(rng, ["'s", "'ll", "'d"])
    n, noun, mark = str(between(rng, 12, 98)), pick(rng, ANIMALS) + "s", pick(rng, "!?.")
    text = f"{name}{ending} {n} {noun}{mark}"
    return Draw(
        tr(
            "Before any merge, GPT-2's pattern cuts a text into pieces. What are the pieces "
            "of {text}?",
            text=tokens([text]),
        ),
        tokens(b"".join(piece).decode() for piece in bpe_plain.split(text)),
        tr(
            "A contraction, a run of letters, a run of digits and a run of marks are each a "
            "piece. A space goes with what follows it."
        ),
        {
            tokens([name + ending, " " + n, " " + noun + mark]): tr(
                "That cuts only at spaces. GPT-2 also cuts off contractions and punctuation."
            ),
            tokens([name, ending + " ", n + " ", noun, mark]): tr(
                "A space belongs to the piece after it, not the one before."
            ),
            tokens([name, ending, " " + n[0], n[1], " " + noun, mark]): tr(
                "GPT-2's pattern keeps a run of digits together."
            ),
        },
    )


@work_it_out
def by_rank(rng: Generator) -> Draw:
    word = "".join(some(rng, LETTERS, 6))
    learned, i = some(rng, list(pairwise(word)), 4), between(rng, 0, 3)
    require((word[i], word[i + 1]) in learned)
    learned.append((word[i : i + 2], word[i + 2]))
    ranks = {(left.encode(), right.encode()): rank for rank, (left, right) in enumerate(learned)}
    cut = [part.decode() for part in merge_by_rank(word.encode(), ranks)]
    require(len(cut) == 3)
    return Draw(
        tr(
            "These are all the merges of a BPE tokenizer. How does it cut the piece `{word}`?",
            word=word,
        )
        + table({tr("Rank"): range(5), tr("Merge"): [merges([pair]) for pair in learned]}),
        tokens(cut),
        tr(
            "Join the neighbours of lowest rank, again and again: {steps}.",
            steps=" → ".join(
                dict.fromkeys(tokens(apply_merges(word, learned[:n])) for n in range(1, 6))
            ),
        ),
        {
            tokens(by_longest_match([*word, *map("".join, learned)], word)): tr(
                "That is longest match from the left. BPE starts wherever the lowest rank is."
            ),
            tokens(apply_merges(word, [*learned[3::-1], learned[4]])): tr(
                "The lowest rank goes first, not the highest: it was learned first."
            ),
            tokens(apply_merges(word, learned[:1])): tr(
                "That is only the first merge. Go on until no neighbours have a merge."
            ),
        },
    )


@predict
def wordpiece(rng: Generator) -> Draw:
    stem = pick(rng, ["play", "walk", "help", "jump", "work", "look"])
    ending = pick(rng, ["ing", "ers", "able"])
    longer, rest = stem + ending[0], ending[1:]
    others = pick(rng, [(longer, "##" + rest), (longer, rest), ("##" + longer, "##" + rest)])
    first = longer if longer in others else stem
    vocabulary = some(rng, [stem, "##" + ending, *others], 4)
    beginnings = build_trie(enumerate(vocabulary))
    continuations = build_trie((i, each[2:]) for i, each in enumerate(vocabulary) if "#" in each)
    ids = encode_word(stem + ending, beginnings, continuations)
    replies = {
        tokens([stem, "##" + ending]): tr(
            "WordPiece takes the longest beginning, and never takes it back."
        ),
        tokens([longer, "[UNK]"]): tr(
            "WordPiece never keeps half a word. It spells all of it, or gives up on all of it."
        ),
        tokens([longer, "##" + rest]): tr(
            "Mind the `##`. A token with it can only continue a word, and one without it "
            "can only begin one."
        ),
        tokens(["[UNK]"]): tr(
            "A word need not be one token. Here a continuation fits all that is left."
        ),
    }
    answer = tokens([vocabulary[i] for i in ids] if ids else ["[UNK]"])
    del replies[answer]
    return Draw(
        tr(
            "A WordPiece vocabulary holds only `[UNK]` and {vocabulary}. What does the word "
            "`{word}` become?",
            vocabulary=tokens(vocabulary),
            word=stem + ending,
        ),
        answer,
        tr(
            "The longest beginning is `{longer}`. The rest needs the token `##{rest}`, and "
            "without it the whole word is unknown.",
            longer=first,
            rest=(stem + ending).removeprefix(first),
        ),
        replies,
    )
