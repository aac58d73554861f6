"""The simplest tokenizer: a token for each known word, and one for all the others."""

from reprlib import repr as brief

from lessons_lib._language import for_later, tr
from lessons_lib.tokenization._pipeline.spelled import SpelledSpec, SpelledTokenizer


class WordLevelTokenizer(SpelledTokenizer):
    """A vocabulary of whole words, from `load_tokenizer`."""

    def __init__(self, spec: SpelledSpec) -> None:
        super().__init__(spec)
        self.unknown_id = self._vocab.get(self._model["unk_token"])

    def __repr__(self) -> str:
        return tr("<A vocabulary of {size:,} whole words>", size=self._size)

    def _encode_piece(self, allow_special: bool, piece: str) -> list[int]:
        if piece in self._vocab and (allow_special or piece not in self._special_ids):
            return [self._vocab[piece]]
        if self.unknown_id is None:
            message = for_later("this vocabulary has no token for {text}, and no unknown token")
            raise ValueError(tr(message, text=brief(piece)))
        return [self.unknown_id]
