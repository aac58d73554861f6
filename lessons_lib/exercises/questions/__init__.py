"""Concept questions: each is a function in `lessonNN.py` that draws its numbers from an `rng`."""

import pkgutil
from importlib import import_module

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import Draw as Draw
from lessons_lib.exercises.questions.question import Question as Question
from lessons_lib.exercises.questions.question import as_html as as_html
from lessons_lib.exercises.questions.question import as_plain as as_plain

LESSONS = [
    module.name.removeprefix("lesson")
    for module in pkgutil.iter_modules(__path__)
    if module.name.startswith("lesson")
]


def questions_of(lesson: str) -> list[Question]:
    """The questions of a lesson such as "06", in the order in which it teaches their subjects."""
    if lesson not in LESSONS:
        message = tr(
            'lesson must be a text from "{first}" to "{last}", not {lesson!r}',
            first=LESSONS[0],
            last=LESSONS[-1],
            lesson=lesson,
        )
        raise ValueError(message)
    module = import_module(f"{__name__}.lesson{lesson}")
    return [each for each in vars(module).values() if isinstance(each, Question)]
