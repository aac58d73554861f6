"""The pattern of a value, from its schema: mostly of arrays and objects."""

import json
import math
from collections.abc import Mapping
from typing import Any

import regex

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._json.keywords import OF_TYPE, Schema, is_a, types_of, unheld
from lessons_lib.constraints._json.numbers import number
from lessons_lib.constraints._json.pieces import COMMA, GAP, comma_or, either, literal, several
from lessons_lib.constraints._json.references import Option, References, TooLarge
from lessons_lib.constraints._json.strings import CHARACTER, string
from lessons_lib.constraints._syntax import MAX_PATTERN

SCALARS = ["string", "number", "boolean", "null"]
WORDS = {"boolean": "(?:true|false)", "null": "null"}


class Writer:
    """Writes one schema's pattern. `counted` adds up its strings' lengths, for each item anew."""

    def __init__(self, root: Any, depth: int, character: str) -> None:
        self.references, self.depth, self.character = References(root), depth, character
        self.counted = 0
        self.has_depth = False  # whether anything was cut off at `depth`

    def value(self, schema: Any, where: str, depth: int) -> str | None:
        options = self.references.options(schema, where, depth)
        self.has_depth |= any(option.depth == 0 for option in options)
        pattern = either(map(self._option, options))
        if pattern and len(pattern) > MAX_PATTERN:
            raise TooLarge(where)
        return pattern

    def _option(self, option: Option) -> str | None:
        schema = option.schema
        if not schema:
            self.has_depth = True
            return self._anything(self.depth - 1)
        if "enum" in schema:
            return either(literal(value) for value in schema["enum"] if self._fits(value, option))
        return either(self._typed(name, option) for name in types_of(schema))

    def _anything(self, depth: int) -> str | None:
        options = [self._typed(name, Option({}, "", 0)) for name in SCALARS]
        if depth:
            inner, key = self._anything(depth - 1), options[0]
            options.append(_opened(r"\[", several(inner, 0, None, r"\]")))
            options.append(_opened(r"\{", several(f"{key}:{GAP}{inner}", 0, None, r"\}")))
        return either(options)

    def _typed(self, name: str, option: Option) -> str | None:
        schema, where, _ = option
        if name == "string":
            length = schema.get("maxLength", schema.get("minLength", 0))
            self.counted += 0 if schema.get("format") == "uri" else length  # it has no escapes
            return string(schema, where, self.character if length else CHARACTER)
        if name in ("integer", "number"):
            return number(schema, where, whole=name == "integer")
        if name == "array":
            return _opened(r"\[", self._items(option))
        return _opened(r"\{", self._members(option)) if name == "object" else WORDS[name]

    def _fits(self, value: Any, option: Option) -> bool:
        """Whether a value of an `enum` is valid under the keywords beside it."""
        schema = option.schema
        if "type" in schema and not any(is_a(name, value) for name in schema["type"]):
            return False
        for name, keywords in OF_TYPE.items():
            if is_a(name, value) and keywords.keys() & schema.keys():
                pattern = self._typed(name, option)
                return bool(
                    pattern and regex.fullmatch(pattern, json.dumps(value, ensure_ascii=False))
                )
        return True

    def _items(self, option: Option) -> str | None:
        schema, where, depth = option
        least, most = int(schema.get("minItems", 0)), _most(schema, "maxItems")
        if schema.get("uniqueItems") and (most is None or most > 1):
            raise unheld(where, "uniqueItems")
        if most is not None and most < least:
            return None
        firsts = [
            self.value(inner, f"{where}['prefixItems'][{n}]", depth)
            for n, inner in enumerate(schema.get("prefixItems", ())[:most])
        ]
        least_more, most_more = max(least - len(firsts), 0), most and most - len(firsts)
        before = self.counted
        item = None
        if most_more != 0:
            item = self.value(schema.get("items", {}), f"{where}['items']", depth)
        self.counted += (self.counted - before) * max((most_more or least_more) - 1, 0)
        rest = several(item, least_more, most_more, r"\]")
        for n, first in reversed(list(enumerate(firsts))):
            # After a comma the lookahead rules out the closing bracket, and otherwise all else.
            longer = first and rest and first + comma_or(r"\]") + rest
            rest = either([longer, r"\]" if n >= least else None])
        return rest

    def _members(self, option: Option) -> str | None:
        schema, where, depth = option
        required, named = schema.get("required", ()), dict(schema.get("properties", {}))
        others = schema.get("additionalProperties", True)
        for name in required:
            if name not in named and others is False:
                message = for_later("{where} has {name!r} in 'required', but not in 'properties'")
                raise ValueError(tr(message, where=where, name=name))
            named.setdefault(name, others)
        least, most = int(schema.get("minProperties", 0)), _most(schema, "maxProperties")
        if not named and "properties" not in schema:
            if least > 1:  # a name may be written twice, and then counts once
                raise unheld(where, "minProperties")
            return several(self._free_member(option), least, most, r"\}")
        for keyword in sorted({"patternProperties", "propertyNames"} & schema.keys()):
            raise unheld(where, keyword)
        members = []
        for name, inner in named.items():
            if value := self.value(inner, f"{where}['properties'][{name!r}]", depth):
                members.append((f"{literal(name)}:{GAP}{value}", "" if name in required else "?"))
            elif name in required:
                return None
        if isinstance(others, Mapping) and (free := self._free_member(option)):
            taken = either(map(literal, named))
            members.append((f"(?!{taken}){free}" if taken else free, "*"))
        if least > max(len({*required}), 1):
            raise unheld(where, "minProperties")
        if most is not None and most < (math.inf if isinstance(others, Mapping) else len(members)):
            raise unheld(where, "maxProperties")
        return ('(?=")' if least else "") + _in_order(members)

    def _free_member(self, option: Option) -> str | None:
        """One name and value of a dict."""
        schema, where, depth = option
        names = [{"type": "string"}, schema.get("propertyNames", True)]
        values, place = schema.get("additionalProperties", True), "['additionalProperties']"
        if by_pattern := schema.get("patternProperties"):
            if len(by_pattern) > 1:
                raise unheld(where, "patternProperties")
            [(pattern, values)] = by_pattern.items()
            names.append({"pattern": pattern})
            place = f"['patternProperties'][{pattern!r}]"
        elif schema.get("properties") or schema.get("required"):
            names.append({"pattern": ""})  # one spelling, so that no escape hides a taken name
        key = self.value({"allOf": names}, f"{where}['propertyNames']", depth)
        value = self.value(values, where + place, depth)
        return key and value and f"{key}:{GAP}{value}"


def _most(schema: Schema, keyword: str) -> int | None:
    return int(schema[keyword]) if keyword in schema else None


def _opened(bracket: str, rest: str | None) -> str | None:
    return rest and bracket + GAP + rest


def _in_order(members: list[tuple[str, str]]) -> str:
    """Each member with its count, which is "" if it is required; then the closing brace."""
    closing, counts = r"\}", [count for _, count in members]
    if "" not in counts:
        return (
            "".join(f"(?:{member}{comma_or(closing)}){count}" for member, count in members)
            + closing
        )
    first = counts.index("")
    before = [f"(?:{member}{COMMA}){count}" for member, count in members[:first]]
    after = [
        f"(?:{COMMA}{member}){count}" if count else COMMA + member
        for member, count in members[first + 1 :]
    ]
    return "".join([*before, members[first][0], *after, GAP, closing])
