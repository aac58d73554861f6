"""Longest-match encoding, by brute force and by a trie."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

Match = tuple[int, int]  # a token's id, and the position just past it in the text


def longest_match_by_scan(tokens: Sequence[str], text: str, start: int) -> Match | None:
    """Try every token at `start`, and give the longest one's id and where it ends.

    >>> longest_match_by_scan(["a", "ab", "abc"], "abd", 0)
    (1, 2)
    """
    match, longest = None, 0
    for token_id, token in enumerate(tokens):
        if len(token) > longest and text.startswith(token, start):
            match, longest = (token_id, start + len(token)), len(token)
    return match


@dataclass
class TrieNode:
    """One beginning that some tokens share."""

    children: dict[str, "TrieNode"] = field(default_factory=dict)  # by the next character
    token_id: int | None = None  # None: no token ends here


def build_trie(tokens: Iterable[tuple[int, str]]) -> TrieNode:
    """Spell each (id, token) down from the root, and mark the node where it ends.

    >>> build_trie(enumerate(["a", "ab"])).children["a"].children["b"].token_id
    1
    """
    root = TrieNode()
    for token_id, token in tokens:
        node = root
        for character in token:
            if character not in node.children:
                node.children[character] = TrieNode()
            node = node.children[character]
        if node.token_id is None:  # of two equal tokens, the first keeps the node
            node.token_id = token_id
    return root


def longest_match(root: TrieNode, text: str, start: int) -> Match | None:
    """Walk as far as the text leads, and give the last token passed and where it ends.

    >>> longest_match(build_trie(enumerate(["a", "abc"])), "abd", 0)
    (0, 1)
    """
    node, match = root, None
    for position in range(start, len(text)):
        if text[position] not in node.children:
            break
        node = node.children[text[position]]
        if node.token_id is not None:
            match = (node.token_id, position + 1)  # remember it, but keep walking
    return match


def encode_by_trie(root: TrieNode, text: str, unknown_id: int | None) -> Iterator[int | None]:
    """Take the longest match, again and again, each time from where the last one ended."""
    start = 0
    while start < len(text):
        match = longest_match(root, text, start)
        token_id, start = match or (unknown_id, start + 1)  # no match: one character is unknown
        yield token_id
