"""Findings and problems, as the student reads them."""

from lessons_lib._language import for_later, tr
from lessons_lib.grading.results import Finding, Note, Problem, Trouble

# A finding that is not here is told by the exercise's problems, or is nothing to the student.
_NOTES = {
    Finding.MISSING: for_later("No notebook for this assignment was found."),
    Finding.CORRUPT: for_later("The file {where} could not be read as a notebook."),
    Finding.UNRECOGNISED: for_later("The file {where} is not this assignment's notebook."),
    Finding.COPIES: for_later("You handed in {detail} copies. The best was graded: {where}."),
    Finding.STRAY: for_later("The file {where} is another assignment's, and was not graded."),
    Finding.LATE: for_later("This work was handed in late."),
    Finding.NOT_GRADED: for_later(
        "The grader failed on this notebook, through no fault of yours. Tell your instructor."
    ),
    Finding.NOT_STARTED: for_later("The notebook is the blank template. Did you save it?"),
    Finding.ANSWER_DELETED: for_later("The answer cell {where} is missing from your notebook."),
    Finding.TEST_DELETED: for_later("The check cell {where} was missing. That costs no points."),
    Finding.TEST_EDITED: for_later("You changed the check cell {where}. That costs no points."),
    Finding.GIVEN_EDITED: for_later("You changed the given cell {where}. That costs no points."),
    Finding.ELSEWHERE: for_later("Your function was found in cell {cell}, and graded from there."),
    Finding.FLOOD: for_later("Your code prints a great deal. That costs no points."),
    Finding.LINE_SKIPPED: for_later("A line in cell {cell} was skipped. That costs no points."),
    Finding.ENVIRONMENT: for_later(
        "Your function needs a package or a file that the grading machine lacks, so it could not "
        "be tested. Your instructor has been told, and can give the points by hand."
    ),
    Finding.PASSED_THERE: for_later(
        "The check passed when you last ran it, but fails when the notebook is run afresh. "
        "Your instructor has been told."
    ),
    Finding.BORROWED: for_later(
        "Your answer calls {detail}, where the exercise asks for your own code. "
        "Your instructor decides whether it keeps its points."
    ),
    Finding.COPIED: for_later(
        "An answer reads the same as the published solution. No points were taken for that: "
        "your instructor decides."
    ),
}
# The details that are not a name or a number
REFERENCE, CHECKS = for_later("the reference solution"), for_later("the checks' own code")
_IN_A_CELL = {
    Trouble.ERROR: for_later("Cell {cell}, line {line} stopped with an error."),
    Trouble.ENVIRONMENT: for_later("Cell {cell}, line {line} cannot run on the grading machine."),
    Trouble.TIMEOUT: for_later(
        "Cell {cell}, line {line} ran out of time and was stopped. Look for a loop that never ends."
    ),
    Trouble.CRASH: for_later(
        "Cell {cell}, line {line} crashed Python. Look for code that exits, or that uses up the "
        "memory."
    ),
    Trouble.DISK: for_later("Cell {cell}, line {line} wrote too much to files, and was stopped."),
}
_IN_THE_TEST = {
    Trouble.ERROR: for_later("The test of your code stopped with an error."),
    Trouble.ENVIRONMENT: for_later("The test of your code cannot run on the grading machine."),
    Trouble.TIMEOUT: for_later(
        "The test of your code ran out of time and was stopped. Look for a loop that never ends."
    ),
    Trouble.CRASH: for_later(
        "The test of your code crashed Python. Look for code that exits, or that uses up the "
        "memory."
    ),
    Trouble.DISK: for_later("Your function wrote too much to files, and was stopped."),
}


def points(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


def describe_note(note: Note) -> str:
    detail = tr(note.detail) if note.detail in (REFERENCE, CHECKS) else note.detail
    return tr(_NOTES.get(note.finding, ""), where=note.where, detail=detail, cell=note.cell)


def problem_headline(problem: Problem) -> str:
    message = (_IN_A_CELL if problem.cell else _IN_THE_TEST)[problem.trouble]
    return tr(message, cell=problem.cell, line=problem.line)


def describe_problem(problem: Problem) -> str:
    return "\n  ".join(filter(None, [problem_headline(problem), problem.source, problem.error]))
