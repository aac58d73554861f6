"""BPE training."""

from itertools import pairwise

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
    LETTERS,
    WORDS,
    between,
    merges,
    number,
    pick,
    some,
    table,
    tokens,
)
from lessons_lib.tokenization.subwords import apply_merges, subword_vocabulary
from lessons_lib.tokenization.training_plain import count_pairs, merge_pair, merge_steps


def _counted(words: dict[tuple[str, ...], int]) -> str:
    return table(
        {tr("Word"): [tokens(["".join(word)]) for word in words], tr("Occurrences"): words.values()}
    )


@predict
def first_merge(rng: Generator) -> Draw:
    words = dict(zip(map(tuple, some(rng, WORDS, 4)), some(rng, range(1, 10), 4)))
    counts, unweighted = count_pairs(words), count_pairs(dict.fromkeys(words, 1))
    best, commonest = next(merge_steps(words)).pair, max(words, key=words.__getitem__)
    require(list(counts.values()).count(counts[best]) == 1 and unweighted[best] > 1)
    widespread = max((pair for pair in counts if pair != best), key=unweighted.__getitem__)
    local, rarest = pick(rng, list(pairwise(commonest))), min(counts, key=counts.__getitem__)
    require(unweighted[widespread] >= unweighted[best] and unweighted[local] == 1)
    return Draw(
        tr(
            "BPE starts from the single letters of these words, with no end-of-word symbol. "
            "Which pair does it merge first?"
        )
        + _counted(words),
        merges([best]),
        tr(
            "Add up the counts of the words that hold each pair. This one has {terms} = "
            "{total}, and every other has less.",
            terms=" + ".join(str(n) for word, n in words.items() if best in pairwise(word)),
            total=counts[best],
        ),
        {
            merges([widespread]): tr(
                "It is in several words, but each counts as often as it occurs. The total is "
                "only {n}.",
                n=counts[widespread],
            ),
            merges([local]): tr(
                "It is in the commonest word, but in no other. Pairs add up across words."
            ),
            merges([rarest]): tr(
                "No pair is rarer. BPE merges the most frequent, which shortens the text most."
            ),
        },
    )


@work_it_out
def after_a_merge(rng: Generator) -> Draw:
    (a, b), (m, n) = some(rng, LETTERS, 2), some(rng, range(2, 10), 2)
    words: dict[tuple[str, ...], int] = {(b, a, a, a): m, (a, a, b): n}
    first, second = (merge_pair(word, (a, a)) for word in words)
    before = sum(len(word) * count for word, count in words.items())
    return Draw(
        tr(
            "A text consists of these words, so it is {before} symbols long. How long is it "
            "after the merge {pair}?",
            before=before,
            pair=merges([(a, a)]),
        )
        + _counted(words),
        number(len(first) * m + len(second) * n),
        tr(
            "The words become {first} and {second}, which makes 3 × {m} + 2 × {n}.",
            first=tokens(first),
            second=tokens(second),
            m=m,
            n=n,
        ),
        {
            number(before - count_pairs(words)[a, a]): tr(
                "Three letters in a row count as two pairs, but only the left one can be joined."
            ),
            number(before - 2): tr(
                "A merge applies to every occurrence of a word, not once to each different word."
            ),
            number(before - 2 * (m + n)): tr(
                "The two symbols do not vanish. They become one, so each join saves one."
            ),
        },
    )


@work_it_out
def vocabulary_size(rng: Generator) -> Draw:
    words, n = [tuple(word) for word in some(rng, WORDS, 4)], between(rng, 2, 4)
    learned = [step.pair for step in merge_steps(dict.fromkeys(words, 1))]
    require(len(learned) > n)
    base = sorted({letter for word in words for letter in word})
    require(len(base) > n)
    return Draw(
        tr(
            "BPE starts from the letters that occur in {words}, and learns {n} merges. "
            "There is no end-of-word symbol and no special token. How many tokens has the "
            "vocabulary?",
            words=tokens(map("".join, words)),
            n=n,
        ),
        number(len(subword_vocabulary(words, learned[:n]))),
        tr(
            "The base symbols are {base}, and each merge adds one token: {size} + {n}.",
            base=tokens(base),
            size=len(base),
            n=n,
        ),
        {
            number(n): tr(
                "The base symbols stay in the vocabulary, or new words could not be spelled."
            ),
            number(len(base) - n): tr(
                "A merge makes the text shorter, but the vocabulary longer. Its two parts stay."
            ),
            number(sum(map(len, words)) + n): tr(
                "A letter is one base symbol, however often it occurs."
            ),
        },
    )


@choose
def merge_order(rng: Generator) -> Draw:
    word = "".join(some(rng, LETTERS, 5))
    right, *others = (some(rng, list(pairwise(word)), 4) for _ in range(4))
    cut = apply_merges(word, right)
    require(all(apply_merges(word, order) != cut for order in others))
    return Draw(
        tr(
            "Four tokenizers have the same tokens, but learned their merges in different "
            "orders. Which order cuts `{word}` into {cut}?",
            word=word,
            cut=tokens(cut),
        ),
        merges(right),
        tr(
            "Make the merges in order. The first joins {pair}, and a letter that has been "
            "joined is no longer free for a later merge.",
            pair=merges(right[:1]),
        ),
        {
            merges(order): tr(
                "The earlier merge takes the letter, so this order gives {cut}.",
                cut=tokens(apply_merges(word, order)),
            )
            for order in others
        },
    )
