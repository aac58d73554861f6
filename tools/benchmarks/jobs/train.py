"""Train a vocabulary of 8,192 on all the files, beside tokenizers 0.23 and rustbpe."""

import warnings
from collections import Counter
from itertools import pairwise

from lessons_lib.text import read_text
from lessons_lib.tokenization import train_bpe
from lessons_lib.tokenization._pipeline.alphabet import unspell
from lessons_lib.tokenization.patterns import PATTERNS, split_text
from tools.benchmarks.harness import (
    US,
    Mismatch,
    Table,
    in_fresh_process,
    installed,
    speed_ratio,
    timed,
)

READS_FILES = True
VOCAB_SIZE = 8192
TARGETS = {"tokenizers": 1.5, "rustbpe": 1.0}
LINES_PER_DOCUMENT = 20


def documents_of(files):
    """The files in documents of a page or so: tokenizers is slower on one huge string."""
    for file in files:
        lines = read_text(file).splitlines(keepends=True)
        for start in range(0, len(lines), LINES_PER_DOCUMENT):
            yield "".join(lines[start : start + LINES_PER_DOCUMENT])


# Each trainer gives its seconds, and the tokens that it learned in order.


def ours(documents):
    warnings.filterwarnings("ignore", "pairs ran out")  # the table shows how many were learned
    seconds, tokenizer = timed(lambda: train_bpe(documents, VOCAB_SIZE))
    return seconds, [left + right for left, right in tokenizer.merges]


def tokenizers(documents):
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    peer = Tokenizer(models.BPE())
    peer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCAB_SIZE, initial_alphabet=alphabet, show_progress=False
    )
    seconds, _ = timed(lambda: peer.train_from_iterator(documents, trainer))
    return seconds, [unspell(peer.id_to_token(i)) for i in range(256, peer.get_vocab_size())]


def rustbpe(documents):
    from rustbpe import Tokenizer

    peer, pattern = Tokenizer(), PATTERNS["gpt2"]
    seconds, _ = timed(lambda: peer.train_from_iterator(documents, VOCAB_SIZE, pattern=pattern))
    ranked = sorted(peer.get_mergeable_ranks(), key=lambda entry: entry[1])
    return seconds, [bytes(token) for token, _rank in ranked[256:]]


def run(options):
    documents = list(documents_of(options.files))
    peers = {"tokenizers": tokenizers} | ({"rustbpe": rustbpe} if options.compiled else {})
    trainers = {US: ours} | {name: train for name, train in peers.items() if installed(name)}
    seconds, learned = {}, {}
    for name, train in trainers.items():
        seconds[name], learned[name] = in_fresh_process(train, documents)
    pieces = Counter(piece.encode() for text in documents for piece in split_text(text))
    alike = {name: merges_until_a_tie(learned[US], learned[name], pieces) for name in trainers}
    for _ in range(options.runs - 1):
        for name, train in trainers.items():
            seconds[name] = min(seconds[name], in_fresh_process(train, documents)[0])

    rows = [
        [
            US if name == US else installed(name),
            f"{seconds[name]:.2f}",
            "" if name == US else speed_ratio(seconds[US], seconds[name], TARGETS.get(name)),
            "" if name == US else f"{alike[name]:,}",
            f"{len(set(tokens) & set(learned[US])):,} of {len(tokens):,}",
            f"{encoded_length(tokens, pieces):,}",
        ]
        for name, tokens in learned.items()
    ]
    rows += [[name, "not installed"] for name in peers if name not in trainers]
    headers = ["Trainer", "Seconds", "Our speed, as a multiple", "Merges alike until a tie"]
    headers += ["Learned tokens that we have too", "The text, in tokens"]
    megabytes = sum(len(text.encode()) for text in documents) / 1e6
    note = (
        "The peers break ties by another rule, so the vocabularies cannot be equal. What is "
        "checked is that the merges are the same up to a first difference, and that a recount "
        "shows that difference to be a tie. The last two columns show how little comes of it. "
        f"Each run is a new process, given the same documents of {LINES_PER_DOCUMENT} lines."
    )
    yield Table(f"Train a vocabulary of {VOCAB_SIZE:,} on {megabytes:.1f} MB", headers, rows, note)


def merges_until_a_tie(our_tokens, their_tokens, pieces):
    """How many merges two trainers share, if they part at a tie; otherwise a Mismatch."""
    for shared, rivals in enumerate(zip(our_tokens, their_tokens)):
        if rivals[0] != rivals[1]:
            encode = encoder_of(our_tokens[:shared])
            counts = [count_as_pair(token, encode, pieces) for token in rivals]
            if counts[0] != counts[1]:
                raise Mismatch(f"merge {shared + 1} makes {rivals}, whose counts are {counts}")
            return shared
    if len(our_tokens) != len(their_tokens):
        raise Mismatch(f"we learn {len(our_tokens)} merges, and a peer {len(their_tokens)}")
    return len(our_tokens)


def count_as_pair(token, encode, pieces):
    return sum(
        count * sum(left + right == token for left, right in pairwise(encode(piece)))
        for piece, count in pieces.items()
        if token in piece
    )


def encoded_length(tokens, pieces):
    encode = encoder_of(tokens)
    return sum(count * len(encode(piece)) for piece, count in pieces.items())


def encoder_of(tokens):
    """A piece's tokens by tiktoken, which needs only their order: rustbpe gives no merges."""
    from tiktoken import Encoding

    ordered = [bytes([byte]) for byte in range(256)] + list(dict.fromkeys(tokens))
    ranks = {token: rank for rank, token in enumerate(ordered)}
    peer = Encoding("learned", pat_str=r"(?s).+", mergeable_ranks=ranks, special_tokens={})
    return lambda piece: [ordered[i] for i in peer.encode_ordinary(piece.decode())]
