"""The text that each token adds when a model writes it."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization import Tokenizer
from lessons_lib.tokenization._pipeline.decoders import by_suffix

_known: WeakKeyDictionary[Tokenizer, list[bytes]] = WeakKeyDictionary()


def spellings(tokenizer: Tokenizer) -> list[bytes]:
    """Each token's bytes after other text; b"" for one that is special, unknown or missing."""
    try:
        if tokenizer not in _known:
            _known[tokenizer] = _spell(tokenizer)
    except TypeError:  # a tokenizer of one's own need not be hashable
        return _spell(tokenizer)
    return _known[tokenizer]


def _spell(tokenizer: Tokenizer) -> list[bytes]:
    if getattr(getattr(tokenizer, "_decoder", None), "func", None) is by_suffix:
        message = for_later(
            "tokenizer marks the ends of words, as with </w>, so a token's text depends on the "
            "one before it; such a tokenizer cannot be constrained"
        )
        raise ValueError(tr(message))
    no_text = {*tokenizer.special_tokens.values(), tokenizer.unknown_id}
    # Only the decoder knows of WordPiece's spaces. It treats a text's first token apart.
    write, tokens = tokenizer.stream_decoder().token_bytes, [b""] * tokenizer.vocab_size
    begun = False
    for token_id in range(len(tokens)):
        if token_id in no_text:
            continue
        with suppress(ValueError):  # an id that the vocabulary skips
            if not begun:
                write(token_id)
                begun = True
            tokens[token_id] = write(token_id)
    return tokens


def loses_its_space(tokenizer: Tokenizer, token_id: int) -> bool:
    """Whether `decode` drops the token's first space at the start of a text, as from T5's ▁yes."""
    opening = tokenizer.stream_decoder().token_bytes(token_id)
    return b" " + opening == spellings(tokenizer)[token_id]
