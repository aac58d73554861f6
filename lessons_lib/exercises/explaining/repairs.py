"""Finds the faulty place by experiment: one small edit after which the check passes.

The learner is told the place, and never the edit.
"""

import ast
import inspect
import itertools
import textwrap
import warnings
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType

from lessons_lib._language import for_later
from lessons_lib.exercises.explaining.copies import working_copies
from lessons_lib.exercises.explaining.edits import small_edits
from lessons_lib.exercises.explaining.evidence import Evidence, Finding, finding
from lessons_lib.exercises.reading import outside_values, own_functions
from lessons_lib.exercises.running import OutOfMemory

MAX_EDITS = 600  # for all of an answer's functions together
# An edit could hand one to `in` or `list`, which run no lines that could be counted and stopped.
ENDLESS_ITERATORS = (itertools, itertools.count, itertools.cycle, itertools.repeat)
ONE_CHANGE = for_later(
    "Look at `{code}` in line {line}: one small change there makes every result right."
)


def faulty_place(evidence: Evidence) -> list[Finding]:
    if any(isinstance(trial.actual.error, OutOfMemory) for trial in evidence.wrong):
        return []  # an edit might take still more, and all in one line
    functions, edits_left = own_functions(evidence.answer), MAX_EDITS
    named = [value for function in functions for value in outside_values(function).values()]
    if any(value is endless for value in named for endless in ENDLESS_ITERATORS):
        return []
    for number, function in enumerate(functions):
        source, tree = _definition(function)
        if tree is None or (unedited := _compiled(tree)) is None:
            continue
        copies = working_copies(evidence.answer, codes={function: unedited})
        edited = partial(copies.__getitem__, 0)
        if evidence.is_cured_by(edited):  # the fault is not in this source
            return []
        for edit in itertools.islice(small_edits(tree), edits_left):
            edits_left -= 1
            with edit.applied():
                code = _compiled(tree)
            if code is None:
                continue
            copies[number].__code__ = code
            if evidence.is_cured_by(edited):
                words = (ast.get_source_segment(source, edit.place) or "").partition("\n")[0]
                line = function.__code__.co_firstlineno + edit.place.lineno - 1
                return [finding(edit.message or ONE_CHANGE, code=words, line=line)]
    return []


def _definition(function: FunctionType) -> tuple[str, ast.FunctionDef | None]:
    with suppress(OSError, SyntaxError, IndexError):  # no source, or a lambda inside a statement
        source = textwrap.dedent(inspect.getsource(function))
        tree = ast.parse(source).body[0]
        if isinstance(tree, ast.FunctionDef) and tree.name == function.__code__.co_name:
            return source, tree
    return "", None


def _compiled(tree: ast.FunctionDef) -> CodeType | None:
    """The function's code, got without running its `def`, its defaults or its decorators."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = compile(ast.Module([tree], []), "<experiment>", "exec")
    except (SyntaxError, ValueError):  # such as a `break` that was moved out of its loop
        return None
    codes = (constant for constant in module.co_consts if isinstance(constant, CodeType))
    return next(code for code in codes if code.co_name == tree.name)
