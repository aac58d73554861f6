"""Answers that a model wrote from the statements alone, without sight of the checks.

They are model-labelled too. Each file in `blind_answers/` is a series of cells, with the heading
`# %% id | right`, or `# %% id | wrong | the fault | a sketch of an input that shows it`.
"""

import linecache
from pathlib import Path
from typing import NamedTuple

import pytest

from lessons_lib.exercises.exercise import find_exercise
from lessons_lib.exercises.judging import judge, passes


class Cell(NamedTuple):
    exercise_id: str
    fault: str  # empty for a right answer
    source: str

    def answer(self):
        """The function, with its source at hand, as in a notebook."""
        filename, namespace = f"<cell {hash(self)}>", {"__name__": "__main__"}
        lines = self.source.splitlines(keepends=True)
        linecache.cache[filename] = (len(self.source), None, lines, filename)
        exec(compile(self.source, filename, "exec"), namespace)
        return namespace[find_exercise(self.exercise_id).name]


def read_cells():
    for path in sorted(Path(__file__).with_name("blind_answers").glob("*.txt")):
        for text in path.read_text(encoding="utf-8").split("# %% ")[1:]:
            heading, _, source = text.partition("\n")
            exercise_id, label, *notes = heading.split(" | ")
            yield Cell(exercise_id, notes[0] if label == "wrong" else "", source)


CELLS = list(read_cells())
WRONG = {cell.fault: cell for cell in CELLS if cell.fault}


def name_of(cell):
    return f"{cell.exercise_id}: {cell.fault or 'right'}"


@pytest.mark.extended
@pytest.mark.parametrize("cell", CELLS, ids=name_of)
def test_the_right_answers_pass_and_the_wrong_ones_fail(cell):
    assert passes(find_exercise(cell.exercise_id), cell.answer()) == (not cell.fault)


@pytest.mark.extended
@pytest.mark.parametrize("cell", [cell for cell in CELLS if cell.fault], ids=name_of)
def test_each_wrong_answer_gets_a_diagnosis(cell):
    assert judge(cell.exercise_id, cell.answer()).diagnosis


@pytest.mark.extended
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("returns the error instead of raising it", "It needs `raise`"),
        ("rstrip removes more than the token", "`text.rstrip(best)`"),
        ("slices the bytes by the number of characters", "more than one byte"),
        ("takes a real U+FFFD for a broken character", "a real `\ufffd`"),
        ("counts in floats, which lose the last digits", "past it only in the first digits"),
        ("ravel is a copy for a transposed array, so the nudge never reaches the loss", "`a.T`"),
        ("a threshold keeps all tied tokens", "Exactly `k` survive"),
    ],
)
def test_the_diagnosis_points_at_the_fault(fault, said):
    cell = WRONG[fault]
    assert said in judge(cell.exercise_id, cell.answer()).diagnosis
