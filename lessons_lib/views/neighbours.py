"""A token's neighbours in an embedding table, by vector and by id."""

from collections.abc import Sequence

import numpy as np

from lessons_lib._language import tr
from lessons_lib.views._shapes import curve, dot, words
from lessons_lib.views.blocks import bars, table
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, svg, tag, titled
from lessons_lib.views.palette import BLUE, GREY, ORANGE, tint

Neighbour = tuple[int, str | bytes, float]  # id, token, cosine


def neighbour_bars(neighbours: Sequence[Neighbour], *, title: str) -> Html:
    """One bar for each neighbour; a full bar is a cosine of 1."""
    labels = [visible(token) for _, token, _ in neighbours]
    view = bars(labels, [cosine for *_, cosine in neighbours], title=title, full=1, digits=2)
    return tag("div", view, style="width:340px")  # so that a long token cannot move the layout


def neighbour_table(neighbours: Sequence[Neighbour], *, title: str) -> Html:
    """The neighbours with their ids."""
    rows = [(token_id, visible(token), cosine) for token_id, token, cosine in neighbours]
    return table([tr("Id"), tr("Token"), tr("Cosine")], rows, title=title)


def loss_so_far(steps: Sequence[int], losses: Sequence[float], now: int) -> Html:
    """A small loss curve, with a dot on its point number `now`."""
    xs = 8 + 284 * np.array(steps) / (max(steps) or 1)
    ys = 8 + 64 * (max(losses) - np.array(losses)) / (np.ptp(losses) or 1)
    title = tr("Training loss at step {step:,}: {loss:.2f}", step=steps[now], loss=losses[now])
    shapes = [
        curve(xs, ys, tint(GREY, 0.4)),
        curve(xs[: now + 1], ys[: now + 1], BLUE),
        dot(xs[now], ys[now], 5, ORANGE),
        words(4, 90, tr("step {step:,}", step=steps[0]), 12, "start"),
        words(296, 90, tr("step {step:,}", step=steps[-1]), 12, "end"),
    ]
    return titled(title, svg(300, 98, *shapes, label=title))
