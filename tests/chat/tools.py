"""Functions to offer as tools, with every kind of hint and docstring that transformers reads."""

from enum import Enum
from typing import Any, Literal, Optional


def weather(city: str, unit: Literal["c", "f"] = "c", days: list[int] | None = None) -> float:
    """The temperature in a city.

    Args:
        city: Its name, such as 서울.
        unit (str): The scale.
        days: Which days,
            note: today is 0.

    Returns:
        Degrees.
    """


class Size(Enum):
    SMALL = "small"
    HUGE = 9


class Shop:
    def order(self, drink: str, size: Size, *, at: tuple[int, float], extras: dict[str, bool]):
        """Order a drink.

        It may take a while.

        Args:
            drink: What to drink (Choices: ["tea", " coffee "])

            size:
                How much.
            at: A place.
            extras: Milk, and so on.
        Raises:
            KeyError: there is none.
        """


def mixed(
    a: "int | str | None",
    b: list[str] | int,
    c: Any,
    d: list | tuple,
    e: Optional[dict],  # noqa: UP045
    f: Size | str = "",
) -> set[int]:
    """Mix.

    Args:
      a: One.
      b: Two.
      c: Three.
      d: Four.
      e: Five.
      f: Six.
    """


def now() -> None:
    """The time."""


FUNCTIONS = [weather, Shop().order, Shop.order, mixed, now]
