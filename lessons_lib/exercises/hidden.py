"""The call that makes a cell of a solution notebook a test that gives marks."""

from collections.abc import Iterable
from typing import Any

from lessons_lib._language import tr
from lessons_lib.exercises.judging import judge
from lessons_lib.exercises.showing import facts, headline

__all__ = ["hidden_test"]


def hidden_test(exercise_id: str, answer: Any, *, may_use: Iterable[Any] = ()) -> None:
    """Raise `AssertionError` unless `answer` is right, which tests the solution notebook itself.

    The grader reads this call and never runs it: it sends the student's function inputs drawn from
    its seed, and compares the results in its own process. It flags an answer that calls into
    lessons_lib, other than what is in `may_use` and the objects that the answer is given.
    """
    verdict = judge(exercise_id, answer, seed=1)
    if verdict.status == "not started":
        raise AssertionError(tr("Not started."))
    if verdict.status != "correct":
        raise AssertionError(as_text(verdict.diagnosis or headline(verdict), facts(verdict)))


def as_text(diagnosis: str, rows: Iterable[Iterable[str]]) -> str:
    """A diagnosis, and under it the failing input as (label, value)."""
    if not (pairs := [tuple(row) for row in rows]):
        return diagnosis
    width = max(len(name) for name, _ in pairs)
    table = "\n".join(f"  {name:<{width}}  {value}" for name, value in pairs)
    return "\n".join([diagnosis, "", tr("The smallest input that shows it:"), table])
