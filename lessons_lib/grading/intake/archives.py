"""The files in a folder or a zip. Nothing is unpacked, so no path in a zip can lead anywhere."""

import re
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

# A zip does not say which encoding its names are in, unless that is UTF-8, and macOS omits even
# that. A name or two is too little to detect one from.
_NAME_ENCODINGS = ("utf-8", "cp949")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    read: Callable[[int], bytes] | None = None  # up to so many bytes; None for a folder
    size: int = 0
    modified: float = 0

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def moved_to(self, *parts: str) -> "File":
        return replace(self, parts=parts)


@dataclass
class Allowance:
    """What the zips that share it may still hold, once unpacked."""

    files: int
    megabytes: float

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size = sum(member.file_size for member in members) / 1e6
        if len(members) > self.files:
            raise ValueError(f"it holds {len(members):,} files, and the limit is {self.files:,}")
        if size > self.megabytes:
            raise ValueError(
                f"it unpacks to {size:,.0f} MB, and the limit is {self.megabytes:,.0f} MB"
            )
        self.files -= len(members)
        self.megabytes -= size


def readable_name(name: str) -> str:
    """A file's name as it was typed: macOS stores Hangul as separate letters."""
    name = unicodedata.normalize("NFC", name).encode("utf-8", "backslashreplace").decode("utf-8")
    return re.sub(r"[\x00-\x1f\x7f]", lambda control: ascii(control[0])[1:-1], name)


def is_clutter(name: str) -> bool:
    is_moodles = re.match(r"\.[^_]*_\d+_assignsubmission_", name)  # a person's name may be "."
    return (name.startswith(".") and not is_moodles) or name in ("__MACOSX", "__pycache__")


def in_folder(folder: Path) -> Iterator[File]:
    """All that is below `folder`. A link to a folder is followed only at the top."""
    for top in sorted(folder.iterdir()):
        below = sorted(top.rglob("*")) if top.is_dir() and not is_clutter(top.name) else []
        for path in [top, *below]:
            parts = tuple(map(readable_name, path.relative_to(folder).parts))
            if any(map(is_clutter, parts)):
                continue
            if path.is_dir():
                yield File(parts)
            elif path.is_file():
                status = path.stat()
                yield File(parts, partial(_read_file, path), status.st_size, status.st_mtime)
            else:  # a broken link, or a pipe, which would never end
                yield File(parts, lambda _: b"")


def one_file(path: Path) -> File:
    return File((readable_name(path.name),), partial(_read_file, path), path.stat().st_size)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """ValueError if `file` is no zip."""
    try:
        for encoding in _NAME_ENCODINGS:
            with suppress(UnicodeDecodeError):
                return zipfile.ZipFile(file, metadata_encoding=encoding)
        return zipfile.ZipFile(file)
    except _UNREADABLE as error:
        raise ValueError(f"it cannot be read as a zip ({error})") from None


def in_zip(archive: zipfile.ZipFile, allowance: Allowance) -> tuple[list[File], list[str]]:
    """The files in `archive`, and the names that were passed over for pointing outside it."""
    allowance.spend(archive.infolist())
    files, outside = [], []
    for member in archive.infolist():
        name = readable_name(member.filename).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            outside.append(name)
        elif parts and not any(map(is_clutter, parts)):
            read = None if name.endswith("/") else partial(_read_member, archive, member)
            files.append(File(parts, read, member.file_size, _time(member)))
    return sorted(files, key=lambda file: file.parts), outside


def _read_file(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return file.read(limit)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError("zipfile cannot bound what other methods of compression unpack to")
    try:
        with archive.open(member) as file:
            return file.read(limit)
    except _UNREADABLE as error:  # damaged, or locked with a password
        raise OSError(str(error)) from None


def _time(member: zipfile.ZipInfo) -> float:
    return time.mktime((*member.date_time, 0, 0, -1))  # as unpacking it here would set
