"""Every move that a trie encoder's cursor makes, for a lesson to draw."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from lessons_lib._checks import string
from lessons_lib.tokenization.trie import TrieTokenizer
from lessons_lib.tokenization.trie.plain import Match

__all__ = ["walk_steps"]

Move = Literal["begin", "walk", "stop", "emit", "unknown", "fail", "end"]


class WalkStep(NamedTuple):
    """The state just after a move. The cursor's node spells `text[start:position]`."""

    move: Move
    start: int
    position: int
    match: Match | None  # the last token passed on this walk
    ids: tuple[int, ...]  # emitted so far


def walk_steps(tokenizer: TrieTokenizer, text: str) -> Iterator[WalkStep]:
    """The moves of `tokenizer.encode(text)`. Where that raises, the last move is "fail".

    >>> [step.move for step in walk_steps(TrieTokenizer(["a", "abc"]), "ab")]
    ['begin', 'walk', 'walk', 'stop', 'emit', 'stop', 'fail']
    """
    string("text", text)
    start = 0
    ids: tuple[int, ...] = ()
    yield WalkStep("begin", 0, 0, None, ids)
    while start < len(text):
        node, position, match = tokenizer.root, start, None
        while position < len(text) and text[position] in node.children:
            node, position = node.children[text[position]], position + 1
            if node.token_id is not None:
                match = (node.token_id, position)
            yield WalkStep("walk", start, position, match, ids)
        yield WalkStep("stop", start, position, match, ids)
        if match is not None:
            ids, start = (*ids, match[0]), match[1]
        elif tokenizer.unknown_id is not None:
            ids, start = (*ids, tokenizer.unknown_id), start + 1
        else:
            yield WalkStep("fail", start, start, None, ids)
            return
        yield WalkStep("unknown" if match is None else "emit", start, start, None, ids)
    if tokenizer.end_id is not None:
        yield WalkStep("end", start, start, None, (*ids, tokenizer.end_id))
