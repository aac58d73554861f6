"""Runs the lessons and puts them in notebooks/ beside conf.py, as Sphinx reads nothing outside.

myst-nb's own cache watches only a notebook's cells. Here a lesson also runs again when the
library has changed, or when a download that it had to leave out has arrived.
"""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import nbformat
from ipykernel.kernelspec import write_kernel_spec
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from moving_widgets import record_widgets
from nbclient import NotebookClient
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from lessons_lib import course, hub
from lessons_lib._language import LANGUAGES, tr, use_language
from lessons_lib.views.markup import tag

STYLE_SHEET = re.compile(r"<style>.*?</style>", re.DOTALL)
KERNELS = max(1, min(4, os.cpu_count() or 1) // len(LANGUAGES))  # the languages build side by side

logger = logging.getLogger(__name__)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", lambda _app, config: use_language(config.language))
    app.connect("builder-inited", write_pages)
    app.connect("source-read", mend_links)
    app.connect("html-page-context", offer_notebook)
    app.connect("build-finished", copy_files)
    return {"parallel_read_safe": True}


def originals(language: str) -> dict[str, Path]:
    """Each page's notebook, by the page's name. One that is not translated has no Korean page."""
    english = course.notebooks_folder()
    root = course.in_language(english, language)
    names = (path.relative_to(english) for path in course.learner_notebooks())
    return {
        f"notebooks/{name.with_suffix('').as_posix()}": root / name
        for name in names
        if (root / name).exists()
    }


def write_pages(app: Sphinx) -> None:
    folder, notebooks = Path(app.srcdir, "notebooks"), originals(app.config.language)
    pages = {Path(app.srcdir, f"{name}.ipynb"): path for name, path in notebooks.items()}
    for stale in set(folder.rglob("*.ipynb")) - set(pages):
        stale.unlink()
    (folder / "_frames").mkdir(parents=True, exist_ok=True)
    setting = library_digest() + repr(fetch_downloads()).encode()
    with ThreadPoolExecutor(KERNELS) as pool:
        list(pool.map(partial(write_page, setting, folder), pages, pages.values()))


def write_page(setting: bytes, folder: Path, page: Path, path: Path) -> None:
    fingerprint = hashlib.sha256(setting + path.read_bytes()).hexdigest()
    if page.exists() and read(page).metadata.get("fingerprint") == fingerprint:
        return
    logger.info("running %s", path.name)
    notebook, prefix = read(path), "-".join(page.relative_to(folder).with_suffix("").parts)
    for stale in folder.glob(f"_frames/{prefix}-w*"):
        stale.unlink()
    run(notebook, folder / "_frames", prefix)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                logger.warning("%s, cell %s printed a warning: %s", path.name, cell.id, output.text)
            if "text/html" in output.get("data", {}):  # the page has the style sheet once
                output.data = {"text/html": STYLE_SHEET.sub("", output.data["text/html"])}
    notebook.metadata.fingerprint = fingerprint
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    page.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, page)


def read(path: Path) -> Any:
    return nbformat.read(path, as_version=4)


def library_digest() -> bytes:
    digest = hashlib.sha256()
    for path in sorted([*course.PACKAGE.rglob("*"), *Path(__file__).parent.glob("*.py")]):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.read_bytes())
    return digest.digest()


@cache
def fetch_downloads() -> bool:
    """Fetch the models now, so that no page shows a download. Gives whether all are here."""
    try:
        hub.download_all()
    except OSError:
        logger.info("offline: sections that need a download will say that they were left out")
        return False
    return True


def run(notebook: nbformat.NotebookNode, frames: Path, prefix: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        kernels = Path(folder, "kernels")  # this Python, whatever other kernels are installed
        write_kernel_spec(kernels / "python3")
        manager = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(kernels)])
        )
        if os.name == "posix":  # the kernel beside this one can take a port before it is bound
            manager.transport, manager.ip = "ipc", f"{folder}/kernel"
        client = NotebookClient(notebook, km=manager, timeout=600, store_widget_state=False)
        one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        options = {"cwd": folder, "env": one_thread, "stderr": subprocess.DEVNULL}
        client.reset_execution_trackers()
        with client.setup_kernel(cleanup_kc=True, **options):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
            record_widgets(client, notebook, frames, prefix)


def offer_notebook(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: object
) -> None:
    if page in originals(app.config.language):
        address = context["pathto"](f"_{page}.ipynb", resource=True)
        link = tag("a", tr("Download this notebook"), href=address, download="")
        context["body"] = tag("p", link, class_="notebook-link").markup + context["body"]


def copy_files(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.rmtree(Path(app.outdir, "_frames"), ignore_errors=True)
        shutil.copytree(Path(app.srcdir, "notebooks", "_frames"), Path(app.outdir, "_frames"))
        for page, path in originals(app.config.language).items():
            copy = Path(app.outdir, f"_{page}.ipynb")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def mend_links(_app: Sphinx, page: str, source: list[str]) -> None:
    """Links are written for the repository, where docs/ and notebooks/ lie side by side."""
    if page.startswith("notebooks/"):
        source[0] = re.sub(r"(\]\((?:\.\./)+)docs/", r"\1", source[0])
    else:
        source[0] = re.sub(r"\]\((?:\.\./)+notebooks/(?:ko/)?", "](notebooks/", source[0])
    source[0] = re.sub(r"\]\((?:\.\./)+README(?:\.ko)?\.md[^)]*\)", "](/index.md)", source[0])
