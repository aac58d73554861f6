"""A model's weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from lessons_lib._arrays import Floats
from lessons_lib._language import for_later, tr

_BAND = 128  # rows to transpose at a time, few enough to stay in the processor's cache
_HEAD = "lm_head.weight"
_FLOAT_TYPES = ("F32", "F16", "BF16")
# Masks and angles that older files store beside the weights. We compute our own.
_NOT_WEIGHTS = (".attn.bias", ".attn.masked_bias", ".rotary_emb.inv_freq")


class Weights:
    """The tensors of safetensors files, read one at a time so that loading takes little room."""

    def __init__(self, paths: list[Path], prefix: str, origin: str) -> None:
        import ml_dtypes  # noqa: F401  (it teaches NumPy, and so safetensors, bfloat16)

        self._origin = origin
        self._unread: dict[str, tuple[Path, str]] = {}
        for path in paths:
            with _open_tensors(path) as file:
                stored = file.keys()
            names = [name for name in stored if not name.endswith(_NOT_WEIGHTS)]
            self._unread |= {name.removeprefix(prefix): (path, name) for name in names}

    def take(self, name: str, *shape: int) -> Floats:
        """One weight as read-only float32, so that no replaced piece can spoil the original."""
        if name not in self._unread:
            raise ValueError(tr("{origin} lacks the weight {name}", origin=self._origin, name=name))
        path, stored_name = self._unread.pop(name)
        with _open_tensors(path) as file:
            header = file.get_slice(stored_name)
            if header.get_dtype() not in _FLOAT_TYPES:
                message = for_later(
                    "the weight {name} of {origin} is {dtype}, which is not implemented; it "
                    "must be one of {allowed}"
                )
                raise ValueError(
                    tr(
                        message,
                        name=name,
                        origin=self._origin,
                        dtype=header.get_dtype(),
                        allowed=", ".join(_FLOAT_TYPES),
                    )
                )
            if header.get_shape() != list(shape):
                message = for_later(
                    "the weight {name} of {origin} has the shape {shape}, where its config "
                    "calls for {other}"
                )
                raise ValueError(
                    tr(
                        message,
                        name=name,
                        origin=self._origin,
                        shape=header.get_shape(),
                        other=list(shape),
                    )
                )
            weight: Floats = file.get_tensor(stored_name).astype(np.float32)
        weight.flags.writeable = False
        return weight

    def take_tables(self, name: str, *shape: int, tied: bool) -> tuple[Floats, Floats]:
        """The embeddings, and the matrix [dim, vocabulary] that scores the next token.

        As in transformers, tied weights may be stored under either name, and if both are there,
        both are used.
        """
        if tied and name not in self._unread and _HEAD in self._unread:
            name = _HEAD
        embeddings = self.take(name, *shape)
        head = embeddings if tied and _HEAD not in self._unread else self.take(_HEAD, *shape)
        return embeddings, as_columns(head)

    def check_all_taken(self) -> None:
        if self._unread:
            message = for_later(
                "{origin} has {n} weights that its config gives no use for, such as {unread}"
            )
            raise ValueError(
                tr(message, origin=self._origin, n=len(self._unread), unread=min(self._unread))
            )


def as_columns(*matrices: Floats) -> Floats:
    """Matrices stored [out, in], as one matrix [in, every out] that is laid out row by row.

    Writing a token is a vector times every matrix, so its speed is that of reading memory.
    OpenBLAS reads this layout faster than its transpose, and one wide matrix faster than several.

    >>> as_columns(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]])).tolist()
    [[1.0, 3.0], [2.0, 4.0]]
    """
    rows = np.concatenate(matrices) if len(matrices) > 1 else matrices[0]
    columns = np.empty(rows.shape[::-1], np.float32)
    for start in range(0, len(rows), _BAND):
        columns[:, start : start + _BAND] = rows[start : start + _BAND].T
    columns.flags.writeable = False
    return columns


@contextmanager
def _open_tensors(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, framework="numpy") as file:
            yield file
    except SafetensorError as error:
        message = for_later(
            "{path} is not a whole safetensors file ({error}); delete it and download it again"
        )
        raise ValueError(tr(message, path=path, error=error)) from None
