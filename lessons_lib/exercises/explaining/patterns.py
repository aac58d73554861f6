"""Simple relations between a wrong result and the right one. On one input, any may be chance."""

from collections.abc import Callable, Iterator, Sized
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib._language import for_later
from lessons_lib.exercises.comparing import IN_ORDER, plain, same
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.explaining.evidence import Finding, finding
from lessons_lib.exercises.trials import Trial, holds

Relation = Callable[[Any, Any], Any]  # (right, yours)


def _close(first: Floats, second: Floats) -> bool:
    return bool(np.allclose(first, second, rtol=1e-5, atol=1e-9 * min(1, abs(first).max())))


def _in_order(items: Any) -> list[Any]:
    return sorted(items, key=lambda item: list(item) if isinstance(item, tuple) else item)


OF_ANYTHING: dict[str, Relation] = {
    for_later("You have the right result, inside one list or axis too many."): (
        lambda r, y: isinstance(y, list) and len(y) == 1 and same(r, y[0])
    ),
    for_later("Your pieces are right, but they are not joined."): (
        lambda r, y: isinstance(y, list | tuple) and r == type(r)().join(y)
    ),
    for_later("Your numbers add up to the right result, but you never add them up."): (
        lambda r, y: isinstance(y, list) and len(y) > 1 and same(r, sum(y))
    ),
    for_later("The right result is how many items yours has."): (
        lambda r, y: type(r) is int and r == len(y)
    ),
    for_later("You give how many items there are, and not the items."): (
        lambda r, y: type(y) is int and y == len(r)
    ),
    for_later("One part of your result is the right one. Return only that."): (
        lambda r, y: isinstance(y, tuple) and any(same(r, part) for part in y)
    ),
    for_later("You give one part of the right result. Return all the parts."): (
        lambda r, y: isinstance(r, tuple) and any(same(part, y) for part in r)
    ),
}
OF_SEQUENCES: dict[str, Relation] = {
    for_later("Your result is the right one, reversed."): lambda r, y: same(r, y[::-1]),
    for_later("Your rows and columns are swapped: the result is transposed."): (
        lambda r, y: same(r, plain(np.swapaxes(y, -1, -2)))
    ),
    for_later("Each item of your result is the right one, reversed."): (
        lambda r, y: isinstance(y, list | tuple) and same(r, [item[::-1] for item in y])
    ),
    for_later("Your result is right, but for the last item, which is missing."): (
        lambda r, y: same(r[:-1], y)
    ),
    for_later("Your result is right, but for the first item, which is missing."): (
        lambda r, y: same(r[1:], y)
    ),
    for_later("Your result is right, but for one item too many at the end."): (
        lambda r, y: same(r, y[:-1])
    ),
    for_later("Your result is right, but for one item too many at the start."): (
        lambda r, y: same(r, y[1:])
    ),
    for_later("Your result is empty where it should not be."): lambda r, y: len(y) == 0,
    for_later("Your result holds only the first of the right items."): lambda r, y: same(r[:1], y),
    for_later("Your result holds only the last of the right items."): lambda r, y: same(r[-1:], y),
    for_later("Your result has lost the items that repeat. Each occurrence counts."): (
        lambda r, y: len(y) < len(r) and len(set(y)) == len(y) and set(y) == set(r)
    ),
    for_later("Your result has the right items, but some of them too often."): (
        lambda r, y: len(y) > len(r) and set(y) == set(r)
    ),
    for_later("Your result begins rightly, but stops too early."): (
        lambda r, y: same(r[: len(y)], y)
    ),
    for_later("Your result begins rightly, but goes on for too long."): (
        lambda r, y: len(r) > 0 and same(r, y[: len(r)])
    ),
    for_later("Your result has the right items in another order."): (
        lambda r, y: same(_in_order(r), _in_order(y)) and not same(list(r), list(y))
    ),
    for_later("Your items stand one place too early."): (
        lambda r, y: len(r) > 1 and same(r[1:], y[:-1])
    ),
    for_later("Your items stand one place too late."): (
        lambda r, y: len(r) > 1 and same(r[:-1], y[1:])
    ),
    for_later("Your result has the right numbers in another shape."): (
        lambda r, y: np.shape(r) != np.shape(y) and _close(np.ravel(r), np.ravel(y))
    ),
    for_later("Your text differs from the right one only in its white space."): (
        lambda r, y: "".join(r.split()) == "".join(y.split())
    ),
    for_later("Your text differs from the right one only in its capitals."): (
        lambda r, y: r.lower() == y.lower()
    ),
}
OF_NUMBERS: dict[str, Relation] = {
    for_later("Your result has the wrong sign, and is otherwise right."): lambda r, y: _close(
        r, -y
    ),
    for_later("Your result is 1 minus the right one, or true where that is false."): (
        lambda r, y: (r.ndim or r % 1) and _close(r, 1 - y)
    ),
    for_later("Your result has lost its minus signs."): lambda r, y: _close(abs(r), y),
    for_later("Your result is 1 divided by the right one."): lambda r, y: _close(r, 1 / y),
    for_later("Your result is the square of the right one."): lambda r, y: _close(r**2, y),
    for_later("Your result is the square root of the right one."): lambda r, y: _close(r, y**2),
    for_later("Your result is the logarithm of the right one."): lambda r, y: _close(r, np.exp(y)),
    for_later("Your result is e to the power of the right one."): lambda r, y: _close(np.exp(r), y),
    for_later(
        "Your numbers have lost their fractions. Is there a `//`, an `int`, or an array of "
        "integers in which you store floats?"
    ): lambda r, y: _close(np.trunc(r), y) or _close(np.floor(r), y),
    for_later("Your numbers are rounded. Return them as they are."): (
        lambda r, y: any(np.array_equal(r.round(digits), y) for digits in range(6))
    ),
}
LOOSELY: dict[str, Relation] = {
    for_later("Your numbers are in the right proportions, but scaled wrongly."): (
        lambda r, y: (
            np.count_nonzero(r) > 1 and y.any() and _close(y, r * (y * r).sum() / (r * r).sum())
        )
    ),
    for_later("On each input, all your numbers are off by the same amount."): (
        lambda r, y: r.size > 1 and _close(y, r + (y - r).mean())
    ),
    for_later("Your numbers are close, but not close enough. Is a constant rounded or added?"): (
        lambda r, y: (
            (y % 1).any() and np.allclose(y, r, rtol=0.005, atol=1e-4 * min(1, abs(r).max()))
        )
    ),
}
PRECISE, LOOSE = 100, 200  # ranks, after those of the tables' own rows


def patterns(exercise: Exercise, trial: Trial) -> Iterator[tuple[int, Finding]]:
    """Each relation that holds, with a rank: the lower says more."""
    right, yours = trial.expected.value, trial.actual.value
    yield from _holding(OF_ANYTHING, right, yours, 0)
    for name, value in zip(exercise.parameters, trial.case):
        if holds(_is_looked_up, right, yours, plain(value)):
            message = for_later("You give what `{name}` holds at the right place, not the place.")
            yield 0, finding(message, name=name)
    if isinstance(right, dict) and isinstance(yours, dict) and right.keys() == yours.keys():
        right, yours = list(right.values()), [yours[key] for key in right]
    elif isinstance(right, list | tuple | str | bytes) and exercise.agree in IN_ORDER:
        yield from _holding(OF_SEQUENCES, right, yours, 0)
    right, yours = numbers_in(right), numbers_in(yours)
    if right is not None and yours is not None and right.shape == yours.shape and right.size:
        yield from _holding(OF_NUMBERS, right, yours, 0)
        with np.errstate(all="ignore"):
            amounts = list(_amounts(exercise, trial, right, yours))
        yield from ((PRECISE, found) for found in amounts)
        yield from _holding(LOOSELY, right, yours, LOOSE)


def numbers_in(value: Any) -> Floats | None:
    """`value` as an array, if it is a number or a regular table of them."""
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _is_looked_up(places: Any, items: Any, table: Any) -> bool:
    return same(table[places] if type(places) is int else [table[i] for i in places], items)


def _holding(
    relations: dict[str, Relation], right: Any, yours: Any, first_rank: int
) -> Iterator[tuple[int, Finding]]:
    for rank, (message, relation) in enumerate(relations.items(), first_rank):
        if holds(relation, right, yours):
            yield rank, finding(message)


def _amounts(exercise: Exercise, trial: Trial, right: Floats, yours: Floats) -> Iterator[Finding]:
    """Differences and factors that are a constant, an argument, or an argument's length."""
    at = np.argmax(abs(right))
    gap, factor = yours.flat[at] - right.flat[at], yours.flat[at] / right.flat[at]
    amounts: dict[str, Any] = {
        f"{x:.4g}": x for x in (abs(gap), factor if abs(factor) > 1 else 1 / factor)
    }
    for name, value in zip(exercise.parameters, trial.case):
        if isinstance(value, Sized):
            amounts[f"len({name})"] = len(value)
        elif isinstance(value, int | float):
            amounts[name] = value
    for name, amount in amounts.items():
        guesses = {
            for_later("Where your result is wrong, it is too large by `{amount}`."): right + amount,
            for_later("Where your result is wrong, it is too small by `{amount}`."): right - amount,
            for_later("Your result is the right one times `{amount}`."): right * amount,
            for_later("Your result is the right one divided by `{amount}`."): right / amount,
            for_later("Your result is the right one to the power of `{amount}`."): right**amount,
        }
        for message, guess in guesses.items():
            if yours.any() and np.isfinite(float(amount)) and _close(guess, yours):
                yield finding(message, amount=name)
