"""Exercise 1: the likeliest token without a letter."""

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows

WORDS = ["the", " Egg", " fox", " ate", " jam", " a", "A", "!", " pear"]


def _best_without(logits: Floats, tokens: list[str], letter: str) -> int:
    allowed = [letter not in token.lower() for token in tokens]
    return int(np.argmax(np.where(allowed, logits, -np.inf)))


def _misses_capitals(logits: Floats, tokens: list[str], letter: str) -> int:
    return int(np.argmax(np.where([letter in token for token in tokens], -np.inf, logits)))


def _bans_with_zero(logits: Floats, tokens: list[str], letter: str) -> int:
    return int(np.argmax(np.where([letter in token.lower() for token in tokens], 0, logits)))


def _renumbers(logits: Floats, tokens: list[str], letter: str) -> int:
    return int(np.argmax(logits[[letter not in token.lower() for token in tokens]]))


def _tokens_to_choose_from(rng: np.random.Generator, size: int) -> Case:
    tokens = [str(token) for token in rng.permutation([" dog", *rng.permutation(WORDS)[:size]])]
    return rng.permutation(len(tokens)) - size + 0.5, tokens, str(rng.choice(["a", "e"]))


def _is_as_likely(token_id: int, logits: Floats, tokens: list[str], letter: str) -> bool:
    return (
        token_id in range(len(tokens))
        and letter not in tokens[token_id].lower()
        and logits[token_id] == logits[_best_without(logits, tokens, letter)]
    )


EXERCISE = Exercise(
    solution=_best_without,
    examples=[
        (np.array([3.0, 2.0, 1.0]), ["the", " Egg", " fox"], "e"),
        (np.array([-1.0, -2.0]), ["the", " fox"], "e"),
        (np.array([2.0, 1.0]), ["fox", "dog"], "e"),
        (np.array([1.0, 5.0, 1.0, 5.0]), ["a", "e", "b", "c"], "c"),
        (np.array([5.0, 5.0, 1.0]), ["the", "fox", "dog"], "e"),
        (np.array([1.0, 2.0, 2.0]), ["a", "b", "c"], "e"),
        (np.array([-1.0, -3.0, -2.0]) - 200_000, ["the", "fox", "dog"], "e"),
        (np.array([0.0, -1.0]), ["", " "], "e"),
        (np.array([0.1, 0.2, 300.0]), ["봄", "!", "zZ"], "z"),
        (np.array([3.0, 2.0, 1.0]), ["CAFÉ", "café", "cafe"], "é"),
        (np.arange(60.0), ["fox", "dog", *["the"] * 58], "e"),
    ],
    random_case=_tokens_to_choose_from,
    more_cases=lambda: [
        *((np.array(logits), ["xE", "b", "c"], "e") for logits in rows([-1.0, 0.0, 1.0], 3, 3)),
        (np.array([0.0, -2e30, -1e30]), ["e", "b", "c"], "e"),
        *((np.array([2.0, 1 + gap, 1 - gap]), ["e", "b", "c"], "e") for gap in (-1e-12, 1e-12)),
        (np.array([0.0, -2000, -1000]), ["e", "b", "c"], "e"),
    ],
    hints=[
        "Make a list that says, for each token, whether it is banned. `lower()` helps.",
        "A logit of `-np.inf` means impossible. `np.where` sets those, and `argmax` chooses.",
    ],
    mistakes={
        _misses_capitals: "A capital gets through. Look for the letter in `token.lower()`.",
        _bans_with_zero: "A logit of 0 is no ban: it beats every negative one. Use `-np.inf`.",
        _renumbers: "You return a place in the shortened list. An id is a place in the whole "
        "vocabulary.",
    },
    properties={
        "Your result is not the id of a token.": lambda i, logits, tokens, letter: (
            i in range(len(tokens))
        ),
        "The token that you pick contains the letter.": lambda i, logits, tokens, letter: (
            letter not in tokens[i].lower()
        ),
        "The token that you pick has the logit {yours}, but one without the letter has "
        "{expected}.": lambda i, logits, *_: logits[i],
    },
    features={
        "every token without the letter has a negative logit": lambda logits, *rest: (
            logits[_best_without(logits, *rest)] < 0
        ),
        "every logit is very low": lambda logits, *_: logits.max() < -1000,
        "the likeliest token of all contains the letter": lambda logits, tokens, letter: (
            letter in tokens[logits.argmax()].lower()
        ),
        "a token has the letter as a capital": lambda logits, tokens, letter: (
            letter.upper() in "".join(tokens)
        ),
        "two logits are equal": lambda logits, *_: len(set(logits)) < len(logits),
        "the right id is 0": lambda *case: _best_without(*case) == 0,
        "the letter is not e": lambda logits, tokens, letter: letter != "e",
    },
    accepts=_is_as_likely,
)
