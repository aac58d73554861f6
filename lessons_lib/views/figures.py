"""matplotlib figures in the course's style, with Hangul from the shipped font."""

import base64
import io
import os
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager, ticker
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from lessons_lib._language import tr
from lessons_lib.views.labels import code_point
from lessons_lib.views.markup import Html, tag
from lessons_lib.views.palette import SERIES

HANGUL_FONT = Path(__file__).parents[1] / "data" / "fonts" / "NotoSansKR-Course.otf"
FAMILIES = ["DejaVu Sans", "Noto Sans KR Course"]
PIXELS_PER_INCH = 96
FOR_PAGES = "LESSONS_FOR_PAGES"  # in the environment: each figure also gets a layout for a phone
PHONE_INCHES = 4.2
STYLE: dict[Any, Any] = {
    "font.family": FAMILIES,
    "font.size": 10,
    "text.parse_math": False,  # a token such as $$ is text
    "figure.facecolor": "white",  # style.css inverts a figure in a dark theme
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "figure.titlesize": 12,
    "grid.alpha": 0.3,
    "legend.frameon": False,
}
font_manager.fontManager.addfont(HANGUL_FONT)


class LessonFigure(Figure):
    """A figure that shows itself in a notebook, without pyplot and its global state."""

    def draw(self, renderer: RendererBase) -> None:
        with matplotlib.rc_context(STYLE):  # ticks are made as late as this
            super().draw(renderer)

    def png(self, scale: float = 1.5) -> bytes:
        picture = io.BytesIO()
        quick = {"compress_level": 2}
        self.savefig(picture, format="png", dpi=PIXELS_PER_INCH * scale, pil_kwargs=quick)
        return picture.getvalue()

    def html(self) -> Html:
        """The figure as an image, to go beside other views or into a widget."""
        return self._image(base64.b64encode(self.png()).decode())

    def _image(self, png: str) -> Html:
        width, height = (round(side * PIXELS_PER_INCH) for side in self.get_size_inches())
        source = f"data:image/png;base64,{png}"
        image = tag("img", src=source, alt=repr(self), width=width, height=height)
        if os.environ.get(FOR_PAGES) and (narrow := self.narrowed()):
            source = f"data:image/png;base64,{base64.b64encode(narrow.png(2)).decode()}"
            width, height = (round(side * PIXELS_PER_INCH) for side in narrow.get_size_inches())
            size = {"width": width, "height": height}
            phone = tag("source", media="(max-width: 520px)", srcset=source, **size)
            return tag("picture", Html(phone.markup.removesuffix("</source>")), image)
        return image

    def narrowed(self) -> "LessonFigure | None":
        """A copy as wide as a phone, if it is one plot, and its ticks' labels still have room."""
        if len(self.axes) > 1 or self.get_figwidth() <= PHONE_INCHES:
            return None
        narrow = deepcopy(self)
        [axes] = narrow.axes
        with matplotlib.rc_context(STYLE):
            narrow.suptitle(_wrapped(axes.get_title("left")), x=0.02, ha="left", size=11)
            axes.set_title("")
            axes.set_xlabel(_wrapped(axes.get_xlabel()))
            if len(axes.texts) > 8:  # the values on top of many bars
                for value in axes.texts:
                    value.set_rotation(90)
                axes.margins(y=0.2)
            legends, rows = [axes.get_legend(), *narrow.legends], 0
            axes.legend_, narrow.legends = None, []  # a copy's `remove` would act on the original
            for legend in filter(None, legends):
                names = [text.get_text() for text in legend.get_texts()]
                columns = 1 if max(map(len, names)) > 16 else 2
                handles = list(filter(None, legend.legend_handles))
                narrow.legend(handles, names, loc="outside lower left", ncols=columns)
                rows += -(-len(names) // columns)
            narrow.set_size_inches(PHONE_INCHES, self.get_figheight() + 0.22 * rows)
            narrow.draw_without_rendering()
        boxes = [label.get_window_extent() for label in axes.get_xticklabels() if label.get_text()]
        return None if any(a.overlaps(b) for a, b in pairwise(boxes)) else narrow

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        png = base64.b64encode(self.png()).decode()
        details = {"width": round(self.get_figwidth() * PIXELS_PER_INCH), "alt": repr(self)}
        bundle = {"text/html": self._image(png)._repr_html_(), "image/png": png}
        return bundle, {"image/png": details}

    def __repr__(self) -> str:
        """What the figure shows, in the words of its titles, axes and legends."""
        parts = [self.get_suptitle()]
        for axes in self.axes:
            parts.append(axes.get_title("left"))
            if axes.get_xlabel() and axes.get_ylabel():
                parts.append(tr("{y} against {x}", y=axes.get_ylabel(), x=axes.get_xlabel()))
            if legend := axes.get_legend():
                parts.append(", ".join(text.get_text() for text in legend.get_texts()))
        return tr("Figure: {description}", description="; ".join(filter(None, parts)))


@contextmanager
def new_figure(
    width: float = 7.5, height: float = 3.2, **subplots: Any
) -> Iterator[tuple[LessonFigure, Any]]:
    """Gives (figure, axes) as `plt.subplots` does. Draw inside the `with`, then return the figure.

    Dollar signs stay as typed, so there is no mathtext: write θ and ² as characters.
    """
    with matplotlib.rc_context(STYLE):
        figure = LessonFigure(figsize=(width, height), layout="constrained")
        yield figure, figure.subplots(**subplots)
        _finish(figure)


def drawable(text: str) -> str:
    """`text` with a code point for each character that our fonts lack. Tick labels need it.

    >>> drawable("사과 🍎")
    '사과 ⟨U+1F34E⟩'
    """
    return "".join(c if ord(c) in _glyphs() or c == "\n" else code_point(c) for c in text)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 44 if text.isascii() else 28)  # Hangul is wider


def _finish(figure: Figure) -> None:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), ticker.LogFormatter):  # it writes mathtext
                axis.set_major_formatter("{x:,.10g}")
                axis.set_minor_formatter(ticker.NullFormatter())
    for text in figure.findobj(Text):
        text.set_text(drawable(text.get_text()))


@cache
def _glyphs() -> frozenset[int]:
    fonts = (font_manager.get_font(font_manager.findfont(family)) for family in FAMILIES)
    return frozenset(point for font in fonts for point in font.get_charmap())
