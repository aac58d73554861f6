"""Runs cells a statement at a time, so that a line that fails does not cost the ones below it."""

import __future__

import ast
import inspect
import linecache
import re
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from lessons_lib._language import use_language
from lessons_lib.exercises.showing import facts, headline
from lessons_lib.grading.results import Problem, Trouble
from lessons_lib.grading.running import screen, statements, trying
from lessons_lib.grading.running.messages import Outcome, Step

MAX_PROBLEMS = 5  # for each cell
MAX_MESSAGE = 1_000  # characters
_SHELL_MAGICS = ["!", "sx", "system", "script", "sh", "bash", "cmd", "python", "python3"]
_INSTALLERS = ["pip", "uv", "conda", "mamba", "micromamba"]
_LACKS = (ImportError, OSError, UsageError)  # a package, a file or a magic
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


class _Shell(InteractiveShell):
    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"  # `%matplotlib inline` has nowhere to draw


def make_shell() -> Any:
    """IPython, for magics and `display`, without the instructor's profile or history."""
    with tempfile.TemporaryDirectory() as folder:
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Any = _Shell.instance(config=config, ipython_dir=folder)
    # A leftover `!pip install` is no fault of the answer's, so it does nothing and costs nothing.
    shell.system = lambda *_, **__: None
    shell.getoutput = lambda *_, **__: SList()
    for kind, names in {"cell": _SHELL_MAGICS, "line": _INSTALLERS}.items():
        for name in names:
            shell.register_magic_function(lambda *_: None, kind, name)
    return shell


class Session:
    """One student's notebook. `tell` hears how far a cell has come, in case it never returns."""

    def __init__(self, shell: InteractiveShell, tell: Callable[..., None]) -> None:
        self._shell, self._tell = shell, tell
        self._names: dict[str, Any] = shell.user_ns
        self._names["exit"] = self._names["quit"] = sys.exit  # which fails its own line alone
        self._stubs: dict[str, Any] = {}
        self._lost: dict[str, Problem] = {}  # a name that a line failed to define, and why
        self._outcome = Outcome()
        self._sink = sys.stdout = sys.stderr = screen.Screen(self._flooded)

    def run(self, step: Step) -> Outcome:
        use_language(step.language)  # whichever an earlier cell chose
        outcome = self._outcome = Outcome()
        self._sink.size = 0
        filename = f"cell {step.cell}" if step.inputs is None else "the test"
        lines = [f"{line}\n" for line in step.source.split("\n")]
        linecache.cache[filename] = (len(step.source), None, lines, filename)
        try:
            parsed = statements.parse(step.source, filename, self._shell)
        except Exception as error:
            self._explain(error)
            return outcome
        for index, statement in enumerate(parsed):
            if index in step.stuck and isinstance(statement, _IMPORTS):
                source = ast.unparse(statement)
                why = Problem(Trouble.ENVIRONMENT, "", step.cell, statement.lineno, source)
                self._lost |= dict.fromkeys(statements.bound_names(statement), why)
            if _is_safe(statement, index, step.stuck) and self._is_wanted(statement):
                self._tell(statement=index, line=statement.lineno)
                if not self._execute(statement, filename, step) and step.inputs is not None:
                    outcome.results = {}
                    break
        return outcome

    def _is_wanted(self, statement: ast.stmt) -> bool:
        if checked := statements.visible_check(statement):
            name, given = checked
            # They wrote the function under a name of their own, and checked that.
            if given in self._names and self._names.get(name) is self._stubs.get(name):
                self._names[name] = self._names[given]
            return False
        if isinstance(statement, ast.FunctionDef) and statements.is_stub(statement):
            return statement.name not in self._names  # it must not undo an answer given above
        return True

    def _execute(self, statement: ast.stmt, filename: str, step: Step) -> bool:
        # Annotations are not evaluated, so `x: torch.Tensor` needs no torch.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        try:
            code = compile(ast.Module([statement], []), filename, "exec", flags)
            if step.inputs is not None and (call := statements.hidden_call(statement)):
                self._test(call[0], *eval(ast.unparse(call[1]), self._names), step=step)
            elif code.co_flags & inspect.CO_COROUTINE:  # a notebook may await outside a function
                self._shell.loop_runner(eval(code, self._names))
            else:
                exec(code, self._names)
        except screen.EndlessOutput:
            self._outcome.endless, self._sink.size = True, 0
            return False
        except BaseException as error:
            why = self._explain(error)
            self._lost |= dict.fromkeys(statements.bound_names(statement), why)
            return False
        if isinstance(statement, ast.FunctionDef) and statements.is_stub(statement):
            self._stubs[statement.name] = self._names[statement.name]
        return True

    def _explain(self, error: BaseException) -> Problem:
        """Note where `error` arose, or the earlier line that it follows from."""
        problem = _locate(error)
        if isinstance(error, NameError) and error.name:
            if earlier := self._lost.get(error.name) or self._lost.get("*"):
                problem = earlier
            else:
                self._outcome.missing[error.name] = problem.line
        if len(self._outcome.problems) < MAX_PROBLEMS and problem not in self._outcome.problems:
            self._outcome.problems.append(problem)
        return problem

    def _flooded(self) -> None:
        self._outcome.flooded = True
        self._tell(flooded=True)

    def _test(self, exercise_id: str, answer: Any, may_use: Any, *, step: Step) -> None:
        outcome, inputs = self._outcome, (step.inputs or {}).get(exercise_id, [])
        cases = [case for case, _ in inputs]
        with suppress(Exception):  # an answer can be any object
            outcome.defined_in = _cell_number(inspect.unwrap(answer).__code__.co_filename)
        if inputs and step.explain:
            self._diagnose(exercise_id, answer, cases)
        elif inputs:
            exercise = trying.unsolved(exercise_id)
            outcome.results[exercise_id] = trying.results_of(exercise, answer, inputs)
            if len(outcome.results[exercise_id]) == len(inputs):
                watch = trying.Watch(exercise, may_use, self._names)
                watch.run(answer, cases)
                outcome.flooded |= watch.printed.size > screen.FLOOD
                outcome.borrowed = outcome.borrowed or watch.borrowed

    def _diagnose(self, exercise_id: str, answer: Any, failed: list[Any]) -> None:
        outcome = self._outcome
        verdict, error = trying.diagnose(exercise_id, answer, failed)
        if error is not None:
            self._explain(error)
            verdict = replace(verdict, line="")  # the problem gives the cell as well
        outcome.started = verdict.status != "not started"
        outcome.endless |= verdict.status == "endless"
        if verdict.status not in ("correct", "not started"):
            outcome.diagnosis, outcome.cause = verdict.diagnosis or headline(verdict), verdict.cause
            outcome.facts = [list(fact) for fact in facts(verdict)]


def _is_safe(statement: ast.stmt, index: int, stuck: list[int]) -> bool:
    """Below a statement that hung, only run what an answer may need; below two, less still."""
    if not stuck or index < min(stuck):
        return True
    needed = (*_DEFINITIONS, *_IMPORTS, ast.Assign) if len(stuck) == 1 else _DEFINITIONS
    return index not in stuck and isinstance(statement, needed)


def _locate(error: BaseException) -> Problem:
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    message = ""
    with suppress(Exception):  # their own exception may fail to print
        message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
        message = error.msg
    message = f"{type(error).__name__}: {message}".removesuffix(": ")[:MAX_MESSAGE]
    filename, line = next((place for place in places[::-1] if _cell_number(place[0])), ("", 0))
    return Problem(
        Trouble.ENVIRONMENT if isinstance(error, _LACKS) else Trouble.ERROR,
        error=message.encode("utf-8", "backslashreplace").decode("utf-8"),
        cell=_cell_number(filename),
        line=line,
        source=linecache.getline(filename, line).strip()[:MAX_MESSAGE],
    )


def _cell_number(filename: str) -> int:
    found = re.fullmatch(r"cell (\d+)", filename)
    return int(found[1]) if found else 0
