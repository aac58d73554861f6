"""Exercise 1: padding a batch."""

from itertools import chain, product

import numpy as np

from lessons_lib.exercises.bank.hw5 import IGNORE, Rows
from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows


def _documents_and_pad_id(rng: np.random.Generator, size: int) -> Case:
    lengths = rng.integers(2, size + 3, 1 + size // 2)
    return [rng.integers(10, size=n).tolist() for n in lengths], int(rng.integers(10))


def _padded(rows: Rows, filler: int) -> Rows:
    width = max(map(len, rows))
    return [row + [filler] * (width - len(row)) for row in rows]


def _pad_batch(documents: Rows, pad_id: int) -> tuple[Rows, Rows]:
    return _padded([d[:-1] for d in documents], pad_id), _padded([d[1:] for d in documents], IGNORE)


def _pads_targets_alike(documents: Rows, pad_id: int) -> tuple[Rows, Rows]:
    return _pad_batch(documents, pad_id)[0], _padded([d[1:] for d in documents], pad_id)


def _pads_then_shifts(documents: Rows, pad_id: int) -> tuple[Rows, Rows]:
    return [row[:-1] for row in _padded(documents, pad_id)], _pad_batch(documents, pad_id)[1]


def _finds_padding_by_id(documents: Rows, pad_id: int) -> tuple[Rows, Rows]:
    inputs, targets = _pad_batch(documents, pad_id)
    return inputs, [[IGNORE if i == pad_id else i for i in row] for row in targets]


def _pads_on_the_left(documents: Rows, pad_id: int) -> tuple[Rows, Rows]:
    inputs = _padded([d[:-1][::-1] for d in documents], pad_id)
    targets = _padded([d[1:][::-1] for d in documents], IGNORE)
    return [row[::-1] for row in inputs], [row[::-1] for row in targets]


def _holds_the_documents(rows: Rows, documents: Rows, part: slice) -> bool:
    return all(list(row[: len(ids) - 1]) == ids[part] for row, ids in zip(rows, documents))


def _padding(rows: Rows, documents: Rows) -> set[int]:
    return {i for row, ids in zip(rows, documents) for i in row[len(ids) - 1 :]}


EXERCISE = Exercise(
    solution=_pad_batch,
    examples=[
        ([[5, 6, 7, 0], [8, 0]], 0),
        ([[1, 2], [3, 4, 5]], 9),
        ([[1, 2]], 0),
        ([[1, 2, 3], [4, 5, 6]], 0),
        ([[3, 3], [0, 3, 0, 0, 3], [3, 3], [1, 3, 2]], 3),
        ([[50256, 70_000, 50256], [128_000, 11]], 50256),
        ([[9, 1], list(range(40))], 7),
    ],
    random_case=_documents_and_pad_id,
    more_cases=lambda: [
        *product(rows([[0, 1], [1, 0, 0], [2, 1, 2, 1]], 3, 1), [0, 1]),
        ([[2**24 + 1, 2**24 + 3, 1], [5, 6]], 2**24 + 1),
    ],
    hints=[
        "Start with one document and no padding. What are its input and its target?",
        "Every row must be as long as the longest input. How many places does each one lack?",
        "Shift first and pad afterwards. Then the lengths tell you where the padding is, and "
        "you never need to compare an id with `pad_id`.",
    ],
    mistakes={
        _pads_targets_alike: "You pad the targets with `pad_id`, so the model would be "
        "trained to predict padding. A padded target is -100.",
        _pads_then_shifts: "You pad before you shift, so a short document's last token stays "
        "in its input, with nothing to predict. Take it off, then pad.",
        _finds_padding_by_id: "You turn every target that equals `pad_id` into -100, but a "
        "document can hold that id too. If it is the end token, the model never learns to "
        "stop. Go by the lengths.",
        _pads_on_the_left: "You put the padding before the tokens. Put it after them.",
        lambda docs, pad_id: (_padded(docs, pad_id), _padded(docs, IGNORE)): "Your targets "
        "are your inputs, so the model would only learn to copy. Shift them by one token.",
        lambda documents, pad_id: _pad_batch(documents, 0): (
            "You pad the inputs with 0. Use `pad_id`."
        ),
        lambda documents, pad_id: _pad_batch(documents, IGNORE): (
            "You pad the inputs with -100, which is no token. Only the targets get it."
        ),
        lambda documents, pad_id: _pad_batch(documents, pad_id)[::-1]: (
            "You give the targets first. Give `(inputs, targets)`."
        ),
    },
    properties={
        "Your result is not a pair of tables, each with one row for each document.": (
            lambda batch, documents, _: (
                len(batch) == 2
                and all(len(rows) == len(documents) and np.ndim(rows[0]) == 1 for rows in batch)
            )
        ),
        "Your rows are not all of one length.": lambda batch, *_: (
            len({len(row) for rows in batch for row in rows}) == 1
        ),
        "Your rows have {yours} places, not {expected}. The longest input is one shorter "
        "than its document.": lambda batch, *_: len(batch[0][0]),
        "A row of your inputs does not start with all its document's ids but the last.": (
            lambda batch, documents, _: _holds_the_documents(batch[0], documents, slice(-1))
        ),
        "A row of your targets does not start with all its document's ids but the first.": (
            lambda batch, documents, _: _holds_the_documents(batch[1], documents, slice(1, None))
        ),
        "Your inputs are padded with something other than `pad_id`.": (
            lambda batch, documents, pad_id: _padding(batch[0], documents) <= {pad_id}
        ),
        "Your targets are padded with something other than -100.": lambda batch, documents, _: (
            _padding(batch[1], documents) <= {IGNORE}
        ),
    },
    features={
        "there is one document": lambda documents, _: len(documents) == 1,
        "the documents differ in length": lambda documents, _: len(set(map(len, documents))) > 1,
        "the first document is not the longest": lambda documents, _: (
            len(documents[0]) < max(map(len, documents))
        ),
        "`pad_id` is not 0": lambda documents, pad_id: pad_id != 0,
        "a document holds `pad_id`": lambda documents, pad_id: pad_id in chain(*documents),
        "an id is large": lambda documents, _: max(chain(*documents)) > 2**15,
    },
    allows=lambda documents, pad_id: (
        min(map(len, documents)) > 1 and min(pad_id, *chain(*documents)) >= 0
    ),
)
