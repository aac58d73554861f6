"""Tell whether two answers are one, whatever their variables' names and their idle statements."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

MIN_SHARE = 0.9  # of the answer that would be the original
MIN_PUBLIC = 30  # nodes of the syntax tree; anyone may write a shorter answer as the solution does
MIN_BETWEEN = 150  # over all that two students share; a class has many more pairs than students
MIN_BYTES = 120  # of a paragraph; not words, since Korean says the same in fewer
MAX_PARSED = 20_000  # characters

Shapes = Counter[tuple[str, ...]]  # how often each statement occurs, with its names left out


def shared_size(answer: str, original: str) -> int:
    """The size of what `answer` has of the functions in `original`, or 0 if it lacks a tenth.

    >>> shared_size("def f(a): pass; b = a + 1; return b", "def f(x): y = x + 1; return y")
    8
    """
    theirs = _shapes(original)
    size = _size(_shapes(answer) & theirs)
    return size if size >= MIN_SHARE * _size(theirs) else 0


def same_code(answer: str, solutions: list[str]) -> bool:
    return any(shared_size(answer, solution) >= MIN_PUBLIC for solution in solutions)


def same_prose(answer: str, others: list[str]) -> bool:
    """Whether `answer` holds a whole paragraph of one of the others."""
    words = " ".join(answer.split())
    return any(paragraph in words for other in others for paragraph in _paragraphs(other))


@lru_cache(maxsize=4096)  # each answer is compared with all of the class's
def _paragraphs(text: str) -> list[str]:
    paragraphs = (" ".join(part.split()) for part in text[:MAX_PARSED].split("\n\n"))
    return [each for each in paragraphs if len(each.encode(errors="replace")) >= MIN_BYTES]


@lru_cache(maxsize=4096)
def _shapes(source: str) -> Shapes:
    source = source[:MAX_PARSED]
    # A magic or a mistyped line makes the whole no Python, and must hide no function.
    blocks = [found[0] for found in re.finditer(r"^def .*(\n([ \t)#].*)?$)*", source, re.MULTILINE)]
    return _parsed(source) or sum(map(_parsed, blocks), Counter())


def _parsed(source: str) -> Shapes:
    shapes: Shapes = Counter()
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        nodes: list[ast.AST] = [ast.parse(source)]
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                shapes.update(_statements(node))
            else:
                nodes += ast.iter_child_nodes(node)
    return shapes


def _size(shapes: Shapes) -> int:
    return sum(len(shape) * count for shape, count in shapes.items())


def _statements(function: ast.FunctionDef) -> Iterator[tuple[str, ...]]:
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in ast.walk(function):
        if isinstance(node, ast.stmt) and not _is_idle(node, read):
            yield tuple(_words(node, own))


def _is_idle(statement: ast.stmt, read: set[str]) -> bool:
    match statement:
        case ast.Pass() | ast.Assert() | ast.Import() | ast.ImportFrom() | ast.FunctionDef():
            return True
        case ast.Expr(ast.Call(ast.Name("print")) | ast.Constant() | ast.Name()):
            return True
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name not in read
    return False


def _words(node: ast.AST, own: set[str]) -> Iterator[str]:
    """A word for each node of one statement, without the statements inside it."""
    match node:
        case ast.Name(name):
            yield name if name not in own and hasattr(builtins, name) else "name"
        case ast.Constant(value):
            yield repr(value) if not isinstance(value, int) else hex(value)
        case ast.Raise():  # the message is easily reworded
            yield "Raise"
        case ast.AnnAssign(target, _, ast.expr() as value):
            yield from _words(ast.Assign([target], value), own)
        case _:
            yield node.attr if isinstance(node, ast.Attribute) else type(node).__name__
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.stmt | ast.expr_context):
                    yield from _words(child, own)
