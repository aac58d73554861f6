"""Copies of the notebooks for Google Colab, each of which installs the course itself."""

import json
import re
from collections.abc import Callable
from importlib.metadata import requires
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from lessons_lib import course
from lessons_lib._language import for_later, speaking, tr

# Colab has loaded these before the first cell runs, and a newer one would need a restart.
LOADED = {"chardet", "ipywidgets", "matplotlib", "numpy", "pygments"}
INSTALL = """# {comment}
from collections.abc import Callable
from importlib.util import find_spec

if not find_spec("lessons_lib"):
    %pip install --quiet --no-deps "{source}"
    %pip install --quiet {libraries}"""
COLABS_MENUS = {"Run ▸ Run All Above Selected Cell": for_later("Runtime ▸ Run before")}
CODE_OR_LOCAL_LINK = re.compile(r"(```.*?```|`[^`\n]*`)|\[([^\[\]]*)\]\((?!https?:)[^)\s]*\)", re.S)


def export(folder: Path, source: str, *, language: str = "en") -> dict[Path, course.Outcome]:
    """Write every lesson and homework to `folder`, replacing nothing."""
    return course.lay_out(folder, adapter(source, language), language=language)


def adapter(source: str, language: str) -> Callable[[bytes], bytes]:
    """What makes a notebook's content into that of a copy which installs `source`."""
    with speaking(language):
        comment = tr(
            "Run this first. It installs the course, unless that is done, and needs no restart."
        )
        menus = {jupyters: tr(colabs) for jupyters, colabs in COLABS_MENUS.items()}
    libraries = " ".join(_libraries())
    install = INSTALL.format(comment=comment, source=_for_pip(source), libraries=libraries)
    return lambda content: _for_colab(content, install, menus)


def only_installs(source: str) -> bool:
    """Whether a cell is the first cell of a copy, with no work of the student's in it."""
    return bool(re.fullmatch(re.sub(r"\\{\w+\\}", ".*", re.escape(INSTALL)), source.strip()))


def _for_pip(source: str) -> str:
    """`source` as pip takes it, with nothing left in it that a shell or IPython would read.

    >>> _for_pip("https://example.org/my course@v1")
    'git+https://example.org/my%20course@v1'
    """
    is_archive = urlsplit(source).path.endswith((".whl", ".tar.gz", ".zip"))
    if not re.match(r"[a-z][a-z+]+://.", source):
        if is_archive and re.fullmatch(r"\w[\w.+-]*", source):
            return source  # a file that the learner uploads beside the notebook
        if not is_archive and not (source and Path(source, ".git").exists()):
            raise ValueError(
                "--source must be a git URL, such as https://github.com/you/course, or the URL "
                f"or path of a wheel, not {source!r}"
            )
        source = Path(source).absolute().as_uri()
    prefix = "" if is_archive or source.startswith("git+") else "git+"
    return prefix + quote(source, safe="%/:@+=?&#,~")


def _libraries() -> list[str]:
    """What the course needs on Colab, which is Linux and is its own JupyterLab."""
    needed = [line.split(";")[0] for line in requires("lessons-lib") or [] if "extra" not in line]
    by_name = {re.split(r"[<>=~!]", line)[0]: line.strip() for line in needed}
    del by_name["jupyterlab"]
    return [name if name in LOADED else f'"{line}"' for name, line in by_name.items()]


def _for_colab(content: bytes, install: str, menus: dict[str, str]) -> bytes:
    notebook = json.loads(content)
    first: dict[str, Any] = {"cell_type": "code", "id": "colab-install", "metadata": {}}
    notebook["cells"].insert(0, first | {"source": install, "outputs": [], "execution_count": None})
    for cell in notebook["cells"]:
        cell["metadata"]["id"] = cell["id"]  # where Colab keeps it
        if cell["cell_type"] == "markdown":
            # Colab opens each notebook alone, so a link to a file beside it leads nowhere.
            text = CODE_OR_LOCAL_LINK.sub(lambda m: m[1] or m[2], "".join(cell["source"]))
            for jupyters, colabs in menus.items():
                text = text.replace(jupyters, colabs)
            cell["source"] = text
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode() + b"\n"
