"""Inputs that the project does not ship: published vocabularies, and more kinds of text."""

import gettext
import hashlib
import os
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

from tools.benchmarks.harness import ROOT

RANK_FILES = {"cl100k": "cl100k_base", "o200k": "o200k_base", "llama3": "llama3"}
LOCALES = Path("/usr/share/locale")
LANGUAGES = "ar bn de el fa fr he hi ja ka ko pl ru ta th tr uk vi zh_CN zh_TW"
SAMPLE_BYTES = 3_000_000


def rank_file(name):
    """NAME.tiktoken in the folder of rank files, or tiktoken's cached copy, or None."""
    file = f"{RANK_FILES[name]}.tiktoken"
    folder = os.environ.get("RANK_FILES", ROOT.parent / "shared" / "peers" / "tiktoken")
    cache = os.environ.get("TIKTOKEN_CACHE_DIR", Path(tempfile.gettempdir(), "data-gym-cache"))
    address = f"https://openaipublic.blob.core.windows.net/encodings/{file}"
    places = [Path(folder, file), Path(cache, hashlib.sha1(address.encode()).hexdigest())]
    return next((path for path in places if path.is_file()), None)


def missing(name):
    return f"{name} is left out: put {RANK_FILES[name]}.tiktoken in the folder $RANK_FILES."


def many_scripts():
    """The system's translated messages in twenty languages, with an equal share for each."""
    languages = LANGUAGES.split()
    share = SAMPLE_BYTES // len(languages)
    return "".join(_first_bytes(_messages(language), share) for language in languages)


def source_code():
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return _first_bytes((file.read_text(encoding="utf-8") for file in files), SAMPLE_BYTES)


def _messages(language):
    for path in sorted((LOCALES / language).glob("LC_MESSAGES/*.mo")):
        # A few catalogues have a header that gettext cannot read.
        with path.open("rb") as file, suppress(ValueError, LookupError):
            yield "\n".join(gettext.GNUTranslations(file)._catalog.values())


def _first_bytes(texts, size):
    data = b""
    for text in texts:
        data += text.encode()
        if len(data) >= size:
            break
    return data[:size].decode(errors="ignore")
