"""Korean and other scripts."""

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
    between,
    in_hex,
    number,
    numbers,
    some,
    table,
)
from lessons_lib.tokenization.hangul import to_nfd
from lessons_lib.tokenization.streaming import StreamDecoder


@work_it_out
def decomposed(rng: Generator) -> Draw:
    closed, opened = between(rng, 2, 7), between(rng, 2, 7)
    text = "한" * closed + "하" * opened
    jamo = to_nfd(text)
    return Draw(
        tr(
            "A file name has {n} Hangul syllables, of which {closed} have a final "
            "consonant. A syllable's code point takes 3 bytes of UTF-8, and so does a "
            "jamo's. How many bytes is the name in NFD?",
            n=len(text),
            closed=closed,
        ),
        number(len(jamo.encode())),
        tr(
            "NFD has a code point for each jamo: 3 × {closed} + 2 × {opened} = {jamo}. Each "
            "takes 3 bytes.",
            closed=closed,
            opened=opened,
            jamo=len(jamo),
        ),
        {
            number(len(text.encode())): tr(
                "That is NFC, with a code point for each syllable. The two only look alike."
            ),
            number(len(jamo)): tr("Those are the jamo. A jamo is not a byte: it takes 3."),
            number(9 * len(text)): tr("A syllable with no final has only two jamo."),
        },
    )


@work_it_out
def price(rng: Generator) -> Draw:
    english, dearer = 100 * between(rng, 2, 6), between(rng, 5, 10) / 2
    letters = 4 * english
    syllables = letters // 2
    size = letters * between(rng, 13, 14) // 10
    return Draw(
        tr(
            "One story was measured in two languages. A service charges by the token. The "
            "Korean costs how many times as much as the English?"
        )
        + table(
            {
                "": [tr("Characters"), tr("Bytes"), tr("Tokens")],
                tr("English"): map(number, [letters, letters, english]),
                tr("Korean"): map(number, [syllables, size, english * dearer]),
            }
        ),
        number(dearer),
        tr(
            "Both texts say the same thing, so compare their tokens: {korean} / {english}.",
            korean=number(english * dearer),
            english=english,
        ),
        {
            number(size / letters): tr(
                "That compares bytes. Most of the gap comes later, from the merges."
            ),
            number(syllables / letters): tr(
                "That compares characters, which the model never sees."
            ),
            number(dearer * letters / syllables): tr(
                "That compares tokens per character, but the Korean needs fewer characters to "
                "say the same."
            ),
        },
    )


@predict
def streaming(rng: Generator) -> Draw:
    data = "봄비온다".encode()
    spans = list(pairwise([0, *sorted(some(rng, range(1, 12), 3)), 12]))
    parts = [data[start:end] for start, end in spans]
    decoder = StreamDecoder(parts.__getitem__)
    return Draw(
        tr(
            "A model writes 4 Hangul syllables, of 3 bytes each. Its tokens hold {sizes} "
            "bytes, in that order. How many characters does a correct stream decoder give "
            "out after each token?",
            sizes=numbers(map(len, parts)),
        ),
        numbers(len(decoder.push(i)) for i in range(4)),
        tr(
            "The bytes so far are {totals}. A syllable comes out each time that the total "
            "reaches or passes a multiple of 3.",
            totals=numbers(end for _, end in spans),
        ),
        {
            numbers(len(part) // 3 for part in parts): tr(
                "Leftover bytes are not thrown away. They wait for the next token."
            ),
            numbers((end + 2) // 3 - (start + 2) // 3 for start, end in spans): tr(
                "A syllable comes out at its last byte, not at its first."
            ),
            numbers([0, 0, 0, 4]): tr(
                "Only an unfinished character waits. A whole one comes out at once."
            ),
        },
    )


@choose
def bytes_seen(rng: Generator) -> Draw:
    (lead, other), tails = some(rng, [0xEB, 0xEC], 2), some(rng, range(0x80, 0xC0), 6)
    seen = [bytes([lead, *tails[:2]]), bytes([lead, *tails[2:4]])]
    right, *others = (bytes([lead, *some(rng, tails[:4], 2)]) for _ in range(4))
    require(right not in seen)
    lacking = [other, *tails[4:]]
    return Draw(
        tr(
            "A byte-level tokenizer keeps only the bytes that occur in its training text. "
            "That text has two different characters, {first} and {second} in hex. Which of "
            "these new characters can it spell?",
            first=in_hex(seen[0]),
            second=in_hex(seen[1]),
        ),
        in_hex(right),
        tr(
            "It need not have met the character, only each of its bytes, in any place. With "
            "all 256 bytes it could spell anything."
        ),
        {
            in_hex(data[:i] + bytes([byte]) + data[i + 1 :]): tr(
                "Most of its bytes are not enough. The tokenizer lacks {byte}, and has nothing "
                "smaller to fall back on.",
                byte=in_hex(bytes([byte])),
            )
            for i, (data, byte) in enumerate(zip(others, lacking))
        },
    )
