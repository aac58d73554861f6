"""What the grader asks of the student's process, and what it hears back.

Requests are pickled. Replies are lines of JSON, which the student's code may have forged, so each
value is checked for its type and cut to size.
"""

from dataclasses import dataclass, field
from numbers import Complex, Number, Real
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


def packed(value: Any) -> Any:
    """A result as JSON can hold it. Of an object that is not plain data, only the type's name goes.

    >>> unpacked(packed({(1, b"a"): [2**70, {0.5}, None]}))
    {(1, b'a'): [1180591620717411303424, {0.5}, None]}
    """
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**63 else {"int": hex(value)}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, list):
        return [packed(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[packed(key), packed(item)] for key, item in value.items()]}
    if isinstance(value, tuple | set | frozenset):
        return {"tuple" if isinstance(value, tuple) else "set": [packed(item) for item in value]}
    if isinstance(value, Complex) and not isinstance(value, Real):
        return {"complex": [float(value.real), float(value.imag)]}
    if isinstance(value, Number):  # a Fraction or a Decimal
        number: Any = value
        return packed(int(number) if number % 1 == 0 else float(number))
    return {"object": type(value).__name__}


@dataclass(frozen=True, eq=False)
class _Object:
    """Equal to nothing, whatever the original's `__eq__` said."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


def unpacked(value: Any) -> Any:
    match value:
        case list():
            return [unpacked(item) for item in value]
        case {"int": digits}:
            return int(digits, 16)
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"dict": pairs}:
            return {_hashable(key): unpacked(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(unpacked, items))
        case {"set": items}:
            return set(map(_hashable, items))
        case {"complex": [real, imaginary]}:
            return complex(real, imaginary)
        case dict():
            return _Object(checked(value["object"], str))
    return value


def _hashable(value: Any) -> Any:
    found = unpacked(value)
    return frozenset(found) if isinstance(found, set) else found
