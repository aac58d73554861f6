"""Encode and train on ten times the files: time and peak memory."""

import random
import re
import string
import warnings

from lessons_lib.text import read_text
from lessons_lib.tokenization import load_tokenizer, train_bpe, train_unigram
from tools.benchmarks.harness import Table, in_fresh_process, peak_memory, timed, verdict
from tools.benchmarks.jobs.train import VOCAB_SIZE, documents_of

READS_FILES = True
TIMES = 10
WORD_BYTES = 200_000
MEMORY_LIMIT = 2e9


def encode(files, copies):
    text = "".join(map(read_text, files)) * copies
    tokenizer = load_tokenizer("gpt2")
    return timed(lambda: tokenizer.encode(text))[0], peak_memory()


def train(files, copies):
    warnings.filterwarnings("ignore", "pairs ran out")
    documents = (document for _ in range(copies) for document in documents_of(files))
    return timed(lambda: train_bpe(documents, VOCAB_SIZE))[0], peak_memory()


def encode_one_word(_files, copies):
    word = "".join(random.Random(0).choices(string.ascii_lowercase, k=WORD_BYTES * copies))
    tokenizer = load_tokenizer("gpt2")
    return timed(lambda: tokenizer.encode(word))[0], peak_memory()


def first_tenths(files, tenths):
    """Of each file: here the larger input does bring new words."""
    return "\n".join(text[: len(text) * tenths // TIMES] for text in map(read_text, files))


def encode_sentences(files, tenths):
    sentences, tokenizer = (
        re.split(r"\n|(?<=[.!?]) ", first_tenths(files, tenths)),
        load_tokenizer("gpt2"),
    )
    return timed(lambda: sum(map(len, map(tokenizer.encode, sentences))))[0], peak_memory()


def train_pieces(files, tenths):
    warnings.filterwarnings("ignore", "the text has only")
    text = first_tenths(files, tenths)
    return timed(lambda: train_unigram(text, VOCAB_SIZE))[0], peak_memory()


def run(options):
    size = sum(len(read_text(file).encode()) for file in options.files) / 1e6
    rows = []
    for label, work, megabytes in [
        ("Encode one string", encode, size),
        ("Encode one word of random letters", encode_one_word, WORD_BYTES / 1e6),
        ("Train on a stream of documents", train, size),
        ("Encode sentences, one call each", encode_sentences, size / TIMES),
        ("Train Unigram", train_pieces, size / TIMES),
    ]:
        (once, small), (tenfold, large) = (
            min(in_fresh_process(work, options.files, copies) for _ in range(min(options.runs, 2)))
            for copies in (1, TIMES)
        )
        growth = f"{tenfold / once:.1f}x (at most {TIMES}x: {verdict(tenfold <= TIMES * once)})"
        limit = ""
        if large and work is encode:
            limit = f" (under {MEMORY_LIMIT / 1e6:,.0f}: {verdict(large < MEMORY_LIMIT)})"
        rows += [
            [label, f"{megabytes:.1f}", f"{once:.2f}", "", _megabytes(small)],
            ["", f"{megabytes * TIMES:.1f}", f"{tenfold:.2f}", growth, _megabytes(large) + limit],
        ]
    note = (
        f"In the first three, the larger input is {TIMES} times as long but, if it is a text, has "
        "no new words; in the last two it is the whole of the files, and the smaller a tenth. "
        "Each run is a new process, the better of two at most, and includes "
        "what is built on first use. Memory is the whole process's, text and ids included."
    )
    yield Table("Scaling", ["Job", "MB", "Seconds", "Growth", "Peak memory, MB"], rows, note)


def _megabytes(size):
    return f"{size / 1e6:,.0f}" if size else "not measured on this system"
