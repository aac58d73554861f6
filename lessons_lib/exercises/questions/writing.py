"""What questions share: drawing small things, and writing values in one way for every option."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import SupportsFloat, TypeVar

from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import Draw, require

T = TypeVar("T")
ANIMALS = ("ant", "bee", "cat", "dog", "elk", "fox", "hen", "owl", "pig", "yak")
LETTERS = "abcdeghkmnprstu"  # none that looks like a digit
WORDS = ("net", "nest", "not", "note", "one", "ten", "tent", "test", "ton", "tone", "set", "sent")


def between(rng: Generator, low: int, high: int) -> int:
    """A whole number, with both ends included."""
    return int(rng.integers(low, high + 1))


def pick(rng: Generator, items: Sequence[T]) -> T:
    return items[int(rng.integers(len(items)))]


def some(rng: Generator, items: Sequence[T], n: int) -> list[T]:
    """`n` of the items, none twice, in a random order."""
    return [items[i] for i in rng.permutation(len(items))[:n]]


def shares(rng: Generator, n: int, parts: int) -> list[float]:
    """`n` different multiples of 1 / `parts` that add up to 1, in a random order."""
    cuts = [0, *sorted(some(rng, range(1, parts), n - 1)), parts]
    found = [(cuts[i + 1] - cuts[i]) / parts for i in range(n)]
    require(len(set(found)) == n)
    return found


def number(value: SupportsFloat) -> str:
    """A number that is exact in four decimals, so that no answer rests on rounding.

    >>> number(0.1 + 0.2), number(-12000)
    ('0.3', '−12,000')
    """
    value = float(value)
    require(abs(value - round(value, 4)) < 1e-6)
    return f"{round(value, 4) + 0:,.4f}".rstrip("0").rstrip(".").replace("-", "−")


def fraction(value: float) -> str:
    """In lowest terms.

    >>> fraction(0.4 / 0.7)
    '4/7'
    """
    exact = Fraction(float(value)).limit_denominator(1000)
    require(abs(exact - value) < 1e-9)
    return str(exact).replace("-", "−")


def numbers(values: Iterable[float]) -> str:
    return ", ".join(map(number, values))


def vector(values: Iterable[float]) -> str:
    return f"({numbers(values)})"


def tokens(pieces: Iterable[object]) -> str:
    """Each piece as code, with its spaces in sight.

    >>> tokens(["a", " cat"])
    '`a` `␣cat`'
    """
    return " ".join(f"`{str(piece).replace(' ', '␣')}`" for piece in pieces)


def merges(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"`{left}`+`{right}`" for left, right in pairs)


def in_hex(data: bytes) -> str:
    return f"`{data.hex(' ').upper()}`"


def table(rows: Mapping[str, Iterable[object]]) -> str:
    """A table with a row for each label, to follow a paragraph. The first row is its head."""
    lines = [[label, *map(str, cells)] for label, cells in rows.items()]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def by_token(names: Iterable[str], label: str, values: Iterable[float]) -> str:
    """A table with a number for each token."""
    return table({tr("Token"): [tokens([name]) for name in names], label: map(number, values)})


def which_cause(rng: Generator, wording: str, right: str, results: Mapping[str, str]) -> Draw:
    """Show the result of one of four faults, at `wording`'s gap `{seen}`, and ask for its cause.

    `right` is the result with no fault. Any of the four may be the answer, so its form is no clue.
    """
    require(len({right, *results.values()}) == len(results) + 1)
    cause = pick(rng, list(results))
    return Draw(
        wording.replace("{seen}", results[cause]),
        cause,
        tr(
            "With no fault, the result is {right}. Work it out again with each fault in turn. "
            "Only this one gives {seen}.",
            right=right,
            seen=results[cause],
        ),
        {
            other: tr("With that fault, the result would be {result}.", result=result)
            for other, result in results.items()
            if other != cause
        },
    )
