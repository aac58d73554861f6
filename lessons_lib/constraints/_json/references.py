"""Follows `$ref`, `allOf`, `anyOf` and `oneOf`, down to schemas that have none of them."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any, NamedTuple
from urllib.parse import unquote

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._json.keywords import (
    PYTHON_TYPES,
    Schema,
    checked,
    common_types,
    is_a,
    merged,
    types_of,
)

MAX_VISITS = 30_000


class TooLarge(ValueError):
    def __init__(self, where: str) -> None:
        super().__init__(tr("{where} is too large to be written as a pattern", where=where))


class Option(NamedTuple):
    schema: Schema
    where: str
    depth: int  # how many more recursive references may be followed inside it


class References:
    def __init__(self, root: Any) -> None:
        self.root, self.visits = root, 0
        self._recursive: dict[str, bool] = {}

    def options(self, schema: Any, where: str, depth: int) -> list[Option]:
        """The plain schemas of which a value must fit one."""
        self.visits += 1
        if self.visits > MAX_VISITS:
            raise TooLarge("schema")
        own, demands = dict(checked(schema, where)), []
        tag = own.pop("discriminator", None)
        if isinstance(tag, Mapping) and isinstance(name := tag.get("propertyName"), str):
            own["required"] = [*own.get("required", ()), name]  # even if it has a default
        if (ref := own.pop("$ref", None)) is not None:
            target, place = self._target(ref, where)
            left = depth - self._is_recursive(ref, where)
            demands.append(self.options(target, place, left) if left >= 0 else [])
        for n, part in enumerate(own.pop("allOf", ())):
            demands.append(self.options(part, f"{where}['allOf'][{n}]", depth))
        choices = {
            keyword: [
                self.options(part, f"{where}[{keyword!r}][{n}]", depth)
                for n, part in enumerate(own.pop(keyword))
            ]
            for keyword in ("anyOf", "oneOf")
            if keyword in own
        }
        found = [Option(own, where, depth)]
        for demand in demands:
            found = _both(found, demand)
        if "oneOf" in choices and not self._exclusive(found, schema["oneOf"], where):
            message = for_later(
                "{where} has a 'oneOf' whose options may overlap; "
                "give each a required property with its own 'const', or use 'anyOf'"
            )
            raise ValueError(tr(message, where=where))
        for parts in choices.values():
            found = _both(found, [option for part in parts for option in part])
        return found

    def _target(self, ref: str, where: str) -> tuple[Any, str]:
        head, *steps = unquote(ref).split("/")
        target, place = self.root if head == "#" else None, "schema"
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            if isinstance(target, list):
                target = {str(n): item for n, item in enumerate(target)}
            target = target.get(key) if isinstance(target, Mapping) else None
            place += f"[{key!r}]"
        if target is None:
            message = for_later("{where} has a '$ref' to {ref!r}, which is not in the schema")
            raise ValueError(tr(message, where=where, ref=ref))
        return target, place

    def _is_recursive(self, ref: str, where: str) -> bool:
        if ref not in self._recursive:
            seen: set[str] = set()
            todo = [ref]
            while todo:
                inside = set(_refs_in(self._target(todo.pop(), where)[0]))
                todo += inside - seen
                seen |= inside
            self._recursive[ref] = ref in seen
        return self._recursive[ref]

    def _exclusive(self, outer: list[Option], parts: list[Any], where: str) -> bool:
        """Whether it is sure that what is written for one of `parts` fits no other."""
        options = [_both(outer, self.options(part, where, 8)) for part in parts]
        tags: dict[int, list[Option]] = {}

        def inner(option: Option, name: str) -> list[Option]:
            if id(schema := option.schema["properties"][name]) not in tags:
                tags[id(schema)] = self.options(schema, option.where, 8)
            return tags[id(schema)]

        def apart(ours: Option, theirs: Option) -> bool:
            a, b = ours.schema, theirs.schema
            if _values_differ(a, b) or types_of(a) != ["object"] or "enum" in a:
                return _values_differ(a, b)
            named, required = a.get("properties", {}), a.get("required", ())
            has_others = not named or "patternProperties" in a
            has_others |= not isinstance(a.get("additionalProperties", True), bool)
            if not has_others and {*b.get("required", ())} - {*named, *required}:
                return True
            is_closed = b.get("additionalProperties") is False and "patternProperties" not in b
            if is_closed and {*required} - {*b.get("properties", ())}:
                return True
            return any(
                all(
                    _values_differ(x.schema, y.schema)
                    for x in inner(ours, n)
                    for y in inner(theirs, n)
                )
                for n in [*required, *b.get("required", ())]
                if n in named and n in b.get("properties", ())
            )

        pairs = permutations(options, 2)
        return all(apart(a, b) for ours, theirs in pairs for a in ours for b in theirs)


def _both(first: list[Option], second: list[Option]) -> list[Option]:
    if len(first) * len(second) > MAX_VISITS:
        raise TooLarge(first[0].where)
    return [
        Option(merged(a.schema, b.schema, a.where), b.where, min(a.depth, b.depth))
        for a in first
        for b in second
    ]


def _values_differ(ours: Schema, theirs: Schema) -> bool:
    their_types = theirs.get("type", list(PYTHON_TYPES))
    if "enum" not in ours:
        if "enum" in theirs:
            return not any(is_a(name, value) for name in types_of(ours) for value in theirs["enum"])
        return not common_types(types_of(ours), their_types)
    fitting = [value for value in ours["enum"] if any(is_a(name, value) for name in their_types)]
    return not any(value in theirs.get("enum", [value]) for value in fitting)


def _refs_in(schema: Any) -> Iterator[str]:
    if isinstance(schema, Mapping):
        if isinstance(schema.get("$ref"), str):
            yield schema["$ref"]
        schema = list(schema.values())
    for inner in schema if isinstance(schema, list | tuple) else ():
        yield from _refs_in(inner)
