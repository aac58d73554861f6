"""Markdown as HTML that can do nothing: no script, no raw HTML and nothing fetched."""

import html
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from lessons_lib._language import tr

MAX_RENDERED = 20_000  # characters; a longer text is shown as it was typed
# The stars of a product or a power, and Python's `__names__`. Markdown sees stand-ins for them.
_NOT_MARKUP = re.compile(
    r"(?<=[\w)\]%])\*(?=[0-9A-Za-z(\[]|[.-]\d)|(?<=[0-9A-Za-z)\]])\*\*(?=[0-9A-Za-z(]|[.-]\d)"
    r"|(?<![^\s(])\w+(?:\*\w+)+|\b__[a-z_]+__\b|(?<!\\)\$(?=\d[\d.,]*\s[^$\n]*\s\$\d)"
)
_HIDE = str.maketrans("*_$", "\ufdd0\ufdd1\ufdd2")
_SHOW = {hidden: shown for shown, hidden in _HIDE.items()}
_MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "accent", "linethickness"}


def render(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`text` as HTML. Of its pictures, only those in `pictures` are shown.

    >>> str(render("`a` <s>"))
    '<p><code>a</code> &lt;s&gt;</p>\\n'
    """
    used = tuple((address, url) for address, url in (pictures or {}).items() if address in text)
    if len(text) <= MAX_RENDERED:
        with suppress(RecursionError):
            kept = _NOT_MARKUP.sub(lambda found: found[0].translate(_HIDE), text)
            return Markup(str(_markdown(used)(kept)).translate(_SHOW))
    return Markup(f"<pre>{html.escape(text)}</pre>{''.join(_picture(url) for _, url in used)}")


@lru_cache(maxsize=4)  # making one takes longer than rendering, and most texts have no pictures
def _markdown(pictures: tuple[tuple[str, str], ...]) -> mistune.Markdown:
    plugins = ["table", "strikethrough", "math"]
    return mistune.create_markdown(renderer=_Renderer(dict(pictures)), plugins=plugins)


def _picture(url: str) -> str:
    return f'<img src="{html.escape(url)}" alt="{html.escape(tr("Picture"))}">'


def with_code(sentence: str) -> Markup:
    """A sentence in which only backticks mean anything."""
    parts = enumerate(sentence.split("`"))
    return Markup().join(Markup("<code>%s</code>") % part if i % 2 else part for i, part in parts)


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: Mapping[str, str]) -> None:
        super().__init__(escape=True)
        self._pictures = pictures

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url in self._pictures:
            return _picture(self._pictures[url])
        absent = tr(
            "[A picture that is not in the notebook: {address}]", address=unquote(url)[:200]
        )
        return f"<em>{html.escape(absent)}</em>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """Spelled out, so that the marker sees where it leads."""
        address = html.escape(unquote(url))
        return text if text == address else f"{text} ({address})"

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<h4>{text}</h4>\n"  # under the page's own headings

    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")


def _formula(latex: str, display: str) -> str:
    try:
        return _mathml(convert_to_element(latex.translate(_SHOW), display=display))
    except Exception:  # the converter has an error class for each way to mistype LaTeX
        return f"<code>{html.escape(latex)}</code>"


def _mathml(element: Element) -> str:
    """Written out here, because the converter's own writer leaves text and links unescaped."""
    kept = [(name, value) for name, value in element.items() if name in _MATH_ATTRIBUTES]
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept)
    inside = html.escape(html.unescape(element.text or "")) + "".join(map(_mathml, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"
