"""Steps that the course does not teach: Hugging Face tokenizers builds them from a file's JSON."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from lessons_lib import _browser
from lessons_lib._language import tr

Normalizer = Callable[[str], str]


def build(name: str, /, **sections: Any) -> Any:
    """A `tokenizers.Tokenizer` from some sections of a tokenizer.json, which errors call `name`."""
    if _browser.HERE:
        from lessons_lib._browser.tokenizer_files import Tokenizer
    else:
        from tokenizers import Tokenizer  # type: ignore[assignment]

    document = {"model": {"type": "BPE", "vocab": {}, "merges": []}} | sections
    return _call(name, Tokenizer.from_str, json.dumps(document))


def _call(name: str, function: Callable[[str], Any], text: str) -> Any:
    try:
        return function(text)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        reason = repr(str(error).partition(" at line ")[0][:200])
        raise ValueError(
            tr("tokenizers refuses {name}: {reason}", name=name, reason=reason)
        ) from None


def normalizers(settings: Any) -> tuple[Normalizer, ...]:
    """What a file's `normalizer` does to a text, if it has one.

    >>> normalizers({"type": "Lowercase"})[0]("Café")
    'café'
    """
    if settings is None:
        return ()
    normalizer = build("normalizer", normalizer=settings).normalizer
    return (partial(_call, tr("to normalise this text"), normalizer.normalize_str),)


def pre_tokenizer(settings: Any) -> Callable[[str], list[str]]:
    """One step of a file's `pre_tokenizer`.

    >>> pre_tokenizer({"type": "Whitespace"})("Hello, you")
    ['Hello', ',', 'you']
    """
    step = build("pre_tokenizer", pre_tokenizer=settings).pre_tokenizer
    return partial(_pieces, step)


def _pieces(step: Any, text: str) -> list[str]:
    return [piece for piece, _ in _call("pre_tokenizer", step.pre_tokenize_str, text) if piece]
