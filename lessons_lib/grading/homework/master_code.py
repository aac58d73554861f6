"""Runs the code of an instructor's master notebook, and names the cell at fault."""

import ast
import io
import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from lessons_lib.exercises.authoring import Written, exercise, include

CALL = re.compile(r"\b(exercise|include)\(")


class MasterCode:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._names: dict[str, Any] = {
            "__name__": "__main__",
            "exercise": exercise,
            "include": include,
        }

    def run(self, source: str, cell: int) -> list[Written | str]:
        """What the cell's calls of `exercise` and `include` give. Magics and checks do not run."""
        file, calls = f"{self._path}, cell {cell}", []
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        blank_lines = "\n" * source[: len(source) - len(source.lstrip())].count("\n")
        tree = ast.parse(blank_lines + TransformerManager().transform_cell(source), file)
        with redirect_stdout(io.StringIO()):
            for statement in tree.body:
                words = ast.unparse(statement)
                if isinstance(statement, ast.Expr) and re.match(rf"(\w+\.)*{CALL.pattern}", words):
                    call = compile(ast.Expression(statement.value), file, "eval")
                    calls.append(eval(call, self._names))
                elif not re.match(r"(get_ipython|check|hint|hidden_test)\(", words):
                    exec(compile(ast.Module([statement], []), file, "exec"), self._names)
        return calls

    @contextmanager
    def blaming(self, cell: int) -> Iterator[None]:
        """Any error becomes a ValueError that names the master's line at fault, or `cell`."""
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb((error.__cause__ or error).__traceback__)
            spots = [(frame.f_code.co_filename, line) for frame, line in frames]
            if isinstance(error, SyntaxError):
                spots.append((error.filename or "", error.lineno or 0))
            ours = [f"{file}, line {n}" for file, n in spots if file.startswith(f"{self._path}, ")]
            place = ours[-1] if ours else f"{self._path}, cell {cell}"
            said = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
            raise ValueError(f"{place}: {said}") from None
