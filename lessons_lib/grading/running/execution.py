"""Run a rebuilt submission so that one bad cell does not cost the student the others."""

import re
from collections import defaultdict
from dataclasses import replace
from queue import Empty
from typing import Any

from lessons_lib._language import speaking
from lessons_lib.exercises.showing import facts, headline
from lessons_lib.grading.homework.cells import Cell
from lessons_lib.grading.results import Problem
from lessons_lib.grading.running.answer_key import AnswerKey
from lessons_lib.grading.running.messages import Outcome, Step
from lessons_lib.grading.running.worker import Settings, StuckError, Worker

GIVEN_SECONDS = 30
MAX_STUCK = 3  # statements of one cell; then the whole cell is left out

Keys = dict[str, dict[str, AnswerKey]]  # by the test cell's id, and then the exercise's


def execute(cells: list[Cell], keys: Keys, settings: Settings) -> dict[str, Outcome]:
    """The outcome of each code cell that ran, by its id."""
    try:
        worker = settings.idle_workers.get_nowait()
    except Empty:
        worker = Worker()
    try:
        return _execute([cell for cell in cells if cell.is_code], _Run(worker, keys, settings))
    finally:
        worker.stop()
        settings.idle_workers.put(worker)


def _execute(cells: list[Cell], run: "_Run") -> dict[str, Outcome]:
    """Leave out the given cells that only show something, unless an answer needs one."""
    last_test = max((at for at, cell in enumerate(cells) if cell.role == "test"), default=0)
    shows = [
        cell
        for at, cell in enumerate(cells)
        if cell.role == "given" and (at > last_test or cell.id.endswith("-picture"))
    ]
    left_out = {cell.id for cell in shows}
    outcomes = run.notebook([cell for cell in cells if cell.id not in left_out])

    tests = [cell for cell in cells if cell.role == "test"]
    their_words = _words(shows) - _words(tests)  # what a test names is the student's to define
    lacking = [each for each in outcomes.values() if their_words & each.missing.keys()]
    if lacking and not all(outcomes[cell.id].passed for cell in tests):
        return run.notebook(cells)
    for outcome in lacking:  # these lines did run for the student
        lines = {line for name, line in outcome.missing.items() if name in their_words}
        outcome.problems = [each for each in outcome.problems if each.line not in lines]
    return outcomes


def _words(cells: list[Cell]) -> set[str]:
    return {word for cell in cells for word in re.findall(r"\w+", cell.source)}


class _Run:
    def __init__(self, worker: Worker, keys: Keys, settings: Settings) -> None:
        self._worker, self._keys, self._settings = worker, keys, settings
        self._stuck: dict[str, list[StuckError]] = defaultdict(list)  # by the cell's id
        self._done: list[Cell] = []  # what a new process must run to stand where the last did

    def notebook(self, cells: list[Cell]) -> dict[str, Outcome]:
        self._worker.stop()
        self._done = []
        outcomes = {c.id: self._test(c) if c.role == "test" else self._cell(c) for c in cells}
        for position, test in enumerate(cells):
            if test.role != "test" or (first := outcomes[test.id]).passed:
                continue
            # A function written further down worked for the student, who ran cells out of order.
            below = [cell for cell in cells[position:] if cell.role != "test"]
            used = _words([test, *(cell for cell in cells if cell.number == first.defined_in)])
            redefined = any(used & cell.defined_names for cell in below if cell.role == "added")
            if redefined or not first.started or (first.missing and below):
                second = self._test(test)
                if second.passed or first.missing or not first.started:
                    outcomes[test.id] = second
        return outcomes

    def _test(self, test: Cell) -> Outcome:
        """The mark is decided here. The process only gives results, and words for a wrong one."""
        keys = self._keys[test.id]
        outcome = self._cell(test, inputs={name: key.inputs for name, key in keys.items()})
        results, outcome.results = outcome.results, {}
        for name, key in keys.items():
            if (wrong := key.first_wrong(results.get(name, []))) is None:
                continue
            if name not in results and (outcome.problems or outcome.endless):
                return outcome  # the function was never reached, or never came back
            why = self._cell(test, inputs={name: [key.inputs[wrong]]}, explain=True)
            if why.started and not why.diagnosis:
                with speaking(self._settings.language):
                    verdict = key.verdict(wrong, results.get(name, []))
                    why.diagnosis, why.cause = verdict.diagnosis or headline(verdict), verdict.cause
                    why.facts = list(map(list, facts(verdict)))
            return replace(why, borrowed=outcome.borrowed, flooded=outcome.flooded or why.flooded)
        return replace(outcome, passed=True, started=True, problems=[])

    def _cell(self, cell: Cell, **test: Any) -> Outcome:
        stuck = self._stuck[cell.id]
        if test:
            stuck.clear()
        outcome = None
        while outcome is None:
            self._restore()
            outcome = self._attempt(cell, **test)
            if outcome is None and test:
                outcome = Outcome()
        if not test:
            self._done.append(cell)
        outcome.problems[:0] = [_problem(cell, each) for each in stuck]
        outcome.flooded |= any(each.flooded for each in stuck)
        return outcome

    def _restore(self) -> None:
        while not self._worker.running:
            self._worker.start(self._settings)
            for earlier in self._done:
                if self._attempt(earlier) is None:
                    break

    def _attempt(self, cell: Cell, **test: Any) -> Outcome | None:
        """The cell's outcome, or None if it cost the process."""
        stuck = self._stuck[cell.id]
        if len(stuck) >= MAX_STUCK or any(each.line == 0 for each in stuck):
            return Outcome()
        skipped = [each.statement for each in stuck]
        step = Step(cell.source, cell.number, skipped, self._settings.language, **test)
        # The time that a given cell takes is not the student's doing.
        seconds = max(self._settings.timeout, GIVEN_SECONDS if cell.role == "given" else 0)
        try:
            return self._worker.run(step, seconds, self._settings)
        except StuckError as error:
            stuck.append(error.with_traceback(None))
            return None


def _problem(cell: Cell, stuck: StuckError) -> Problem:
    if cell.role == "test":
        return Problem(stuck.trouble)
    source = "".join(cell.source.split("\n")[stuck.line - 1 : stuck.line]).strip()
    return Problem(stuck.trouble, cell=cell.number, line=stuck.line, source=source[:200])
