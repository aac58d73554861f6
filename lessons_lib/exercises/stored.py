"""Checks that a handout carries with it: inputs and their results, in place of a solution."""

import base64
import builtins
import inspect
import json
import zlib
from collections.abc import Iterable
from typing import Any

from lessons_lib._language import tr
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.exercise import ADDED, Answer, Case, Exercise
from lessons_lib.exercises.portable import packed, unpacked
from lessons_lib.exercises.running import run

__all__ = ["load_checks"]

VERSION = 1  # a later release must still load this one


def load_checks(stored: str) -> None:
    """Let `check` and `hint` know the exercises of an instructor's own assignment.

    `lessons homework release` writes the call, and its argument, into the handout.
    """
    try:
        content = json.loads(zlib.decompress(base64.b64decode(stored)))
    except (ValueError, TypeError, zlib.error):
        message = tr("stored is damaged: take this cell from a fresh copy of the notebook")
        raise ValueError(message) from None
    if content["version"] > VERSION:
        raise ValueError(tr("this notebook needs a later release of the course; upgrade it"))
    ADDED.update({each["id"]: _exercise(each) for each in content["exercises"]})


def store(exercises: Iterable[tuple[Exercise, list[Case]]]) -> str:
    """What `load_checks` takes. It holds each exercise's results on those cases, and no code."""
    content = [
        {
            "id": exercise.id,
            "parameters": exercise.parameters,
            "may_change": list(exercise.may_change),
            "hints": list(exercise.hints),
            "cases": packed(cases),
            "results": _results(exercise, exercise.solution, cases),
            "mistakes": [
                [_results(exercise, f, cases), text] for f, text in exercise.mistakes.items()
            ],
        }
        for exercise, cases in exercises
    ]
    text = json.dumps({"version": VERSION, "exercises": content})
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def key_of(case: Case) -> str:
    return repr(packed(plain(case)))


def _results(exercise: Exercise, function: Answer, cases: list[Case]) -> list[dict[str, Any]]:
    outcomes = (run(exercise, function, case, trusted=True) for case in cases)
    return [
        {"value": packed(each.value)}
        if each.error is None
        else {
            "raises": next(
                k for k in type(each.error).__mro__ if k.__module__ == "builtins"
            ).__name__
        }
        for each in outcomes
    ]


def _exercise(stored: dict[str, Any]) -> Exercise:
    cases = unpacked(stored["cases"])
    places = {key_of(case): place for place, case in enumerate(cases)}
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD

    def replaying(results: list[dict[str, Any]]) -> Answer:
        def look_up(*case: Any) -> Any:
            result = results[places[key_of(case)]]
            if "raises" in result:  # BaseException is what a mistake that never ends was stopped by
                error = getattr(builtins, result["raises"].replace("BaseException", "RuntimeError"))
                raise error.__new__(error)
            return unpacked(result["value"])

        names = [inspect.Parameter(name, kind) for name in stored["parameters"]]
        vars(look_up)["__signature__"] = inspect.Signature(names)
        return look_up

    return Exercise(
        id=stored["id"],
        solution=replaying(stored["results"]),
        examples=cases,
        hints=stored["hints"],
        mistakes={replaying(results): text for results, text in stored["mistakes"]},
        may_change=stored["may_change"],
        allows=lambda *case: key_of(case) in places,
    )
