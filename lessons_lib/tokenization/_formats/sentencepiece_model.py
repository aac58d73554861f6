"""Reading SentencePiece's own .model file, alone or from inside a tokenizer.json that we saved."""

from lessons_lib.tokenization._kinds.sentencepiece import SentencePieceBPE, SentencePieceUnigram
from lessons_lib.tokenization._pipeline.added_tokens import AddedToken
from lessons_lib.tokenization._pipeline.spelled import SpelledSpec, SpelledTokenizer
from lessons_lib.tokenization._writing import sentencepiece_json
from lessons_lib.tokenization._writing.saving import Json


def read_model_file(data: bytes) -> SpelledTokenizer:
    _, proto = sentencepiece_json.opened(data)
    document = sentencepiece_json.document(proto)
    added = [AddedToken(**token) for token in document["added_tokens"]]
    kind = SentencePieceUnigram if document["model"]["type"] == "Unigram" else SentencePieceBPE
    return kind(SpelledSpec(document, added, steps=[], mark="▁"))


def read_held_model_file(given: Json) -> SpelledTokenizer | None:
    """The tokenizer that was saved as `given`, unless someone has changed its tokens since."""
    tokenizer = read_model_file(sentencepiece_json.original(given["model"]))
    saved = tokenizer._document()
    same_vocab = given["model"].get("vocab") == saved["model"]["vocab"]
    return tokenizer if same_vocab and given.get("added_tokens") == saved["added_tokens"] else None
