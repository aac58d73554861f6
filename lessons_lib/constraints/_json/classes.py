"""The schema of a Pydantic class, with what Pydantic checks and leaves out of its own schema.

It is imported only for such a class, so the library does not need Pydantic.
"""

from datetime import date, timedelta
from fractions import Fraction
from typing import Any

from pydantic import PydanticUserError, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from lessons_lib._language import for_later, tr
from lessons_lib.constraints._json.formats import CLOCK, DATE
from lessons_lib.constraints._json.keywords import ALIASES, checked, unheld
from lessons_lib.constraints._json.numbers import DIGITS, number, signed
from lessons_lib.constraints._json.pieces import either

Json = dict[str, Any]


def schema_of(given: Any) -> Json:
    """`given` is a model, a Pydantic dataclass or a `TypeAdapter`."""
    try:
        adapter = given if isinstance(given, TypeAdapter) else TypeAdapter(given)
        return adapter.json_schema(schema_generator=_Complete)
    except PydanticUserError as error:
        message = for_later("schema has no JSON schema; Pydantic says: {reason}")
        raise ValueError(tr(message, reason=error.message)) from None


class _Complete(GenerateJsonSchema):
    def decimal_schema(self, schema: Any) -> Json:
        """Pydantic's own admits any string."""
        if "multiple_of" in schema:
            raise unheld("Decimal", "multiple_of")
        places, digits = schema.get("decimal_places"), schema.get("max_digits")
        if places is None:
            places = DIGITS if digits is None else digits // 2
        unit = Fraction(1, 10**places)
        high = 10 ** (DIGITS if digits is None else digits - places) - unit
        low = -high
        for name in ALIASES.keys() & schema.keys():
            bound = Fraction(str(schema[name]))
            if name in ("ge", "gt"):
                low = max(low, bound + unit / 10**DIGITS if name == "gt" else bound)
            else:
                high = min(high, bound - unit / 10**DIGITS if name == "lt" else bound)
        # A float may be read as more digits than it was written with, so only a string is counted.
        is_free = places == DIGITS and digits is None
        as_number = {"type": "number", **{k: float(schema[k]) for k in ALIASES if k in schema}}
        return {"anyOf": [_text(signed(low, high, places)), as_number if is_free else False]}

    def dict_schema(self, schema: Any) -> Json:
        """A name that stands for a number or a boolean must spell one."""
        written = super().dict_schema(schema)
        if "keys_schema" not in schema:
            return written
        keys = checked(self.resolve_ref_schema(self.generate_inner(schema["keys_schema"])), "dict")
        if "enum" in keys:
            written["propertyNames"] = {"enum": [str(value) for value in keys["enum"]]}
        elif keys.get("type") == ["boolean"]:
            written["propertyNames"] = {"enum": ["true", "false"]}
        elif keys.get("type") in (["integer"], ["number"]):
            written["propertyNames"] = _text(
                number(keys, "dict", whole=keys["type"] == ["integer"])
            )
        return written

    def date_schema(self, schema: Any) -> Json:
        return {"type": "string", "format": "date", **_days(schema, margin=0)}

    def datetime_schema(self, schema: Any) -> Json:
        """Two days keep any time of day, in any zone, clear of a bound."""
        days = _days(schema, margin=2)
        if schema.get("tz_constraint") == "naive":
            return _text(f"{days.get('pattern', '')}{DATE}T{CLOCK}")
        return {"type": "string", "format": "date-time", **days}

    def time_schema(self, schema: Any) -> Json:
        written = super().time_schema(_unbounded(schema))
        return _text(CLOCK) if schema.get("tz_constraint") == "naive" else written

    def timedelta_schema(self, schema: Any) -> Json:
        return super().timedelta_schema(_unbounded(schema))

    def complex_schema(self, schema: Any) -> Json:
        part = r"[0-9]{1,20}(?:\.[0-9]{1,20})?"
        return _text(f"-?{part}(?:j|[+-]{part}j)?")


def _text(pattern: str | None) -> Json:
    return {"type": "string", "pattern": f"^{pattern}$"} if pattern else {"enum": []}


def _unbounded(schema: Any) -> Any:
    for name in sorted(ALIASES.keys() & schema.keys()):
        raise unheld(schema["type"], name)
    return schema


def _days(schema: Any, margin: int) -> Json:
    """A pattern for how a date within the bounds begins. Dates sort as their texts do."""
    bounds = {name: schema[name] for name in ALIASES if name in schema}
    if "now_op" in schema:
        bounds["lt" if schema["now_op"] == "past" else "gt"] = date.today()
    looks = ""
    for name, bound in bounds.items():
        inward = 1 if name.startswith("g") else -1
        day = date.fromisoformat(str(bound)[:10]) + timedelta(inward * (margin or "t" in name))
        text = day.isoformat()
        beyond = [
            text[:at] + (f"[^0-{digit}]" if inward > 0 else f"[^{digit}-9]")
            for at, digit in enumerate(text)
            if digit != "-"
        ]
        looks += f"(?={either([text, *beyond])})"
    return {"pattern": "^" + looks} if looks else {}
