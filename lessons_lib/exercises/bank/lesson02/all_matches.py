"""Exercise 2: every token that begins a text."""

from itertools import product

from lessons_lib.exercises.bank.lesson02 import (
    LONG,
    are_distinct,
    as_a_trie,
    leaves_the_trie,
    passes_a_bare_node,
    tokens_and_word,
    walk,
)
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import subsets
from lessons_lib.tokenization.trie import TrieNode


def _all_matches(root: TrieNode, text: str) -> list[int]:
    return [node.token_id for node in walk(root, text) if node.token_id is not None]


EXERCISE = Exercise(
    solution=_all_matches,
    prepare=as_a_trie,
    examples=[
        (["a", "abb"], "abb"),
        (["a", "ab"], "ab"),
        (["b"], "a"),
        (["a"], ""),
        ([], "a"),
        (["abc", "ab", "a"], "abcd"),
        (["a", "ab", "b"], "acb"),
        (["a", "aa"], "aaaa"),
        (["a", "A", " ", " a"], " a"),
        (["a", "A"], "A"),
        ([LONG, LONG[:5]], LONG + "!"),
    ],
    random_case=tokens_and_word,
    more_cases=lambda: [
        *product(subsets(["ab", "a", "aba", "b"]), ["a", "ab", "aa", "aba", "abb", "abab"]),
        (["a" * n for n in (120, 1, 40, 119, 121)], "a" * 120),
        (["\u00e9", "e\u0301", "e"], "e\u0301"),
    ],
    hints=[
        "It is the same walk as `longest_match`.",
        "Where `longest_match` replaces what it remembers, add to a list.",
    ],
    mistakes={
        lambda root, text: _all_matches(root, text)[:1]: "You stopped at the first token that "
        "matched. Keep walking: longer ones may lie beyond it.",
        lambda root, text: _all_matches(root, text)[::-1]: "You have the right ids, but the "
        "longest first. Give them in the order in which the walk passes them.",
        lambda root, text: [node.token_id for node in walk(root, text)[1:]]: "You collect "
        "every node that you pass. Only those whose `token_id` is not None end a token.",
        lambda root, text: [i for i in _all_matches(root, text) if i]: "You lose id 0, because "
        "0 counts as false. Compare with `is not None`.",
    },
    properties={
        "Your list holds something that is no token's id.": lambda ids, tokens, text: all(
            i in range(len(tokens)) for i in ids
        ),
        "You list a token that the text does not begin with.": lambda ids, tokens, text: all(
            text.startswith(tokens[i]) for i in ids
        ),
        "You miss a token that the text begins with.": lambda ids, tokens, text: all(
            i in ids for i, token in enumerate(tokens) if text.startswith(token)
        ),
        "Your tokens are not in order of length, shortest first.": lambda ids, tokens, text: (
            list(ids) == sorted(ids, key=lambda i: len(tokens[i]))
        ),
    },
    features={
        "the text leaves the trie": leaves_the_trie,
        "the text ends inside the trie": lambda tokens, text: not leaves_the_trie(tokens, text),
        "the whole text is a token": lambda tokens, text: text in tokens,
        "the walk passes a node that ends no token": passes_a_bare_node,
        "several tokens match": lambda tokens, text: sum(map(text.startswith, tokens)) > 1,
        "no token matches": lambda tokens, text: not any(map(text.startswith, tokens)),
        "token 0 matches": lambda tokens, text: text.startswith(tokens[0]),
    },
    allows=are_distinct,
)
