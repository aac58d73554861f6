"""A JSON schema as a regular expression."""

import warnings
from collections.abc import Mapping
from reprlib import repr as brief
from typing import Any

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._json.references import TooLarge
from lessons_lib.constraints._json.strings import CHARACTER, UNCODED
from lessons_lib.constraints._json.values import Writer

DEPTH = 4
MAX_COUNTED = 2_000  # characters in strings with a length, before they lose their \u escapes
MAX_DEEP = 120_000  # characters in a pattern that a lower depth would shorten


def json_pattern(schema: Any) -> str:
    """A pattern for the JSON that is valid under `schema`: a JSON schema or a Pydantic class.

    Properties come in the schema's order, with at most one space between two parts. A recursive
    model nests 4 deep, and so does a free-form dict. A keyword that the pattern cannot hold, such
    as `uniqueItems`, is a ValueError that names it.

    >>> json_pattern({"enum": ["사과", None]})
    '(?:"사과"|null)'
    >>> json_pattern({"type": "integer", "minimum": 1, "maximum": 12})
    '(?:[1-9]|1[0-2])'
    """
    try:
        pattern = _deepest(_as_schema(schema), DEPTH)
    except RecursionError:
        raise ValueError(tr("schema is nested too deeply, or contains itself")) from None
    if pattern is None:
        message = for_later(
            "schema has no value that is valid and nests at most {depth} deep; "
            "look for a required property whose bounds, types or choices rule one another out"
        )
        raise ValueError(tr(message, depth=DEPTH))
    return pattern


def _as_schema(given: Any) -> Any:
    if isinstance(given, Mapping | bool):
        return given
    if not hasattr(given, "__pydantic_core_schema__") and not hasattr(given, "core_schema"):
        message = for_later(
            "schema must be a dict, such as {example}, or a Pydantic class, not {value}"
        )
        raise ValueError(tr(message, example={"type": "string"}, value=brief(given)))
    from lessons_lib.constraints._json.classes import schema_of

    return schema_of(given)


def _deepest(schema: Any, depth: int) -> str | None:
    writer = Writer(schema, depth, CHARACTER)
    try:
        pattern = writer.value(schema, "schema", depth)
        if writer.counted > MAX_COUNTED:
            pattern = Writer(schema, depth, UNCODED).value(schema, "schema", depth)
    except TooLarge:
        if depth == 1 or not writer.has_depth:
            raise
        return _deepest(schema, depth - 1)
    if depth > 1 and writer.has_depth and len(pattern or "") > MAX_DEEP:
        return _deepest(schema, depth - 1)
    if depth < DEPTH:
        message = for_later("schema is large, so its pattern nests {depth} deep and not {usual}")
        warnings.warn(tr(message, depth=depth, usual=DEPTH), stacklevel=3 + DEPTH - depth)
    return pattern
