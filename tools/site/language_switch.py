"""Links each page to itself in the other language, or else to that language's front page."""

from pathlib import Path
from typing import Any

from docutils import nodes
from lesson_pages import originals
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from lessons_lib.views.markup import tag

DOCS = Path(__file__).parents[2] / "docs"
OTHER = {  # its code, its own name, its sources, and the way to it from this language's root
    "en": ("ko", "한국어", DOCS / "ko", "ko/"),
    "ko": ("en", "English", DOCS, "../"),
}


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", number_sections)
    app.connect("html-page-context", add_switch)
    return {"parallel_read_safe": True}


def number_sections(_app: Sphinx, tree: nodes.document) -> None:
    """Anchors that twins share, for site.js. Two pages with different outlines share none."""
    sections = list(tree.findall(nodes.section))
    for number, section in enumerate(sections[1:], 2):
        section["ids"].append(f"section-{number}-of-{len(sections)}")


def add_switch(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    language, name, sources, root = OTHER[app.config.language]
    if page not in ("search", "genindex", *originals(language)):
        page = page if (sources / f"{page}.md").is_file() else "index"
    address = f"{context['content_root']}{root}{page}.html"
    link = tag("a", name, href=address, lang=language, hreflang=language, class_="language-switch")
    context["language_switch"] = link.markup
