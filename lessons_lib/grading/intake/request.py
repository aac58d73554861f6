"""What to grade, and how."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from lessons_lib._checks import whole_number

DEFAULT_TIMEOUT = 30
DEFAULT_SEED = 1  # the visible check uses 0


@dataclass(frozen=True)
class Request:
    submissions: Path
    out: Path
    roster: Path | None = None
    assignment: str | None = None
    timeout: int = DEFAULT_TIMEOUT
    seed: int | None = None  # None for the one that each assignment remembers
    again: bool = False
    sandbox: bool = True
    encoding: str | None = None  # the roster's
    course: Path | None = None  # the folder of the instructor's own assignments

    def __post_init__(self) -> None:
        whole_number("timeout", self.timeout, at_least=1)
        whole_number("seed", self.seed or 0, at_least=0)
        if not self.submissions.is_dir() and not self.submissions.is_file():
            raise NotADirectoryError(
                "submissions must be a folder with a folder for each student, or an LMS's archive, "
                f"but there is no {self.submissions}"
            )
        check_out(self.out)
        need_the_extra()


def check_out(out: Path) -> None:
    if out.is_dir():
        raise IsADirectoryError(f"out must be a file such as grades.csv, but {out} is a folder")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods", ".ipynb", ".zip", ".sqlite"):
        raise ValueError(f"out must be a CSV file such as grades.csv, not {out}")


def need_the_extra() -> None:
    for name in ("cloudpickle", "latex2mathml", "mistune", "openpyxl"):
        if find_spec(name) is None:
            raise OSError(
                f'grading needs {name}: in the course\'s folder, run pip install ".[instructor]"'
            )
