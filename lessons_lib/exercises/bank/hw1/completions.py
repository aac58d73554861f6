"""Exercise 4: the tokens that continue a prefix."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from lessons_lib.exercises.bank.hw1 import LONG_TOKEN, random_vocabulary
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import subsets

Trie = dict[str, Any]  # a character leads to a child; the key "" holds a token's id


def _trie_and_prefix(rng: np.random.Generator, size: int) -> Case:
    tokens = random_vocabulary(rng, size)
    return _trie(tokens), "".join(rng.choice(tokens, 2))[: rng.integers(4)]


def _trie(tokens: list[str]) -> Trie:
    root: Trie = {}
    for token_id, token in enumerate(tokens):
        node = root
        for character in token:
            node = node.setdefault(character, {})
        node[""] = token_id
    return root


def _spelled(trie: Trie, path: str = "") -> dict[str, int]:
    """Each token in the trie, with its id."""
    found = {path: trie[""]} if "" in trie else {}
    for character, child in trie.items():
        if character:
            found |= _spelled(child, path + character)
    return found


def _ids_where(trie: Trie, keep: Callable[[str], bool]) -> list[int]:
    return sorted(token_id for token, token_id in _spelled(trie).items() if keep(token))


def _completions(trie: Trie, prefix: str) -> list[int]:
    return _ids_where(trie, lambda token: token.startswith(prefix))


def _leaves_out_the_prefix(trie: Trie, prefix: str) -> list[int]:
    return _ids_where(trie, lambda token: token.startswith(prefix) and token != prefix)


def _stops_at_a_token(trie: Trie, prefix: str) -> list[int]:
    below = [token for token in _spelled(trie) if token.startswith(prefix)]
    return _ids_where(trie, lambda token: [t for t in below if token.startswith(t)] == [token])


def _falls_off_the_trie(trie: Trie, prefix: str) -> list[int]:
    for character in prefix:
        trie = trie[character]
    return _completions(trie, "")


def _stops_short(trie: Trie, prefix: str) -> list[int]:
    return _completions(trie, prefix) or _stops_short(trie, prefix[:-1])


def _in_any_order(expected: list[int], actual: list[int]) -> bool:
    return isinstance(actual, list | tuple | set) and sorted(expected) == sorted(actual)


def _found(trie: Trie, prefix: str) -> list[str]:
    return [token for token in _spelled(trie) if token.startswith(prefix)]


def _only_the_leaves(trie: Trie, prefix: str) -> list[int]:
    return _ids_where(
        trie, lambda token: token.startswith(prefix) and _found(trie, token) == [token]
    )


def _one_level_down(trie: Trie, prefix: str) -> list[int]:
    return _ids_where(trie, lambda token: prefix in (token, token[:-1]))


def _is_a_trie(trie: Trie) -> bool:
    spelled = _spelled(trie)
    return "" not in spelled and trie == _trie(sorted(spelled, key=spelled.__getitem__))


EXERCISE = Exercise(
    solution=_completions,
    examples=[
        (_trie(["a", "ab", "abc"]), "a"),
        (_trie(["안", "안녕", "하"]), ""),
        (_trie(["ab"]), "ac"),
        (_trie(["a", "ab", "cd"]), "a"),
        (_trie(["a", "ab", "cd"]), "c"),
        (_trie(["a", "ab", "cd"]), "cd"),
        (_trie(["a", "ab", "cd"]), "cdx"),
        (_trie(["a", "ab", "ba"]), "xa"),
        (_trie(["abd", "ba", "abc", "ac", "acb", "b", "aaaa"]), "a"),
        (_trie(["abcd", "abce", "abd", "b"]), "abc"),
        (_trie([" a", "a", "A", " A", " "]), " "),
        (_trie(["a", "A", "Ab", "a "]), "A"),
        (_trie([".", ".*", "a", "$"]), "."),
        (_trie([LONG_TOKEN, "p"]), "pn"),
        (_trie([f"a{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]), "a"),
        ({}, ""),
    ],
    random_case=_trie_and_prefix,
    more_cases=lambda: [
        *product(map(_trie, subsets(["ab", "a", "aba", "b"])), ["", "a", "ab", "ba", "abab"]),
        (_trie(["ab" * 30, "ab" * 29, "a\0"]), "a"),
    ],
    hints=[
        "There are two steps: walk down to the prefix's node, then visit everything below it.",
        "Keep a list of nodes still to visit. Take one, note its id if it has one, and add "
        "its children to the list.",
        'The key `""` holds an id, not a child, and the id may be 0.',
    ],
    mistakes={
        _leaves_out_the_prefix: "You miss the prefix itself when it is a token. Look for an "
        "id at the node where you start, too.",
        _stops_at_a_token: "You stop going down at a node that ends a token. Longer tokens "
        "can lie below it.",
        lambda trie, prefix: [i for i in _completions(trie, prefix) if i]: "You lose the id "
        '0, which Python counts as false. Ask `"" in node`, not whether the id is true.',
        _falls_off_the_trie: "You follow a character that the node does not have. Then no "
        "token starts with the prefix, and the answer is an empty list.",
        _stops_short: "When the prefix leaves the trie, you collect from the last node that "
        "you reached. Those tokens start with only part of the prefix.",
        _only_the_leaves: (
            "You collect ids only where the trie ends. A token can also end at a node that "
            "has children."
        ),
        _one_level_down: (
            "You look only one character past the prefix. Visit everything below its node."
        ),
        lambda trie, prefix: _ids_where(trie, prefix.startswith): (
            "You give the tokens that the prefix starts with. Give those that start with the "
            "prefix."
        ),
        _found: "You give the tokens. Give their ids.",
    },
    properties={
        "Your result is not a list. With no token to give, it is an empty one.": (
            lambda ids, *_: isinstance(ids, list | tuple | set)
        ),
        "Some of your items are no ids. Give one flat list of the numbers under the key "
        '`""`.': lambda ids, trie, _: all(i in _spelled(trie).values() for i in ids),
        "You give an id more than once.": lambda ids, *_: len(set(ids)) == len(ids),
        "You give a token that does not start with `prefix`.": lambda ids, *case: (
            set(ids) <= set(_completions(*case))
        ),
        "You miss a token that starts with `prefix`.": lambda ids, *case: (
            set(ids) >= set(_completions(*case))
        ),
    },
    features={
        "the prefix is empty": lambda trie, prefix: not prefix,
        "the prefix has several characters": lambda trie, prefix: len(prefix) > 1,
        "no token starts with the prefix": lambda trie, prefix: not _found(trie, prefix),
        "the prefix is a token itself": lambda trie, prefix: prefix in _spelled(trie),
        "the prefix begins a token, but is none itself": lambda trie, prefix: (
            _found(trie, prefix) and prefix not in _spelled(trie)
        ),
        "several tokens start with the prefix": lambda trie, prefix: len(_found(trie, prefix)) > 1,
        "the id 0 is among the results": lambda trie, prefix: 0 in _completions(trie, prefix),
        "a token goes on for several characters past the prefix": lambda trie, prefix: (
            max(map(len, _found(trie, prefix))) > len(prefix) + 1
        ),
        "the prefix holds whitespace or a capital letter": lambda trie, prefix: (
            prefix != prefix.strip().lower()
        ),
    },
    allows=lambda trie, prefix: _is_a_trie(trie),
    agree=_in_any_order,
)
