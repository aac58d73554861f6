"""BPE one merge at a time: in training, and in encoding a piece."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Sized

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization.merging import RankStep
from lessons_lib.tokenization.training_plain import MergeStep, Pair, Word
from lessons_lib.views.blocks import bars, table, token_chips
from lessons_lib.views.labels import spelled, visible
from lessons_lib.views.markup import Html, faint, note, side_by_side, stack, tag, titled
from lessons_lib.views.palette import GREY, ORANGE, SKY
from lessons_lib.views.tokens import token_strip

RECENT_MERGES = 8
MAX_CANDIDATES = 6


def pair_bars(
    counts: Mapping[Pair[str], int], chosen: Pair[str] | None = None, *, title: str, top: int = 8
) -> Html:
    """The `top` most frequent pairs, with the `chosen` one first and marked."""
    pairs = sorted(counts, key=lambda pair: (-counts[pair], pair != chosen))[:top]
    return bars(
        [spelled(pair) for pair in pairs],
        [counts[pair] for pair in pairs],
        title=title,
        marked=[i for i, pair in enumerate(pairs) if pair == chosen],
    )


def merge_history(words: Mapping[Word[str], int], steps: Sequence[MergeStep[str]]) -> Html:
    """A row for each merge: the pair, its count, and a few short words as it leaves them."""

    def cuts(words: Mapping[Word[str], int], newest: str | None) -> list[object]:
        total = sum(len(word) * count for word, count in words.items())
        return [*(_symbols(word, newest) for word in words), total]

    rows = [[0, "", "", *cuts(words, None)]]
    for number, step in enumerate(steps, 1):
        rows.append([*_merge_row(number, step), *cuts(step.words, "".join(step.pair))])
    summary = for_later("{merges} merges shorten the text from {before} tokens to {after}")
    title = tr(summary, merges=len(steps), before=rows[0][-1], after=rows[-1][-1])
    names = [tr("Seen {count}×", count=count) for count in words.values()]
    return table(["", tr("Merge"), tr("Count"), *names, tr("Tokens")], rows, title=title)


def training_state(
    tokens: Sequence[str],
    done: Sequence[MergeStep[str]],
    upcoming: MergeStep[str] | None,
    vocabulary_size: int,
) -> Html:
    """The text as the merges `done` have cut it, those merges, and the counts behind the next."""
    newest = [i for i, token in enumerate(tokens) if done and token == "".join(done[-1].pair)]
    size = tr("{n:,} tokens, from a vocabulary of {size:,}", n=len(tokens), size=vocabulary_size)
    text = token_chips(tokens, title=size, marked=newest, colours=_merge_colours(tokens, newest))
    rows = [_merge_row(number, step) for number, step in enumerate(done, 1)][::-1]
    headers = ["", tr("Merge"), tr("Count")]
    merges = table(headers, rows[:RECENT_MERGES], title=tr("Latest merges"), marked=[0])
    counts = titled(tr("Pair counts now"), faint(tr("No pair is left: every word is one token.")))
    if upcoming is not None:
        title = tr("Pair counts now: {pair} is next", pair=spelled(upcoming.pair))
        counts = pair_bars(upcoming.pair_counts, upcoming.pair, title=title)
    latest = tag("div", merges, style="width:280px")
    return stack(tag("div", text, style="min-height:92px"), side_by_side(latest, counts))


def _merge_row(number: int, step: MergeStep[str]) -> list[object]:
    pair = tag("span", spelled(step.pair), style="white-space:nowrap")
    return [number, pair, step.pair_counts[step.pair]]


def _symbols(word: Word[str], newest: str | None) -> Html:
    boxes = (tag("span", visible(s), class_="tito-new" if s == newest else None) for s in word)
    return tag("span", *boxes, class_="tito-symbols")


def merge_ladder(piece: bytes, steps: Iterable[RankStep], *, title: str | None = None) -> Html:
    """Every merge of `piece` on a line of its own, with the new token marked."""
    start = _bytes_of(piece)
    rows: list[list[object]] = [["", "", token_chips(start, colours=[GREY] * len(start))]]
    for pair, rank, newest, parts in steps:
        chips = token_chips(parts, marked=[newest], colours=_merge_colours(parts, [newest]))
        rows.append([rank, spelled(pair), chips])
    return table([tr("Rank"), tr("Merge"), tr("Parts")], rows, title=title)


def _merge_colours(tokens: Sequence[Sized], newest: Collection[int | None]) -> list[str]:
    """Orange at the `newest` positions, blue for other merged tokens, grey for base symbols."""
    return [ORANGE if i in newest else SKY if len(t) > 1 else GREY for i, t in enumerate(tokens)]


def merge_state(
    piece: bytes | Sequence[bytes],
    steps: Sequence[RankStep],
    done: int,
    ranks: Mapping[Pair[bytes], int],
    ids: Mapping[bytes, int],
) -> Html:
    """The parts after `done` of the `steps`, and the merges that compete to come next."""
    if isinstance(piece, bytes):
        parts, title = _bytes_of(piece), tr("Before any merge: one token for each byte")
    else:
        parts, title = tuple(piece), tr("Before any merge: known characters, and bytes for others")
    newest = None
    if done:
        pair, rank, newest, parts = steps[done - 1]
        after = for_later("After merge {done} of {steps}: {pair}, of rank {rank:,}")
        title = tr(after, done=done, steps=len(steps), pair=spelled(pair), rank=rank)
    strip = token_strip(parts, [ids[p] for p in parts], colours=_merge_colours(parts, [newest]))
    waiting = sorted({(ranks[pair], pair) for pair in zip(parts, parts[1:]) if pair in ranks})
    if not waiting:
        verdict = tr("No two neighbours have a merge, so these are the tokens.")
        return stack(titled(title, strip), note(verdict, kind="good"))
    rows = [(rank, spelled(pair)) for rank, pair in waiting[:MAX_CANDIDATES]]
    heading = tr("The lowest ranks that apply now; the first goes next")
    candidates = table([tr("Rank"), tr("Pair")], rows, title=heading, marked=[0])
    return stack(titled(title, strip), candidates)


def _bytes_of(piece: bytes) -> tuple[bytes, ...]:
    return tuple(bytes([byte]) for byte in piece)
