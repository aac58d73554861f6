"""A path as a user typed it."""

import os
from pathlib import Path
from reprlib import repr as brief

from lessons_lib._language import for_later, tr


def user_path(name: str, value: object) -> Path:
    """The argument `name` as a Path, with `~` as the home folder. It need not exist.

    >>> user_path("path", "~notes.json").name  # there is no such user, so it is a file's name
    '~notes.json'
    """
    if not isinstance(value, str | os.PathLike) or value == "":
        message = for_later("{name} must be a file's path, as a str or a Path, not {value}")
        raise ValueError(tr(message, name=name, value=brief(value)))
    return Path(os.path.expanduser(os.fsdecode(value)))  # noqa: PTH111 (Path's raises on "~notes")
