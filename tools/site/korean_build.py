"""Builds docs/ko/ into the site's ko/, in a second process, while the English pages are built.

A Sphinx project has one language, one sidebar and one search index, so Korean is a project apart.
"""

import atexit
import subprocess
import sys
from functools import partial
from pathlib import Path

from lesson_pages import fetch_downloads
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", start, priority=400)  # before the English lessons run
    return {"parallel_read_safe": True}


def start(app: Sphinx) -> None:
    if app.builder.name != "html":
        return
    fetch_downloads()  # once, for both
    work = Path(app.doctreedir, "ko")
    work.mkdir(parents=True, exist_ok=True)
    log, warnings = work / "build.log", work / "warnings.log"
    command: list[str | Path] = [sys.executable, "-m", "sphinx", "-q", "--no-color"]
    command += ["-d", work, "-w", warnings, *(["--fresh-env"] if app.fresh_env_used else [])]
    command += ["-D", f"lessons={app.config.lessons}"]
    with log.open("wb") as output:
        folders = [Path(app.srcdir, "ko"), Path(app.outdir, "ko")]
        build = subprocess.Popen([*command, *folders], stdout=output, stderr=output)
    atexit.register(build.terminate)  # if the English build fails first
    app.connect("build-finished", partial(finish, build, log, warnings), priority=900)


def finish(
    build: subprocess.Popen[bytes], log: Path, warnings: Path, _app: Sphinx, error: Exception | None
) -> None:
    if error is not None:
        return
    logger.info("waiting for the Korean pages")
    if build.wait():
        said = log.read_text(encoding="utf-8", errors="replace")
        raise ExtensionError(f"the Korean pages could not be built:\n{said}")
    if said := warnings.read_text(encoding="utf-8").strip():
        logger.warning("in the Korean pages:\n%s", said)
