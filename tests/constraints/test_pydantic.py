"""`json_pattern` on Pydantic's classes, with Pydantic and jsonschema as the judges."""

import json
import re
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum
from ipaddress import IPv4Address, IPv6Address
from typing import Annotated, Any, Literal, NamedTuple
from uuid import UUID

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from lessons_lib.constraints import json_pattern
from tests.constraints.judging import admits, finished_texts, validate
from tools.benchmarks.orders import ORDER, Card, Cash, Line, Order, Size


class Level(IntEnum):
    LOW = 1
    HIGH = 20


class Point(NamedTuple):
    x: int
    y: bool = False


class Tree(BaseModel):
    left: "Tree | None" = None
    twigs: list["Tree"] = []


class Counts(BaseModel):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, int]
    a: bool = Field(True, json_schema_extra={"example": False, "x-unit": "kg"})


def field(kind, **limits):
    return Annotated[kind, Field(**limits)]


ZONED = st.just(UTC)
SMALL = st.integers(-(2**63), 2**64)
TEXT = st.text(max_size=4)
CENTS = {"max_digits": 5, "decimal_places": 2}
PAYMENT = field(Card | Cash, discriminator="kind")
FREE = st.recursive(
    st.none() | st.booleans() | SMALL | TEXT,
    lambda inner: st.lists(inner, max_size=1) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
).filter(lambda value: sum(map(json.dumps(value).count, "[{")) <= 3)
KINDS = {  # a type, and values of it
    "optional": (int | None, SMALL | st.none()),
    "enum": (Size | Level | Literal["pear"], st.sampled_from([*Size, *Level, "pear"])),
    "items": (field(list[Line], min_length=2, max_length=3), st.just(ORDER.lines)),
    "length": (field(str, min_length=2, max_length=4), st.text(min_size=2, max_size=4)),
    "union's bound": (field(int | float, gt=0), st.floats(1e-99, 1e99)),
    "date": (date, st.dates()),
    "dates": (
        field(date, gt=date(2019, 12, 31), le=date(2024, 2, 29)),
        st.dates(date(2020, 1, 1), date(2024, 2, 29)),
    ),
    "past": (pydantic.PastDatetime, st.just(datetime(1999, 1, 1, tzinfo=UTC))),
    "datetime": (datetime, st.datetimes(timezones=ZONED)),
    "naive": (pydantic.NaiveDatetime, st.datetimes()),
    "time": (time, st.times(timezones=ZONED)),
    "timedelta": (timedelta, st.timedeltas(timedelta(-999), timedelta(999))),
    "uuid": (tuple[UUID, pydantic.UUID4], st.tuples(st.uuids(), st.uuids(version=4))),
    "address": (
        IPv4Address | IPv6Address,
        st.ip_addresses().filter(lambda a: "ffff" not in str(a)),
    ),
    "url": (pydantic.HttpUrl, st.just("https://example.org:8080/a%20b?c=1#d")),
    "email": (pydantic.EmailStr, st.just("to.kki+jam@mail.example.org")),
    "short ones": (
        tuple[field(pydantic.EmailStr, max_length=20), field(pydantic.HttpUrl, max_length=30)],
        st.just(("to.kki@a.example.org", "https://example.org/a%20b?c#de")),
    ),
    "base64": (pydantic.Base64Bytes, st.sampled_from([b"", b"YQ==", b"YWI=", b"YWJj"])),
    "remark": (pydantic.SecretStr, TEXT),
    "decimal": (Decimal, st.decimals(-99, 99, places=3)),
    "money": (field(Decimal, gt=0, **CENTS), st.decimals("0.01", "999.99", places=2)),
    "pattern": (field(str, pattern=r"^[A-Z]\w+$", max_length=3), st.sampled_from(["A귤", "Bc_"])),
    "tuples": (tuple[Point, tuple[()], tuple[int, ...]], st.just((Point(1), (), (1, 2)))),
    "tagged": (list[PAYMENT], st.just([Cash(), Card(last_digits="0012")])),
    "int keys": (dict[int, bool], st.dictionaries(SMALL, st.booleans(), max_size=2)),
    "enum keys": (dict[Size, Level], st.just({Size.SMALL: Level.HIGH})),
    "keys' pattern": (dict[field(str, pattern="^a", max_length=2), int], st.just({"a\n": 1})),
    "extras": (Counts, st.just(Counts(b=1, aa=2))),
    "any": (Any, FREE),
    "recursion": (Tree, st.just(Tree(left=Tree(twigs=[Tree(), Tree(left=Tree())])))),
    "twenty fields": (Order, st.just(ORDER)),
}


@pytest.mark.parametrize("name", KINDS)
def test_every_finished_text_is_valid(name):
    adapter = TypeAdapter(KINDS[name][0])
    for text in finished_texts(json_pattern(adapter), 1 if name == "twenty fields" else 4):
        adapter.validate_json(text)
        # Pydantic calls these two by a format's name, though they do not keep to its RFC.
        validate(text, adapter.json_schema(), formats=name not in ("naive", "timedelta"))


@pytest.mark.parametrize("name", KINDS)
def test_what_pydantic_writes_is_admitted(name):
    kind, values = KINDS[name]
    adapter = TypeAdapter(kind)
    pattern = re.compile(json_pattern(adapter))

    @settings(max_examples=12, deadline=None, derandomize=True)
    @given(values)
    def admitted(value):
        text = adapter.dump_json(adapter.validate_python(value)).decode()
        assert pattern.fullmatch(text)
        assert pattern.fullmatch(json.dumps(json.loads(text), ensure_ascii=False))

    admitted()


def test_a_class_and_its_schema_give_one_pattern():
    assert json_pattern(Order) == json_pattern(Order.model_json_schema())


def test_a_name_that_stands_for_a_number_spells_one():
    adapter = TypeAdapter(dict[Level, bool])
    assert adapter.validate_json('{"20": true}') == {Level.HIGH: True}
    assert [admits(adapter, f'{{"{name}": true}}') for name in (20, 2)] == [True, False]


def test_a_tag_is_written_even_if_it_has_a_default():
    assert not admits(TypeAdapter(PAYMENT), '{"change": 1}')


def test_recursion_and_free_values_nest_four_deep():
    for depth, fits in [(4, True), (5, False)]:
        text = '{"left": ' * (depth - 1) + "{}" + "}" * (depth - 1)
        assert admits(Tree, text) == admits({"type": "object"}, text) == fits


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (set[int], "'uniqueItems'"),
        (re.Pattern, "'regex'"),
        (field(time, gt=time(9)), "'gt'"),
        (pydantic.InstanceOf[slice], "no JSON schema"),
    ],
)
def test_what_no_pattern_holds_is_refused_by_name(kind, message):
    with pytest.raises(ValueError, match=message):
        json_pattern(pydantic.create_model("Form", value=kind))


def test_a_plain_schema_needs_no_pydantic():
    program = "from lessons_lib.constraints import *; json_pattern({'type': 'object'})"
    blocked = "import sys; sys.modules['pydantic'] = None; "
    subprocess.run([sys.executable, "-c", blocked + program], check=True)
