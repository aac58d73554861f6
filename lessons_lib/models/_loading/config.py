"""A model's settings."""

import json
from reprlib import repr as brief
from typing import Any

from lessons_lib._checks import positive_number, whole_number
from lessons_lib._language import for_later, tr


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

    def check_no_window(self, context_length: int) -> None:
        """A window matters only if a text can outgrow it, and `layer_types` is not given."""
        for key in ("sliding_window", "attention_chunk_size"):
            if self.get("layer_types") is None and self.size(key, context_length) < context_length:
                self.choice(key, None)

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
