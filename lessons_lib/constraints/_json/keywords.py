"""Which keywords a schema may have, and two schemas as one."""

import json
import math
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any

from lessons_lib._language import for_later, tr

Schema = Mapping[str, Any]

PYTHON_TYPES = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "null": (type(None),),
}


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < math.inf


def _is_count(value: Any) -> bool:
    return _is_number(value) and value >= 0 and value % 1 == 0


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_schema(value: Any) -> bool:
    return isinstance(value, Mapping | bool)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _is_named(value: Any) -> bool:
    return isinstance(value, Mapping) and all(map(_is_text, value))


def _is_types(value: Any) -> bool:
    names = value if _is_list(value) else [value]
    return bool(names) and all(name in list(PYTHON_TYPES) for name in names)


Forms = dict[str, Callable[[Any], bool]]
OF_TYPE: dict[str, Forms] = {
    "object": {
        **dict.fromkeys(["properties", "patternProperties"], _is_named),
        "required": lambda value: _is_list(value) and all(map(_is_text, value)),
        **dict.fromkeys(["additionalProperties", "propertyNames"], _is_schema),
        **dict.fromkeys(["minProperties", "maxProperties"], _is_count),
    },
    "array": {
        "items": _is_schema,
        "prefixItems": _is_list,
        "uniqueItems": lambda value: isinstance(value, bool),
        **dict.fromkeys(["minItems", "maxItems"], _is_count),
    },
    "string": {
        **dict.fromkeys(["pattern", "format"], _is_text),
        **dict.fromkeys(["minLength", "maxLength"], _is_count),
    },
    "number": {
        **dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], _is_number),
        "multipleOf": lambda value: _is_number(value) and value > 0,
    },
}
FORMS: Forms = {
    "type": _is_types,
    "$ref": _is_text,
    "const": lambda value: True,
    "discriminator": lambda value: True,
    **dict.fromkeys(["enum", "anyOf", "oneOf", "allOf"], _is_list),
    **{keyword: form for forms in OF_TYPE.values() for keyword, form in forms.items()},
}
UNHELD = {
    *("not", "if", "contains", "dependencies", "dependentRequired", "dependentSchemas"),
    *("unevaluatedItems", "unevaluatedProperties", "$dynamicRef", "$recursiveRef"),
}
# Pydantic writes these for a bound on a union, or on a field that has a validator.
ALIASES = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
}


def checked(schema: Any, where: str) -> Schema:
    """`schema` less its remarks, which are all the keywords that say nothing of what is valid."""
    if isinstance(schema, bool):
        return {} if schema else {"enum": []}
    if not _is_named(schema):
        message = for_later("{where} must be a dict, such as {example}, not {value}")
        raise ValueError(tr(message, where=where, example={"type": "string"}, value=brief(schema)))
    kept: Schema = {}
    for written, value in schema.items():
        keyword = ALIASES.get(written, written)
        if keyword in UNHELD:
            raise unheld(where, keyword)
        if keyword not in FORMS:
            camel_case = keyword[:1].lower() + keyword.title().replace("_", "")[1:]
            if meant := get_close_matches(
                camel_case if "_" in keyword else keyword, FORMS, 1, 0.85
            ):
                message = for_later("{where} has {keyword!r}; did you mean {meant!r}?")
                raise ValueError(tr(message, where=where, keyword=keyword, meant=meant[0]))
        elif not FORMS[keyword](value):
            message = for_later("{where} cannot have {value} as its {keyword!r}")
            raise ValueError(tr(message, where=where, value=brief(value), keyword=written))
        elif keyword in ("enum", "const"):
            values = _as_json(value if keyword == "enum" else [value], where, keyword)
            kept = merged(kept, {"enum": values}, where)
        else:
            value = [value] if keyword == "type" and _is_text(value) else value
            kept = (
                merged(kept, {keyword: value}, where)
                if keyword in kept
                else {**kept, keyword: value}
            )
    return kept


def unheld(where: str, keyword: str) -> ValueError:
    message = for_later("{where} has {keyword!r}, which cannot be written as a pattern here")
    return ValueError(tr(message, where=where, keyword=keyword))


def _as_json(values: Any, where: str, keyword: str) -> Any:
    try:
        return json.loads(json.dumps(values, allow_nan=False))
    except (TypeError, ValueError):
        message = for_later("{where} has a value in {keyword!r} that is not JSON: {value}")
        raise ValueError(tr(message, where=where, keyword=keyword, value=brief(values))) from None


def types_of(schema: Schema) -> list[str]:
    """The types that are written. With none given, those that the other keywords speak of."""
    if "type" in schema:
        return list(schema["type"])
    meant = [name for name, forms in OF_TYPE.items() if forms.keys() & schema.keys()]
    return meant or [name for name in PYTHON_TYPES if name != "integer"]


def is_a(name: str, value: Any) -> bool:
    whole = isinstance(value, float) and value.is_integer()
    return type(value) in PYTHON_TYPES[name] or (name == "integer" and whole)


def common_types(ours: list[str], theirs: list[str]) -> list[str]:
    ours, theirs = ([*each, "integer"] if "number" in each else each for each in (ours, theirs))
    return [name for name in dict.fromkeys(ours) if name in theirs]


def merged(first: Schema, second: Schema, where: str) -> Schema:
    """The schema of what is valid under both, which are checked."""
    for one, other in [(first, second), (second, first)]:
        # These two speak of whatever their own schema has not named, so naming more changes them.
        named = {*other.get("properties", ()), *other.get("patternProperties", ())}
        unnamed = named - {*one.get("properties", ()), *one.get("patternProperties", ())}
        if unnamed and one.get("additionalProperties", True) is not True:
            raise unheld(where, "additionalProperties")
        if "items" in one and len(other.get("prefixItems", ())) > len(one.get("prefixItems", ())):
            raise unheld(where, "items")
    both = {**first, **second}
    for keyword in first.keys() & second.keys():
        ours, theirs = first[keyword], second[keyword]
        if keyword == "type":
            both[keyword] = common_types(ours, theirs)
        elif keyword == "enum":
            both[keyword] = [
                a
                for a in ours
                if any(a == b and is_a("boolean", a) == is_a("boolean", b) for b in theirs)
            ]
        elif keyword in ("required", "allOf"):
            both[keyword] = [*ours, *theirs]
        elif keyword == "properties":
            shared = {
                name: {"allOf": [ours[name], theirs[name]]} for name in ours if name in theirs
            }
            both[keyword] = {**ours, **theirs, **shared}
        elif "min" in keyword.lower() and keyword != "discriminator":
            both[keyword] = max(ours, theirs)
        elif "max" in keyword.lower():
            both[keyword] = min(ours, theirs)
        elif ours == theirs:
            continue
        elif FORMS[keyword] is _is_schema:
            both[keyword] = {"allOf": [ours, theirs]}
        else:
            raise unheld(where, keyword)
    return both
