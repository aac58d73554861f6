"""Input checks that sampling and generation share."""

from typing import Any, NamedTuple

import numpy as np

from lessons_lib._arrays import Floats, real_array
from lessons_lib._checks import finite_number, whole_number
from lessons_lib._language import for_later, tr


class Settings(NamedTuple):
    temperature: float
    top_k: int | None
    top_p: float | None
    min_p: float | None


def checked_settings(temperature: Any, top_k: Any, top_p: Any, min_p: Any) -> Settings:
    temperature = checked_temperature(temperature)
    if top_k is not None:
        try:
            top_k = whole_number("top_k", top_k)
        except ValueError as error:
            raise ValueError(tr("{error}; to keep every token pass None", error=error)) from None
    top_p = None if top_p is None else share("top_p", top_p, may_be_0=False)
    min_p = None if min_p is None else share("min_p", min_p, may_be_0=True)
    return Settings(temperature, top_k, top_p, min_p)


def checked_temperature(value: Any) -> float:
    if (temperature := finite_number("temperature", value)) < 0:
        raise ValueError(tr("temperature must be 0 (greedy) or more, not {t:g}", t=temperature))
    return temperature


def checked_logits(logits: Any) -> Floats:
    """`logits` as a row of float32 or float64, not copied if it already is one."""
    row: Floats = real_array("logits", logits)
    if row.dtype not in (np.float32, np.float64):
        row = row.astype(np.float64)
    if row.ndim != 1 or row.size == 0:
        message = for_later("logits must be 1-D and not empty, not of shape {shape}")
        error = tr(message, shape=row.shape)
        if row.ndim == 2:
            error = tr("{error}; for the last position pass logits[-1]", error=error)
        raise ValueError(error)
    best = row.argmax()  # the first NaN, if there is one
    if row[best] == -np.inf:
        message = for_later("logits must leave at least one token possible, not be -inf throughout")
        raise ValueError(tr(message))
    if not row[best] < np.inf:
        message = for_later("logits must be finite or -inf, not {value} (at id {id})")
        raise ValueError(tr(message, value=row[best], id=best))
    return row


def share(name: str, value: Any, *, may_be_0: bool) -> float:
    if 0 < (p := finite_number(name, value)) <= 1 or (may_be_0 and p == 0):
        return p
    allowed, shown = "[0, 1]" if may_be_0 else "(0, 1]", repr(p).removesuffix(".0")
    error = tr("{name} must be in {allowed}, not {value}", name=name, allowed=allowed, value=shown)
    if 2 <= p <= 100:
        error = tr("{error}; for {value}% pass {p:g}", error=error, value=shown, p=p / 100)
    raise ValueError(error)
