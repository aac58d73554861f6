"""Exercise 2: a stream that ends at a stop text."""

from collections.abc import Iterable, Iterator
from itertools import product, takewhile
from typing import Any

import numpy as np

from lessons_lib.exercises.exercise import Answer, Case, Exercise
from lessons_lib.exercises.inputs import cuts


def _until(pieces: Iterable[str], stop: str) -> Iterator[str]:
    text = ""
    for piece in pieces:
        start, text = len(text), text + piece
        if stop in text:
            yield text[start : text.index(stop) + len(stop)]
            return
        yield piece


def _looks_at_one_piece(pieces: Iterable[str], stop: str) -> Iterator[str]:
    for piece in pieces:
        yield "".join(piece.partition(stop)[:2])
        if stop in piece:
            return


def _keeps_the_whole_piece(pieces: Iterable[str], stop: str) -> Iterator[str]:
    text = ""
    for piece in pieces:
        yield piece
        text += piece
        if stop in text:
            return


def _stops_after_a_whole_piece(pieces: Iterable[str], stop: str) -> Iterator[str]:
    for piece in pieces:
        yield piece
        if stop in piece:
            return


def _text_and_pieces_taken(answer: Answer, pieces: list[str], stop: str) -> dict[str, Any] | None:
    stream = iter(pieces)
    given = answer(stream, stop)
    if given is None:
        return None
    text = "".join(given)
    taken = len(pieces) - len(list(stream))
    return {"text": text, "pieces_taken": taken, "yields": isinstance(given, Iterator)}


def _pieces_and_stop(rng: np.random.Generator, size: int) -> Case:
    pieces = rng.choice(["Hi", ".", '."', '" he', " said", "", "봄"], size)
    return pieces.tolist(), str(rng.choice([".", '."', "Hi."]))


def _pieces_spanned(pieces: list[str], stop: str) -> int:
    """How many pieces the first `stop` lies in."""
    start = "".join(pieces).index(stop)
    owners = [number for number, piece in enumerate(pieces) for _ in piece]
    return owners[start + len(stop) - 1] - owners[start] + 1


def _ends_with_a_piece(pieces: list[str], stop: str) -> bool:
    given = list(_until(pieces, stop))
    return stop in "".join(given) and given[-1] == pieces[len(given) - 1]


EXERCISE = Exercise(
    solution=_until,
    observe=_text_and_pieces_taken,
    examples=[
        (["ca", "tal", "og"], "at"),
        (["Hi", ".", '" he', " said"], '."'),
        (["Hi", " there"], "."),
        ([], "."),
        ([".", "a"], "."),
        (["a.b.", "c"], "."),
        (["a", "a", "a", "b", "c"], "aab"),
        (["xE", "", "N", "D", "!"], "END"),
        (["end ", "EN", "x EN"], "END"),
        (["a\n", "\n b", "c"], "\n\n"),
        (["a(", "b", "*c", "d"], "(b*"),
        ([*"abcdefghijkl", "mn"], "bcdefghijklm"),
        (["a", "b", " a", "c"], " a"),
    ],
    random_case=_pieces_and_stop,
    more_cases=lambda: [
        *product(cuts("aababb"), ["ab", "abb", "aba", "c"]),
        (["ab"] * 150 + ["c", "d"], "abc"),
    ],
    hints=[
        "The stop text may be spread over several pieces, so keep all the text so far.",
        "`text.index(stop) + len(stop)` is where the text should end. Yield the part of the "
        "last piece that comes before there, then `return`.",
    ],
    mistakes={
        _looks_at_one_piece: "You look for `stop` inside each piece, but it may start in one "
        "and end in another. Look in all the text so far.",
        _keeps_the_whole_piece: "You stop at the right piece, but yield all of it. Cut it "
        "just after `stop`.",
        _stops_after_a_whole_piece: "You treat each piece as a whole. Look for `stop` in all "
        "the text so far, and cut the last piece just after it.",
        lambda pieces, stop: _until(list(pieces), stop): "The text is right, but you take "
        "every piece, and each costs a run of the model. Return as soon as you have `stop`.",
        lambda pieces, stop: takewhile(lambda piece: stop not in piece, pieces): "You drop "
        "the piece that holds `stop`, and miss a `stop` that spans two pieces. The text should "
        "end with `stop` itself.",
    },
    properties={
        "You return the text all at once. Pass it on with `yield`, so that it can be shown as "
        "it comes.": lambda seen, *_: seen["yields"],
        "Your text is not a beginning of the pieces' text: something is lost, repeated or "
        "added.": lambda seen, pieces, stop: "".join(pieces).startswith(seen["text"]),
        "Your text goes on after the first `stop`.": lambda seen, pieces, stop: (
            stop not in seen["text"][:-1]
        ),
        "Your text ends before the whole of `stop` has been passed on.": (
            lambda seen, pieces, stop: stop in seen["text"] or stop not in "".join(pieces)
        ),
        "There is no `stop` in these pieces, so all their text must be passed on.": (
            lambda seen, pieces, stop: seen["text"] == "".join(pieces) or stop in "".join(pieces)
        ),
        "The number of pieces that you take is {yours}, "
        "but {expected} would do.": lambda seen, *_: seen["pieces_taken"],
    },
    features={
        "`stop` never comes": lambda pieces, stop: stop not in "".join(pieces),
        "`stop` comes": lambda pieces, stop: stop in "".join(pieces),
        "`stop` is spread over several pieces": lambda *case: _pieces_spanned(*case) > 1,
        "`stop` is spread over three pieces or more": lambda *case: _pieces_spanned(*case) > 2,
        "`stop` ends where a piece ends": _ends_with_a_piece,
        "`stop` ends in the middle of a piece": lambda pieces, stop: (
            stop in "".join(pieces) and not _ends_with_a_piece(pieces, stop)
        ),
        "the text begins with `stop`": lambda pieces, stop: "".join(pieces).startswith(stop),
        "`stop` occurs twice": lambda pieces, stop: "".join(pieces).count(stop) > 1,
        "a false start of `stop` comes before the real one": lambda pieces, stop: (
            stop[0] in "".join(pieces).partition(stop)[0]
        ),
        "a piece is empty": lambda pieces, stop: "" in pieces,
    },
    allows=lambda pieces, stop: len(stop) > 0,
)
