"""An order of twenty ordinary fields, for the benchmark and the tests of `json_pattern`."""

from datetime import UTC, date, datetime, time
from enum import Enum
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


class Address(BaseModel):
    street: str = Field(min_length=1, max_length=100)
    city: str = "서울"
    postcode: str = Field(pattern=r"^\d{5}$")


class Card(BaseModel):
    kind: Literal["card"] = "card"
    last_digits: str = Field(pattern="^[0-9]+$", min_length=4, max_length=4)


class Cash(BaseModel):
    kind: Literal["cash"] = "cash"
    change: int | None = None


class Line(BaseModel):
    fruit: Literal["사과", "귤", "pear"]
    count: int = Field(ge=1, le=99)


class Order(BaseModel):
    id: UUID
    name: str = Field(min_length=1, max_length=50)
    handle: str = Field(pattern=r"^\w+$", max_length=20)
    note: str | None = Field(None, max_length=500)
    age: int = Field(ge=0, le=150)
    stars: int = Field(3, ge=1, le=5)
    price: float = Field(gt=0)
    discount: float = Field(0, ge=0, lt=1)
    paid: bool
    size: Size
    due: date
    placed: datetime
    opens: time | None = None
    address: Address
    lines: list[Line] = Field(min_length=1, max_length=10)
    tags: list[str] = []
    payment: Annotated[Card | Cash, Field(discriminator="kind")]
    place: tuple[float, float]
    stock: dict[str, int]
    extra: dict[str, Any] = {}


ORDER = Order(
    id=UUID(int=2**100),
    name="Rabbit 토끼",
    handle="토끼_1",
    note='Ring "twice"\n',
    age=3,
    price=1200.5,
    discount=0.15,
    paid=True,
    size=Size.LARGE,
    due=date(2028, 2, 29),
    placed=datetime(2028, 2, 27, 9, 30, tzinfo=UTC),
    address=Address(street="1 Orchard Lane", postcode="04524"),
    lines=[Line(fruit="귤", count=12), Line(fruit="pear", count=1)],
    tags=["gift"],
    payment=Cash(),
    place=(37.57, 126.98),
    stock={"귤": 40},
    extra={"gate": {"codes": [1, None]}},
)
