"""Shows the library's live source, so that a lesson cannot drift from the code."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Token, is_token_subtype

from lessons_lib._checks import TUNED_TWINS
from lessons_lib._language import for_later, tr
from lessons_lib.views.markup import Html, faint, show, tag

# JupyterLab's own editor colours, which follow its theme, each with a fallback for other pages.
COLOURS: dict[Any, str] = {
    Token.Comment: "var(--jp-mirror-editor-comment-color,#6a8f8f)",
    Token.Keyword: "var(--jp-mirror-editor-keyword-color,#009E73)",
    Token.Operator.Word: "var(--jp-mirror-editor-keyword-color,#009E73)",
    Token.Name.Builtin: "var(--jp-mirror-editor-builtin-color,#009E73)",
    Token.Name.Function: "var(--jp-mirror-editor-def-color,#2b8fd0)",
    Token.Name.Class: "var(--jp-mirror-editor-def-color,#2b8fd0)",
    Token.Literal.String: "var(--jp-mirror-editor-string-color,#D55E00)",
    Token.Literal.Number: "var(--jp-mirror-editor-number-color,#009E73)",
}
# In a docstring, a paragraph that is not an example.
PROSE = re.compile(r'(\A\w?"""|\n\n *)(?!>>>)(\S.*?)(?=\n\n|\s*"""\Z)', re.S)
TRANSLATED_WIDTH = 58  # characters: Hangul is nearly twice as wide as a letter


def show_source(obj: Any) -> None:
    """Show a function's or a class's live source: the plain version, if it has one."""
    show(source_view(obj))


def source_view(obj: Any) -> Html:
    try:
        source = textwrap.dedent(inspect.getsource(obj))
    except (TypeError, OSError) as error:
        message = for_later("obj must be a function or a class written in Python, not {obj!r}")
        raise ValueError(tr(message, obj=obj)) from error
    module = getattr(inspect.getmodule(inspect.unwrap(obj)), "__name__", "")
    parts: list[Html | str] = []
    for kind, text in reworded(source, tr if module.startswith("lessons_lib.") else str):
        colour = next((colour for family, colour in COLOURS.items() if kind in family), None)
        parts.append(tag("span", text, style=f"color:{colour}") if colour else text)
    origin = tr("from {module}", module=module) if "." in module else ""
    return tag("div", tag("pre", *parts), faint(origin), *_twins(inspect.unwrap(obj)))


def _twins(plain: Any) -> list[Html]:
    import lessons_lib.models  # noqa: F401  (it imports every entrance that has a twin)

    message = for_later("For speed, {entrance} runs a tuned twin of this instead: {twin}.")
    notes = []
    for entrance, tuned in TUNED_TWINS.get(plain, {}).items():
        twin = f"{tuned.__module__}.{tuned.__qualname__}" if callable(tuned) else tuned.__name__
        notes.append(faint(tr(message, entrance=entrance, twin=twin)))
    return notes


def reworded(source: str, translate: Callable[[str], str]) -> list[tuple[Any, str]]:
    """The lexer's tokens, with the comments and the docstrings' prose through `translate`."""

    def paragraph(found: re.Match[str]) -> str:
        words = " ".join(found[2].split())
        if (translated := translate(words)) == words:
            return found[0]
        return found[1] + f"\n{indent}".join(textwrap.wrap(translated, TRANSLATED_WIDTH))

    tokens = []
    for at, kind, text in PythonLexer().get_tokens_unprocessed(source):
        if is_token_subtype(kind, Token.Comment) and text.startswith("# "):
            text = "# " + translate(text[2:])
        elif is_token_subtype(kind, Token.Literal.String.Doc):
            indent = source[source.rfind("\n", 0, at) + 1 : at]
            text = PROSE.sub(paragraph, text)
        tokens.append((kind, text))
    return tokens
