"""From text to token ids, and back. Short of time? Read `bpe_plain`. Otherwise, in this order:

vocabulary            An id is an index into a list of tokens (lesson 01)
trie                  Encoding by longest match (02)
trie_steps            The same walk, one move at a time
training_plain        BPE training: count the pairs, merge one, repeat (03)
subwords              From a text to word counts, and from merges to tokens
training_incremental  The same merges, without counting everything again
patterns              Cutting a text into pieces (04)
merging               Encoding a piece by its merges' ranks
bpe_plain             All of byte-level BPE in one file: train, encode, decode
wordpiece             BERT's tokenizer
hangul                Syllables and their letters (05)
costs                 What a language costs in tokens
streaming             Decoding one token at a time
unigram_plain         Unigram: the lattice, the best cut, sampling, EM and pruning (14)
extending             More merges for a tokenizer that stands (15)
protocol              What every tokenizer offers
bpe                   `BPETokenizer`: checked, tuned, and with special tokens
training              `train_bpe` and `learn_merges`: checked and tuned
unigram               `UnigramTokenizer` and `train_unigram`: checked and tuned

No lesson needs `_pipeline` (the steps around an algorithm), `_formats` and `_writing` (files),
`_kinds` (tokenizers that only a file gives) or `_fast`.
"""

from lessons_lib.tokenization import bpe_plain
from lessons_lib.tokenization._formats.loading import load_tokenizer
from lessons_lib.tokenization.bpe import BPETokenizer
from lessons_lib.tokenization.protocol import Tokenizer
from lessons_lib.tokenization.training import learn_merges, train_bpe
from lessons_lib.tokenization.trie import TrieTokenizer
from lessons_lib.tokenization.unigram import UnigramTokenizer, train_unigram
from lessons_lib.tokenization.vocabulary import Vocabulary
from lessons_lib.tokenization.wordpiece import WordPieceTokenizer

__all__ = [
    "BPETokenizer",
    "Tokenizer",
    "TrieTokenizer",
    "UnigramTokenizer",
    "Vocabulary",
    "WordPieceTokenizer",
    "bpe_plain",
    "learn_merges",
    "load_tokenizer",
    "train_bpe",
    "train_unigram",
]
