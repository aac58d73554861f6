"""Encoding by longest match, with a trie."""

from collections.abc import Sequence

from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import (
    Draw,
    find_the_fault,
    predict,
    require,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    LETTERS,
    WORDS,
    between,
    number,
    pick,
    some,
    tokens,
    which_cause,
)
from lessons_lib.tokenization.trie.plain import TrieNode, build_trie, encode_by_trie


def by_longest_match(vocabulary: Sequence[str], text: str) -> list[str]:
    ids = encode_by_trie(build_trie(enumerate(vocabulary)), text, None)
    return ["<unk>" if i is None else vocabulary[i] for i in ids]


def _nodes(node: TrieNode) -> int:
    return 1 + sum(map(_nodes, node.children.values()))


@work_it_out
def longest_match(rng: Generator) -> Draw:
    text = "".join(some(rng, LETTERS, 6))
    spans = [text[i : i + n] for n in (2, 3, 4) for i in range(7 - n)]
    longer = some(rng, spans, 5)
    cut = by_longest_match([*text, *longer], text)
    backwards = by_longest_match([each[::-1] for each in [*text, *longer]], text[::-1])
    pairs_first = by_longest_match([*text, *(each for each in longer if len(each) == 2)], text)
    require(len(cut) == 3 and len(cut[0]) > 2 and text[:2] in longer)
    return Draw(
        tr(
            "A vocabulary holds every single letter, and also {longer}. How does longest "
            "match cut `{text}`?",
            longer=tokens(longer),
            text=text,
        ),
        tokens(cut),
        tr(
            "The longest token that fits at the start is `{first}`. Emit it, and repeat "
            "from its end.",
            first=cut[0],
        ),
        {
            tokens(text): tr(
                "That emits at the first mark, which is shortest match. Keep walking."
            ),
            tokens(each[::-1] for each in reversed(backwards)): tr(
                "Longest match works from the left, and never looks at what would suit the rest."
            ),
            tokens(pairs_first): tr(
                "A token can end on the way to a longer one. Remember it, but keep walking."
            ),
        },
    )


@work_it_out
def nodes(rng: Generator) -> Draw:
    words = some(rng, WORDS, 4)
    beginnings = sorted({word[: i + 1] for word in words for i in range(len(word))})
    return Draw(
        tr(
            "A trie holds just the tokens {words}. How many nodes has it, not counting the root?",
            words=tokens(words),
        ),
        number(_nodes(build_trie(enumerate(words))) - 1),
        tr(
            "There is one node for each different beginning: {beginnings}.",
            beginnings=tokens(beginnings),
        ),
        {
            number(len("".join(words))): tr(
                "Tokens that begin alike share the nodes of that beginning."
            ),
            number(len(words)): tr(
                "Those are the nodes where a token ends. The nodes on the way count too."
            ),
            number(len(set("".join(words)))): tr(
                "Only beginnings are shared. The same letter after another beginning is another "
                "node."
            ),
        },
    )


@find_the_fault
def broken_walk(rng: Generator) -> Draw:
    a, b, c, d, e = some(rng, LETTERS, 5)
    vocabulary, text = some(rng, [a, b, c, a + b, a + b + c + e], 5), a + b + c + d
    return which_cause(
        rng,
        tr(
            "A trie encoder should use longest match, and emit `<unk>` for a letter that no "
            "token matches. Its tokens are {vocabulary}. For `{text}` it emits {seen}. "
            "What is its one fault?",
            vocabulary=tokens(vocabulary),
            text=text,
            seen="{seen}",
        ),
        tokens(by_longest_match(vocabulary, text)),
        {
            tr("It emits the first token that it passes"): tokens([a, b, c, "<unk>"]),
            tr("It skips a letter that no token matches"): tokens([a + b, c]),
            tr("It reads on from the dead end, not the token's end"): tokens([a + b, "<unk>"]),
            tr("It emits all that it walked over, token or not"): tokens([a + b + c, "<unk>"]),
        },
    )


@predict
def larger_vocabulary(rng: Generator) -> Draw:
    scan, walk, factor = 10 * between(rng, 2, 9), between(rng, 2, 6), pick(rng, [5, 10, 20, 50])

    def times(scan: int, walk: int) -> str:
        return tr("brute force {scan}, trie {walk}", scan=number(scan), walk=number(walk))

    scan_grows = tr("Brute force tries every token, so its time grows with the vocabulary.")
    walk_stays = tr("A trie takes one step for each character, however many other tokens it holds.")
    return Draw(
        tr(
            "To find one token, brute force takes {scan} microseconds and a trie takes "
            "{walk}. The vocabulary becomes {factor} times as large, and its tokens no "
            "longer than before. About how many microseconds does each take now?",
            scan=scan,
            walk=walk,
            factor=factor,
        ),
        times(scan * factor, walk),
        f"{scan_grows} {walk_stays}",
        {
            times(scan * factor, walk * factor): walk_stays,
            times(scan, walk): scan_grows,
            times(scan, walk * factor): f"{scan_grows} {walk_stays}",
        },
    )
