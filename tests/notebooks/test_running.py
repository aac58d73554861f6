"""The lessons that need something optional: with all of it, and with none and no network."""

import socket

import nbformat
import pytest

from lessons_lib import hub
from tests.notebooks.claiming import run_with_claims
from tests.notebooks.lessons import shown_text, warnings_shown
from tools.notebooks import LESSONS, PEAK_MEMORY, execute, read

pytestmark = pytest.mark.extended

LEFT_OUT = "Left out:"
NOT_INSTALLED = "import sys; sys.modules.update(torch=None, tiktoken=None)"  # as on Windows on ARM


def lessons_that_use(*words):
    paths = [path for path in LESSONS if any(map(path.read_text("utf-8").count, words))]
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@pytest.fixture
def dead_address():
    """A loopback port that is ours, and at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@lessons_that_use("load_or_skip(", "torch")
def test_with_the_models_nothing_is_left_out(path, tmp_path, hub_file, torch):
    for repo_id, names in hub.COURSE_FILES.items():
        for name in names:
            hub_file(repo_id, name)
    notebook = read(path)
    # Offline, so that this also shows that `lessons download` fetches all that a lesson needs.
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MEMORY))
    false_claims = run_with_claims(notebook, path, tmp_path, downloads=True, HF_HUB_OFFLINE="1")
    assert not false_claims, "\n".join(false_claims)
    assert int(notebook.cells.pop().outputs[0].text) < 3e9
    assert LEFT_OUT not in shown_text(notebook)
    assert warnings_shown(notebook) == []
    assert list(tmp_path.iterdir()) == []


# test_claims.py sees every lesson's notes offline. Here the network is really tried.
@lessons_that_use("torch", "tiktoken", "load_chat_template")
def test_with_no_network_it_ends_and_says_what_it_left_out(path, tmp_path, dead_address):
    notebook = read(path)
    downloads = [cell for cell in notebook.cells if "load_or_skip(" in cell.source]
    notebook.cells.insert(0, nbformat.v4.new_code_cell(NOT_INSTALLED))
    execute(notebook, tmp_path, HF_HUB_CACHE=str(tmp_path / "hub"), HF_ENDPOINT=dead_address)
    assert warnings_shown(notebook) == []
    for cell in downloads:
        said = shown_text(nbformat.v4.new_notebook(cells=[cell]))
        assert LEFT_OUT in said
        assert "lessons download" in said
