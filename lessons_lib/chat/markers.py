"""Tokenizing a rendered chat, so that only the markers that the template wrote are tokens."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence

from lessons_lib._language import tr
from lessons_lib.tokenization._pipeline.base import BaseTokenizer

ROLES = re.compile(
    "system|developer|user|human|assistant|model|gpt|ai|bot|chatbot|agent"
    "|tool|tool_call|tool_response|function|function_call|ipython|observation|environment",
    re.IGNORECASE,
)
_ROLE_MARKER = re.compile(rf"[<\[]\W*(?:{ROLES.pattern})\W*[>\]]", re.IGNORECASE)
_DELIMITER = re.compile(
    "(?<![a-z])(begin|start|open|bos|end|stop|close|eo[mst]|sep|pad|unk|mask)(of|(?![a-z]))"
)


class MarkerEncoder:
    """Gives each marker a secret spelling, and the tokenizer knows it by no other.

    The text is still encoded in one piece, so white space around a marker, and merges across a
    message's edge, come out as they do in transformers.
    """

    def __init__(self, tokenizer: BaseTokenizer, template_texts: Sequence[str]) -> None:
        # Some markers, such as DeepSeek's <｜User｜>, are added tokens that are not called special.
        program = "\0".join(template_texts)
        self.ids = {
            token.content: token.id
            for token in tokenizer._added_tokens
            if token.content.strip()
            and (token.special or token.content in program or _ROLE_MARKER.fullmatch(token.content))
        }
        self._reserved = " ".join(
            marker.lower()
            for marker in self.ids
            if marker in program or _DELIMITER.search(marker.lower())
        )
        secret = secrets.token_hex(16)
        self._spellings = {i: f"\ufdd0{secret}{i}\ufdd1" for i in self.ids.values()}
        self._tokenizer = tokenizer._respelled(self._spellings)
        longest_first = sorted(self.ids, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def may_complete_a_marker(self, role: str) -> bool:
        """Whether a template may build a marker from `role`, as in `"<|" + role + "|>"`.

        A word may, unless it is part of a marker with another job: or "end" would end a turn.
        """
        is_word = re.fullmatch(r"[\w-]+", role)
        return bool(ROLES.fullmatch(role) or (is_word and role.lower() not in self._reserved))

    def encode(self, text: str, shadow: str) -> list[int]:
        """The ids of `text`, of which `shadow` shows what the template wrote."""
        parts, done, written = [], 0, Counter[int]()
        for marker in self._pattern.finditer(shadow):
            token_id = self.ids[marker[0]]
            parts += [text[done : marker.start()], self._spellings[token_id]]
            written[token_id] += 1
            done = marker.end()
        ids = self._tokenizer.encode("".join([*parts, text[done:]]))
        # A vocabulary whose own merges build a marker has no other way to spell that text.
        for token_id in Counter(i for i in ids if i in self._spellings) - written:
            if token_id != self._tokenizer.unknown_id:
                message = tr("This tokenizer cannot write {marker} as plain text. Remove it.")
                raise ValueError(message.format(marker=self._tokenizer.decode([token_id])))
        return ids
