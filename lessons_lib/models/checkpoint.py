"""A pretrained model's files, in a folder or on the hub: its config, tokenizer and weights."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from reprlib import repr as brief
from typing import Any

import ml_dtypes  # noqa: F401  (importing it teaches NumPy, and so safetensors, bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open

from lessons_lib import hub
from lessons_lib._arrays import Floats
from lessons_lib._checks import positive_number, whole_number
from lessons_lib._language import for_later, tr
from lessons_lib.tokenization import Tokenizer, load_tokenizer

_BAND = 128  # rows to transpose at a time, few enough to stay in the processor's cache
_HEAD = "lm_head.weight"
_FLOAT_TYPES = ("F32", "F16", "BF16")
# Masks and angles that older files store beside the weights. We compute our own.
_NOT_WEIGHTS = (".attn.bias", ".attn.masked_bias", ".rotary_emb.inv_freq")
# Settings that transformers heeds in every architecture, and that we implement only when unset.
_NOT_IMPLEMENTED = (
    "quantization_config",
    "attention_chunk_size",
    "kv_sharing_modes",
    "transformers_weights",
)


class Config:
    """Settings from `config.json`, each checked as it is read."""

    def __init__(self, values: Any, origin: str) -> None:
        if not isinstance(values, dict):
            message = for_later("{origin} must be a JSON object, not {values}")
            raise ValueError(tr(message, origin=origin, values=brief(values)))
        self.values: dict[str, Any] = values
        self.origin = origin

    def get(self, key: str, default: Any = None) -> Any:
        value = self.values.get(key)
        return default if value is None else value

    def name_of(self, key: str) -> str:
        return tr("{key} in {origin}", key=key, origin=self.origin)

    def size(self, key: str, default: int | None = None) -> int:
        return whole_number(self.name_of(key), self.get(key, default))

    def positive(self, key: str, default: float | None = None) -> float:
        return positive_number(self.name_of(key), self.get(key, default))

    def choice(self, key: str, *implemented: Any, required: bool = False) -> Any:
        """The setting, if it is one that we implement. The first is the default."""
        value = self.get(key, None if required else implemented[0])
        if implemented[0] is True:
            value = self.values.get(key, True)  # to transformers, null is false
        if value not in implemented:
            found = brief(value) if isinstance(value, list | dict) else json.dumps(value)[:80]
            message = for_later(
                "{key} in {origin} is {found}, which is not implemented; it must be {allowed}"
            )
            raise ValueError(
                tr(
                    message,
                    key=key,
                    origin=self.origin,
                    found=found,
                    allowed=tr(" or ").join(map(json.dumps, implemented)),
                )
            )
        return value

    def check_divides(self, key: str, value: int, total_key: str, total: int) -> None:
        if total % value:
            message = for_later(
                "{key} in {origin} must divide {total_key}, {total}, and {value} does not"
            )
            raise ValueError(
                tr(
                    message,
                    key=key,
                    origin=self.origin,
                    total_key=total_key,
                    total=total,
                    value=value,
                )
            )


class Weights:
    """The tensors of safetensors files, read one at a time so that loading takes little room."""

    def __init__(self, paths: list[Path], prefix: str, origin: str) -> None:
        self._origin = origin
        self._unread: dict[str, tuple[Path, str]] = {}
        for path in paths:
            with _open_tensors(path) as file:
                stored = file.keys()
            names = [name for name in stored if not name.endswith(_NOT_WEIGHTS)]
            self._unread |= {name.removeprefix(prefix): (path, name) for name in names}

    def take(self, name: str, *shape: int) -> Floats:
        """One weight as read-only float32, so that no replaced piece can spoil the original."""
        if name not in self._unread:
            raise ValueError(tr("{origin} lacks the weight {name}", origin=self._origin, name=name))
        path, stored_name = self._unread.pop(name)
        with _open_tensors(path) as file:
            header = file.get_slice(stored_name)
            if header.get_dtype() not in _FLOAT_TYPES:
                message = for_later(
                    "the weight {name} of {origin} is {dtype}, which is not implemented; it "
                    "must be one of {allowed}"
                )
                raise ValueError(
                    tr(
                        message,
                        name=name,
                        origin=self._origin,
                        dtype=header.get_dtype(),
                        allowed=", ".join(_FLOAT_TYPES),
                    )
                )
            if header.get_shape() != list(shape):
                message = for_later(
                    "the weight {name} of {origin} has the shape {shape}, where its config "
                    "calls for {other}"
                )
                raise ValueError(
                    tr(
                        message,
                        name=name,
                        origin=self._origin,
                        shape=header.get_shape(),
                        other=list(shape),
                    )
                )
            weight: Floats = file.get_tensor(stored_name).astype(np.float32)
        weight.flags.writeable = False
        return weight

    def take_tables(self, name: str, *shape: int, tied: bool) -> tuple[Floats, Floats]:
        """The embeddings, and the matrix [dim, vocabulary] that scores the next token.

        As in transformers, tied weights may be stored under either name, and if both are there,
        both are used.
        """
        if tied and name not in self._unread and _HEAD in self._unread:
            name = _HEAD
        embeddings = self.take(name, *shape)
        head = embeddings if tied and _HEAD not in self._unread else self.take(_HEAD, *shape)
        return embeddings, as_columns(head)

    def check_all_taken(self) -> None:
        if self._unread:
            message = for_later(
                "{origin} has {n} weights that its config gives no use for, such as {unread}"
            )
            raise ValueError(
                tr(message, origin=self._origin, n=len(self._unread), unread=min(self._unread))
            )


class Checkpoint:
    """Only the config is read at once, so that a refused model costs no large download."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        self._source = hub.Source(source)
        self.name = self._source.name
        self.config = self._read_json(self._source.file("config.json"))
        for key in _NOT_IMPLEMENTED:
            self.config.choice(key, None)
        self.config.choice("auto_map", None, {})  # the model brings code of its own
        self.config.choice("per_layer_config", None, {})
        self.config.choice("is_causal", True)
        layer_types = self.config.get("layer_types")
        n_layers = len(layer_types) if isinstance(layer_types, list) else 1
        self.config.choice("layer_types", None, ["full_attention"] * n_layers)

    def end_ids(self, vocab_size: int) -> tuple[int, ...]:
        """The end tokens that transformers would stop at, less any that cannot be written."""
        path = self._source.optional("generation_config.json")
        settings = self._read_json(path) if path else self.config
        value, name = (
            settings.get("eos_token_id", []),
            tr("eos_token_id in {origin}", origin=settings.origin),
        )
        ids = value if isinstance(value, list) else [value]
        return tuple(i for i in ids if 0 <= whole_number(name, i, at_least=-1) < vocab_size)

    def tokenizer(self) -> Tokenizer:
        return load_tokenizer(self._source.file("tokenizer.json"))

    def weights(self, *, prefix: str) -> Weights:
        """The weights, named without `prefix`, which some files have and some do not."""
        try:
            path = self._source.file("model.safetensors", "model.safetensors.index.json")
        except FileNotFoundError:
            message = for_later(
                "{name} has neither model.safetensors nor model.safetensors.index.json; weights"
                " in other formats, such as pytorch_model.bin, are not read"
            )
            raise FileNotFoundError(tr(message, name=self.name)) from None
        paths = self._shards(self._read_json(path)) if path.suffix == ".json" else [path]
        return Weights(paths, prefix, self.name)

    def _shards(self, index: Config) -> list[Path]:
        names = Config(
            index.get("weight_map"), tr("weight_map in {origin}", origin=index.origin)
        ).values.values()
        for name in names:
            if not isinstance(name, str) or Path(name).name != name:
                message = for_later("{origin} must name files beside it, not {name}")
                raise ValueError(tr(message, origin=index.origin, name=brief(name)))
        return [self._source.file(name) for name in sorted(set(names))]

    def _read_json(self, path: Path) -> Config:
        origin, data = f"{self.name}'s {path.name}", path.read_bytes()
        try:
            values = json.loads(data)
        except (ValueError, RecursionError) as error:
            message = for_later("{origin} is not valid JSON, or nests too deep: {error}")
            raise ValueError(tr(message, origin=origin, error=error)) from None
        return Config(values, origin)


def as_columns(*matrices: Floats) -> Floats:
    """Matrices stored [out, in], as one matrix [in, every out] that is laid out row by row.

    Writing a token is a vector times every matrix, so its speed is that of reading memory.
    OpenBLAS reads this layout faster than its transpose, and one wide matrix faster than several.

    >>> as_columns(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]])).tolist()
    [[1.0, 3.0], [2.0, 4.0]]
    """
    rows = np.concatenate(matrices) if len(matrices) > 1 else matrices[0]
    columns = np.empty(rows.shape[::-1], np.float32)
    for start in range(0, len(rows), _BAND):
        columns[:, start : start + _BAND] = rows[start : start + _BAND].T
    columns.flags.writeable = False
    return columns


@contextmanager
def _open_tensors(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, framework="numpy") as file:
            yield file
    except SafetensorError as error:
        message = for_later(
            "{path} is not a whole safetensors file ({error}); delete it and download it again"
        )
        raise ValueError(tr(message, path=path, error=error)) from None
