"""No small change to a right answer passes a check, unless it changes nothing.

Each exercise's reference solution is mutated, and so is its answer in the solution notebook. The
fixed inputs alone must catch each mutant, so that no seed can let one through.

`equivalent/` may hold a module for each folder of the bank, under the same name:
- `EQUIVALENT` is {exercise id: {the reason: [the names of the mutants that are still right]}}.
- A function named as an exercise is mutated too. A solution that leaves its work to the library
  needs one, which may be the library's plain function, imported under that name.
"""

import importlib
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from lessons_lib.exercises.cases import CASES_PER_SIZE, drawn, fixed_cases
from lessons_lib.exercises.exercise import all_exercises
from tests.exercises.mutation.programs import from_function, from_notebook
from tests.exercises.mutation.trying import Trial

FEWEST_BESIDE_THE_LIBRARY = 10  # mutants; with fewer, the library does the work
LISTED = {path.stem for path in (Path(__file__).parent / "equivalent").glob("*.py")}
BANKS = defaultdict(list)
for each in all_exercises().values():
    prefix = each.id.partition(".")[0]
    BANKS[f"lesson{prefix}" if prefix.isdigit() else prefix].append(each)


def list_for(bank_name):
    if bank_name not in LISTED:
        return SimpleNamespace(EQUIVALENT={})
    return importlib.import_module(f"tests.exercises.mutation.equivalent.{bank_name}")


def programs_for(exercise, listed):
    plain = getattr(listed, exercise.id.partition(".")[2], None)
    others = [from_notebook(exercise.id), plain and from_function(plain, "plain ")]
    return [from_function(exercise.solution), *filter(None, others)]


@pytest.mark.parametrize(
    ("bank_name", "exercise"),
    [pytest.param(name, e, id=f"{name}-{e.id}") for name, found in BANKS.items() for e in found],
)
@pytest.mark.extended
def test_every_mutant_fails_or_is_listed_as_equivalent(bank_name, exercise):
    listed = list_for(bank_name)
    reasons = listed.EQUIVALENT.get(exercise.id, {})
    equivalent = {name for names in reasons.values() for name in names}
    programs = programs_for(exercise, listed)
    examples = Trial(exercise, fixed_cases(exercise))
    random = Trial(exercise, drawn(exercise, 0, CASES_PER_SIZE))
    for program in programs:
        assert random.first_failure(program.answer()) is None, "unchanged, it must pass"

    mutants = dict(mutant for program in programs for mutant in program.mutants())
    survivors = [name for name, mutant in mutants.items() if not examples.first_failure(mutant)]
    problems = [f"stale entry: {name!r}" for name in sorted(equivalent.difference(survivors))]
    for name in survivors:
        if case := random.first_failure(mutants[name]):
            problems.append(f"no example catches {name!r}; this input does: {case!r:.300}")
        elif name not in equivalent:
            problems.append(f"survives: {name!r}")
    if not mutants or (
        len(mutants) < FEWEST_BESIDE_THE_LIBRARY and programs[-1].calls_the_library()
    ):
        problems.append(f"too little to mutate: write the answer out in equivalent/{bank_name}.py")
    if problems:
        pytest.fail("\n".join([f"{exercise.id}, {len(mutants)} mutants", *problems]), pytrace=False)


def test_every_list_belongs_to_a_bank_file_and_names_its_exercises():
    assert BANKS.keys() >= LISTED
    for name in LISTED:
        assert {exercise.id for exercise in BANKS[name]} >= list_for(name).EQUIVALENT.keys()
