"""Exercise 5: streaming up to a stop string."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, product

import numpy as np

from lessons_lib.exercises.bank.hw3 import (
    EDGES,
    KINDS_OF_TOKENS,
    are_tokens,
    byte_by_byte,
    cut_at,
    random_tokens,
    text_of,
)
from lessons_lib.exercises.exercise import Case, Exercise, length_of
from lessons_lib.exercises.inputs import cuts


def _tokens_and_stop(rng: np.random.Generator, size: int) -> Case:
    return random_tokens(rng, size + 1, "aab끝"), "".join(
        rng.choice(list("aab끝"), rng.integers(1, 4))
    )


def _overlaps(text: str, stop: str) -> list[int]:
    """The lengths of the endings of `text` that begin `stop`, shortest first."""
    return [n for n in range(1, len(stop)) if text.endswith(stop[:n])]


def _stream_until(
    tokens: list[bytes],
    stop: str,
    *,
    decode: Callable[[list[bytes]], str] = text_of,
    hold: Callable[[str, str], int] = lambda text, stop: max(_overlaps(text, stop), default=0),
    flush: bool = True,
) -> list[str]:
    chunks: list[str] = []
    for read in range(1, len(tokens) + 1):
        text, stopped, _ = decode(tokens[:read]).partition(stop)
        if not stopped and not (flush and read == len(tokens)):
            text = text[: max(0, len(text) - hold(text, stop))]
        chunks.append(text[len("".join(chunks)) :])
        if stopped:
            break
    return chunks


def _one_by_one(errors: str) -> Callable[[list[bytes]], str]:
    return lambda tokens: "".join(token.decode(errors=errors) for token in tokens)


def _searches_each_token(tokens: list[bytes], stop: str) -> Iterator[str]:
    for token in tokens:
        text, stopped, _ = token.decode(errors="replace").partition(stop)
        yield text
        if stopped:
            break


def _shows_the_stop(tokens: list[bytes], stop: str) -> list[str]:
    chunks = _stream_until(tokens, stop)
    return [*chunks[:-1], chunks[-1] + stop] if stop in text_of(tokens) else chunks


def _loses_the_last_words(tokens: list[bytes], stop: str) -> list[str]:
    chunks = _stream_until(tokens, stop)
    return chunks[:-1] if stop in text_of(tokens) else chunks


def _shown_so_far(chunks: list[str]) -> list[str]:
    return list(accumulate(chunks))


def _never_ahead(first: list[str], second: list[str]) -> bool:
    """Whether `first` has at no point shown more than `second`."""
    return all(len(a) <= len(b) for a, b in zip(_shown_so_far(first), _shown_so_far(second)))


def _holds_back(tokens: list[bytes], stop: str, at_least: int = 1) -> bool:
    texts = (text_of(tokens[:n]) for n in range(1, len(tokens)))
    return any(stop not in text and len(_overlaps(text, stop)) >= at_least for text in texts)


EXERCISE = Exercise(
    solution=_stream_until,
    examples=[
        ([b"Hi \xeb", b"\xb4\x84 E", b"ND", b"!"], "END"),
        ([b"E", b"Nx", b"!"], "END"),
        ([b"aEND!", b"b"], "END"),
        ([b"aa", b"a", b"b"], "aab"),
        ([b"a", b"EN"], "END"),
        (cut_at("a끝b", 2, 3), "끝"),
        (cut_at("\ufffda", 3), "END"),
        ([], "END"),
        ([b"END", b"a"], "END"),
        ([b"a", b"bE", b"N", b"D"], "END"),
        ([b"aENDbEND", b"c"], "END"),
        ([b"aENDE", b"b"], "END"),
        ([b"aEENDx"], "END"),
        ([b"aEEND", b"x"], "END"),
        ([b"E", b"E", b"E"], "END"),
        ([b"aN", b"D", b"end", b"x"], "END"),
        ([b"aba", b"b", b"ab", b"ac", b"!"], "ababac"),
        ([b"aab", b"a", b"x"], "aba"),
        ([b"ab", b"c.", b"d"], "."),
        ([b"ab(", b"x", b"(*", b"c"], "(*"),
        ([b" a \n", b"Use", b" it \n", b"User:", b" b"], "\nUser:"),
        ([b" a ", b" b \n"], "END"),
        ([b"a<|end_of_tur", b"n|", b"!"], "<|end_of_turn|>"),
        (cut_at("a끝나b끝내c", 4, 6, 8, 12), "끝내"),
        (cut_at("E봄ND", 2, 4), "END"),
        (cut_at("\ufeffa\ufffd\ufffdb", 7, 8), "END"),
        (byte_by_byte(EDGES), "END"),
        (byte_by_byte("é🐇🐈a"), "🐈"),
    ],
    random_case=_tokens_and_stop,
    more_cases=lambda: [
        *product(cuts(b"aababb"), ["abb", "abaa"]),
        *product(cuts("a끝aa".encode()), ["a끝b"]),
    ],
    hints=[
        "Two things can be waiting: bytes that are not yet a character, and characters that "
        "may yet become `stop`. Solve the first, then the second.",
        "It is simplest to start afresh after each token: work out all the text that is "
        'safe so far, and give the part that is new. `errors="ignore"` hides half a character.',
        "If `stop` is in the text, what stands before it is safe. If not, try the endings "
        "of the text from the longest down, and hold back the first that `stop` starts with.",
    ],
    mistakes={
        partial(_stream_until, decode=_one_by_one("strict")): "You decode bytes that end in "
        "half a character, which raises. Let them wait for the next token.",
        partial(_stream_until, decode=_one_by_one("replace")): "You decode each token by "
        "itself, so a split character comes out as `\ufffd`. Let its bytes wait.",
        partial(_stream_until, decode=_one_by_one("ignore")): "You decode each token by "
        "itself, and lose every split character. Keep its bytes for the next token.",
        partial(_stream_until, hold=lambda text, stop: 0): "You show the start of `stop` "
        "before you know whether the rest follows, and cannot take it back. Hold it.",
        partial(_stream_until, hold=lambda text, stop: len(stop) - 1): "You always hold back "
        "`len(stop) - 1` characters. That is safe but late: hold only what could begin `stop`.",
        partial(_stream_until, hold=lambda *both: min(_overlaps(*both), default=0)): "You "
        "hold back the shortest ending that could begin `stop`. Hold the longest.",
        partial(_stream_until, flush=False): "When the tokens run out, you lose the text "
        "that you were holding. It goes in the last token's string.",
        _searches_each_token: "You treat each token by itself, but "
        "both a character and `stop` can be spread over several. Work on all the bytes so far.",
        _shows_the_stop: "You show `stop` itself. Show only what stands before it.",
        _loses_the_last_words: "The token that completes `stop` needs its string too, with "
        "any text before `stop` that is not yet shown.",
        lambda *case: [chunk for chunk in _stream_until(*case) if chunk]: (
            "You leave out the empty strings. Every token that is read gets one string, even "
            "if it shows nothing."
        ),
        lambda tokens, stop: [*_stream_until(tokens, stop), *[""] * len(tokens)][: len(tokens)]: (
            "You go on after `stop`, with an empty string for each token. Read no further."
        ),
        lambda *case: _shown_so_far(_stream_until(*case)): (
            "You give all the text so far after each token. Give only what is new."
        ),
        partial(_stream_until, decode=partial(text_of, errors="replace")): (
            "You decode half a character as `\ufffd`, and show it. Let its bytes wait."
        ),
    },
    properties={
        "Your result is not a list of strings, one for each token read.": lambda chunks, *_: (
            isinstance(chunks, list | tuple) and all(isinstance(chunk, str) for chunk in chunks)
        ),
        "The reader sees `stop`.": lambda chunks, tokens, stop: stop not in "".join(chunks),
        "Joined, your strings are not a beginning of the text: something is lost, changed "
        "or shown twice.": lambda chunks, tokens, stop: text_of(tokens).startswith("".join(chunks)),
        "You show text that does not stand before the first `stop`.": (
            lambda chunks, tokens, stop: (
                len("".join(chunks)) <= len(text_of(tokens).partition(stop)[0])
            )
        ),
        "The end of the text that the reader should see is never shown.": (
            lambda chunks, tokens, stop: (
                len("".join(chunks)) >= len(text_of(tokens).partition(stop)[0])
            )
        ),
        "You give {yours} strings, not {expected}: one for each token that is read.": length_of,
        "You show text too early, while it could still be the start of `stop`.": (
            lambda chunks, *case: _never_ahead(chunks, _stream_until(*case))
        ),
        "You show text too late: you hold back whole characters that cannot be the start of "
        "`stop`.": lambda chunks, *case: _never_ahead(_stream_until(*case), chunks),
    },
    features={
        **KINDS_OF_TOKENS,
        "the text holds `stop`": lambda tokens, stop: stop in text_of(tokens),
        "`stop` never comes": lambda tokens, stop: stop not in text_of(tokens),
        "`stop` occurs twice": lambda tokens, stop: text_of(tokens).count(stop) > 1,
        "the text starts with `stop`": lambda tokens, stop: text_of(tokens).startswith(stop),
        "`stop` is spread over several tokens": lambda tokens, stop: (
            stop in text_of(tokens) and not any(stop.encode() in token for token in tokens)
        ),
        "`stop` is one character": lambda tokens, stop: len(stop) == 1,
        "`stop` goes beyond ASCII": lambda tokens, stop: not stop.isascii(),
        "`stop` holds a sign or whitespace": lambda tokens, stop: not stop.isalnum(),
        "an earlier token equals the last": lambda tokens, stop: tokens[-1] in tokens[:-1],
        "the tokens run out while text is held back": lambda tokens, stop: (
            stop not in text_of(tokens) and _overlaps(text_of(tokens), stop)
        ),
        "some text must be held back": _holds_back,
        "several endings could begin `stop`": partial(_holds_back, at_least=2),
    },
    allows=lambda tokens, stop: are_tokens(tokens) and bool(stop),
)
