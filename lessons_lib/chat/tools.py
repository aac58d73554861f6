"""A Python function as the JSON schema that a template is given, in transformers' layout."""

import inspect
import json
import re
from collections.abc import Callable
from enum import EnumType
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from lessons_lib._language import for_later, tr

SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
CONTAINERS = {list: "array", tuple: "array", dict: "object"}
_ENTRY = re.compile(r"([ \t]*)(\w+)(?:[ \t]*\([^()]*\))?:(.*)")  # "city (str): Its name."
_CHOICES = re.compile(r"\(choices:(.*?)\)$", re.IGNORECASE)


def tool_schema(function: Callable[..., Any]) -> dict[str, Any]:
    """The schema of a function that has type hints, and a docstring in Google's style."""
    name = function.__name__
    if not (docstring := inspect.getdoc(function)):
        raise ValueError(tr("the tool {tool} needs a docstring that says what it does", tool=name))
    try:
        hints = get_type_hints(function)
    except (NameError, SyntaxError, TypeError) as error:
        message = for_later("the type hints of the tool {tool} cannot be read: {error}")
        raise ValueError(tr(message, tool=name, error=error)) from None
    arguments = dict(inspect.signature(function).parameters)
    if (first := next(iter(arguments), "")) in ("self", "cls") and first not in hints:
        del arguments[first]
    described = _descriptions(_section(docstring, r"\n\s*Args:\n", "Returns:|Raises:"))

    schemas = {}
    for argument in arguments:
        if argument not in hints or (schema := _schema(hints[argument])) is None:
            message = for_later(
                "{argument} of the tool {tool} needs a type hint that JSON can hold: str, int, "
                "float, bool, a Literal or an Enum, or a list, dict, union or tuple (of two or "
                "more) of these. For any other, pass the tool as a schema"
            )
            raise ValueError(tr(message, argument=argument, tool=name))
        if argument not in described:
            message = for_later("the docstring of the tool {tool} lacks {argument} under 'Args:'")
            raise ValueError(tr(message, argument=argument, tool=name))
        schemas[argument] = schema | _remarks(described[argument], name)

    # The order of keys is part of the text that the model reads.
    parameters = {"type": "object", "properties": {a: schemas[a] for a in hints if a in schemas}}
    if required := [a for a, details in arguments.items() if details.default is details.empty]:
        parameters["required"] = required
    summary = _section(docstring, "^", "Args:|Returns:|Raises:").strip()
    tool = {"name": name, "description": summary, "parameters": parameters}
    if "return" in hints and (result := _schema(hints["return"])) is not None:
        about = _section(docstring, r"\n\s*Returns:\n", "Raises:").strip()
        tool["return"] = result | ({"description": about} if about else {})
    return {"type": "function", "function": tool}


def _section(docstring: str, heading: str, later_headings: str) -> str:
    found = re.search(rf"{heading}(.*?)(?:{later_headings}|\Z)", docstring, re.DOTALL)
    return found[1] if found else ""


def _descriptions(section: str) -> dict[str, str]:
    """Each argument's lines, joined. A line that is indented further begins no new entry."""
    lines = [line for line in section.split("\n") if line.strip()]
    entries: dict[int, re.Match[str]] = {}
    indent = len(section)
    for at, line in enumerate(lines):
        if (entry := _ENTRY.match(line)) and len(entry[1]) <= indent:
            entries[at], indent = entry, len(entry[1])
    return {
        entries[at][2]: " ".join(map(str.strip, [entries[at][3], *lines[at + 1 : end]])).strip()
        for at, end in pairwise([*entries, len(lines)])
    }


def _remarks(description: str, tool: str) -> dict[str, Any]:
    """A description may end by listing the values, as in `(choices: ["tea", "coffee"])`."""
    if not (listed := _CHOICES.search(description)):
        return {"description": description}
    try:
        choices = [c.strip() if isinstance(c, str) else c for c in json.loads(listed[1])]
    except (TypeError, ValueError):
        message = for_later("the choices of the tool {tool} must be a JSON list, not {choices}")
        raise ValueError(tr(message, tool=tool, choices=listed[1].strip())) from None
    return {"enum": choices, "description": description[: listed.start()].strip()}


def _schema(hint: Any) -> dict[str, Any] | None:
    """The schema of a type hint, or None if it has none."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if hint is Any:
        return {}
    if kind is Literal or isinstance(hint, EnumType):
        values = list(inner) or [member.value for member in hint]
        types = list(dict.fromkeys(SCALARS.get(type(value)) for value in values))
        return {"type": _one_or_all(types), "enum": values} if types and all(types) else None
    if kind in (Union, UnionType):
        return _union(inner)
    if not isinstance(kind, type) or not (name := (SCALARS | CONTAINERS).get(kind)):
        return None
    if not inner:
        return {"type": name}
    parts = [_schema(part) for part in (inner[-1:] if kind is dict else inner)]
    if None in parts or (kind is tuple and len(parts) == 1):
        return None
    if kind is tuple:
        return {"type": name, "prefixItems": parts}
    return {"type": name, "items" if kind is list else "additionalProperties": parts[0]}


def _union(hints: tuple[Any, ...]) -> dict[str, Any] | None:
    options: list[Any] = [_schema(hint) for hint in hints if hint is not NoneType]
    if None in options:
        return None
    if len(options) == 1:
        schema: dict[str, Any] = options[0]
    elif all(list(option) == ["type"] for option in options):
        schema = {"type": _one_or_all(sorted({option["type"] for option in options}))}
    else:
        schema = {"anyOf": options}
    return schema | ({"nullable": True} if NoneType in hints else {})


def _one_or_all(types: list[Any]) -> Any:
    return types[0] if len(types) == 1 else types
