"""`json_pattern`, with jsonschema as the judge."""

import json
import math
import re
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from lessons_lib.constraints import json_pattern
from tests.constraints.judging import admits, finished_texts, validate

NAMES = st.sampled_from(["a", "과일", 'q"', "a.b", "", "\n", "type"])
VALUES = st.sampled_from([1, 1.5, True, None, "귤", "a|b", "\\", "\ud83d", [1, "x, y"], {"a": 2}])
TYPES = st.sampled_from(["string", "number", "integer", "boolean", "null", "array", "object"])
SCHEMAS = st.recursive(
    st.fixed_dictionaries({}, optional={"type": TYPES | st.lists(TYPES, min_size=1, unique=True)})
    | st.fixed_dictionaries({"enum": st.lists(VALUES, min_size=1, max_size=3)}),
    lambda inner: (
        st.fixed_dictionaries({"type": st.just("array"), "items": inner})
        | st.fixed_dictionaries(
            {"properties": st.dictionaries(NAMES, inner, max_size=3)},
            optional={"type": st.just("object"), "required": st.lists(NAMES, unique=True)},
        )
    ),
    max_leaves=4,
)


def agrees(schema, texts):
    """The pattern matches just those of `texts` that are valid."""
    judge = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    try:
        pattern = re.compile(json_pattern(schema))
    except ValueError as error:
        pattern = re.compile("(?!)")
        assert "no value" in str(error)  # noqa: PT017
    for text in texts:
        assert bool(pattern.fullmatch(text)) == judge.is_valid(json.loads(text)), text


def dumped(values):
    return [json.dumps(value, ensure_ascii=False) for value in values]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(SCHEMAS)
def test_every_finished_text_parses_and_validates(schema):
    for text in finished_texts(json_pattern(schema), 5):
        validate(text, schema)


BOUND = st.sampled_from([0, 1, -1, 0.1, -2.5, 9.99, 100, 1234, 1e-7, 2.5e17, 2**63 - 1, -1e30])
BOUNDS = dict.fromkeys(["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"], BOUND)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.fixed_dictionaries({}, optional=BOUNDS))
def test_just_the_numbers_within_the_bounds_are_admitted(bounds):
    near = [math.floor(bound) + step for bound in bounds.values() for step in (-1, 0, 1, 2)]
    agrees({"type": "integer", **bounds}, dumped([*near, *range(-12, 120)]))
    floats = [
        math.nextafter(bound, way) for bound in bounds.values() for way in (-1e99, 1e99) if bound
    ]
    small = [float(bound) for bound in bounds.values() if abs(bound) < 2**53]
    others = [n / 8 for n in range(-30, 90)] + [1e-5, -3.5e-12, 1e16, 7.25e40]
    agrees(
        {"type": "number", **bounds},
        dumped([*(x for x in floats if abs(x) < 2**53), *small, *others]),
    )


def test_a_number_that_is_read_as_its_exclusive_bound_is_not_admitted():
    agrees({"exclusiveMaximum": 1}, ["0.9999999999999999", "0.99999999999999999", "1.0"])


@pytest.mark.parametrize(
    "schema",
    [
        *({"type": "integer", "multipleOf": step, "minimum": -20} for step in (1, 2, 5, 8, 100)),
        {"type": "integer", "multipleOf": 15, "minimum": -30, "maximum": 1000},
        {"type": "number", "multipleOf": 0.5, "exclusiveMinimum": 0, "maximum": 5},
    ],
)
def test_multiples(schema):
    agrees(schema, dumped([*range(-40, 1100), 0.5, 0.75, 4.5, 5.5]))


@pytest.mark.parametrize(
    "pattern",
    [
        *["", "a", "^a", "a$", "^a|b$", "^(a|b)+$", "(^|b)a", "^(?:^a)?b", "a($|b)", '"', r"\\"],
        *["^.$", "^[^a]*$", r"^\w\s", r"\S\W", "(?i)^A", "^(?=.*a)(?!.*b).{2}", r"^(?!^a*$)[ab]"],
    ],
)
def test_a_pattern_speaks_of_the_value_and_may_match_anywhere(pattern):
    values = ["".join(each) for n in range(4) for each in product('ab"\\\t\x01귤', repeat=n)]
    agrees({"type": "string", "pattern": pattern}, dumped(values))
    agrees({"pattern": pattern, "minLength": 1, "maxLength": 2}, dumped(values))


def test_the_pattern_that_some_versions_of_pydantic_give_a_decimal():
    pattern = r"^(?!^[-+.]*$)[+-]?0*(?:\d{0,1}|(?=[\d.]{1,3}0*$)\d{0,1}\.\d{0,1}0*$)"
    values = ["".join(each) for n in range(5) for each in product("-.01x", repeat=n)]
    agrees({"type": "string", "pattern": pattern}, dumped(values))


def test_an_escape_counts_as_one_character():
    agrees({"minLength": 2, "maxLength": 2}, map(json.dumps, ["😀", "😀é", "\n", "\n\0", "abc"]))


def test_a_date_is_in_the_calendar():
    years = ["0000", "0004", "1900", "2000", "2023", "2024"]
    days = product(years, range(14), [0, 1, 28, 29, 30, 31, 32])
    agrees({"format": "date"}, (f'"{year}-{month:02}-{day:02}"' for year, month, day in days))


NULL, BOOL = {"type": "null"}, {"type": "boolean"}


@pytest.mark.parametrize(
    ("first", "rest"), list(product([[], [NULL], [NULL, BOOL]], [BOOL, False, True]))
)
def test_just_the_arrays_of_the_right_length_are_admitted(first, rest):
    values = [list(each) for n in range(5) for each in product([None, True], repeat=n)]
    for least, most in [(0, 0), (0, 1), (1, 3), (2, 2), (3, 2), (2, None)]:
        counts = {"minItems": least} | ({} if most is None else {"maxItems": most})
        agrees({"prefixItems": first, "items": rest, **counts}, dumped(values))


def tagged(name, **more):
    return {"type": "object", "properties": {"a": {"const": name}}, "required": ["a"], **more}


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "object", "minProperties": 1, "maxProperties": 1},
        {"type": "object", "additionalProperties": False},
        {"type": "object", "properties": {"a": NULL}, "additionalProperties": {"type": "integer"}},
        {"oneOf": [tagged(n, additionalProperties=False) for n in (1, 2)] + [NULL]},
        {"allOf": [{"type": "number", "minimum": 1}, {"type": "integer", "minimum": 2}]},
        {"$ref": "#/definitions/a~1b", "maximum": 1, "definitions": {"a/b": {"type": "integer"}}},
        {"enum": [1, 2, "a", "ab", None], "minimum": 2, "maxLength": 1},
        {"type": "integer", "enum": [1, 2.0, 2.5, True, "1"], "format": "int32", "default": 1},
    ],
)
def test_keywords_combine(schema):
    objects = [{}, {"a": None}, {"a": 1}, {"a": 2}, {"b": 1}, {"a": None, "b": 1}]
    two = 2.0 if 2.5 in schema.get("enum", ()) else 2
    agrees(schema, dumped([*objects, 1, two, 2.5, True, "1", "a", "ab", None]))


@pytest.mark.extended
def test_a_wide_recursion_says_that_it_is_shallower():
    sides = {name: {"anyOf": [{"$ref": "#"}, NULL]} for name in "abcdefghij"}
    with pytest.warns(UserWarning, match="nests 2 deep"):
        assert admits({"properties": sides}, '{"a": {"j": {}}}')


def test_very_long_strings_still_build():
    schema = {"type": "string", "minLength": 1, "maxLength": 2500}
    assert [admits(schema, json.dumps("\n" * n)) for n in (2500, 2501)] == [True, False]
    validate(next(finished_texts(json_pattern(schema), 1)), schema)


@pytest.mark.parametrize("needed", list(product([False, True], repeat=3)))
def test_any_valid_choice_of_properties_can_be_written(needed):
    required = [name for name, is_needed in zip("abc", needed) if is_needed]
    schema = {"properties": {name: {"type": "null"} for name in "abc"}, "required": required}
    for names in (names for n in range(4) for names in combinations("abc", n)):
        for separators in [(",", ":"), (", ", ": ")]:
            text = json.dumps(dict.fromkeys(names), separators=separators)
            assert admits(schema, text) == (set(required) <= set(names))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.text() | st.integers(-(10**14), 10**14) | st.floats(1e-9, 1e9) | st.none()))
def test_what_json_writes_matches(values):
    assert admits({"type": "array"}, json.dumps(values, ensure_ascii=False))


@pytest.mark.parametrize(
    "text", ["[  ]", " []", "[1,]", "[01]", "[1.]", "[1e999]", '["\n"]', r'["\ud800"]', r'["\x"]']
)
def test_runs_of_white_space_and_what_would_not_load_cleanly_do_not_match(text):
    assert not admits({"type": "array"}, text)


def nested(depth):
    return {"prefixItems": [inner := nested(depth - 1), inner]} if depth else NULL


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"properties": {"n": {"uniqueItems": True}}}, r"\['n'\] has 'uniqueItems'"),
        *(({keyword: {}}, repr(keyword)) for keyword in ("not", "if", "contains")),
        ({"type": "object", "minProperties": 2}, "'minProperties'"),
        ({"multipleOf": 7}, "'multipleOf'"),
        ({"oneOf": [{"type": "integer"}, {"type": "number"}]}, "'oneOf' whose options may overlap"),
        ({"pattern": r"(a)\1"}, r"\['pattern'\].*backreference"),
        ({"pattern": "a?^b"}, "after other text"),
        ({"max_length": 3}, "did you mean 'maxLength'"),
        ({"maxlength": 3}, "did you mean 'maxLength'"),
        ({"maxLength": -1}, "'maxLength'"),
        ({"$ref": "other.json#/a"}, "not in the schema"),
        ({"$ref": "#"}, "no value"),
        ({"required": ["a"], "additionalProperties": False}, "'a' in 'required'"),
        ({"required": "a"}, "'required'"),
        ({"type": "str"}, "'str' as its 'type'"),
        ({"type": []}, "'type'"),
        ({"enum": []}, "no value"),
        ({"enum": [float("nan")]}, "not JSON"),
        ({"enum": [{}], "required": ["a"]}, "no value"),
        ('{"type": "null"}', "must be a dict"),
        (nested(40), "too large"),
    ],
)
def test_a_schema_is_refused_with_the_reason(schema, message):
    with pytest.raises(ValueError, match=message):
        json_pattern(schema)


def test_a_schema_that_contains_itself_is_refused():
    schema = {}
    schema["items"] = schema
    with pytest.raises(ValueError, match="contains itself"):
        json_pattern(schema)
