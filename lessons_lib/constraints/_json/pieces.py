"""The smallest parts of a JSON text's pattern. None is the pattern that nothing matches."""

import json
import re
from collections.abc import Iterable
from typing import Any

GAP = " ?"  # any more, and a weak model could write white space for ever
COMMA = f",{GAP}"


def either(options: Iterable[str | None]) -> str | None:
    kept = list(dict.fromkeys(option for option in options if option is not None))
    return f"(?:{'|'.join(kept)})" if len(kept) > 1 else kept[0] if kept else None


def times(least: int, most: int | None) -> str:
    """What follows a set or a group to repeat it."""
    signs = {(0, None): "*", (1, None): "+", (0, 1): "?", (1, 1): ""}
    counts = least if least == most else f"{least},{'' if most is None else most}"
    return signs.get((least, most), f"{{{counts}}}")


def literal(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",\n", ":\n"))  # a string has no \n
    text = text.encode("utf-8", "backslashreplace").decode()  # a lone surrogate, as its escape
    return GAP.join(map(re.escape, text.split("\n")))


def comma_or(closing: str) -> str:
    """What follows an item: a comma if another comes. With it, no item is written out twice."""
    return rf"(?:{COMMA}(?![ {closing}])|{GAP}(?={closing}))"


def several(item: str | None, least: int, most: int | None, closing: str) -> str | None:
    """From `least` to `most` items with commas between them, and then the closing bracket."""
    if most is not None and most < least:
        return None
    if item is None or most == 0:
        return None if least else closing
    if len(item) > 100:
        return f"(?:{item}{comma_or(closing)}){times(least, most)}{closing}"
    more = times(max(least - 1, 0), None if most is None else most - 1)
    return f"(?:{item}(?:{COMMA}{item}){more}{GAP}){'' if least else '?'}{closing}"
