"""Copies of a learner's functions to experiment on, which leave the notebook as it was."""

from collections.abc import Mapping
from types import CellType, CodeType, FunctionType
from typing import Any

from lessons_lib.exercises.exercise import Answer
from lessons_lib.exercises.limits import ORIGINAL
from lessons_lib.exercises.reading import default_values, function_of, outside_values, own_functions


def working_copies(
    answer: Answer,
    *,
    values: Mapping[str, Any] | None = None,
    codes: Mapping[FunctionType, CodeType] | None = None,
) -> list[FunctionType]:
    """A copy of each of `own_functions(answer)`. The copies call one another.

    `values` replaces variables from outside and defaults, by name. `codes` replaces bodies.
    """
    values, codes = values or {}, codes or {}
    functions = own_functions(answer)
    namespace = functions[0].__globals__ | {ORIGINAL: functions[0].__globals__}
    copies: dict[FunctionType | None, FunctionType] = {}
    for function in functions:
        code = codes.get(function, function.__code__)
        defaults = tuple(values.get(*named) for named in default_values(function).items())
        cells = tuple(CellType() for _ in code.co_freevars)
        copies[function] = FunctionType(code, namespace, function.__name__, defaults, cells)
        copies[function].__kwdefaults__ = function.__kwdefaults__
    for function in functions:
        outside = {
            name: values.get(name, copies.get(function_of(value), value))
            for name, value in outside_values(function).items()
        }
        namespace.update(outside)
        copy = copies[function]
        for name, cell in zip(copy.__code__.co_freevars, copy.__closure__ or ()):
            cell.cell_contents = outside.get(name)
    return list(copies.values())
