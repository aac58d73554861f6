"""Build the 4-gram model of a corpus, beside counting its 4-grams with `np.unique`."""

import numpy as np

from lessons_lib.models.ngram import NGramModel
from lessons_lib.text import read_text
from lessons_lib.tokenization import load_tokenizer
from tools.benchmarks.harness import (
    Mismatch,
    Table,
    in_fresh_process,
    peak_memory,
    speed_ratio,
    timed,
)

READS_FILES = True
SIZES = (300_000, 3_000_000)  # bytes
TARGET = 0.2
NOTE = (
    "With GPT-2's tokenizer, each run in a new process. Both sides encode the text, and the last "
    "column leaves that out of the peer's time alone. The peer packs four ids into one integer, "
    "and counts only those; the model also counts the shorter contexts that it backs off to."
)


def run(options):
    rows = []
    for size in SIZES:
        ours, theirs = (
            min(in_fresh_process(side, options.files[0], size) for _ in range(options.runs))
            for side in (build, count)
        )
        (seconds, followers, peak), (counting, encoding, their_followers) = ours, theirs
        if followers != their_followers:
            raise Mismatch("np.unique counts other followers than the model does")
        rows.append(
            [
                f"{len(sample(options.files[0], size).encode()) / 1e6:.1f}",
                f"{seconds:.2f}",
                f"{peak / 1e6:.0f}" if peak else "",
                f"{encoding:.3f} + {counting:.3f}",
                speed_ratio(seconds, encoding + counting, TARGET),
                speed_ratio(seconds, counting),
            ]
        )
    headers = [
        "MB",
        "Ours, s",
        "Peak, MB",
        "Encode + `np.unique`, s",
        "Our speed",
        "Against the count",
    ]
    yield Table("Build the n-gram model", headers, rows, NOTE)


def sample(path, size):
    return read_text(path).encode()[:size].decode(errors="ignore")


def probes(tokenizer, ids):
    """Some contexts. Each ends in a letter, which fixes the writing system that the model adds."""
    contexts = (ids[at : at + 3] for at in range(0, len(ids) - 3, len(ids) // 200 + 1))
    return [context for context in contexts if tokenizer.decode(context[-1:])[-1:].isalpha()]


def build(path, size):
    tokenizer, text = load_tokenizer("gpt2"), sample(path, size)
    seconds, model = timed(lambda: NGramModel(tokenizer, [text]))
    peak, contexts = peak_memory(), probes(tokenizer, tokenizer.encode(text))
    return seconds, [sorted(model.followers(context).items()) for context in contexts], peak


def count(path, size):
    tokenizer, text = load_tokenizer("gpt2"), sample(path, size)
    encoding, ids = timed(lambda: tokenizer.encode(text))

    def counted():
        stream = np.array([*ids, tokenizer.special_tokens["<|endoftext|>"]], np.uint64)
        packed = stream[:-3] << 48 | stream[1:-2] << 32 | stream[2:-1] << 16 | stream[3:]
        return np.unique(packed, return_counts=True)

    counting, (grams, counts) = timed(counted)
    followers = []
    for a, b, c in probes(tokenizer, ids):
        found = grams >> 16 == a << 32 | b << 16 | c
        followers.append(list(zip((grams[found] & 0xFFFF).tolist(), counts[found].tolist())))
    return counting, encoding, followers
