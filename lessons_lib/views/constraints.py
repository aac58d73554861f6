"""One step of writing under a constraint: the tokens that are struck out, and those that remain."""

from collections.abc import Callable, Sequence

import numpy as np

from lessons_lib._arrays import Floats
from lessons_lib._language import tr
from lessons_lib.constraints.plain import Mask
from lessons_lib.views.blocks import bars, token_chips
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, faint, stack, tag
from lessons_lib.views.palette import RED
from lessons_lib.views.sampling import likeliest

ROWS = 8
ALLOWED_ROWS = 4  # of those, kept for allowed tokens, however unlikely the model finds them
STRUCK = f"text-decoration-color:{RED};text-decoration-thickness:2px;opacity:.75"


def _percent(share: float) -> str:
    """Two decimals, or as many as it takes to tell a small share from none."""
    if 0 < share < 0.0001:
        return np.format_float_positional(100 * share, precision=1, fractional=False) + "%"
    return f"{share:.2%}"


def masked_step(
    spell: Callable[[int], bytes],
    ids: Sequence[int],
    before: Floats,
    after: Floats,
    allowed: Mask,
) -> Html:
    """The choice of the last of `ids`, with the probabilities `before` and `after` the mask."""
    kept = [i for i in likeliest(after, ALLOWED_ROWS) if allowed[i]]
    others = [i for i in likeliest(before, ROWS) if i not in kept]
    shown = sorted([*kept, *others][:ROWS], key=lambda i: -before[i])
    labels = [
        visible(spell(i)) if allowed[i] else tag("s", visible(spell(i)), style=STRUCK)
        for i in shown
    ]
    marked = [row for row, i in enumerate(shown) if i == ids[-1]]
    left = tr(
        "Tokens allowed: {n:,} of {all:,}. The model gave them {share} of its probability.",
        n=np.count_nonzero(allowed),
        all=len(allowed),
        share=_percent(before[allowed].sum()),
    )
    tokens = [spell(i) for i in ids]
    title = tr("The new text: {text}", text=visible(b"".join(tokens)))
    return stack(
        bars(labels, after[shown], before=before[shown], full=1, marked=marked, digits=4),
        faint(left, " ", tr("Dashed: before the mask. Solid: after it.")),
        token_chips(tokens, marked=[len(ids) - 1], title=title),
    )
