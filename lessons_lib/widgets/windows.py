"""A text as training examples: its windows, and a model's surprise at each target."""

from typing import Any

from lessons_lib._language import tr
from lessons_lib.generation import LanguageModel, vocab_size_of
from lessons_lib.scoring import token_losses
from lessons_lib.tokenization import load_tokenizer
from lessons_lib.views.markup import Html
from lessons_lib.views.windows import surprise_chips, window_step
from lessons_lib.widgets._explorer import Explorer, slider, text_box
from lessons_lib.windows import TokenWindows

MAX_TOKENS = 200


def sliding_window_widget(text: str) -> Explorer:
    """Cut `text`, which the learner can edit, into windows of any length and stride."""
    tokenizer = load_tokenizer("gpt2")

    def cut(text: str, length: int, stride: int) -> TokenWindows:
        ids = tokenizer.encode(text)
        if len(ids) > MAX_TOKENS:
            raise ValueError(tr("Shorten the text to {most} tokens or fewer.", most=MAX_TOKENS))
        if len(ids) <= length:
            counts = {"length": length, "need": length + 1, "n": len(ids)}
            raise ValueError(tr("Length {length} needs {need} tokens. The text has {n}.", **counts))
        return TokenWindows(ids, length, stride)

    def last_window(number: int, **cutting: Any) -> int:
        return len(cut(**cutting)) - 1

    def draw(number: int, **cutting: Any) -> Html:
        windows = cut(**cutting)
        return window_step([tokenizer.token_bytes(i) for i in windows.token_ids], windows, number)

    controls = {
        "text": text_box(tr("Text"), text, rows=2),
        "length": slider(tr("Length"), 6, 1, 10),
        "stride": slider(tr("Stride"), 4, 1, 10),
        "number": slider(tr("Window"), 1, 0, 1),
    }
    return Explorer(draw, controls, height=235, maxima={"number": last_window})


def surprise_widget(model: LanguageModel, text: str) -> Explorer:
    """Score `text`, which the learner can edit, token by token."""
    vocab_size_of(model, needs="logits")

    def draw(text: str) -> Html:
        ids = model.tokenizer.encode(text)
        if not 2 <= len(ids) <= MAX_TOKENS:
            raise ValueError(
                tr("Write 2 to {most} tokens, not {n:,}.", most=MAX_TOKENS, n=len(ids))
            )
        tokens = [model.tokenizer.token_bytes(i) for i in ids]
        return surprise_chips(tokens, token_losses(model, ids), title=tr("Surprise at each token"))

    return Explorer(draw, {"text": text_box(tr("Text"), text, rows=2)}, height=140)
