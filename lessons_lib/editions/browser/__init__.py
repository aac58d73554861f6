"""The whole course as a static JupyterLite site, whose Python runs in the visitor's browser."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from lessons_lib import course
from lessons_lib._language import LANGUAGES, speaking, tr
from lessons_lib.editions.browser import packages

APPS = ("notebooks", "tree", "edit", "lab")
EXTENSIONS = ("@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager")
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
KERNEL_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"
CHANGES = Path(__file__).with_name("changes.toml")
PAGE_FILES = Path(__file__).with_name("page")
PAGE_HEAD = """<link rel="stylesheet" href="../course/page.css">
<script type="module" src="../course/page.js"></script>
</head>"""
SETTINGS = {
    # A cell that is out of sight stays in the page, so a link can scroll to it.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # page.js saves sooner
}


def address(notebook: str, language: str = "en", cell: str | None = None) -> str:
    """Where a notebook is, from the site's root. A link to a `cell` also runs the lesson up to it.

    >>> address("06_sampling.ipynb", "ko", "top-k")
    'notebooks/index.html?path=ko/06_sampling.ipynb#cell-id=top-k'
    """
    path = PurePosixPath(course.in_language(Path(), language), notebook)
    return f"notebooks/index.html?path={quote(str(path))}" + (f"#cell-id={cell}" if cell else "")


def export(folder: Path, pyodide: Path | None = None) -> None:
    """Write the site to `folder`, which is new, empty or an earlier export.

    Visitors get Pyodide from its CDN, or from the site if `pyodide` is an unpacked release of it.
    """
    if not find_spec("jupyterlite_core") or not find_spec("jupyterlite_pyodide_kernel"):
        raise OSError("the browser edition needs the extra `site`: pip install '.[site]'")
    is_ours = (folder / "course" / "page.js").is_file()
    if folder.exists() and not is_ours and (folder.is_file() or any(folder.iterdir())):
        raise FileExistsError(f"{folder} holds something else; export to a new or empty folder")
    with tempfile.TemporaryDirectory(prefix="lessons-") as temporary:
        source, site = Path(temporary, "source"), Path(temporary, "site")
        if pyodide:
            packages.copy_pyodide(pyodide, source / "static" / "pyodide")
        for language in LANGUAGES:
            place = course.in_language(source / "files", language)
            for path in course.lay_out(place, language=language):
                _adapt(path, language)
        _build(source, site, packages.write_wheels(Path(temporary, "extra")))
        shutil.copytree(Path(temporary, "extra"), site, dirs_exist_ok=True)
        _add_our_page(site)
        shutil.copytree(site, folder, dirs_exist_ok=True)


def changes(notebook: str, language: str) -> dict[str, str]:
    """{text of that notebook: what stands for it in a browser}."""
    listed = tomllib.loads(CHANGES.read_text("utf-8")).get(Path(notebook).stem, {})
    return dict(listed.get("code", []) + listed.get(language, []))


def _adapt(path: Path, language: str) -> None:
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["kernelspec"] = KERNEL
    for old, new in changes(path.name, language).items():
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace(old, new).splitlines(keepends=True)
    path.write_bytes(json.dumps(notebook, ensure_ascii=False, indent=1).encode() + b"\n")


def _build(source: Path, site: Path, wheels: list[str]) -> None:
    # The kernel takes an address from its own script's, which is four folders down.
    preloaded = [*packages.FROM_PYODIDE, *(f"../../../../{wheel}" for wheel in wheels)]
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": preloaded}}
    # Work is stored under a name that JupyterLite takes from the site's address. Setting
    # `contentsStorageName` here would hide all that learners have saved.
    page = {
        "appName": "Text In, Text Out",
        "appUrl": "./tree",
        "exposeAppInBrowser": True,
        "litePluginSettings": {KERNEL_PLUGIN: kernel},
        "settingsOverrides": SETTINGS,
    }
    installed = Path(sys.prefix, "share", "jupyter", "labextensions")
    build = {
        "apps": APPS,
        "output_dir": str(site),
        "no_sourcemaps": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "federated_extensions": [str(installed / name) for name in EXTENSIONS],
    }
    _write_json(source / "jupyter-lite.json", {"jupyter-config-data": page})
    _write_json(source / "jupyter_lite_config.json", {"LiteBuildConfig": build})
    command = [sys.executable, "-P", "-X", "utf8", "-m", "jupyterlite_core", "build"]
    done = subprocess.run(command, cwd=source, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise OSError(f"JupyterLite could not build the site: {done.stderr[-600:]}")


def _add_our_page(site: Path) -> None:
    shutil.copytree(PAGE_FILES, site / "course")
    _write_json(site / "course" / "words.json", {each: _words(each) for each in LANGUAGES})
    for app in APPS:
        page = site / app / "index.html"
        page.write_text(page.read_text("utf-8").replace("</head>", PAGE_HEAD), "utf-8")
    (site / ".nojekyll").touch()  # or GitHub Pages leaves out the files that start with _


def _words(language: str) -> dict[str, str]:
    with speaking(language):
        return {
            "where": tr(
                "Your work lives only in this browser, on this device. "
                "Clearing the site's data or closing a private window deletes it."
            ),
            "download": tr("Download all my work"),
            "files": tr("All lessons and files"),
            "unsaved": tr("Your last change could not be saved. Download your work now."),
        }


def _write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), "utf-8")
