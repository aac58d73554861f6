"""The numbers between two bounds, digit by digit."""

import math
from decimal import Decimal
from fractions import Fraction

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._json.keywords import Schema
from lessons_lib.constraints._json.pieces import either, times

DIGITS = 20  # on each side of the point: enough for 64 bits, and for the way Python writes a float
MAX_MULTIPLES = 1000
BOUNDS = {"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"}
INTEGER = f"-?(?:0|[1-9][0-9]{{0,{DIGITS - 1}}})"
NUMBER = INTEGER + rf"(?:\.[0-9]{{1,{DIGITS}}})?(?:[eE][+-]?[0-9]{{1,2}})?"
EXPONENTS = [range(-99, -4), range(15, 100)]  # within bounds, only a tiny or a huge number has one


def number(schema: Schema, where: str, *, whole: bool) -> str | None:
    if not {*BOUNDS, "multipleOf"} & schema.keys():
        return INTEGER if whole else NUMBER
    low, high = _bound(schema, "minimum", -1, whole), _bound(schema, "maximum", 1, whole)
    # With no bound on one side, there is still room beyond the other bound.
    farthest = max([Fraction(10**DIGITS - 1), *(10 * abs(end) for end in (low, high) if end)])
    if not whole:  # a float beyond this has an exponent; its multiples would be inexact
        farthest = Fraction(10**15 if "multipleOf" in schema else 10**DIGITS - 1)
    least, most = -farthest if low is None else low, farthest if high is None else high
    least, most = max(least, -farthest), min(most, farthest)
    if "multipleOf" in schema:
        return _multiples(schema["multipleOf"], least, most, where, whole)
    if whole:
        return signed(least, most, 0)
    huge = Fraction(10**100)
    low, high = -huge if low is None else low, huge if high is None else high
    negative = _with_exponent(-high, -low)
    return either(
        [signed(least, most, DIGITS), _with_exponent(low, high), negative and "-" + negative]
    )


def _bound(schema: Schema, keyword: str, outward: int, whole: bool) -> Fraction | None:
    """The outermost valid value. Exclusive bounds go, since 0.99999999999999999 is read as 1."""
    found = []
    for name in {keyword, "exclusive" + keyword.title()} & schema.keys():
        bound, is_open = outward * schema[name], name != keyword
        if whole:
            found.append(Fraction(math.ceil(bound) - 1 if is_open else math.floor(bound)))
            continue
        nearest = float(max(-1e308, min(bound, 1e308)))
        if nearest > bound or (is_open and nearest == bound):
            nearest = math.nextafter(nearest, -math.inf)
        found.append(Fraction(Decimal(repr(nearest))))
        if abs(nearest) > 2**53:  # written with no point, it is compared exactly
            found.append(Fraction(nearest))
    return outward * min(found) if found else None


def signed(low: Fraction, high: Fraction, places: int) -> str | None:
    """The numbers from `low` to `high`, with at most `places` digits after the point."""
    least, most = math.ceil(low * 10**places), math.floor(high * 10**places)
    negative = _unsigned(max(-most, 1), -least, places)
    return either([_unsigned(max(least, 0), most, places), negative and "-" + negative])


def _unsigned(low: int, high: int, places: int) -> str | None:
    """`low` and `high` count units of the last place."""
    if low > high:
        return None
    first, last = (str(end).zfill(places + 1) for end in (low, high))
    if len(first) == len(last):
        return _digits(first, last, len(first) - places)
    shortest, longest = len(first) - places, len(last) - places
    between = f"[1-9][0-9]{times(shortest, longest - 2)}{_any_fraction(places)}"
    return either(
        [
            _digits(first, "9" * len(first), shortest),
            between if longest - shortest > 1 else None,
            _digits("1".ljust(len(last), "0"), last, longest),
        ]
    )


def _any_fraction(places: int) -> str:
    return rf"(?:\.[0-9]{times(1, places)})?" if places else ""


def _digits(low: str, high: str, point: int) -> str:
    """The strings of digits from `low` to `high`, which are equally long.

    The point comes after `point` of them. Zeros at the end of a fraction may be left off.
    """
    from_zero = not low.strip("0")
    if not low:
        return ""
    if from_zero and not high.strip("9"):
        if point < 0:
            return f"[0-9]{times(0, len(low))}"
        return (f"[0-9]{times(point, point)}" if point else "") + _any_fraction(len(low) - point)
    if point < 0 and not high.strip("0"):
        return f"0{times(0, len(low))}"
    first, last = int(low[0]), int(high[0])
    zeros, nines = "0" * (len(low) - 1), "9" * (len(low) - 1)
    alike: dict[tuple[str, str], list[int]] = {}  # first digits, by the bounds on what follows
    for digit in range(first, last + 1):
        rest = low[1:] if digit == first else zeros, high[1:] if digit == last else nines
        alike.setdefault(rest, []).append(digit)
    pattern = either(
        (f"[{each[0]}-{each[-1]}]" if each[1:] else str(each[0])) + _digits(*rest, point - 1)
        for rest, each in alike.items()
    )
    pattern = rf"\.{pattern}" if point == 0 else f"{pattern}"
    return f"(?:{pattern})?" if point <= 0 and from_zero else pattern


def _with_exponent(low: Fraction, high: Fraction) -> str | None:
    """The positive numbers from `low` to `high` that are written like 1.5e-07."""
    options = []
    for exponents in EXPONENTS:
        alike: dict[tuple[int, int], list[int]] = {}  # exponents, by the bounds on the digits
        for exponent in exponents:
            unit = Fraction(10) ** (exponent - DIGITS)
            least = max(math.ceil(low / unit), 10**DIGITS)
            most = min(math.floor(high / unit), 10 ** (DIGITS + 1) - 1)
            if least <= most:
                alike.setdefault((least, most), []).append(abs(exponent))
        sign = "-0?" if exponents[0] < 0 else r"\+?"
        options += [
            f"{_unsigned(*digits, DIGITS)}[eE]{sign}{_unsigned(min(each), max(each), 0)}"
            for digits, each in alike.items()
        ]
    return either(options)


def _multiples(given: float, low: Fraction, high: Fraction, where: str, whole: bool) -> str | None:
    step = Fraction(given)
    if step == Fraction(str(given)):  # 0.1 is not, and validators disagree on its multiples
        step = Fraction(step.numerator) if whole else step
        zeros = "" if whole else r"(?:\.0)?"
        first, last = math.ceil(low / step), math.floor(high / step)
        for width in range(1, 4):
            if step.denominator == 1 and 10**width % step == 0:  # the last digits decide
                ends = range(0, 10**width, int(step))
                ending = either(
                    [*map(str, ends), f"[0-9]+{either(str(n).zfill(width) for n in ends)}"]
                )
                within = signed(low, high, 0)
                return within and f"(?=-?{ending}(?![0-9])){within}{zeros}"
        if last - first <= MAX_MULTIPLES:
            return either(
                f"{n}{zeros}" if n.denominator == 1 else str(float(n)).replace(".", r"\.")
                for n in (step * count for count in range(first, last + 1))
            )
    message = for_later(
        "{where} has 'multipleOf' {step}; it must divide 1,000, or else be exact in binary and "
        "have at most 1,000 multiples between a 'minimum' and a 'maximum'"
    )
    raise ValueError(tr(message, where=where, step=given))
