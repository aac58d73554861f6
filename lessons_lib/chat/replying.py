"""A model's reply to a chat, piece by piece."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any

from lessons_lib._checks import instance
from lessons_lib._language import for_later, tr
from lessons_lib.chat.plain import Message
from lessons_lib.chat.template import ChatTemplate

if TYPE_CHECKING:
    from lessons_lib.generation import LanguageModel

FOR_ANY_TEMPLATE = (
    *("add_generation_prompt", "continue_final_message"),
    *("tools", "documents", "enable_thinking"),
)


def stream_reply(
    model: "LanguageModel",
    template: ChatTemplate,
    messages: Sequence[Message],
    *,
    max_new_tokens: int,
    stop_strings: str | Iterable[str] = (),
    **options: Any,
) -> Iterator[str]:
    """The model's reply to `messages`, a piece for each token.

    It ends at one of the model's end tokens, at the template's `eos_token`, or just before one of
    `stop_strings`; text that may be the start of one is held back. `options` are those of
    `generate`, and those of `template.encode`, such as `tools`. The model runs only when a piece
    is asked for, so to stop it, stop asking.
    """
    from lessons_lib.generation import generate, vocab_size_of  # templates alone need none of it

    vocab_size_of(model, needs="start")
    instance("template", template, ChatTemplate)
    stops = _checked_stops(stop_strings)
    for_generate = inspect.signature(generate).parameters
    variables = {name: options.pop(name) for name in list(options) if name not in for_generate}
    _check_that_it_reads(template, variables)
    ids, ends = template.encode(messages, **variables), turn_ends(model, template)
    new_ids = generate(model, ids, max_new_tokens=max_new_tokens, end_id=ends, **options)

    def pieces() -> Iterator[str]:
        decoder = template.tokenizer.stream_decoder()
        if variables.get("continue_final_message"):
            for token_id in ids:  # at the start of a text, some decoders would drop a space
                decoder.push(token_id)
        yield from map(decoder.push, takewhile(lambda i: i not in ends, new_ids))
        if unfinished := decoder.flush():
            yield unfinished

    return before_any(stops, pieces())


def turn_ends(model: "LanguageModel", template: ChatTemplate) -> list[int]:
    """The ids with which the model can end its turn."""
    eos = template.markers.get(template.tokens.get("eos_token", ""))
    return [i for i in {*getattr(model, "end_ids", ()), model.end_id, eos} if i is not None]


def before_any(stops: Sequence[str], pieces: Iterable[str]) -> Iterator[str]:
    """`pieces`, as far as the first of `stops`, however they cut it.

    >>> list(before_any(["\\nQ:"], ["Yes", ".\\n", "No", ".\\n", "Q", ":", " Why?"]))
    ['Yes', '.', '\\nNo', '.', '', '']
    """
    held = ""
    for piece in pieces:
        text = held + piece
        if found := [text.index(stop) for stop in stops if stop in text]:
            yield text[: min(found)]
            return
        unsure = (at for at in range(len(text)) if any(s.startswith(text[at:]) for s in stops))
        safe = next(unsure, len(text))
        yield text[:safe]
        held = text[safe:]
    if held:
        yield held


def _checked_stops(given: Any) -> list[str]:
    stops = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(stop, str) and stop for stop in stops):
        message = for_later("stop_strings must be strings that are not empty, not {value}")
        raise ValueError(tr(message, value=brief(given)))
    return stops


def _check_that_it_reads(template: ChatTemplate, names: Iterable[str]) -> None:
    """A template ignores what it does not know, which would hide a mistyped `temperature`."""
    for name in names:
        used = re.search(rf"\b{re.escape(name)}\b", f"{template.text} {template.tool_text}")
        if not used and name not in FOR_ANY_TEMPLATE:
            message = for_later("{name} is no option of generate, and no variable of this template")
            raise ValueError(tr(message, name=name))
