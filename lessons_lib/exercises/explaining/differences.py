"""Describes how a wrong result differs from the right one."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib._language import for_later
from lessons_lib.exercises.comparing import IN_ORDER, same
from lessons_lib.exercises.explaining.evidence import (
    ENOUGH,
    Evidence,
    Explanation,
    Finding,
    finding,
)
from lessons_lib.exercises.explaining.patterns import numbers_in, patterns
from lessons_lib.exercises.trials import Trial, holds
from lessons_lib.exercises.wording import briefly

EXACT_IN_A_FLOAT = 2**53


def wrong_form(evidence: Evidence, pattern: Explanation | None) -> Explanation | None:
    """A result that is of the wrong type or holds no number, on most of the failing inputs."""
    forms = {t: it for t in evidence.alike if (it := _form(t.expected.value, t.actual.value))}
    if 2 * len(forms) < len(evidence.alike):
        return None
    if pattern and pattern.trial in forms:
        return Explanation(pattern.trial, [forms[pattern.trial], *pattern.findings])
    trial = next(iter(forms))
    return Explanation(trial, [forms[trial]])


def steady_pattern(evidence: Evidence) -> Explanation | None:
    """One relation between the wrong and the right result that holds on every failing input.

    They must have several different right results: 0 in place of 1 fits a dozen relations.
    """
    first, *others = evidence.alike
    if len({briefly(trial.expected.value) for trial in evidence.alike}) < ENOUGH:
        return None
    numbers = (numbers_in(trial.actual.value) for trial in evidence.alike)
    if all(each is not None and each.size and not each.any() for each in numbers):
        return None  # all zeros, which anything small enough rounds to
    steady = set(patterns(evidence.exercise, first))
    for trial in others:
        steady = steady and steady.intersection(patterns(evidence.exercise, trial))
    if not steady:
        return None
    return Explanation(first, [min(steady, key=lambda ranked: (ranked[0], ranked[1].text))[1]])


def lost_digits(evidence: Evidence) -> list[Finding]:
    """Every failure is a whole number that is too long for a float, and right but for its end."""

    def is_rounded(right: Any, yours: Any) -> bool:
        is_long = type(right) is int and abs(right) > EXACT_IN_A_FLOAT
        return is_long and math.isclose(right, yours, rel_tol=1e-14)

    if not all(holds(is_rounded, t.expected.value, t.actual.value) for t in evidence.wrong):
        return []
    message = for_later(
        "You are right up to 2**53, and past it only in the first digits. A float holds about 16 "
        "digits: keep to Python's whole numbers, and divide with `//`."
    )
    return [finding(message)]


def in_detail(evidence: Evidence, trial: Trial) -> list[Finding]:
    """The plainest fact about the difference on one input."""
    expected, actual = trial.expected.value, trial.actual.value
    if form := _form(expected, actual):
        return [form]
    if evidence.exercise.accepts:  # the solution's result is only one of the right ones
        return []
    if evidence.exercise.agree not in IN_ORDER:  # order may not count
        is_flat = holds(lambda: (set(expected), set(actual)))
        return _members(expected, actual) if is_flat and isinstance(expected, list) else []
    return _detail(evidence.exercise.agree, expected, actual)


def bias(evidence: Evidence) -> list[Finding]:
    """For a single number: whether it always errs to one side."""
    pairs = [(trial.expected.value, trial.actual.value) for trial in evidence.alike]
    if len(pairs) < ENOUGH or not all(isinstance(x, int | float) for pair in pairs for x in pair):
        return []
    if all(yours > expected for expected, yours in pairs):
        return [finding(for_later("Whenever your result is wrong, it is too large."))]
    if all(yours < expected for expected, yours in pairs):
        return [finding(for_later("Whenever your result is wrong, it is too small."))]
    return []


def _form(expected: Any, actual: Any) -> Finding | None:
    if actual is None:
        return finding(
            for_later(
                "Here your function gives None, though there is a result. Follow this input to "
                "the `return` that it reaches, if it reaches one."
            )
        )
    if expected is None:
        message = for_later("Here the right result is None, but your function gives `{yours}`.")
        return finding(message, yours=briefly(actual))
    right, yours = numbers_in(expected), numbers_in(actual)
    if right is None or yours is None:
        if _of_one_type(expected, actual) or _type(expected) == _type(actual):
            return None
        message = for_later("Your result is of the type `{yours}`, where `{expected}` is wanted.")
        return finding(message, yours=_type(actual), expected=_type(expected))
    if right.ndim != yours.ndim and right.size and yours.size:
        return _shapes(right, yours)
    if np.isnan(yours).any() and not np.isnan(right).any():
        return finding(
            for_later(
                "Your result holds `nan`, which comes from such things as `0 / 0`, `inf / inf`, "
                "`inf - inf`, `0 * inf`, and the root or logarithm of a negative number."
            )
        )
    if np.isinf(yours).any() and not np.isinf(right).any():
        return finding(
            for_later(
                "Your result is infinite where the right one is not. Do you put an `inf` there, "
                "divide by 0, take its logarithm, or let a number overflow?"
            )
        )
    return None


def _shapes(right: Floats, yours: Floats) -> Finding:
    if not right.ndim:
        message = for_later("Your result has the shape {yours}, where a single number is wanted.")
    elif not yours.ndim:
        message = for_later("Your result is a single number, where the shape {expected} is wanted.")
    else:
        message = for_later("Your result has the shape {yours}, not {expected}.")
    return finding(message, yours=list(yours.shape), expected=list(right.shape))


def _of_one_type(expected: Any, actual: Any) -> bool:
    if isinstance(expected, int | float):
        return isinstance(actual, int | float)
    if isinstance(expected, dict) and isinstance(actual, dict):
        return _of_one_type(list(expected), list(actual)) and _of_one_type(
            list(expected.values()), list(actual.values())
        )
    if isinstance(expected, tuple) and isinstance(actual, tuple) and len(expected) == len(actual):
        return all(map(_of_one_type, expected, actual))
    if isinstance(expected, list | tuple | set) and isinstance(actual, list | tuple | set):
        kinds = {_type(item): item for item in expected}.values()
        return not kinds or all(any(_of_one_type(k, item) for k in kinds) for item in actual)
    return type(expected) is type(actual)


def _type(value: Any) -> str:
    name = "None" if value is None else type(value).__name__
    if not isinstance(value, list | tuple | set | dict) or not value:
        return name
    if isinstance(value, dict):
        return f"dict[{_either(value)}, {_either(value.values())}]"
    if isinstance(value, tuple) and len(value) <= ENOUGH:
        return f"tuple[{', '.join(map(_type, value))}]"
    return f"{name}[{_either(value)}]"


def _either(items: Any) -> str:
    return " | ".join(sorted({_type(item) for item in items}))


def _detail(
    agree: Callable[..., bool], expected: Any, actual: Any, path: str = "result"
) -> list[Finding]:
    if isinstance(expected, set):
        return _members(sorted(expected, key=repr), sorted(actual, key=repr))
    if isinstance(expected, dict):
        if expected.keys() != actual.keys():
            return _members(list(expected), list(actual))
        keys = list(expected)
    elif isinstance(expected, list | tuple | str | bytes) and not isinstance(actual, set):
        right, yours = numbers_in(expected), numbers_in(actual)
        if right is not None and yours is not None and right.shape[1:] != yours.shape[1:]:
            return [
                _shapes(right, yours)
                if right.size and yours.size
                else _length(expected, actual, path)
            ]
        if len(expected) != len(actual):
            return [_length(expected, actual, path)]
        is_an_inner_text = isinstance(expected, str | bytes) and path != "result"
        keys = [] if is_an_inner_text else list(range(len(expected)))
    else:
        keys = []
    wrong = [key for key in keys if not holds(agree, expected[key], actual[key])]
    if not wrong:
        return []
    inner, right_part, your_part = f"{path}[{wrong[0]!r}]", expected[wrong[0]], actual[wrong[0]]
    if _of_one_type(right_part, your_part) and (
        deeper := _detail(agree, right_part, your_part, inner)
    ):
        return deeper
    message = for_later("The first difference is at `{place}`: `{yours}`, not `{expected}`.")
    return [finding(message, place=inner, yours=briefly(your_part), expected=briefly(right_part))]


def _length(expected: Sequence[Any], actual: Sequence[Any], path: str) -> Finding:
    if (lacking := _left_over(expected, actual)) is not None:
        message = for_later("`{place}` lacks `{items}`, and is otherwise right.")
        return finding(message, place=path, items=briefly(lacking))
    if (extra := _left_over(actual, expected)) is not None:
        message = for_later("`{place}` has `{items}` too, and is otherwise right.")
        return finding(message, place=path, items=briefly(extra))
    message = for_later("`{place}` has a length of {yours}, not {expected}.")
    return finding(message, place=path, yours=len(actual), expected=len(expected))


def _left_over(longer: Sequence[Any], shorter: Sequence[Any]) -> Any:
    """What must be struck from `longer` to leave `shorter`, if that can be done."""
    matched, rest = 0, []
    for item in longer:
        if matched < len(shorter) and holds(same, item, shorter[matched]):
            matched += 1
        else:
            rest.append(item)
    if matched < len(shorter):
        return None
    if isinstance(longer, bytes):
        return bytes(rest)
    return "".join(rest) if isinstance(longer, str) else rest


def _members(expected: Sequence[Any], actual: Sequence[Any]) -> list[Finding]:
    right, yours = Counter(map(briefly, expected)), Counter(map(briefly, actual))
    groups = {
        for_later("Your result lacks `{items}`."): list(right - yours),
        for_later("Your result should not hold `{items}`."): [x for x in yours if x not in right],
        for_later("Your result repeats `{items}`."): [x for x in yours - right if x in right],
    }
    return [finding(text, items=", ".join(found[:5])) for text, found in groups.items() if found]
