"""Copies are flagged through renamed variables and idle statements, and seldom anything else."""

import ast
import itertools
from dataclasses import replace

import pytest

from lessons_lib.grading.homework.copying import MIN_BETWEEN, same_code, shared_size
from lessons_lib.grading.pages.reports import write_pages
from lessons_lib.grading.results import Finding, Note
from lessons_lib.grading.store.likeness import compare_all
from tests.exercises.test_blind_answers import CELLS
from tests.grading.marked import a_grade, a_term, feedback, rows, words
from tests.grading.notebooks import HW1, Submission
from tests.grading.term import course

PUBLIC = {
    assignment.exercises_of(test)[0].id: assignment.solutions[assignment.answer_for(test).id]
    for assignment in course()
    for test in assignment.cells("test")
}
BLIND = {
    name: [c.source for c in CELLS if c.exercise_id == name and not c.fault] for name in PUBLIC
}
TOO_SHORT = {"hw4.log_prob", "hw6.ntk_base"}
IDLE = (
    "pass\nunused = [1, 2]\nassert True\nprint('here')\nif False:\n    len(range(3))\n'A remark.'"
)


def disguised(source):
    tree = ast.parse(source)
    stored = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Name) and node.id in stored:
            node.id = f"my_{node.id[::-1]}"
        elif isinstance(node, ast.FunctionDef | ast.For | ast.While):
            node.body[1:1] = ast.parse(IDLE).body
    return ast.unparse(tree)


@pytest.mark.parametrize("around", ["{}", "%time 1\n{}\n\nif if"])
def test_a_disguised_solution_is_flagged_unless_anyone_would_write_it_so(around):
    passed = {
        n for n, each in PUBLIC.items() if not same_code(around.format(disguised(each[0])), each)
    }
    assert passed == TOO_SHORT


def test_few_answers_that_were_written_blind_are_flagged():
    """These three are the public solution, statement for statement, under other names."""
    flagged = {name for name in PUBLIC for each in BLIND[name] if same_code(each, PUBLIC[name])}
    assert flagged <= {"hw2.update_counts", "hw8.alternate", "hw8.forced_text"}
    for assignment in course():
        theirs = [BLIND[name] for name in BLIND if name.startswith(f"{assignment.short_name}.")]
        closest = [
            max((shared_size(a, b) for a, b in itertools.permutations(each, 2)), default=0)
            for each in theirs
        ]
        assert sum(closest) < MIN_BETWEEN


def test_the_closest_pairs_are_flagged_and_shown_side_by_side(tmp_path):
    ids = [cell.id for cell in course()[0].cells("answer")]
    own = [Submission().source(each) for each in ids]
    blind = [BLIND[name][0] for name in PUBLIC if name.startswith("hw1.")]
    codes = {"a": own, "b": list(map(disguised, own)), "c": blind, "d": [own[0], *["x = 1"] * 4]}
    grades = []
    for student, theirs in codes.items():
        grade = a_grade(student, notes=[Note(Finding.COPIED, exercise=2)] * (student == "c"))
        grades.append(
            replace(grade, marks=[replace(m, code=c) for m, c in zip(grade.marks, theirs)])
        )
    book = a_term(tmp_path, grades)
    with book.transaction() as record:
        compare_all(record, HW1)
    book.sync()
    write_pages(book.out)
    assert [row["status"] for row in rows(book).values()] == [
        "flagged: much like the work of b",
        "flagged: much like the work of a",
        "flagged: same as the public solution (exercise 2)",
        "ok",
    ]
    report = words((tmp_path / "g_report.html").read_text(encoding="utf-8"))
    assert report.count(": 5 answers") == report.count("a and b: 5 answers a b 1. Title 1 def") == 1
    assert "c and the public solution: 1 answer" in report
    assert "much like" not in feedback(book, "a")
