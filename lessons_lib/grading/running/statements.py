"""A cell as a list of statements, and what can be told about each without running it."""

import ast
import copy
import re
from typing import Any

_MEASURING = re.compile(r"\A(\s*)%%(time|timeit|capture|prun)\b.*")


def parse(source: str, filename: str, shell: Any) -> list[ast.stmt]:
    """The statements of a cell in IPython's dialect, with the cell's own line numbers."""
    try:
        tree = ast.parse(source, filename)
    except SyntaxError:
        source = _MEASURING.sub(r"\1", source)
        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
        tree = ast.parse("\n" * blank_lines + shell.transform_cell(source), filename)
    return [part for statement in tree.body for part in _one_import_each(statement)]


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    """In `import scipy, numpy`, the lack of one should not cost the other."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    parts = [copy.copy(statement) for _ in statement.names]
    for part, name in zip(parts, statement.names):
        part.names = [name]
    return list(parts)


def bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
    return names


def is_stub(function: ast.FunctionDef) -> bool:
    """Whether the body is as the template left it."""
    body = function.body[ast.get_docstring(function) is not None :]
    return all(
        isinstance(each, ast.Raise) and "NotImplementedError" in ast.unparse(each) for each in body
    )


def visible_check(statement: ast.stmt) -> tuple[str, str] | None:
    """For `check("hw1.name", given)` and for a hint, which earn nothing: ("name", "given")."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("check" | "hint"), [ast.Constant(str(exercise)), *rest])):
            given = rest[0].id if rest and isinstance(rest[0], ast.Name) else ""
            return exercise.partition(".")[2], given
    return None


def hidden_call(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    """For `hidden_test("hw1.name", f, may_use=[g])`: "hw1.name", and the expression `f, [g]`."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("hidden_test"), [ast.Constant(str(name)), answer], named)):
            may_use = next((each.value for each in named), ast.List([], ast.Load()))
            return name, ast.Tuple([answer, may_use], ast.Load())
    return None
