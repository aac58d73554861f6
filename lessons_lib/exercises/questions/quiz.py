"""A lesson's questions in a notebook, one at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import OPTIONS, Question, as_html, as_plain
from lessons_lib.views.markup import Html, faint, note, stack, tag
from lessons_lib.widgets._explorer import button


class Quiz(ipywidgets.VBox):  # type: ignore[misc]
    """Only a draw's first choice counts. If it is right, `record` gets the question's id.

    No control is ever removed or disabled, which would throw the keyboard's focus out of the quiz.
    The options have no letters, since Jupyter takes a typed letter for a command.
    """

    def __init__(
        self, questions: Sequence[Question], rng: Generator, record: Callable[[str], None]
    ) -> None:
        self.questions, self._rng, self._record = questions, rng, record
        self.at, self.solved = 0, set[int]()
        self.asked, self.reply = ipywidgets.HTML(), ipywidgets.HTML(layout={"min_height": "120px"})
        self.labels = [ipywidgets.HTML(layout={"margin": "2px 10px"}) for _ in range(OPTIONS)]
        self.choices = [button(tr("Choose"), partial(self._choose, i)) for i in range(OPTIONS)]
        self.next = button(tr("Next question"), partial(self._move, 1))
        self.fresh = button(tr("Fresh numbers"), partial(self._move, 0))
        rows = [
            ipywidgets.HBox(row, layout={"align_items": "center"})
            for row in zip(self.choices, self.labels)
        ]
        moves = ipywidgets.HBox([self.next, self.fresh], layout={"margin": "8px 0"})
        frame = {"border": "1px solid #8886", "padding": "8px", "max_width": "890px"}
        super().__init__([self.asked, *rows, moves, self.reply], layout=frame)
        self.add_class("tito-quiz")
        self._ask()

    def _ask(self) -> None:
        self.drawn = self.questions[self.at].draw(self._rng)
        self.options, self._answered = self.drawn.options(self._rng), False
        self.asked.value, self.reply.value = self._wording()._repr_html_(), ""
        for choice, label, option in zip(self.choices, self.labels, self.options):
            choice.description, choice.tooltip = tr("Choose"), as_plain(option)
            label.value = as_html(option, inline=True)._repr_html_()

    def _wording(self) -> Html:
        place = tr("Question {number} of {total}", number=self.at + 1, total=len(self.questions))
        wording = tag("div", as_html(self.drawn.wording), class_="tito-table tito-question")
        return tag("div", tag("div", place, class_="tito-title"), wording)

    def _move(self, step: int) -> None:
        self.at = (self.at + step) % len(self.questions)
        self._ask()
        self.choices[0].send({"do": "focus"})  # ipywidgets 8's `focus()`, which 7 ignores

    def _choose(self, index: int) -> None:
        option, drawn = self.options[index], self.drawn
        right, counts, self._answered = option == drawn.answer, not self._answered, True
        if right and counts:
            self.solved.add(self.at)
        self.choices[index].description = tr("✓ Right") if right else tr("✗ Wrong")
        replies = [] if right else [note(as_html(drawn.wrong[option], inline=True), kind="problem")]
        answer = tr("**Answer:** {answer}", answer=drawn.answer)
        lines = [tag("div", as_html(text, inline=True)) for text in (answer, drawn.working)]
        working = note(*lines, kind="good" if right else "info")
        self.reply.value = stack(*replies, working, faint(self._standing()))._repr_html_()
        if right and counts:
            self._record(self.questions[self.at].id)

    def _standing(self) -> str:
        score = tr(
            "Right so far: {right} of {total}.", right=len(self.solved), total=len(self.questions)
        )
        if self.at in self.solved:
            return score
        return score + " " + tr("Only the first choice counts, so try this one with fresh numbers.")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Readers without a kernel get the question, and not its answer."""
        listed = tag("ul", *(tag("li", as_html(option, inline=True)) for option in self.options))
        view = stack(self._wording(), listed)
        still = {"text/html": view._repr_html_(), "text/plain": repr(view)}
        return {**super()._repr_mimebundle_(**options), **still}
