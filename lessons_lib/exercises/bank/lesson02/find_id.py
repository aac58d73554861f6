"""Exercise 1: looking a word up in a trie."""

from itertools import product

from lessons_lib.exercises.bank.lesson02 import (
    LONG,
    are_distinct,
    as_a_trie,
    beginnings,
    begins_another,
    leaves_the_trie,
    passes_a_bare_node,
    tokens_and_word,
    walk,
)
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import subsets
from lessons_lib.tokenization.trie import TrieNode


def _find_id(root: TrieNode, word: str) -> int | None:
    nodes = walk(root, word)
    return nodes[-1].token_id if len(nodes) > len(word) else None


def _assumes_the_branch(root: TrieNode, word: str) -> int | None:
    for character in word:
        root = root.children[character]
    return root.token_id


EXERCISE = Exercise(
    solution=_find_id,
    prepare=as_a_trie,
    examples=[
        (["a"], "a"),
        (["ab"], "a"),
        (["b", "a"], "ab"),
        (["a", "ab"], "ab"),
        (["a"], ""),
        ([], "a"),
        (["a", "ab"], "a"),
        (["a", "b"], "ab"),
        (["ab"], "acb"),
        (["a", "A", " a", "a "], "A"),
        (["a", "A", " a", "a "], " a"),
        (["a", "A", " a", "a "], "a "),
        ([LONG[:5], LONG], LONG),
    ],
    random_case=tokens_and_word,
    more_cases=lambda: [
        *product(subsets(["ab", "a", "aba", "b"]), ["a", "ab", "aa", "aba", "abb", "abab"]),
        (["ab" * 60, "ab" * 59, "e\u0301🐇"], "ab" * 60),
        (["\u00e9", "e\u0301", "e"], "e\u0301"),
    ],
    hints=[
        "Start at the root, and for each character move to `node.children[character]`.",
        "There are two ways to miss: a branch is not there, or the last node ends no token.",
    ],
    mistakes={
        _assumes_the_branch: "You follow a branch that may not be there. Test with `in` "
        "first: a missing branch means that the word is no token.",
        lambda root, word: walk(root, word)[-1].token_id: "When a branch is missing you "
        "give the id of the node that you had reached. That token is only a part of the word.",
        lambda root, word: _find_id(root, word) or None: "You lose id 0, because 0 counts as "
        "false. Compare with `is None`.",
    },
    properties={
        "You give something other than `None` for a "
        "word that is no token.": lambda result, tokens, word: word in tokens or result is None,
        "You give the id of another token than `word`.": lambda result, tokens, word: (
            result is None or tokens[result] == word
        ),
    },
    features={
        "the word is a token": lambda tokens, word: word in tokens,
        "the word is no token": lambda tokens, word: word not in tokens,
        "the word leaves the trie": leaves_the_trie,
        "the word is the beginning of a longer token": begins_another,
        "a shorter token begins the word": lambda tokens, word: (
            beginnings([word[:-1]]) & set(tokens)
        ),
        "the word's id is 0": lambda tokens, word: tokens[0] == word,
        "the walk passes a node that ends no token": passes_a_bare_node,
    },
    allows=are_distinct,
)
