"""Installs from a wheel and from a git URL, far from the checkout, and starts the course."""

import json
import sys
import tarfile
import zipfile
from pathlib import Path

import psutil
import pytest

from tests.installs.building import LITTER, SCRIPTS, call
from tests.installs.running import ASCII_LOCALE, environment, started

pytestmark = pytest.mark.extended

USE_THE_DATA = """
import sys
from lessons_lib.text import load_corpus
from lessons_lib.tokenization import load_tokenizer
from lessons_lib.views import token_chips
from lessons_lib.views.figures import drawable
assert "\\uacfc\\uc77c" in load_corpus("korean")
assert drawable("\\uacfc\\uc77c") == "\\uacfc\\uc77c"
assert "<style>" in token_chips(["a"])._repr_html_()
assert load_corpus.__code__.co_filename.startswith(sys.prefix)
print(load_tokenizer("gpt2").encode("Hello world"))
"""


def install(folder, *requirement):
    call("uv", "venv", "--python", sys.executable, folder)
    call("uv", "pip", "install", "--python", folder, *requirement, cwd=folder)
    return folder / SCRIPTS


def test_the_archives_carry_the_library_and_every_notebook(built, tracked):
    sdist, wheel = built
    wanted = {name for name in tracked if name.startswith(("lessons_lib/", "notebooks/"))}
    with tarfile.open(sdist) as archive:
        in_sdist = {name.partition("/")[2] for name in archive.getnames()}
    with zipfile.ZipFile(wheel) as archive:
        in_wheel = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert "lessons_lib/locale/ko/LC_MESSAGES/messages.mo" in in_wheel
    assert "lessons_lib/notebooks/ko/00_start_here.ipynb" in in_wheel
    assert wanted <= in_sdist
    assert not in_sdist & set(LITTER)
    assert in_wheel == {f"lessons_lib/{name.removeprefix('lessons_lib/')}" for name in wanted}


def test_an_editable_install_uses_the_checkouts_notebooks(repository, tmp_path):
    scripts = install(tmp_path / "venv", "--no-deps", "--editable", repository)
    code = "from lessons_lib.course import notebooks_folder; print(notebooks_folder())"
    printed = call(scripts / "python", "-c", code, cwd=tmp_path, env=environment(tmp_path))
    assert Path(printed.strip()) == repository / "notebooks"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_lays_out_the_course_and_serves_it(source, built, repository, tracked, tmp_path):
    home = tmp_path / "우리 집"
    scripts = install(
        home / "venv", built[1] if source == "wheel" else f"git+{repository.as_uri()}"
    )
    folder = home / "내 수업"
    start = [scripts / "lessons", "start", folder]
    lesson = "/api/contents/00_start_here.ipynb"

    with started(start, home, **ASCII_LOCALE) as server:
        copied = {f"notebooks/{p.relative_to(folder).as_posix()}" for p in folder.rglob("*.ipynb")}
        notebooks = {name for name in tracked if name.startswith("notebooks/")}
        for_learners = {name for name in notebooks if "/solutions/" not in name}
        assert copied == {name for name in for_learners if "/ko/" not in name}

        sockets = psutil.Process(server.details["pid"]).net_connections()
        listening = {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"}
        assert listening - {"::1"} == {"127.0.0.1"}
        assert server.request(lesson, token=False)[0] == 403
        assert json.loads(server.request(lesson)[1])["content"]["cells"]
        assert server.request("/lab/tree/00_start_here.ipynb")[0] == 200
        assert server.run_in_kernel(USE_THE_DATA).strip() == "[15496, 995]"
        assert server.press_ctrl_c() == 0

    edited = folder / "01_decoding.ipynb"
    edited.write_bytes(b"my work")
    output = call(*start, "--copy-only", cwd=home, env=environment(home, **ASCII_LOCALE))
    assert "Left alone, as its cells cannot be read: 01_decoding.ipynb" in output
    assert edited.read_bytes() == b"my work"

    korean = [scripts / "lessons", "start", "--copy-only", "--lang", "ko"]
    assert "복사했습니다" in call(*korean, cwd=home, env=environment(home, **ASCII_LOCALE))
    for name in (name.removeprefix("notebooks/ko/") for name in for_learners if "/ko/" in name):
        original = repository / "notebooks" / "ko" / name
        assert (home / "text-in-text-out-ko" / name).read_bytes() == original.read_bytes()


def test_the_readmes_first_command_installs_no_developers_tool(repository):
    planned = call("uv", "export", "--no-hashes", "--python", sys.executable, cwd=repository)
    names = {line.partition("==")[0] for line in planned.splitlines()}
    assert "jupyterlab" in names
    assert not names & {"playwright", "mypy", "ruff", "pytest", "openpyxl", "sphinx"}
