"""Encode with XLM-R beside tokenizers 0.23, and train Unigram beside sentencepiece."""

import io
import warnings

from lessons_lib import hub
from lessons_lib.text import read_text
from lessons_lib.tokenization import load_tokenizer, train_unigram
from tools.benchmarks.harness import (
    Mismatch,
    Table,
    in_fresh_process,
    installed,
    speed_ratio,
    timed,
)

READS_FILES = True
TARGET, TRAINING_TARGET = 1.5, 0.6
VOCAB_SIZE, TRAINING_BYTES, UNSEEN_CHARACTERS = 3000, 600_000, 100_000
WORD_LENGTHS = (100_000, 1_000_000)


def run(options):
    try:
        path = hub.fetch("FacebookAI/xlm-roberta-base", "tokenizer.json")
    except OSError as error:
        yield Table("Encode with XLM-R", [], [], f"Not run: {error}")
    else:
        yield encoding(path, options)
    yield training(options)


# Each encoder gives its seconds and its ids, in a process that has not seen the text.


def ours(path, text):
    tokenizer = load_tokenizer(path)
    tokenizer.encode("warm " * 10_000)  # builds the trie, as the peer does in loading
    return timed(lambda: tokenizer.encode(text, allow_special=True))


def tokenizers(path, text):
    from tokenizers import Tokenizer

    peer, lines = Tokenizer.from_file(str(path)), text.split("\n")
    seconds, batch = timed(lambda: peer.encode_batch_fast(lines, add_special_tokens=False))
    return seconds, [token_id for line in batch for token_id in line.ids]


def encoding(path, options):
    texts = {file.name: read_text(file) for file in options.files}
    texts |= {f"One word of {n:,} letters": "rabbit봄비en" * (n // 10) for n in WORD_LENGTHS}
    rows = []
    for name, text in texts.items():
        rounds = [
            [in_fresh_process(encode, path, text) for encode in (ours, tokenizers)]
            for _ in range(options.runs)
        ]
        if any(mine[1] != theirs[1] for mine, theirs in rounds):
            raise Mismatch(f"tokenizers gives other ids than ours for {name}")
        mine, theirs = (min(seconds for seconds, _ in results) for results in zip(*rounds))
        target = None if name.startswith("One word") else TARGET
        rows.append([name, f"{mine:.2f}", f"{theirs:.2f}", speed_ratio(mine, theirs, target)])
    headers = ["Text", "Our seconds", installed("tokenizers"), "Our speed, as a multiple"]
    note = "Both gave the same ids. The peer's call is `encode_batch_fast`, on the text's lines."
    return Table("Encode with XLM-R", headers, rows, note)


def sentencepiece(text):
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    SentencePieceTrainer.train(
        sentence_iterator=iter(text.splitlines()),
        model_writer=(model := io.BytesIO()),
        vocab_size=VOCAB_SIZE,
        hard_vocab_limit=False,
        byte_fallback=True,
        max_sentence_length=100_000,
        num_threads=1,
        minloglevel=2,
    )
    return SentencePieceProcessor(model_proto=model.getvalue())


def training(options):
    title = f"Train {VOCAB_SIZE:,} Unigram pieces"
    if not (peer := installed("sentencepiece")):
        return Table(title, [], [], "sentencepiece is not installed.")
    rows = [[file.name, *compare_training(read_text(file), options.runs)] for file in options.files]
    headers = ["File", "Our seconds", peer, "Our speed, as a multiple", "Our tokens ÷ theirs"]
    note = f"Both learn from {TRAINING_BYTES:,} bytes, and then encode the lines that follow."
    return Table(title, headers, rows, note)


def trained(by_us, seen, unseen):
    """The seconds that training takes, and the tokens that `unseen` then comes to."""
    import sentencepiece as _  # noqa: F401 (so that importing is not timed)

    with warnings.catch_warnings(action="ignore"):  # a short file gives a smaller vocabulary
        seconds, tokenizer = timed(
            lambda: train_unigram(seen, VOCAB_SIZE) if by_us else sentencepiece(seen)
        )
    return seconds, sum(len(tokenizer.encode(line)) for line in unseen)


def compare_training(text, runs):
    seen = text[: len(text) // 2].encode()[:TRAINING_BYTES].decode(errors="ignore")
    unseen = text[len(seen) : len(seen) + UNSEEN_CHARACTERS].splitlines()
    rounds = [
        [in_fresh_process(trained, by_us, seen, unseen) for by_us in (True, False)]
        for _ in range(runs)
    ]
    (mine, our_tokens), (theirs, their_tokens) = map(min, zip(*rounds))
    ratio = speed_ratio(mine, theirs, TRAINING_TARGET)
    return [f"{mine:.2f}", f"{theirs:.2f}", ratio, f"{our_tokens / their_tokens:.3f}"]
