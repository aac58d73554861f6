"""Stands in for the screen in the student's process. Nobody reads it, so it only counts."""

from collections.abc import Callable

from lessons_lib.exercises.output import Sink

FLOOD = 100_000  # characters from one cell
ENDLESS_FLOOD = 10_000_000  # a cell that gets this far is in a loop, and need not use up its time
WRITE_COST = 5  # so many characters at least are counted for each piece


class EndlessOutput(BaseException):
    """Not an Exception, so that the student's own `except Exception` cannot swallow it."""


class Screen(Sink):
    encoding = "utf-8"

    def __init__(self, on_flood: Callable[[], object]) -> None:
        super().__init__()
        self._on_flood = on_flood

    def write(self, text: str) -> int:
        before = self.size
        super().write(text.ljust(WRITE_COST))
        if before <= FLOOD < self.size:
            self._on_flood()
        if before > ENDLESS_FLOOD and text != "\n":  # one huge print is no loop
            raise EndlessOutput
        return len(text)
