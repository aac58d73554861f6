"""Exercise 1: bits for each character."""

import math
from itertools import product

import numpy as np

from lessons_lib.exercises.comparing import same_however_small
from lessons_lib.exercises.exercise import Case, Exercise


def _a_score(rng: np.random.Generator, size: int) -> Case:
    text = "".join(rng.choice(list("ab 봄비"), size))
    return float(rng.integers(2, 40)), int(rng.integers(1, 2 * size + 1)), text


def _in_bits(perplexity: float, tokens: int, text: str) -> float:
    return tokens * math.log2(perplexity) / len(text)


EXERCISE = Exercise(
    solution=_in_bits,
    examples=[
        (4.0, 3, "봄비"),
        (16.0, 1, "rain"),
        (1.0, 2, "a"),
        (2.5, 7, " 봄 비!\n"),
        (1000.0, 500, "ab" * 400),
    ],
    random_case=_a_score,
    more_cases=lambda: product([1, 1.00001, 3, 1e12], [1, 5, 100_000], ["a", "e\u0301 🐇\n"]),
    hints=[
        "A perplexity of 8 is an even choice among 8 tokens. How many bits is that choice?",
        "Each token costs `np.log2(perplexity)` bits. Find the total, then share it out "
        "among the characters.",
    ],
    mistakes={
        lambda perplexity, tokens, text: tokens * math.log(perplexity) / len(text): (
            "You use the natural logarithm. Bits need base 2."
        ),
        lambda perplexity, tokens, text: math.log2(perplexity): (
            "Those are the bits per token. Multiply by the tokens, and divide by the characters."
        ),
        lambda perplexity, tokens, text: tokens * math.log2(perplexity) / len(text.encode()): (
            "You divide by the bytes. A Hangul syllable is three bytes, but one character."
        ),
        lambda perplexity, tokens, text: len(text) * math.log2(perplexity) / tokens: (
            "Your ratio is upside down: more tokens for the same text mean more bits."
        ),
        lambda perplexity, tokens, text: tokens * perplexity / len(text): (
            "Perplexities do not add up from token to token. Take the logarithm first."
        ),
    },
    properties={
        "By your result the whole text costs {yours} bits, not {expected}.": (
            lambda bits, perplexity, tokens, text: bits * len(text)
        ),
    },
    features={
        "the text goes beyond ASCII": lambda perplexity, tokens, text: not text.isascii(),
        "the text holds a space": lambda perplexity, tokens, text: " " in text,
        "there are hundreds of tokens": lambda perplexity, tokens, text: tokens >= 200,
    },
    allows=lambda perplexity, tokens, text: perplexity >= 1 and tokens > 0 and text != "",
    agree=same_however_small,
)
