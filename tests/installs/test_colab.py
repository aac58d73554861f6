"""The exported notebooks, in an environment with the versions that Colab publishes."""

import json
import os
import subprocess

import nbformat
import pytest

from lessons_lib import course
from lessons_lib.editions import colab
from tests.installs.building import ROOT, SCRIPTS, call
from tests.notebooks.lessons import each_of, execute, read, warnings_shown

pytestmark = pytest.mark.extended

COLAB = {
    "ipywidgets": "7.7.1",
    "ipython": "7.34.0",
    "ipykernel": "6.17.1",
    "numpy": "2.1.3",
    "matplotlib": "3.10.0",
    "tokenizers": "0.22.2",
    "huggingface-hub": "1.27.0",
    "chardet": "5.2.0",
}
AS_COLAB_STARTS = "import chardet, ipywidgets, matplotlib.pyplot, numpy"


def versions(environment):
    listed = json.loads(call("uv", "pip", "list", "--python", environment, "--format", "json"))
    return {package["name"]: package["version"] for package in listed}


def run(notebook, environment, folder):
    """Offline, on the kernel of `environment`, with Colab's own imports made first."""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(AS_COLAB_STARTS))
    python, hub = environment / SCRIPTS / "python", str(folder / "hub")
    return execute(notebook, folder, python=python, HF_HUB_OFFLINE="1", HF_HUB_CACHE=hub)


@pytest.fixture(scope="module")
def exported(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    colab.export(folder, str(built[1]))
    return folder


@pytest.fixture(scope="module")
def first_run(exported, tmp_path_factory):
    """(The environment, its versions before, lesson 00 as it ran), once that has installed."""
    environment = tmp_path_factory.mktemp("colab") / "python"
    call("uv", "venv", "--seed", "--python", os.environ.get("COLAB_PYTHON", "3.13"), environment)
    pinned = [f"{name}=={version}" for name, version in COLAB.items()]
    call("uv", "pip", "install", "--python", environment, *pinned, "pytest", "hypothesis")
    before = versions(environment)
    return environment, before, run(read(exported / course.FIRST_LESSON), environment, exported)


def test_the_first_cell_replaces_nothing_and_the_lesson_runs_with_no_restart(first_run):
    environment, before, lesson = first_run
    after = versions(environment)
    assert COLAB.items() <= before.items() < after.items()
    assert "lessons-lib" in after
    assert "jupyterlab" not in set(after) - set(before)
    assert "widget-view" in json.dumps(lesson)


# Lesson 19 trains the model that 18 does, and every assignment is of the same make.
@each_of(course.learner_notebooks()[1:], in_ci=("0", *map(str, range(10, 18)), "19", "2", "hw1"))
def test_an_exported_notebook_runs(first_run, exported, path, tmp_path):
    notebook = read(exported / path.relative_to(course.notebooks_folder()))
    assert warnings_shown(run(notebook, first_run[0], tmp_path)) == []


def test_the_widgets_pass_their_tests_on_ipywidgets_7(first_run):
    python = first_run[0] / SCRIPTS / "python"
    options = ["-q", "-o", "addopts=--import-mode=importlib", "-m", "not extended"]
    # chardet 5 is held to the common files. Still pictures are for the site, which is built on 8.
    chosen = "(widgets or utf_8 or windows_and_macos or every_bom) and not without_a_kernel"
    texts = ["tests/test_text.py", "-k", chosen]
    command = [python, "-m", "pytest", *options, "-p", "no:cacheprovider", "tests/widgets", *texts]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout[-5000:]
