"""What a question is, and how a fair draw of it is found. It knows nothing of quizzes or exams.

Every text is Markdown, with no more than paragraphs, `code`, **bold** and tables.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import mistune
from numpy.random import Generator

from lessons_lib.views.markup import Html

Kind = Literal["work it out", "predict", "find the fault", "choose"]
OPTIONS = 4
ATTEMPTS = 10_000

_markdown = mistune.create_markdown(escape=True, plugins=["table"])


@dataclass(frozen=True)
class Draw:
    """A question with its numbers. `wrong` maps each misconception's result to a reply."""

    wording: str
    answer: str
    working: str
    wrong: dict[str, str]

    def options(self, rng: Generator, answer_at: int | None = None) -> list[str]:
        """The options, shuffled. The answer is at the index `answer_at`, or else anywhere."""
        wrong = list(self.wrong)
        shuffled = [wrong[i] for i in rng.permutation(len(wrong))]
        shuffled.insert(rng.integers(OPTIONS) if answer_at is None else answer_at, self.answer)
        return shuffled


class UnfairError(Exception):
    """These numbers make a tie, or a question that is trivial or too long."""


def require(fair: object) -> None:
    """Inside a question: unless `fair` holds, start again with other numbers."""
    if not fair:
        raise UnfairError


@dataclass(frozen=True)
class Question:
    kind: Kind
    attempt: Callable[[Generator], Draw]

    @property
    def id(self) -> str:
        """Such as "06.top_p"."""
        return f"{self.attempt.__module__[-2:]}.{self.attempt.__name__}"

    def draw(self, rng: Generator) -> Draw:
        """A fair draw, in the current language. The numbers depend on `rng` alone."""
        for _ in range(ATTEMPTS):
            try:
                drawn = self.attempt(rng)
            except UnfairError:
                continue
            if len({drawn.answer, *drawn.wrong}) == OPTIONS == len(drawn.wrong) + 1:
                return drawn
        raise RuntimeError(f"{self.id} gave no fair draw in {ATTEMPTS:,} attempts")


work_it_out = partial(Question, "work it out")
predict = partial(Question, "predict")
find_the_fault = partial(Question, "find the fault")
choose = partial(Question, "choose")


def as_html(text: str, *, inline: bool = False) -> Html:
    """A question's text as HTML. `inline` is for an option, which needs no paragraph round it."""
    markup = str(_markdown(text)).strip()
    return Html(markup.removeprefix("<p>").removesuffix("</p>") if inline else markup)


def as_plain(option: str) -> str:
    """An option where there is no markup, as in a spreadsheet.

    >>> as_plain("`lo` `w`")
    'lo w'
    """
    return option.replace("`", "")
