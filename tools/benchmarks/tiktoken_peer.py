"""tiktoken with any ranks and its own patterns, and no download."""

from functools import cache
from unittest import mock

import tiktoken
from tiktoken_ext import openai_public


@cache
def tiktoken_pattern(name):
    """The pattern that tiktoken itself uses, taken without downloading its ranks."""
    with mock.patch.object(openai_public, "load_tiktoken_bpe", return_value={}):
        return getattr(openai_public, {"gpt2": "r50k"}.get(name, name) + "_base")()["pat_str"]


def tiktoken_encoding(ranks, pattern, special_tokens=None):
    if pattern in ("gpt2", "cl100k", "o200k"):
        pattern = tiktoken_pattern(pattern)
    return tiktoken.Encoding(
        "peer", pat_str=pattern, mergeable_ranks=ranks, special_tokens=special_tokens or {}
    )
