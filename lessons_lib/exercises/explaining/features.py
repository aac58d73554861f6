"""Finds what the failing inputs share, and the passing ones lack."""

from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass
from itertools import permutations
from math import comb
from typing import Any

from lessons_lib._language import for_later, tr
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.explaining.evidence import ENOUGH, Evidence, Finding
from lessons_lib.exercises.trials import Trial, holds

BY_CHANCE = 0.02  # how often failures that fall at random may look as clear
# The share of the inputs with a feature that must fail. One that the exercise lists is a suspect.
LISTED_SHARE, OTHER_SHARE = 0.3, 0.9
COMMON_SHARE = 0.15  # that an answer is right on a few trivial inputs is not worth telling

OF_AN_ARGUMENT: dict[str, Callable[[Any], Any]] = {
    for_later("`{name}` is empty"): lambda value: len(value) == 0,
    for_later("`{name}` has a length of 1"): lambda value: len(value) == 1,
    for_later("`{name}` has a length of 2 or more"): lambda value: len(value) > 1,
    for_later("`{name}` is 0"): lambda value: value == 0,
    for_later("`{name}` is 1"): lambda value: value == 1,
    for_later("`{name}` is negative"): lambda value: value < 0,
    for_later("`{name}` is not a whole number"): lambda value: value % 1,
    for_later("something occurs twice in `{name}`"): lambda value: len(set(value)) < len(value),
    for_later("`{name}` holds a 0"): lambda value: isinstance(value, list) and 0 in value,
    for_later("`{name}` holds a negative number"): lambda value: min(value) < 0,
    for_later("`{name}` holds text beyond ASCII"): lambda value: not "".join(value).isascii(),
    for_later("`{name}` holds a capital"): lambda value: any(map(str.isupper, "".join(value))),
    for_later("`{name}` holds white space"): lambda value: any(map(str.isspace, "".join(value))),
}
OF_TWO_ARGUMENTS: dict[str, Callable[[float, float], bool]] = {
    for_later("`{first}` equals `{second}`"): lambda first, second: first == second,
    for_later("`{first}` is greater than `{second}`"): lambda first, second: first > second,
}


@dataclass(frozen=True)
class _Feature:
    message: str
    text: str
    trials: frozenset[Trial]
    share_needed: float


def shared_feature(evidence: Evidence) -> list[Finding]:
    failing = frozenset(evidence.alike)
    # A crash is set against all that did not crash so; a wrong result, against the right ones.
    crashed = evidence.alike[0].actual.error is not None
    others = frozenset(t for t in evidence.trials if t.right or (crashed and t not in failing))
    if len(others) < ENOUGH:
        return []
    pool = failing | others
    features = list(_features(evidence, pool))

    def is_telling(group: frozenset[Trial], share_needed: float) -> bool:
        return (
            failing <= group
            and (len(failing) >= ENOUGH or share_needed == LISTED_SHARE)
            and len(failing) >= share_needed * len(group)
            and comb(len(group), len(failing)) / comb(len(pool), len(failing)) <= BY_CHANCE
        )

    if found := [each for each in features if is_telling(each.trials, each.share_needed)]:
        best = min(found, key=lambda each: len(each.trials))
        text = tr("Among the inputs tried, this happens only when {feature}.", feature=best.text)
        return [Finding(text, best.message)]
    common = [each for each in features if len(each.trials) >= COMMON_SHARE * len(pool)]
    if found := [each for each in common if is_telling(pool - each.trials, OTHER_SHARE)]:
        best = max(found, key=lambda each: len(each.trials))
        text = tr("Among the inputs tried, this never happens when {feature}.", feature=best.text)
        return [Finding(text, best.message)]
    return []


def _features(evidence: Evidence, pool: frozenset[Trial]) -> Iterator[_Feature]:
    for message, test in evidence.exercise.features.items():
        having = frozenset(trial for trial in pool if holds(test, *trial.case))
        is_usual = 2 * len(having) > len(pool)  # then failures of any cause will tend to have it
        yield _Feature(message, tr(message), having, OTHER_SHARE if is_usual else LISTED_SHARE)

    columns = {
        name: {trial: plain(trial.case[place]) for trial in pool if place < len(trial.case)}
        for place, name in enumerate(evidence.exercise.parameters)
    }
    for message, test in OF_AN_ARGUMENT.items():
        for name, column in columns.items():
            having = frozenset(trial for trial, value in column.items() if holds(test, value))
            yield _Feature(message, tr(message, name=name), having, OTHER_SHARE)

    numbers = [n for n in columns if not any(isinstance(v, Sized) for v in columns[n].values())]
    for message, test in OF_TWO_ARGUMENTS.items():
        for first, second in permutations(numbers, 2):
            pairs = ((t, columns[first].get(t), columns[second].get(t)) for t in pool)
            having = frozenset(trial for trial, *values in pairs if holds(test, *values))
            yield _Feature(message, tr(message, first=first, second=second), having, OTHER_SHARE)
