"""Applies a constraint at each step of `generate`."""

from collections.abc import Sequence
from reprlib import repr as brief
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from lessons_lib._arrays import Floats
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization import Tokenizer


@runtime_checkable
class TokenRule(Protocol):
    """A `Constraint`, what `heal` gives, or an object of one's own."""

    def allowed(self, new_ids: Sequence[int]) -> NDArray[np.bool_]:
        """[vocabulary]: the tokens that may follow the new ids so far."""


class Constraining:
    """A checked constraint. Its own end ids and `generate`'s all end a text, and only a match."""

    def __init__(
        self, constraint: TokenRule, tokenizer: Any, end_ids: list[int], prompt: Sequence[int] = ()
    ) -> None:
        # Imported here, since most lessons generate with no constraint.
        from lessons_lib.constraints import Constraint
        from lessons_lib.constraints._spellings import spellings

        if isinstance(constraint, type) or not isinstance(constraint, TokenRule):
            message = for_later(
                "constraint must be a Constraint(tokenizer, pattern, end_id=...), not {value}"
            )
            raise ValueError(tr(message, value=brief(constraint)))
        theirs = getattr(constraint, "tokenizer", tokenizer)
        comparable = isinstance(theirs, Tokenizer) and isinstance(tokenizer, Tokenizer)
        if comparable and theirs is not tokenizer and spellings(theirs) != spellings(tokenizer):
            raise ValueError(tr("constraint was made for another tokenizer than the model's"))
        if isinstance(constraint, Constraint) and prompt:
            constraint = constraint._following(prompt[-1])
        self._constraint = constraint
        self._own_ends = list(getattr(constraint, "end_ids", ()))
        self.end_ids = [*self._own_ends, *end_ids]

    def masked(self, logits: Floats, new_ids: list[int]) -> Floats:
        from lessons_lib.constraints.plain import apply_mask

        given = np.asarray(self._constraint.allowed(new_ids))
        if given.dtype != bool or given.ndim != 1:
            message = for_later("constraint.allowed must give one bool for each token, not {value}")
            raise ValueError(tr(message, value=brief(given)))
        allowed = np.zeros(max(len(logits), len(given)), dtype=bool)
        allowed[: len(given)] = given
        if self._own_ends:
            allowed[self.end_ids] = allowed[self._own_ends[0]]
        logits = apply_mask(logits, allowed[: len(logits)])
        if logits.max() == -np.inf:
            message = for_later(
                "after {n} new ids, the constraint allows no token that the model can write"
            )
            raise ValueError(tr(message, n=len(new_ids)))
        return logits
