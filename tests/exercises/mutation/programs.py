"""A right answer with the helpers that it calls, as one syntax tree from which mutants are made."""

import ast
import copy
import inspect
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from lessons_lib.exercises import bank
from lessons_lib.exercises.exercise import neighbours
from tests.exercises.mutation.operators import replaced, slips

SOLUTIONS = Path(__file__).parents[3] / "notebooks" / "solutions"
LAMBDA = "solution"


@dataclass
class Program:
    label: str  # begins the name of each mutant
    entrance: str
    definitions: dict[str, ast.stmt]  # each after those that it uses
    namespace: dict
    spared: frozenset = frozenset()  # earlier exercises, which their own checks answer for

    def answer(self):
        source = "\n".join(map(ast.unparse, self.definitions.values()))
        namespace = dict(self.namespace)
        exec(f"from __future__ import annotations\n{source}", namespace)
        return namespace[self.entrance]

    def mutants(self):
        """Each mutant's name and function. A name quotes the change, and holds no line number."""
        seen = Counter()
        for name, definition in self.definitions.items():
            if name in self.spared:
                continue
            for owner, field, index, replacement, context in list(slips(definition)):
                with replaced(owner, field, index, replacement) as original:
                    after = _first_line(context or replacement)
                    try:
                        mutant = self.answer()
                    except Exception:  # it cannot even be defined
                        continue
                change = f"{self.label}{name}: {_first_line(context or original)} → {after}"
                seen[change] += 1
                yield change if seen[change] == 1 else f"{change} #{seen[change]}", mutant

    def calls_the_library(self):
        used = [self.namespace.get(name) for d in self.definitions.values() for name in _names(d)]
        return any(inspect.isfunction(each) and _is_library(each.__module__) for each in used)


def from_function(function, label=""):
    """Follows calls within the function's own module and within the bank."""
    program = Program(label, "", {}, {})
    program.entrance = _add_function(program, function)
    return program


def from_notebook(exercise_id):
    """The answer in the solution notebook, or None for an exercise that has no such notebook."""
    homework, _, name = exercise_id.partition(".")
    for path in SOLUTIONS.glob(f"{homework}_*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        last = next(i for i, s in enumerate(sources) if re.search(rf"^def {name}\(", s, re.M))
        tree = ast.parse("\n".join(sources[: last + 1]))
        others = frozenset(exercise.name for exercise in neighbours(exercise_id))
        program = Program("notebook ", name, {}, {}, spared=others)
        _add_name(program, name, _top_level(tree), {})
        used = {used for d in program.definitions.values() for used in _names(d)}
        for node in tree.body:
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            if is_import and used & {alias.asname or alias.name for alias in node.names}:
                exec(ast.unparse(node), program.namespace)
        return program
    return None


def _add_function(program, function):
    if isinstance(function, partial):
        inner = _add_function(program, function.func)
        program.namespace["_bind"] = lambda f: partial(f, *function.args, **function.keywords)
        program.definitions[LAMBDA] = ast.parse(f"{LAMBDA} = _bind({inner})").body[0]
        return LAMBDA
    tree = _parsed(inspect.getsourcefile(function))
    known = _top_level(tree)
    name = function.__name__
    if name == "<lambda>":
        name, line = LAMBDA, function.__code__.co_firstlineno
        found = next(n for n in ast.walk(tree) if isinstance(n, ast.Lambda) and n.lineno == line)
        known[name] = ast.parse(f"{name} = {ast.unparse(found)}").body[0]
    program.namespace = function.__globals__ | program.namespace
    _add_name(program, name, known, function.__globals__)
    return name


def _add_name(program, name, known, module):
    if name in program.definitions:
        return
    if name in known:
        definition = copy.deepcopy(known.pop(name))
        for used in _names(definition):
            _add_name(program, used, known, module)
        program.definitions[name] = definition
    elif _is_from_another_bank_file(name, module):
        _add_function(program, module[name])


def _is_from_another_bank_file(name, module):
    value = module.get(name)
    return (
        inspect.isfunction(value)
        and value.__name__ == name
        and value.__globals__ is not module
        and value.__module__.startswith(bank.__name__)
    )


def _names(definition):
    """The names that a definition reads and does not bind, outside its annotations."""
    if isinstance(definition, ast.FunctionDef):
        parts = [*definition.args.defaults, *definition.args.kw_defaults, *definition.body]
    else:
        parts = [definition.value]
    names = [n for part in parts if part for n in ast.walk(part) if isinstance(n, ast.Name)]
    bound = {n.id for n in names if isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in ast.walk(definition) if isinstance(n, ast.arg)}
    return [n.id for n in names if n.id not in bound]


def _top_level(tree):
    """A module's functions and constants, by name."""
    found = {}
    for node in tree.body:
        match node:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                found[name] = node
    return found


@cache
def _parsed(path):
    return ast.parse(Path(path).read_text(encoding="utf-8"))


def _first_line(node):
    return ast.unparse(node).strip().splitlines()[0] if ast.unparse(node) else ":"


def _is_library(module):
    return module.startswith("lessons_lib.") and not module.startswith("lessons_lib.exercises")
