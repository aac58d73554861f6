"""The marker sees all that a student wrote, and nothing else as their essay."""

import pytest

from lessons_lib.grading.homework.assignment import load_assignments
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.homework.essays import written_answer
from lessons_lib.grading.homework.rebuild import rebuild
from tests.grading.notebooks import PICTURE, Submission

TASK, ANSWER, LAST = "hw1-written-task", "hw1-written-answer", "hw1-handing-in"
ESSAY = "The model sees ids, so it can tell. 토큰이 다릅니다."
URL = f"data:image/png;base64,{PICTURE}"


@pytest.fixture(scope="module")
def gather():
    assignment = load_assignments()[0]

    def gather(submission):
        rebuilt = rebuild(assignment, read_cells(submission.content()))
        return written_answer(assignment, rebuilt, assignment.master[ANSWER])

    return gather


def blank():
    return Submission(blank=True)


def appended(cell_id, text):
    return blank().set(cell_id, blank().source(cell_id) + text)


PLACES = {
    "its cell": blank().set(ANSWER, ESSAY),
    "under the placeholder": appended(ANSWER, f"\n\n{ESSAY}"),
    "beside the placeholder": appended(ANSWER, f" {ESSAY}"),
    "under the question": appended(TASK, f"\n\n{ESSAY}"),
    "under the question, no ids": appended(TASK, f"\n\n{ESSAY}").strip_ids(),
    "the closing cell": appended(LAST, f"\n{ESSAY}"),
    "a new cell": blank().add(ESSAY, after=TASK, cell_type="markdown"),
    "a new last cell": blank().add(ESSAY, after=LAST, cell_type="markdown"),
    "a raw cell": blank().add(ESSAY, after=LAST, cell_type="raw"),
    "a code cell": blank().add(ESSAY, after=ANSWER),
    "a comment": blank().add(f"# {ESSAY}", after=ANSWER),
    "a string": blank().add(f'"""{ESSAY}"""', after=ANSWER),
    "by a hint": blank().set(ANSWER, ESSAY).add('hint("hw1.completions")', after=ANSWER),
}


@pytest.mark.parametrize("submission", PLACES.values(), ids=PLACES)
def test_an_essay_is_found_wherever_it_is(gather, submission):
    answer = gather(submission)
    assert (answer.text, answer.elsewhere) == (ESSAY, "")


def test_scratch_cells_and_far_text_are_kept_apart_from_the_essay(gather):
    submission = blank().add('hint("hw1.completions", 2)', after=ANSWER)
    submission.add("print(1)", after=LAST).add(ESSAY, after="hw1-title", cell_type="markdown")
    answer = gather(submission)
    assert (answer.text, answer.elsewhere) == ("", f"{ESSAY}\n\n~~~\nprint(1)\n~~~")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("![image.png](attachment:image.png)", "image.png"),
        ("![](<attachment:스크린샷 1.png>)", "스크린샷 1.png"),
        ("![](attachment:shot%201.png)", "shot 1.png"),
        ('<img src="attachment:a.png" width="300">', "a.png"),
        ("YOUR ANSWER HERE", "a.png"),
        (f"![]({URL})", None),
    ],
)
def test_a_pasted_picture_is_kept(gather, source, name):
    submission = blank().set(ANSWER, source)
    answer = gather(submission.attach(ANSWER, name) if name else submission)
    [(address, url)] = answer.pictures.items()
    assert url == URL
    assert answer.text.endswith(f"]({address})")
    assert answer.text.count("![") == 1


@pytest.mark.parametrize("piece", ["a ", "\n", "<img ", "](attachment:", "def f", "# ", "~"])
def test_4_mb_of_anything_is_gathered(gather, piece):
    """A search that is not linear would not end."""
    text = "x" + piece * (4_000_000 // len(piece)) + "x"
    assert gather(appended(TASK, f"\n{text}")).text == text
