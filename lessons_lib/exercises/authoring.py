"""What an instructor calls in the master notebook of an assignment of their own."""

import dis
import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lessons_lib._language import tr
from lessons_lib.exercises.cases import CASES_PER_SIZE, drawn
from lessons_lib.exercises.comparing import plain
from lessons_lib.exercises.exercise import Answer, Case, Exercise, find_exercise
from lessons_lib.exercises.portable import packed, unpacked
from lessons_lib.exercises.running import EndlessLoop, Outcome, run
from lessons_lib.exercises.stored import key_of
from lessons_lib.exercises.trials import agree
from lessons_lib.exercises.wording import briefly, error_text

__all__ = ["exercise", "include"]


@dataclass(frozen=True, repr=False)
class Written:
    """An instructor's exercise. Its `examples` hold the hidden inputs too."""

    exercise: Exercise
    shown: list[Case]  # the inputs that the handout's check tries
    hidden: list[Case]

    def __repr__(self) -> str:
        return "✓ " + tr("Correct on all {count} inputs.", count=len(self.shown + self.hidden))


def exercise(
    solution: Answer,
    *,
    examples: Sequence[Any],
    hidden: Sequence[Any] = (),
    random_input: Callable[[np.random.Generator, int], Any] | None = None,
    hints: Sequence[str] = (),
    mistakes: Mapping[Answer, str] | None = None,
) -> Written:
    """Make `solution` an exercise. In the handout, a `check` takes the place of this call's cell.

    An input is the argument, or a tuple of several: numbers, texts, bytes, arrays, and lists,
    tuples, sets and dicts of them. The students' check tries `examples`, and grading adds `hidden`.
    `random_input(rng, size)`, with a size from 1 to 8, makes more of both. `mistakes` maps a wrong
    function to what its author is told. An answer must give the solution's results, to five digits,
    and raise what it raises.
    """
    if not inspect.isfunction(solution):
        raise ValueError(f"solution must be the function itself, not {briefly(solution)}")
    for name, items in {"examples": examples, "hidden": hidden, "hints": hints}.items():
        if not isinstance(items, list | tuple | range):
            raise ValueError(f"{name} must be a list, not {briefly(items)}")
    if not isinstance(mistakes := mistakes or {}, Mapping) or not all(map(callable, mistakes)):
        raise ValueError("mistakes must be a dict from each wrong function to its diagnosis")
    if not all(isinstance(text, str) for text in [*hints, *mistakes.values()]):
        raise ValueError("hints, and the diagnoses in mistakes, must be texts")
    if random_input is not None and not callable(random_input):
        raise ValueError(
            f"random_input must be a function of (rng, size), not {briefly(random_input)}"
        )

    def random_case(rng: np.random.Generator, size: int) -> Case:
        assert random_input is not None
        case = _case("random_input", solution, random_input(rng, size))
        _solved(made, case)  # also on the inputs that only a grader's seed draws
        return case

    shown = [_case("examples", solution, each) for each in examples]
    secret = [_case("hidden", solution, each) for each in hidden]
    made = Exercise(solution=solution, examples=shown + secret, hints=hints, mistakes=mistakes)
    made = replace(made, random_case=random_case if random_input else None)
    keys = set(map(key_of, shown))
    secret = [case for case in secret if key_of(case) not in keys]
    if not shown or not (secret or random_input):
        raise ValueError(
            "examples must hold an input, and hidden another (or give random_input): an answer "
            "could copy the results that the check shows"
        )
    keys |= set(map(key_of, secret))
    more = {key_of(case): case for case in drawn(made, 0, CASES_PER_SIZE)}
    shown += [case for key, case in more.items() if key not in keys]
    return Written(_checked(made, shown + secret), shown, secret)


def include(exercise_id: str) -> str:
    """Put one of the course's homework exercises here, such as "hw1.fewest_tokens"."""
    if not find_exercise(exercise_id).id.startswith("hw"):
        raise ValueError(f"exercise_id must be of the course's homework, not {exercise_id!r}")
    return exercise_id


def _case(name: str, solution: Answer, given: Any) -> Case:
    signature = inspect.signature(solution)
    several = len(signature.parameters) != 1 and isinstance(given, tuple)
    case: Case = given if several else (given,)
    try:
        signature.bind(*case)
    except TypeError:
        raise ValueError(
            f"{name} must give a tuple with the arguments of {solution.__name__}{signature}, "
            f"not {briefly(given)}"
        ) from None
    if not _is_data(case):
        raise ValueError(f"{name} must give plain data or arrays, not {briefly(given)}")
    stored: Case = unpacked(packed(case))  # as the handout will have it
    return stored


def _solved(made: Exercise, case: Case) -> Outcome:
    outcome = run(made, made.solution, case, trusted=True)
    call = f"{made.solution.__name__}({', '.join(briefly(plain(each)) for each in case)})"
    if isinstance(outcome.error, EndlessLoop):
        raise ValueError(f"{call} runs too long; give it a smaller input")
    if outcome.error is not None and not _is_meant(outcome.error, made.solution):
        raise ValueError(f"{call} fails with {error_text(outcome.error)}") from outcome.error
    if not _is_data(outcome.value):
        raise ValueError(f"{call} must give plain data or an array, not {briefly(outcome.value)}")
    return outcome


def _checked(made: Exercise, cases: list[Case]) -> Exercise:
    outcomes = [_solved(made, case) for case in cases]
    if all(each.value is None for each in outcomes):
        raise ValueError(f"{made.solution.__name__} must return a result on some input")
    for mistake, diagnosis in made.mistakes.items():
        theirs = (run(made, mistake, case, trusted=True) for case in cases)
        if all(agree(made, *pair) for pair in zip(outcomes, theirs)):
            raise ValueError(f"no input shows the mistake {diagnosis!r}; add one that does")
    changed = {name for each in outcomes for name, _ in each.changed}
    return replace(made, may_change=sorted(changed))


def _is_meant(error: BaseException, solution: Answer) -> bool:
    """Whether it came from a `raise` in the instructor's notebook."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    raised = dis.opname[frame.f_code.co_code[frame.f_lasti]] == "RAISE_VARARGS"
    is_stub = isinstance(error, NotImplementedError)
    return raised and frame.f_globals is solution.__globals__ and not is_stub


def _is_data(value: Any) -> bool:
    return "{'object': " not in repr(packed(value))
