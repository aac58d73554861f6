"""Translates the words of the theme that Sphinx's own catalogue lacks."""

import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.locale import _ as sphinx_words
from sphinx.util.typing import ExtensionMetadata

from lessons_lib._language import for_later, tr

WORDS = [
    for_later("Skip to content"),
    for_later("Back to top"),
    for_later("On this page"),
    for_later("Home"),
    for_later("Next"),
    for_later("Previous"),
    for_later("Made with "),
    for_later("Please activate JavaScript to enable the search functionality."),
]
FIXED = [  # written into the page with no look-up, as an attribute or the title of an icon
    for_later("Toggle site navigation sidebar"),
    for_later("Toggle table of contents sidebar"),
    for_later("Toggle Light / Dark / Auto color theme"),
    for_later("Link to this heading"),
    for_later("Menu"),
    for_later("Contents"),
    for_later("Expand"),
    for_later("Light mode"),
    for_later("Dark mode"),
    for_later("Auto light/dark, in light mode"),
    for_later("Auto light/dark, in dark mode"),
]
ANY_FIXED = "|".join(map(re.escape, FIXED))
IN_PAGE = re.compile(f'(?<==")(?:{ANY_FIXED})(?=")|(?<=<title>)(?:{ANY_FIXED})(?=</title>)')


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("html-page-context", add_look_ups)
    return {"parallel_read_safe": True}


def add_look_ups(
    _app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    context["gettext"] = context["_"] = look_up
    context["reword"] = lambda page: IN_PAGE.sub(lambda found: tr(found[0]), page)


def look_up(words: str) -> str:
    return tr(words) if words in WORDS else str(sphinx_words(words))
