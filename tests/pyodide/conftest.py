import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from lessons_lib.editions import browser
from tools.pyodide import running


@pytest.fixture(scope="session")
def place(tmp_path_factory, testrun_uid):
    """A folder that all the workers share."""
    folder = tmp_path_factory.getbasetemp().parent / f"pyodide-{testrun_uid}"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def node():
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("Node and npm are not on PATH")


@pytest.fixture(scope="session")
def dist(shared, node):
    """A stand-in for Pyodide's full release, assembled from npm, PyPI and the reference data."""
    running.DIST.parent.mkdir(exist_ok=True)
    with FileLock(f"{running.DIST}.lock"):
        if not running.DIST.exists():
            part = running.DIST.with_suffix(".part")
            subprocess.run([sys.executable, shared / "browser" / "assemble.py", part], check=True)
            part.rename(running.DIST)
    return running.DIST


@pytest.fixture(scope="session")
def site(dist, place):
    pytest.importorskip("jupyterlite_core", reason="the extra `site` is not installed")
    with FileLock(place / "site.lock"):
        if not (place / "site").exists():
            browser.export(place / "site", dist)
    return place / "site"
