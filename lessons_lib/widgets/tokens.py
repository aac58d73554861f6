"""Type a text, and see how one tokenizer cuts it, or several."""

from collections.abc import Callable, Mapping
from functools import partial

from lessons_lib._language import tr
from lessons_lib.tokenization.hangul import to_nfc, to_nfd
from lessons_lib.tokenization.protocol import Tokenizer, checked_tokenizer, checked_tokenizers
from lessons_lib.views.markup import Html
from lessons_lib.views.tokens import token_view, tokenizers_view
from lessons_lib.widgets._explorer import Explorer, choice, text_box, tick_box


def token_viewer_widget(tokenizer: Tokenizer, text: str) -> Explorer:
    """`text`, which the learner can edit, as `tokenizer` cuts it."""
    checked_tokenizer(tokenizer)
    controls = {
        "text": text_box(tr("Text"), text, rows=2),
        "show_bytes": tick_box(tr("Show every token's bytes"), True),
        "allow_special": tick_box(tr("Allow special tokens"), False),
    }
    return Explorer(partial(token_view, tokenizer), controls, height=160)


def tokenizer_comparison_widget(tokenizers: Mapping[str, Tokenizer], text: str) -> Explorer:
    """`text`, which the learner can edit and normalise, as each named tokenizer cuts it."""
    tokenizers = checked_tokenizers(tokenizers)

    def draw(text: str, form: Callable[[str], str], show_bytes: bool) -> Html:
        return tokenizers_view(tokenizers, form(text), show_bytes=show_bytes)

    forms = {tr("As typed"): str, tr("NFC: composed"): to_nfc, tr("NFD: decomposed"): to_nfd}
    controls = {
        "text": text_box(tr("Text"), text, rows=2),
        "form": choice(tr("Form"), forms),
        "show_bytes": tick_box(tr("Show every token's bytes"), False),
    }
    return Explorer(draw, controls, height=min(40 + 65 * len(tokenizers), 430))
