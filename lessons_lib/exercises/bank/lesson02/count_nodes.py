"""Exercise 3: the size of a trie."""

from itertools import product

from lessons_lib.exercises.bank.lesson02 import LONG, beginnings, begins_another, random_tokens
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import subsets


def _repeats_a_character_at_a_depth(tokens: list[str]) -> bool:
    ways = beginnings(tokens)
    return len({(len(way), way[-1]) for way in ways}) < len(ways)


EXERCISE = Exercise(
    solution=lambda tokens: 1 + len(beginnings(tokens)),
    examples=[
        (["ab", "a봄"],),
        (["ab", "bb"],),
        ([],),
        (["no", "now", "new"],),
        (["abc", "b", "abd", "a"],),
        (["a", "A", " a", "a "],),
        (["ab", "ba"],),
        ([LONG, LONG[:12] + "s"],),
    ],
    random_case=lambda rng, size: (random_tokens(rng, size),),
    more_cases=lambda: [
        *product(subsets(["ab", "a", "bab", "aab", "b", "aba"])),
        (["ab" * 60, "ab" * 59 + "b", "$", "a$", "a#", "\0"],),
    ],
    hints=[
        "The way from the root to a node spells something. How is it related to the tokens?",
        "There is a node for each different beginning of a token. A set drops the repeats.",
    ],
    mistakes={
        lambda tokens: len(beginnings(tokens)): "You are one short: the root is a node too.",
        lambda tokens: 1 + sum(map(len, tokens)): "You count a node for every character. "
        "Tokens that begin alike share those nodes.",
        lambda tokens: 1 + len(set("".join(tokens))): "You count each character once. A node "
        "is shared only if the whole way to it from the root is the same.",
        lambda tokens: 1 + len(tokens): "You count a node for each token. The beginnings on the "
        "way to a token have nodes too.",
    },
    properties={
        "Your count is too small to hold even the root "
        "and the longest token.": lambda count, tokens: count > max(map(len, tokens), default=0),
        "You count more nodes than the root and all the "
        "tokens' characters together.": lambda count, tokens: count <= 1 + sum(map(len, tokens)),
    },
    features={
        "two tokens begin alike": lambda tokens: len({token[0] for token in tokens}) < len(tokens),
        "one token is the beginning of another": lambda tokens: any(
            begins_another(tokens, token) for token in tokens
        ),
        "a node ends no token": lambda tokens: beginnings(tokens) - set(tokens),
        "two nodes at one depth have the same character": _repeats_a_character_at_a_depth,
    },
    allows=lambda tokens: True,
)
