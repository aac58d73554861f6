"""The directive `front-page`: a button to start, and one sentence on its way through a model."""

import numpy as np
from docutils import nodes
from live_links import live_address
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from lessons_lib import course
from lessons_lib._language import tr
from lessons_lib.models import load_model
from lessons_lib.sampling import softmax
from lessons_lib.views import bars, token_chips, visible
from lessons_lib.views.markup import Html, tag, titled

PROMPTS = {"en": "My favourite fruit is", "ko": "내가 좋아하는 과일은"}
CANDIDATES = 3


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("front-page", FrontPage)
    return {"parallel_read_safe": True}


class FrontPage(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        language = self.config.language
        address = live_address(language, self.env.docname, course.FIRST_LESSON)
        button = tag("a", tr("Start the course"), href=address, class_="run-it")
        remark = tag("small", tr("It runs in your browser, with nothing to install."))
        start = tag("p", button, remark, class_="live-link start")
        return [nodes.raw("", part.markup, format="html") for part in (start, trip(language))]


def trip(language: str) -> Html:
    """What the small model of lesson 00 really does with the prompt."""
    model, prompt = load_model("ngram"), PROMPTS[language]
    ids = model.tokenizer.encode(prompt)
    probabilities = softmax(model.logits(ids)[-1])
    likeliest = [int(i) for i in np.argsort(-probabilities)[:CANDIDATES]]
    pieces, candidates = ([model.tokenizer.decode([i]) for i in each] for each in (ids, likeliest))
    steps = {
        tr("Text in"): tag("p", prompt),
        tr("Tokens and their ids"): token_chips([visible(piece) for piece in pieces], ids),
        tr("What may come next"): bars(
            [visible(piece) for piece in candidates], probabilities[likeliest], marked=[0], digits=2
        ),
        tr("Text out"): tag("p", prompt, tag("mark", candidates[0])),
    }
    items = (tag("li", titled(title, view)) for title, view in steps.items())
    return tag("div", tag("ol", *items), class_="tito trip")
