"""Time one encoder on each file, once: `encode_once ENCODER VOCABULARY TOKENIZER_JSON FILE...`.

It needs only the standard library and that encoder, because tokenizers 1.0 runs it in an
environment of its own.
"""

import hashlib
import json
import random
import sys
from array import array
from pathlib import Path

from tools.benchmarks.harness import US, installed, timed

# Tables that are built on first use belong to loading. This builds them, and leaves no word of a
# real text in a cache.
GIBBERISH = "".join(random.Random(0).choices("qxzjQXZJ0179  힣", k=50_000))


def ours(table, _vocabulary):
    from lessons_lib.tokenization import load_tokenizer

    return load_tokenizer(table).encode


def tiktoken(table, vocabulary):
    from lessons_lib.tokenization import load_tokenizer
    from lessons_lib.tokenization.patterns import LLAMA3
    from tools.benchmarks.tiktoken_peer import tiktoken_encoding

    pattern = LLAMA3 if vocabulary == "llama3" else vocabulary
    return tiktoken_encoding(load_tokenizer(table).vocab, pattern).encode_ordinary


def gigatoken(table, _vocabulary):
    from gigatoken import Tokenizer

    return Tokenizer(table).encode


def tokenizers(table, _vocabulary):
    from tokenizers import Tokenizer, set_max_threads

    set_max_threads(1)
    peer = Tokenizer.from_file(table).compile()
    return lambda text: peer.encode(text, add_special_tokens=False).ids


ENCODERS = {US: ours, "tiktoken": tiktoken, "gigatoken": gigatoken, "tokenizers": tokenizers}


def main(name, vocabulary, table, *files):
    encode = ENCODERS[name](table, vocabulary)
    encode(GIBBERISH)
    for file in files:
        report(name, encode, file)


def report(name, encode, file):
    text = Path(file).read_bytes().decode("utf-8")
    seconds, ids = timed(lambda: encode(text))
    digest = hashlib.sha256(array("I", map(int, ids))).hexdigest()
    print(json.dumps({"label": installed(name), "seconds": seconds, "ids": [len(ids), digest]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
