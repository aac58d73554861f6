"""What the Korean pages need as a project inside another: links out of it, and Korean anchors."""

import re
from pathlib import Path
from typing import cast

from docutils import nodes
from myst_nb.sphinx_ import SphinxEnvType
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

DOCS = Path(__file__).parents[2] / "docs"
ENGLISH_PAGE = re.compile(r"\]\(\.\./([\w-]+)\.md(?:#([^)]+))?\)")

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", move_working_copies, priority=600)
    app.connect("source-read", mark_english_links)
    app.connect("doctree-read", point_at_english_pages)
    app.connect("doctree-read", name_sections, priority=300)  # before anything links to them
    return {"parallel_read_safe": True}


def move_working_copies(app: Sphinx) -> None:
    """myst-nb keeps them beside the output, which here would be inside the site."""
    folder = Path(app.outdir).parents[1] / "jupyter_execute" / "ko"
    env = cast(SphinxEnvType, app.env)
    env.mystnb_config = env.mystnb_config.copy(output_folder=str(folder))


def mark_english_links(_app: Sphinx, page: str, source: list[str]) -> None:
    """MyST looks for a relative link in this project, and leaves one with a scheme alone."""

    def marked(link: re.Match[str]) -> str:
        path, slug = DOCS / f"{link[1]}.md", link[2]
        anchors = english_anchors(path) if path.is_file() else {}
        if slug not in anchors:
            logger.warning("no English page or section is at %s", link[0][1:], location=page)
        return f"](english:{link[1]}.html{anchors.get(slug, '')})"

    source[0] = ENGLISH_PAGE.sub(marked, source[0])


def english_anchors(path: Path) -> dict[str | None, str]:
    """The site's anchor for each one that a Markdown link can name."""
    titles = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
    return {None: ""} | {default_slugify(title): f"#{nodes.make_id(title)}" for title in titles}


def point_at_english_pages(app: Sphinx, tree: nodes.document) -> None:
    root = "../" * (1 + app.env.docname.count("/"))
    for link in tree.findall(nodes.reference):
        if link.get("refuri", "").startswith("english:"):
            link["refuri"] = root + link["refuri"].removeprefix("english:")


def name_sections(_app: Sphinx, tree: nodes.document) -> None:
    """docutils drops Hangul from an anchor, which leaves a number that any new section shifts."""
    for section in tree.findall(nodes.section):
        if (slug := section.get("slug")) and slug not in tree.ids:
            section["ids"].insert(0, slug)
            tree.ids[slug] = section
