"""Leaving the last message open: a tag is put at its end, and the text is cut at the tag."""

from reprlib import repr as brief
from typing import Any

from lessons_lib._language import for_later, tr
from lessons_lib.chat.checks import REASONING_FIELDS

# Some templates look for transformers' spelling. The space shows whether the template trims.
TAG = "CONTINUE_FINAL_MESSAGE_TAG "


def tag_final_message(message: dict[str, Any], field: Any) -> str:
    """Put the tag after the text in `field`, which is the content if True. Gives that text."""
    field = "content" if field is True else field
    if not isinstance(field, str):
        refusal = for_later(
            "continue_final_message must be True, False or the name of a field, not {value}"
        )
        raise ValueError(tr(refusal, value=brief(field)))
    holder, keys = message, [field]
    if isinstance(blocks := message.get(field), list | tuple):
        holder = next((b for b in reversed(blocks) if isinstance(b, dict) and "text" in b), {})
        keys = ["text"]
    if not isinstance(text := holder.get(keys[0]), str):
        refusal = for_later("continue_final_message needs text in the last message's {field!r}")
        raise ValueError(tr(refusal, field=field))
    if keys[0] in REASONING_FIELDS:  # the template may read any of the copies
        keys = [key for key in REASONING_FIELDS if message.get(key) == text]
    holder.update(dict.fromkeys(keys, text + TAG))
    return text


def cut_at_tag(written: str, final_text: str) -> str:
    before, tag, after = written.rpartition(TAG.strip())
    if not tag or final_text.strip() not in written:
        refusal = for_later(
            "continue_final_message cannot be used: the chat template leaves out or changes the "
            "last message's text, {text}"
        )
        raise ValueError(tr(refusal, text=brief(final_text)))
    return before if after.startswith(" ") else before.rstrip()
