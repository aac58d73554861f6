"""Makes a lesson the first hit for its number, and for each term that it defines in bold."""

import re
from collections.abc import Iterator

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

TERM = re.compile(r"[\w-]+( [\w-]+){0,2}")
GLOSS = re.compile(rf"\(({TERM.pattern})[,)]", re.ASCII)  # **토큰화**(tokenization)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", add_entries, priority=400)  # before Sphinx collects them
    # A build forgets the entries of the pages that it does not write again.
    app.connect("env-updated", lambda _app, env: sorted(env.found_docs))
    return {"parallel_read_safe": True}


def add_entries(app: Sphinx, tree: nodes.document) -> None:
    number = re.fullmatch(r"notebooks/(?:\w+/)*(\d\d|hw\d+)_\w+", app.env.docname)
    if not number:
        return
    section = next(tree.findall(nodes.section))
    places = {number[1]: section["ids"][0]}
    if app.config.language == "ko":
        name = f"{number[1]}강" if number[1].isdigit() else number[1].replace("hw", "과제 ")
        places[name] = section["ids"][0]
    for bold in tree.findall(nodes.strong):
        for term in terms(bold):
            places.setdefault(term, section_of(bold)["ids"][0])
    entries = [("single", term, place, "main", None) for term, place in places.items()]
    section += addnodes.index(entries=entries)


def terms(bold: nodes.strong) -> Iterator[str]:
    if TERM.fullmatch(term := bold.astext().lower()):
        yield term
        after = bold.next_node(descend=False, siblings=True)
        if after and (gloss := GLOSS.match(after.astext())):
            yield gloss[1].lower()


def section_of(node: nodes.Element) -> nodes.section:
    return node if isinstance(node, nodes.section) else section_of(node.parent)
