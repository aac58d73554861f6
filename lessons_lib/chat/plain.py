"""From messages to ids, as lesson 16 shows it."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from lessons_lib.tokenization import Tokenizer

Message = Mapping[str, Any]


def encode_chatml(messages: Sequence[Message], tokenizer: Tokenizer) -> list[int]:
    """The ids of a chat in ChatML, ready for the assistant's reply."""
    start = tokenizer.special_tokens["<|im_start|>"]
    end = tokenizer.special_tokens["<|im_end|>"]
    ids = []
    for message in messages:
        text = message["role"] + "\n" + message["content"]
        ids += [start, *tokenizer.encode(text), end, *tokenizer.encode("\n")]  # text stays text
    return [*ids, start, *tokenizer.encode("assistant\n")]


def drop_old_turns(
    messages: Sequence[Message], encode: Callable[[list[Message]], list[int]], budget: int
) -> list[Message]:
    """Forget the oldest exchanges until the chat fits in `budget` ids, or only one is left."""
    rules = list(takewhile(lambda message: message["role"] in ("system", "developer"), messages))
    questions = [i for i, message in enumerate(messages) if message["role"] == "user"]
    starts = [len(rules), *questions[1:]]  # a reply goes with its question

    def fits(start: int) -> bool:
        return len(encode([*rules, *messages[start:]])) <= budget

    first = bisect_left(starts[:-1], True, key=fits)  # the first that fits, or else the last
    return [*rules, *messages[starts[first] :]]
