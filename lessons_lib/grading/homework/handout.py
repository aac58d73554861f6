"""Copy the students' notebooks to a folder."""

import os
from pathlib import Path

from lessons_lib._paths import user_path
from lessons_lib.course import Outcome, lay_out_homework


def release(folder: str | os.PathLike[str], *, language: str = "en") -> dict[Path, Outcome]:
    """Write the homework notebooks to `folder`, and never replace a file that is there.

    Returns what happened to each path: "written", "up to date", or "kept" for a file that
    differs from the template. `language` is "en" or "ko", and each needs a folder of its own.
    """
    folder = user_path("folder", folder)
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"folder must be a folder, but {folder} is a file")
    return lay_out_homework(folder, language)
