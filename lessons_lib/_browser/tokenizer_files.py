"""The little of Hugging Face `tokenizers` that reading and saving a tokenizer.json needs.

It knows the steps of the common files, and tests hold it to the real package. It refuses the rest.
"""

import base64
import json
import struct
import unicodedata
from collections.abc import Callable
from functools import cache, partial, reduce
from types import SimpleNamespace
from typing import Any

import regex

from lessons_lib._language import tr

Json = dict[str, Any]
SECTIONS = ("truncation", "padding", "normalizer", "pre_tokenizer", "post_processor", "decoder")
_AFFIXES = dict.fromkeys(
    ["dropout", "unk_token", "continuing_subword_prefix", "end_of_word_suffix"]
)
_SWITCHES = dict.fromkeys(["fuse_unk", "byte_fallback", "ignore_merges"], False)
_BERT = {"clean_text": bool, "handle_chinese_chars": bool, "strip_accents": None, "lowercase": bool}
_WORDPIECE = {"unk_token": str, "continuing_subword_prefix": str, "max_input_chars_per_word": int}
_SHARED: dict[str, Json] = {
    "ByteLevel": {"add_prefix_space": bool, "trim_offsets": bool, "use_regex": True},
    "Metaspace": {"replacement": str, "prepend_scheme": "always", "split": True},
}
# Each option's default, or its type if it has none.
OPTIONS: dict[str, dict[str, Json]] = {
    "model": {
        "BPE": _AFFIXES | _SWITCHES | {"vocab": dict, "merges": list},
        "Unigram": {"unk_id": None, "vocab": list, "byte_fallback": False},
        "WordPiece": _WORDPIECE | {"vocab": dict},
        "WordLevel": {"vocab": dict, "unk_token": str},
    },
    "normalizer": {
        **{kind: {} for kind in ("NFC", "NFD", "NFKC", "NFKD", "Lowercase")},
        "BertNormalizer": _BERT,
        "Precompiled": {"precompiled_charsmap": str},
        "Prepend": {"prepend": str},
        "Replace": {"pattern": dict, "content": str},
        "Sequence": {"normalizers": list},
    },
    "pre_tokenizer": {
        **_SHARED,
        **{kind: {} for kind in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit")},
        "Digits": {"individual_digits": bool},
        "Split": {"pattern": dict, "behavior": str, "invert": bool},
        "Sequence": {"pretokenizers": list},
    },
    "decoder": {
        **_SHARED,
        **{kind: {} for kind in ("ByteFallback", "Fuse")},
        "BPEDecoder": {"suffix": str},
        "Replace": {"pattern": dict, "content": str},
        "Strip": {"content": str, "start": int, "stop": int},
        "WordPiece": {"prefix": str, "cleanup": bool},
        "Sequence": {"decoders": list},
    },
}
_FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], bool)
_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
_WORDS = {
    "BertPreTokenizer": rf"[^\s{_PUNCTUATION}]+|[{_PUNCTUATION}]",
    "Whitespace": r"\w+|[^\w\s]+",
}
_CHINESE = (
    "[\u4e00-\u9fff\u3400-\u4dbf\uf900-\ufaff\U00020000-\U0002a6df"
    "\U0002a700-\U0002b81f\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)


class Tokenizer:
    def __init__(self, given: Json) -> None:
        added = [
            _filled({"id": int, "content": str} | _FLAGS, token)
            for token in given.get("added_tokens", [])
        ]
        steps = {section: _step(section, given.get(section)) for section in (*SECTIONS, "model")}
        self._document: Json = {"version": "1.0", "added_tokens": added} | steps

    @classmethod
    def from_str(cls, text: str) -> "Tokenizer":
        return cls(json.loads(text))

    def to_str(self) -> str:
        return json.dumps(self._document)

    def get_added_tokens_decoder(self) -> dict[int, SimpleNamespace]:
        """A token that the vocabulary lacks takes the next id, whatever the file says."""
        vocab, ids = self._document["model"]["vocab"], dict[str, int]()
        if any(type(token_id) is not int or token_id < 0 for token_id in vocab.values()):
            raise ValueError(tr("every id in model.vocab must be a whole number, 0 or more"))
        following = len(vocab)
        for token in self._document["added_tokens"]:
            if (content := token["content"]) and content not in ids:
                ids[content] = vocab.get(content, following)
                following += content not in vocab
        return {token_id: SimpleNamespace(content=content) for content, token_id in ids.items()}

    @property
    def normalizer(self) -> SimpleNamespace:
        return SimpleNamespace(normalize_str=_normalizer(self._document["normalizer"]))

    @property
    def pre_tokenizer(self) -> SimpleNamespace:
        if (kind := self._document["pre_tokenizer"]["type"]) not in _WORDS:
            raise _lacking(kind)
        return SimpleNamespace(pre_tokenize_str=partial(_words, _WORDS[kind]))


def _lacking(kind: object) -> ValueError:
    return ValueError(tr("{kind} needs the installed course, not a browser", kind=kind))


def _step(section: str, given: Json | None) -> Json | None:
    if given is None:
        return None
    kind = given.get("type") or (section == "model" and _kind_of_model(given))
    if kind not in OPTIONS[section]:
        raise _lacking(kind)
    step: Json = {"type": kind} | _filled(OPTIONS[section][kind], given)
    if kind == "Sequence":
        [key] = OPTIONS[section][kind]
        step[key] = [_step(section, inner) for inner in step[key]]
    if kind == "Metaspace" and given.get("add_prefix_space") is False:  # as older files say it
        step["prepend_scheme"] = "never"
    return step


def _kind_of_model(model: Json) -> str:
    """Older files do not name it."""
    if isinstance(model.get("vocab"), list):
        return "Unigram"
    if "merges" in model:
        return "BPE"
    return "WordPiece" if "max_input_chars_per_word" in model else "WordLevel"


def _filled(options: Json, given: Json) -> Json:
    filled = {}
    for key, usual in options.items():
        filled[key] = value = usual if given.get(key) is None else given[key]
        wanted = usual if isinstance(usual, type) else type(usual)
        if usual is not None and type(value) is not wanted:
            raise ValueError(f"{key}: {wanted.__name__}")
    return filled


def _words(pattern: str, text: str) -> list[tuple[str, tuple[int, int]]]:
    return [(word[0], word.span()) for word in regex.finditer(pattern, text)]


def _normalizer(step: Json) -> Callable[[str], str]:
    match step:
        case {"type": "Sequence"}:
            inner = [_normalizer(each) for each in step["normalizers"]]
            return lambda text: reduce(lambda so_far, change: change(so_far), inner, text)
        case {"type": "Lowercase"}:
            return _lower
        case {"type": "Prepend"}:
            return lambda text: text and step["prepend"] + text
        case {"type": "Replace", "pattern": {"String": str(old)}} if old:
            return lambda text: text.replace(old, step["content"])
        case {"type": "Replace", "pattern": {"Regex": " {2,}"}}:  # other patterns' dialects differ
            return lambda text: regex.sub(" {2,}", lambda _: step["content"], text)
        case {"type": "BertNormalizer"}:
            return partial(_as_bert, step)
        case {"type": "Precompiled"}:
            return _precompiled(base64.b64decode(step["precompiled_charsmap"]))
        case {"type": "NFC" | "NFD" | "NFKC" | "NFKD" as form}:
            return partial(unicodedata.normalize, form)
    raise _lacking(step["type"])


def _lower(text: str) -> str:
    return text.replace("Σ", "σ").lower()  # letter by letter, so with no final sigma


def _as_bert(options: Json, text: str) -> str:
    if options["clean_text"]:
        text = regex.sub(r"\s", " ", regex.sub(r"[^\P{Cc}\t\n\r]|[\p{Cf}\p{Co}\ufffd]", "", text))
    if options["handle_chinese_chars"]:
        text = regex.sub(_CHINESE, r" \g<0> ", text)
    if options["lowercase"] if options["strip_accents"] is None else options["strip_accents"]:
        text = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text))
    return _lower(text) if options["lowercase"] else text


def _precompiled(table: bytes) -> Callable[[str], str]:
    """SentencePiece's rules: a trie of UTF-8 in a double array, then the texts that it leads to."""
    size = int.from_bytes(table[:4], "little")
    units, texts = struct.unpack_from(f"<{size // 4}I", table, 4), table[4 + size :]

    def offset(unit: int) -> int:
        return unit >> 10 << ((unit & 512) >> 6)

    def rule_for(text: str) -> str | None:
        """As in `tokenizers`, the rule for the shortest start of `text` replaces all of it."""
        place = offset(units[0])
        for byte in text.encode():
            place ^= byte
            if byte == 0 or (unit := units[place]) & 0x800000FF != byte:
                break
            place ^= offset(unit)
            if unit & 256:
                start = units[place] & 0x7FFFFFFF
                return texts[start : texts.index(0, start)].decode()
        return None

    @cache
    def changed(cluster: str) -> str:
        if len(cluster.encode()) < 6 and (whole := rule_for(cluster)) is not None:
            return whole
        return "".join(c if (new := rule_for(c)) is None else new for c in cluster)

    return lambda text: "".join(map(changed, regex.findall(r"\X", text)))
