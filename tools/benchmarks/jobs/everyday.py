"""Encode what a learner has: sentences and paragraphs, one call each, and one book."""

import random
import re

from lessons_lib import hub
from lessons_lib.text import read_text
from lessons_lib.tokenization import load_tokenizer
from tools.benchmarks import inputs
from tools.benchmarks.encode_once import GIBBERISH
from tools.benchmarks.harness import (
    Mismatch,
    Table,
    in_fresh_process,
    installed,
    speed_ratio,
    timed,
)
from tools.benchmarks.tiktoken_peer import tiktoken_encoding

READS_FILES = True
T5 = "google-t5/t5-small"
SENTENCES, PARAGRAPHS, BOOK_BYTES = 10_000, 2_000, 1_000_000
SHORT_TARGET, BOOK_TARGETS = 0.5, {"gpt2": 1.5, "o200k": 1.2}


def run(options):
    texts = {file.name: read_text(file) for file in options.files}
    vocabularies, absent = ["gpt2"], []
    if options.wide and inputs.rank_file("o200k"):
        vocabularies.append("o200k")
    elif options.wide:
        absent.append(inputs.missing("o200k"))
    jobs = [
        (name, "One book, 1 MB", [book(*texts.values())], BOOK_TARGETS[name])
        for name in vocabularies
    ]
    try:
        vocabularies += [str(hub.fetch(T5, "tokenizer.json"))] if options.wide else []
    except OSError as error:
        absent.append(f"T5 is left out: {error}")
    for name, text in texts.items():
        lines = [line for line in text.splitlines() if line.strip()]
        sentences = [each for line in lines for each in re.split(r"(?<=[.!?]) ", line)]
        for unit, calls in ("sentences", sentences[:SENTENCES]), ("paragraphs", lines[:PARAGRAPHS]):
            label = f"{len(calls):,} {unit} of {name}"
            jobs += [(vocabulary, label, calls, SHORT_TARGET) for vocabulary in vocabularies]
    headers = [
        "Vocabulary",
        "Text",
        "Our seconds",
        "Peer",
        "Its seconds",
        "Our speed, as a multiple",
    ]
    note = (
        "Both gave the same ids. Each run is a new process that has not seen the text. Before the "
        "book, gibberish builds the arrays that a long text needs."
    )
    rows = [row(*job, options.runs) for job in jobs]
    yield Table("Sentences, paragraphs and a book", headers, rows, " ".join([note, *absent]))


def book(main, *others):
    """Paragraphs of the first file, with those of the others and of many scripts for a tenth."""
    sources = [text for text in (*others, inputs.many_scripts()) if text]
    rng, lines = random.Random(0), main.encode()[: BOOK_BYTES * 9 // 10].splitlines()
    for source in sources:
        quotes, room = source.encode().splitlines(), BOOK_BYTES // 10 // len(sources)
        while room > 0:
            lines.insert(rng.randrange(len(lines)), quote := rng.choice(quotes))
            room -= len(quote) + 1
    return b"\n".join(lines).decode(errors="ignore")


def row(vocabulary, label, calls, target, runs):
    is_t5 = vocabulary not in BOOK_TARGETS
    peer = tokenizers if is_t5 else tiktoken
    rounds = [
        [in_fresh_process(time_calls, encoder, vocabulary, calls) for encoder in (ours, peer)]
        for _ in range(runs)
    ]
    if any(mine[1] != theirs[1] for mine, theirs in rounds):
        raise Mismatch(f"{peer.__name__} gives other {vocabulary} ids than ours for {label}")
    mine, theirs = (min(seconds for seconds, _ in results) for results in zip(*rounds))
    times = [f"{mine:.3f}", installed(peer.__name__), f"{theirs:.3f}"]
    return ["T5" if is_t5 else vocabulary, label, *times, speed_ratio(mine, theirs, target)]


def time_calls(encoder, vocabulary, calls):
    encode = encoder(vocabulary)
    if len(calls) == 1:
        encode(GIBBERISH)
    return timed(lambda: [encode(text) for text in calls])


def loaded(vocabulary):
    if vocabulary == "o200k":
        return load_tokenizer(inputs.rank_file(vocabulary), pattern=vocabulary)
    return load_tokenizer(vocabulary)


def ours(vocabulary):
    return loaded(vocabulary).encode


def tiktoken(vocabulary):
    return tiktoken_encoding(loaded(vocabulary).vocab, vocabulary).encode_ordinary


def tokenizers(path):
    from tokenizers import Tokenizer

    peer = Tokenizer.from_file(path)
    peer.encode_special_tokens = True  # as plain text, like ours
    return lambda text: peer.encode(text, add_special_tokens=False).ids
