"""Grade one student on one assignment."""

import inspect
import re
from dataclasses import replace

from lessons_lib._language import speaking, tr
from lessons_lib.exercises.hidden import as_text
from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.homework.cells import Cell
from lessons_lib.grading.homework.copying import same_code, same_prose
from lessons_lib.grading.homework.essays import written_answer
from lessons_lib.grading.homework.rebuild import Rebuilt, rebuild
from lessons_lib.grading.results import (
    Finding,
    Grade,
    Mark,
    Note,
    Problem,
    Trouble,
    WrittenAnswer,
    with_notes,
)
from lessons_lib.grading.running.answer_key import AnswerKey, keys_for
from lessons_lib.grading.running.execution import execute
from lessons_lib.grading.running.messages import Outcome
from lessons_lib.grading.running.wording import CHECKS, describe_problem
from lessons_lib.grading.running.worker import Settings

MAX_FEEDBACK = 4_000  # characters about one exercise
MAX_CODE = 20_000
MAX_PROBLEMS = 8
MAX_DETAIL = 80  # characters of a line or an error, in the status
_INTO_THE_CHECKS = re.compile(
    r"exercises(\.| import .*)(bank|exercise)\b|find_exercise|all_exercises"
)


def prepare(assignment: Assignment, seed: int) -> dict[str, dict[str, AnswerKey]]:
    """Work out the right results. Call it once before any thread grades."""
    return {test.id: keys_for(assignment, test, seed) for test in assignment.cells("test")}


def grade_notebook(
    student: str, cells: list[Cell], assignment: Assignment, settings: Settings
) -> Grade:
    """Run and mark the notebook that has `cells`. Several threads may call this at once."""
    language = assignment.language_of(cells)
    rebuilt = rebuild(assignment, cells)
    outcomes = execute(
        rebuilt.cells, prepare(assignment, settings.seed), replace(settings, language=language)
    )
    marks: list[Mark] = []
    notes = list(rebuilt.notes)
    own_cells: list[Cell] = []
    for cell in rebuilt.cells:
        if cell.role == "test":
            if outcomes[cell.id].passed and not _is_attempted(assignment, rebuilt, cell):
                outcomes[cell.id] = Outcome(started=False)
            with speaking(language):
                marks.append(_mark(assignment.title(cell), cell, own_cells, rebuilt, outcomes))
            found = _incidents(outcomes[cell.id])
            found += _about_the_answer(assignment, rebuilt, cell, outcomes[cell.id], marks[-1])
            notes += [replace(note, exercise=len(marks)) for note in found]
            own_cells = []
        elif cell.id in outcomes:
            where = "added cell" if cell.role == "added" else cell.id
            notes += [
                replace(note, where=where, cell=cell.number)
                for note in _incidents(outcomes[cell.id])
            ]
            own_cells += [cell] * (cell.role != "given")

    theirs = (cell for cell in rebuilt.cells if cell.role in ("answer", "added") and cell.is_code)
    flagged = any(note.finding == Finding.BORROWED for note in notes)
    if not flagged and any(_INTO_THE_CHECKS.search(cell.source) for cell in theirs):
        notes.append(Note(Finding.BORROWED, detail=CHECKS))
    answers = [written_answer(assignment, rebuilt, each) for each in assignment.cells("written")]
    for answer in answers:
        if same_prose(answer.text, assignment.solutions.get(answer.question, [])):
            notes.append(Note(Finding.COPIED, "written answer"))
    added = any(cell.role == "added" for cells in rebuilt.added.values() for cell in cells)
    if not (rebuilt.answered or added or any(each.score for each in marks)):
        notes += [Note(Finding.NOT_STARTED)] * all(not answer.text for answer in answers)
    grade = Grade(
        student,
        assignment.name,
        marks,
        written={answer.title: answer.text for answer in answers},
        written_max=assignment.points("written"),
        answers=answers,
        language=language,
        titles=assignment.titles_in(language),
    )
    return with_notes(grade, notes)


def ungraded(
    student: str, assignment: Assignment, notes: list[Note], language: str = "en"
) -> Grade:
    """Zero for every exercise, because no code could be run."""
    marks = [
        Mark(assignment.title(test), 0, test.points, started=False)
        for test in assignment.cells("test")
    ]
    answers = [
        WrittenAnswer(question.id, assignment.title(question), question.points)
        for question in assignment.cells("written")
    ]
    written_max = assignment.points("written")
    grade = Grade(
        student,
        assignment.name,
        marks,
        written_max=written_max,
        answers=answers,
        language=language,
        titles=assignment.titles_in(language),
    )
    return with_notes(grade, notes)


def _is_attempted(assignment: Assignment, rebuilt: Rebuilt, test: Cell) -> bool:
    """Whether they wrote anything that could be the function. A stub never earns a point."""
    if assignment.answer_for(test) is None:
        return True
    names = "|".join(re.escape(each.name) for each in assignment.exercises_of(test))
    named = re.compile(rf"""(?<![.\w"'])({names})\b(?!["'])|check\(.*\.({names})\b""")
    changed = [c for c in rebuilt.cells if c.role != "given" and c.id not in assignment.master]
    changed += [
        cell for key, cell in rebuilt.submitted.items() if not assignment.handed_out(key, cell)
    ]
    return any(named.search(cell.source) for cell in changed)


def _mark(
    title: str, test: Cell, own_cells: list[Cell], rebuilt: Rebuilt, outcomes: dict[str, Outcome]
) -> Mark:
    outcome = outcomes[test.id]
    if any(problem.trouble == Trouble.ENVIRONMENT for problem in outcome.problems):
        outcome = replace(outcome, diagnosis="", cause="", facts=[])  # not its fault
    code = [cell for cell in rebuilt.cells if cell.id in outcomes and cell.role != "test"]
    holding = [cell for cell in code if cell.number == outcome.defined_in != 0]
    shown = {cell.id: cell for cell in [*own_cells, *holding] if cell.role != "given"}.values()
    before = [problem for cell in shown for problem in outcomes[cell.id].problems]
    problems = list(dict.fromkeys([*before[-MAX_PROBLEMS:], *outcome.problems]))
    said = as_text(outcome.diagnosis, outcome.facts) if outcome.started else tr("Not started.")
    feedback = [said[:MAX_FEEDBACK], *map(describe_problem, problems)]
    return Mark(
        title,
        score=test.points if outcome.passed else 0,
        max_score=test.points,
        feedback="\n\n".join(filter(None, feedback)),
        code="\n\n".join(cell.source.strip("\n") for cell in shown).strip()[:MAX_CODE],
        flag=f"calls {outcome.borrowed}" if outcome.borrowed else "",
        diagnosis=outcome.diagnosis[:MAX_FEEDBACK],
        diagnosis_code=outcome.cause,
        started=outcome.started or bool(before),
        facts=outcome.facts,
        problems=problems,
    )


def _incidents(outcome: Outcome) -> list[Note]:
    troubles = {problem.trouble for problem in outcome.problems}
    happened = {
        Finding.TIMEOUT: outcome.endless or Trouble.TIMEOUT in troubles,
        Finding.KERNEL_DIED: Trouble.CRASH in troubles,
        Finding.FLOOD: outcome.flooded,
        Finding.FILLS_THE_DISK: Trouble.DISK in troubles,
    }
    return [Note(finding) for finding, applies in happened.items() if applies]


def _about_the_answer(
    assignment: Assignment, rebuilt: Rebuilt, test: Cell, outcome: Outcome, mark: Mark
) -> list[Note]:
    answer = assignment.answer_for(test)
    notes = _environment(outcome, mark, rebuilt.submitted.get(test.id))
    if outcome.borrowed:
        notes.append(Note(Finding.BORROWED, detail=outcome.borrowed))
    if answer is not None and outcome.started:
        notes += _whereabouts(assignment, rebuilt, answer, outcome.defined_in)
        solutions = [
            inspect.getsource(each.solution)
            for each in assignment.exercises_of(test)
            if each.id not in assignment.own
        ]
        solutions += assignment.solutions.get(answer.id, [])
        if not outcome.borrowed and same_code(mark.code, solutions):
            notes.append(Note(Finding.COPIED))
    return notes


def _environment(outcome: Outcome, mark: Mark, their_check: Cell | None) -> list[Note]:
    """Whether the grading machine, and not the answer, is why a line or a test failed."""
    causes = [each for each in outcome.problems if each.trouble == Trouble.ENVIRONMENT]
    if causes:
        return [Note(Finding.ENVIRONMENT, detail=_brief(causes[0]), cell=causes[0].cell)]
    if outcome.problems and their_check is not None and their_check.shows_correct:
        return [Note(Finding.PASSED_THERE)]
    skipped = [each for each in mark.problems if each.trouble == Trouble.ENVIRONMENT]
    return [Note(Finding.LINE_SKIPPED, detail=_brief(each), cell=each.cell) for each in skipped[:1]]


def _brief(problem: Problem) -> str:
    return " ".join((problem.error or problem.source).replace(";", ",").split())[:MAX_DETAIL]


def _whereabouts(assignment: Assignment, rebuilt: Rebuilt, answer: Cell, number: int) -> list[Note]:
    """A note if the function that was tested, which is in cell `number`, is out of its place."""
    theirs = rebuilt.submitted.get(answer.id)
    if not number or (theirs is not None and theirs.number == number):
        return []
    names = assignment.template[answer.id].defined_names
    there = [cell for cell in rebuilt.cells if cell.number == number]
    attempted = theirs is not None and not assignment.handed_out(answer.id, theirs)
    if attempted and not any(names & cell.defined_names for cell in there):
        return []  # their own cell gives the name to a helper
    roles = {cell.number: assignment.master[key].role for key, cell in rebuilt.submitted.items()}
    places = {"test": "a check cell", "given": "a given cell", "added": "an added cell"}
    place = places.get(roles.get(number, "added"), "another answer's cell")
    return [Note(Finding.ELSEWHERE, detail=f"cell {number}, {place}", cell=number)]
