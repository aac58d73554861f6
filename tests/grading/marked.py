"""A small graded term, for the pages and the marking screen. No notebook is run."""

import csv
import html
import re
from dataclasses import replace

from lessons_lib.grading.intake.people import FOLDER, Person
from lessons_lib.grading.results import Grade, Mark, WrittenAnswer, with_notes
from lessons_lib.grading.store.gradebook import Gradebook
from lessons_lib.grading.store.record import Run
from tests.grading.notebooks import HW1, PICTURE

QUESTION = "hw1-written-answer"
MARKUP = "<script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\">"
ESSAYS = {
    "학생1": "The ids of `star` differ: **[4, 2, 3]**.\n\n![](picture-1)",
    "학생2": MARKUP,
    "학생3": "모델은 id만 봅니다.",
}


def a_grade(student, text="An essay.", wrong="", notes=()):
    """17 points if `wrong` names a mistake in exercise 2, and otherwise 20."""
    marks = [Mark(f"{n}. Title {n}", most, most) for n, most in enumerate([2, 3, 4, 4, 7], 1)]
    if wrong:
        marks[1] = replace(marks[1], score=0, diagnosis=f"Mistake `{wrong}`.", diagnosis_code=wrong)
    pictures = {"picture-1": f"data:image/png;base64,{PICTURE}"}
    answers = [WrittenAnswer(QUESTION, "6. Written", 5, text, pictures)]
    return with_notes(Grade(student, HW1, marks, written_max=5, answers=answers), list(notes))


def a_term(folder, grades=None):
    grades = grades or [a_grade(student, text) for student, text in ESSAYS.items()]
    book = Gradebook(folder / "g.csv")
    book.enrol([Person(each.student, ((FOLDER, each.student),)) for each in grades])
    with book.transaction() as record:
        for grade in grades:
            record.add_entry(grade, Run(seed=1))
    book.sync()
    return book


def rows(book):
    with book.out.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def type_in(book, student, **cells):
    table = rows(book)
    table[student] |= cells
    with book.out.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(table[student]))
        writer.writeheader()
        writer.writerows(table.values())
    book.sync()


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<body>")[2])).split())


def feedback(book, student):
    return (book.out.parent / "g_feedback" / student / f"{HW1}.html").read_text(encoding="utf-8")
