"""A text's tokens: with their ids and bytes under whole characters, and counted by language."""

import unicodedata
from collections.abc import Mapping, Sequence
from operator import countOf

from lessons_lib._checks import not_empty, string
from lessons_lib._language import tr, trn
from lessons_lib.tokenization._pipeline.clusters import Cluster, clusters
from lessons_lib.tokenization.costs import TokenCost
from lessons_lib.tokenization.protocol import Tokenizer, checked_tokenizer, checked_tokenizers
from lessons_lib.views.blocks import table
from lessons_lib.views.labels import visible
from lessons_lib.views.markup import Html, faint, note, stack, tag, titled
from lessons_lib.views.palette import RED, TOKENS, tint

MAX_CHARACTERS = 5_000  # encoded; any more are only counted
MAX_TOKENS = 300  # drawn, in one view
MAX_LABEL = 32  # characters or bytes, of one whole token


def token_view(
    tokenizer: Tokenizer,
    text: str,
    *,
    title: str | None = None,
    show_bytes: bool = True,
    allow_special: bool = False,
) -> Html:
    """`text` as coloured tokens above their ids. A long text is cut off, with a note.

    A character that tokens divide stands once, over their bytes in hex. `show_bytes` gives the
    bytes of the other tokens too. WordPiece does not work on bytes, so it shows none.
    """
    checked_tokenizer(tokenizer)
    ids = tokenizer.encode(string("text", text)[:MAX_CHARACTERS], allow_special=allow_special)
    summary = faint(f"{_size(text)} → {_count(tokenizer, ids)}")
    return titled(title, _encoded(tokenizer, ids, MAX_TOKENS, show_bytes), summary)


def tokenizers_view(
    tokenizers: Mapping[str, Tokenizer], text: str, *, show_bytes: bool = False
) -> Html:
    """One text under each named tokenizer. One that refuses the text says why, in its own row."""
    tokenizers = checked_tokenizers(tokenizers)
    beginning = string("text", text)[:MAX_CHARACTERS]
    limit = max(MAX_TOKENS // len(tokenizers), 60)
    rows = []
    for name, tokenizer in tokenizers.items():
        try:
            ids = tokenizer.encode(beginning)
        except ValueError as error:
            rows += [titled(name), note(str(error), kind="problem")]
        else:
            heading = titled(f"{name}:", _count(tokenizer, ids))
            rows += [heading, _encoded(tokenizer, ids, limit, show_bytes)]
    return stack(faint(_size(text)), tag("div", *rows, class_="tito-compared"))


def token_strip(
    tokens: Sequence[bytes],
    ids: Sequence[object],
    *,
    colours: Sequence[str] | None = None,
    show_bytes: bool = True,
) -> Html:
    """Tokens in a row that wraps, though never inside a character."""
    colours = _in_turn(len(tokens)) if colours is None else colours
    drawn = []
    for cluster in clusters(tokens):
        first = cluster.positions[0]
        if len(cluster.positions) == 1:
            drawn.append(_whole(tokens[first], ids[first], colours[first], show_bytes))
        else:
            drawn.append(_divided(cluster, tokens, ids, colours))
    return tag("div", *(drawn or [faint(tr("(nothing)"))]), class_="tito-chips")


def _encoded(tokenizer: Tokenizer, ids: list[int], limit: int, show_bytes: bool) -> Html:
    tokens = [tokenizer.token_bytes(token_id) for token_id in ids[: 2 * limit]]
    ends = (cluster.positions.stop for cluster in clusters(tokens))
    shown = next((end for end in ends if end >= limit), len(tokens))
    colours = [RED if i == tokenizer.unknown_id else c for i, c in zip(ids, _in_turn(shown))]
    show_bytes = show_bytes and tokenizer.has_byte_tokens
    strip = token_strip(tokens[:shown], ids[:shown], colours=colours, show_bytes=show_bytes)
    cut = faint(tr("… cut off: only the first {n:,} tokens are shown.", n=shown))
    return strip if shown == len(ids) else tag("div", strip, cut)


def _whole(token: bytes, token_id: object, colour: str, show_bytes: bool) -> Html:
    spelling = _hex(token[:MAX_LABEL]) + " …" * (len(token) > MAX_LABEL)
    below = tag("div", spelling, class_="tito-hex") if show_bytes else ""
    face = tag("b", tag("div", _label(token)), below, style=f"background:{tint(colour)}")
    return tag("span", face, tag("small", token_id), class_="tito-chip tito-token")


def _divided(
    cluster: Cluster, tokens: Sequence[bytes], ids: Sequence[object], colours: Sequence[str]
) -> Html:
    """A grid with a column for each byte, so that a character stands over exactly its own."""

    def cell(row: int, data: bytes, content: object, kind: str, look: str = "") -> Html:
        place = f"grid-row:{row};grid-column:span {len(data)};"
        return tag("div", content, class_=kind, style=place + look)

    cells = [cell(1, data, _label(data), "tito-bracket") for data in cluster.characters]
    for i in cluster.positions:
        look = f"background:{tint(colours[i], 0.4)}"
        cells.append(cell(2, tokens[i], _hex(tokens[i]), "tito-hex", look))
    cells += [cell(3, tokens[i], ids[i], "tito-id") for i in cluster.positions]
    return tag("div", *cells, class_="tito-divided")


def _label(data: bytes) -> str:
    text = data.decode(errors="surrogateescape")
    label = visible(text[:MAX_LABEL].encode(errors="surrogateescape"))
    base = "◌" if label and unicodedata.category(label[0])[0] == "M" else ""  # for a lone accent
    return base + label + "…" * (len(text) > MAX_LABEL)


def _hex(data: bytes) -> str:
    return data.hex(" ").upper()


def _in_turn(count: int) -> list[str]:
    return [TOKENS[i % len(TOKENS)] for i in range(count)]


def _size(text: str) -> str:
    kept = text[:MAX_CHARACTERS]
    characters = trn("{n:,} character", "{n:,} characters", len(text))
    if kept != text:
        characters = tr("The first {kept:,} of {n:,} characters", kept=len(kept), n=len(text))
    size = trn("{n:,} byte", "{n:,} bytes", len(kept.encode(errors="surrogatepass")))
    return f"{characters}, {size}"


def _count(tokenizer: Tokenizer, ids: list[int]) -> str:
    tokens = trn("{n:,} token", "{n:,} tokens", len(ids))
    unknown = countOf(ids, tokenizer.unknown_id)
    return tr("{tokens}, {n:,} unknown", tokens=tokens, n=unknown) if unknown else tokens


def cost_table(costs: Mapping[str, Mapping[str, TokenCost]], *, title: str | None = None) -> Html:
    """`cost_by_language`'s result, with each language's tokens as a multiple of the first's."""
    not_empty("costs", costs)
    first, *others = next(iter(costs.values()))
    rows = []
    for name, cost in costs.items():
        base = cost[first].tokens
        ratios = [cost[other].tokens / base if base else "–" for other in others]
        unknown = sum(each.unknown for each in cost.values())
        rows.append([name, base, *(cost[other].tokens for other in others), *ratios, unknown])
    headers = [first, *others, *(f"{other} ÷ {first}" for other in others), tr("Unknown tokens")]
    return table([tr("Tokenizer"), *headers], rows, title=title, digits=1)
