"""What the grader asks of the student's process, and what it hears back.

Requests are pickled. Replies are lines of JSON, which the student's code may have forged, so each
value is checked for its type and cut to size.
"""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from lessons_lib.exercises.exercise import Case
from lessons_lib.grading.results import Problem, Trouble

MAX_TEXT = 4_000  # characters
MAX_ITEMS = 20
Value = TypeVar("Value")


@dataclass(frozen=True)
class Step:
    """A cell to run."""

    source: str
    cell: int  # its place in the student's notebook
    stuck: list[int] = field(default_factory=list)  # the statements that hung or crashed before
    language: str = "en"
    inputs: dict[str, list[tuple[Case, int]]] | None = None  # of a test, with the steps for each
    explain: bool = False  # the inputs are ones that failed: say why


@dataclass
class Outcome:
    """What running one cell gave. A test fills in the rest."""

    problems: list[Problem] = field(default_factory=list)
    missing: dict[str, int] = field(default_factory=dict)  # a name that nothing defined: its line
    flooded: bool = False
    endless: bool = False  # stopped by a count of its steps or of its output

    results: dict[str, list[Any]] = field(default_factory=dict)  # by exercise, one for each input
    started: bool = True
    diagnosis: str = ""
    cause: str = ""
    facts: list[list[str]] = field(default_factory=list)
    borrowed: str = ""
    defined_in: int = 0  # the cell that holds the function

    passed: bool = False  # only the grader sets this


def read_outcome(reply: Any) -> Outcome:
    """Raises if `reply` is not in the form of an Outcome."""
    problems = [
        Problem(
            Trouble(each["trouble"]),
            checked(each["error"], str),
            checked(each["cell"], int),
            checked(each["line"], int),
            checked(each["source"], str),
        )
        for each in reply["problems"][:MAX_ITEMS]
    ]
    return Outcome(
        problems,
        missing={name: checked(line, int) for name, line in reply["missing"].items()},
        results={name: list(results) for name, results in reply["results"].items()},
        facts=[[checked(a, str), checked(b, str)] for a, b in reply["facts"][:MAX_ITEMS]],
        flooded=checked(reply["flooded"], bool),
        endless=checked(reply["endless"], bool),
        started=checked(reply["started"], bool),
        diagnosis=checked(reply["diagnosis"], str),
        cause=checked(reply["cause"], str),
        borrowed=checked(reply["borrowed"], str)[:200],
        defined_in=checked(reply["defined_in"], int),
    )


def checked(value: Any, kind: type[Value]) -> Value:
    if type(value) is not kind or (isinstance(value, int) and not 0 <= value < 10**9):
        raise TypeError(f"{kind.__name__} was expected")
    if isinstance(value, str):
        value = value[:MAX_TEXT].encode("utf-8", "backslashreplace").decode("utf-8")
    found: Value = value
    return found
