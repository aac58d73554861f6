"""The formats that say what a string holds. No character of theirs needs an escape in JSON.

Each admits what both the format's RFC and Pydantic take.
"""

from typing import NamedTuple


class Format(NamedTuple):
    pattern: str
    shortest: int
    longest: int


ENDLESS = 2**63
HEX = "[0-9a-fA-F]"
_YEAR = "(?!0000)[0-9]{4}"
_FOURTH = "(?:0[48]|[2468][048]|[13579][26])"
_DAY = (
    "(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31"
)
DATE = f"(?:{_YEAR}-(?:{_DAY})|(?:[0-9]{{2}}{_FOURTH}|{_FOURTH}00)-02-29)"
_MINUTE = "(?:[01][0-9]|2[0-3]):[0-5][0-9]"
CLOCK = rf"{_MINUTE}:[0-5][0-9](?:\.[0-9]{{1,9}})?"
ZONE = f"(?:Z|[+-]{_MINUTE})"

_COUNT = "[0-9]{1,5}"
_DAYS = f"(?:{_COUNT}Y)?(?:{_COUNT}M)?(?:{_COUNT}D)?"
_HOURS = rf"T(?=[0-9])(?:{_COUNT}H)?(?:{_COUNT}M)?(?:{_COUNT}(?:\.[0-9]{{1,6}})?S)?"
_DURATION = f"-?P(?:{_COUNT}W|(?=[0-9T]){_DAYS}(?:{_HOURS})?)"

_BYTE = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_IPV4 = rf"{_BYTE}(?:\.{_BYTE}){{3}}"
_GROUP = f"{HEX}{{1,4}}"


def _groups(least: int, most: int) -> str:
    some = f"(?:{_GROUP}(?::{_GROUP}){{{max(least - 1, 0)},{most - 1}}})"
    return (some if least else some + "?") if most else ""


_IPV6 = "(?:{})".format(
    "|".join([_groups(8, 8), *(f"{_groups(n, n)}::{_groups(0, 7 - n)}" for n in range(8))])
)

_LABEL = "[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*"
_SHORT = "(?![A-Za-z0-9.-]{64})"
_DOMAIN = rf"(?:{_LABEL}\.)+"
_RESERVED = "|".join(  # Pydantic refuses an address under any of these
    "".join(f"[{letter}{letter.upper()}]" for letter in name)
    for name in ("arpa", "invalid", "local", "localhost", "onion", "test")
)
_WORD = "[A-Za-z0-9_%+'-]+"
_URL_CHARACTER = f"(?:[A-Za-z0-9._~!$&()*+,;=:@/?-]|%{HEX}{{2}})"
_PORT = "(?::(?:[1-9][0-9]{0,3}|[1-5][0-9]{4}))?"
_SITE = f"https?://(?:{_SHORT}(?:{_DOMAIN})?[A-Za-z]+|{_IPV4}){_PORT}"


def format_of(name: str, most: int | None) -> Format | None:
    """`most` is the schema's maxLength. To count a whole and its parts takes many states."""
    if name in ("email", "idn-email"):
        return _email(128 if most is None else min(most, 128))
    if name in ("uri", "iri", "uri-reference", "iri-reference"):
        if most is None or most >= 1600:
            return Format(_url("{0,400}", "{0,100}"), 8, 1600)
        # Pydantic adds a slash after the host if none is there, and then counts it.
        room = f'(?=https?://[^/?#"]*/|[^"]{{0,{max(most - 1, 0)}}}")'
        return Format(room + _url("*", "*"), 8, ENDLESS)
    return FORMATS.get(name)


def _url(path: str, fragment: str) -> str:
    return f"{_SITE}(?:[/?]{_URL_CHARACTER}{path})?(?:#{_URL_CHARACTER}{fragment})?"


def _email(most: int) -> Format:
    """A name has at most 64 characters and a label 63, which a short address cannot pass."""
    name, domain = rf"{_WORD}(?:\.{_WORD})*@", f'{_DOMAIN}(?!(?:{_RESERVED})")[A-Za-z]{{2,}}'
    if most <= 64:
        return Format(name + domain, 6, ENDLESS)
    half = (most - 1) // 2
    return Format(f'(?![^@]{{{most - half}}}){name}(?![^"]{{{half + 1}}}){domain}', 6, most)


def _uuid(version: str, variant: str) -> Format:
    return Format(
        f"{HEX}{{8}}-{HEX}{{4}}-{version}{HEX}{{3}}-{variant}{HEX}{{3}}-{HEX}{{12}}", 36, 36
    )


def _base64(sextet: str) -> Format:
    ending = f"(?:{sextet}[AQgw]==|{sextet}{{2}}[AEIMQUYcgkosw048]=)?"
    return Format(f"(?:{sextet}{{4}})*{ending}", 0, ENDLESS)


FORMATS = {
    "date": Format(DATE, 10, 10),
    "time": Format(CLOCK + ZONE, 9, 24),
    "date-time": Format(f"{DATE}T{CLOCK}{ZONE}", 20, 35),
    "duration": Format(_DURATION, 3, 46),
    "uuid": _uuid(HEX, HEX),
    **{f"uuid{version}": _uuid(str(version), "[89abAB]") for version in range(1, 9)},
    "ipv4": Format(_IPV4, 7, 15),
    "ipv6": Format(_IPV6, 2, 39),
    "ipvanyaddress": Format(f"(?:{_IPV4}|{_IPV6})", 2, 39),
    "hostname": Format(f"{_SHORT}(?:{_DOMAIN})?{_LABEL}", 1, 63),
    "base64": _base64("[A-Za-z0-9+/]"),
    "base64url": _base64("[A-Za-z0-9_-]"),
    "fraction": Format("-?[0-9]{1,20}(?:/[1-9][0-9]{0,19})?", 1, 42),
}
FORMATS["idn-hostname"] = FORMATS["hostname"]
# A validator would check these, and no pattern here holds them. Any other format is a remark.
UNHELD_FORMATS = {
    *("regex", "json-string", "json-pointer", "relative-json-pointer", "uri-template"),
    *("name-email", "multi-host-uri"),
    *(f"ipv{version}{kind}" for version in ("4", "6", "any") for kind in ("network", "interface")),
}
