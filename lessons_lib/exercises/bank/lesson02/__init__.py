"""The exercises of lesson 02. A case holds a trie as the list of its tokens."""

import numpy as np

from lessons_lib.exercises.exercise import Case
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.tokenization.trie import TrieNode, build_trie

LONG = "internationalisation"


def random_word(rng: np.random.Generator, longest: int) -> str:
    return "".join(rng.choice(["a", "b", "봄"], rng.integers(1, longest + 1), p=[0.5, 0.3, 0.2]))


def random_tokens(rng: np.random.Generator, size: int) -> list[str]:
    return list(dict.fromkeys(random_word(rng, 3) for _ in range(size)))


def tokens_and_word(rng: np.random.Generator, size: int) -> Case:
    return random_tokens(rng, size), random_word(rng, 3)


def as_a_trie(tokens: list[str], text: str) -> Case:
    return build_trie(enumerate(tokens)), text


def walk(root: TrieNode, text: str) -> list[TrieNode]:
    """The nodes that `text` leads through, from the root until it ends or leaves the trie."""
    nodes = [root]
    for character in text:
        if character not in nodes[-1].children:
            break
        nodes.append(nodes[-1].children[character])
    return nodes


def beginnings(tokens: list[str]) -> set[str]:
    return {token[:end] for token in tokens for end in range(1, len(token) + 1)}


def leaves_the_trie(tokens: list[str], text: str) -> bool:
    return not any(token.startswith(text) for token in tokens)


def begins_another(tokens: list[str], text: str) -> bool:
    return any(token.startswith(text) and token != text for token in tokens)


def passes_a_bare_node(tokens: list[str], text: str) -> bool:
    return bool(beginnings([text]) & (beginnings(tokens) - set(tokens)))


def are_distinct(tokens: list[str], text: str) -> bool:
    return len(set(tokens)) == len(tokens)
