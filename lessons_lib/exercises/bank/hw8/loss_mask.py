"""Exercise 3: the tokens of a conversation that a chat model is trained to write."""

from functools import partial

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import rows

START, END, LINE_END, USER = 1, 2, 3, 4
HEADER = [START, 5, LINE_END]
LONG_HEADER = [START, 5, 6, LINE_END]
QUESTION = [START, USER, LINE_END, 7, END, LINE_END]
REPLY = [*HEADER, 8, 9, END, LINE_END]


def _random_conversation(rng: np.random.Generator, size: int) -> Case:
    header, ids = [HEADER, LONG_HEADER][rng.integers(2)], []
    for _ in range(1 + size // 2):
        opening = header if rng.random() < 0.6 else [START, USER, LINE_END]
        ids += [*opening, *rng.choice([3, 5, 7, 8], rng.integers(3)).tolist(), END, LINE_END]
    return ids[: len(ids) - rng.integers(4)], list(header), END


def _replies(ids: list[int], header: list[int], end_id: int) -> list[range]:
    """The positions of each reply, with its end token if it has one."""
    starts = [i + len(header) for i in range(len(ids)) if ids[i : i + len(header)] == header]
    return [range(start, [*ids, end_id].index(end_id, start) + 1) for start in starts]


def _marked(ids: list[int], spans: list[range]) -> list[bool]:
    return [any(position in span for span in spans) for position in range(len(ids))]


def _loss_mask(ids: list[int], header: list[int], end_id: int) -> list[bool]:
    return _marked(ids, _replies(ids, header, end_id))


def _moved(
    ids: list[int], header: list[int], end_id: int, *, start: int = 0, stop: int = 0
) -> list[bool]:
    spans = _replies(ids, header, end_id)
    return _marked(ids, [range(span.start + start, span.stop + stop) for span in spans])


def _is_cut_off(ids: list[int], header: list[int], end_id: int) -> bool:
    return any(span.stop > len(ids) for span in _replies(ids, header, end_id))


def _is_a_conversation(ids: list[int], header: list[int], end_id: int) -> bool:
    if len(header) < 2 or header[0] in [*header[1:], end_id] or end_id in header:
        return False
    markers = [i for i in ids if i in (header[0], end_id)]
    return markers == ([header[0], end_id] * len(markers))[: len(markers)]


EXERCISE = Exercise(
    solution=_loss_mask,
    examples=[
        ([*QUESTION, *REPLY], HEADER, END),
        ([*QUESTION, *REPLY, *QUESTION, *REPLY], HEADER, END),
        ([*REPLY, *REPLY[:-1]], HEADER, END),
        ([*QUESTION, *HEADER, 8, 9], HEADER, END),
        ([*QUESTION, *HEADER], HEADER, END),
        ([*HEADER, END, LINE_END, *QUESTION], HEADER, END),
        ([START, USER, LINE_END, 5, LINE_END, 7, END, LINE_END], HEADER, END),
        ([*REPLY, *LONG_HEADER, 5, LINE_END, END, LINE_END], LONG_HEADER, END),
        ([9, 8, 1, 2, 0, 9, 7, 1, 0], [9, 8], 0),
        (QUESTION[:1], HEADER, END),
        ([], HEADER, END),
    ],
    random_case=_random_conversation,
    more_cases=lambda: [
        *(([*REPLY, *QUESTION, *REPLY][:end], HEADER, END) for end in range(20)),
        *(
            ([*header, *inside, END, *header, 5], header, END)
            for header in ([1, 5], [1, 5, 5])
            for inside in rows([0, 5], 2)
        ),
        ([11, 5, 3, 7, 1, 5, 33, 7, 2, 1, 55, 3, 7, 2], HEADER, END),
        ([700, 5, 7, 701, 7, 700, 6, 701], [700, 5], 701),
    ],
    hints=[
        "Go through the ids with one flag: am I inside a reply? Note the flag for each id first, "
        "and only then let that id change it.",
        "The flag goes up when the ids so far end with the whole of `header`, and down after "
        "`end_id`.",
    ],
    mistakes={
        partial(_moved, stop=-1): "You leave out the end token. A model that is never trained to "
        "write it never stops.",
        partial(_moved, stop=1): "You count the id after the end token. The template writes that "
        "one, not the model.",
        partial(_moved, start=-1): "You count the last id of the header. The reply begins after "
        "it.",
        partial(_moved, start=-1, stop=-1): "Your marks are one place early. Mark the ids that "
        "are written, not the positions that predict them.",
        lambda ids, header, end_id: _marked(ids, _replies(ids, header, end_id)[-1:]): "You mark "
        "only the last reply. The model learns from every one.",
        lambda ids, header, end_id: _loss_mask(ids, header[1:], end_id): "You look for the role's "
        "ids without the start token, so a user who types them begins a reply. Match the whole "
        "header.",
        lambda ids, header, end_id: _marked(
            ids, [span for span in _replies(ids, header, end_id) if span.stop <= len(ids)]
        ): "You skip a reply that is cut off before its end token. It counts as far as it goes.",
    },
    properties={
        "You give {yours} marks for {expected} ids.": length_of,
        "You mark an id that is no part of a reply.": lambda result, *case: all(
            right for mark, right in zip(result, _loss_mask(*case)) if mark
        ),
        "You leave an id of a reply unmarked.": lambda result, *case: all(
            mark for mark, right in zip(result, _loss_mask(*case)) if right
        ),
    },
    features={
        "there are several replies": lambda *case: len(_replies(*case)) > 1,
        "there is no reply": lambda *case: not _replies(*case),
        "the last reply is cut off": _is_cut_off,
        "a reply is empty": lambda *case: 1 in map(len, _replies(*case)),
        "the header is not three ids long": lambda ids, header, end_id: len(header) != 3,
    },
    allows=_is_a_conversation,
)
