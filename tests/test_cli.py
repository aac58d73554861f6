"""The `lessons` command, run from the checkout."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from lessons_lib import _lab, cli, course, hub
from tests.installs.running import ASCII_LOCALE, environment, free_port, started

LESSONS = [sys.executable, "-c", "from lessons_lib.cli import main; main()"]
in_korean = pytest.mark.extended  # it fails while a reworded message awaits its translation


@pytest.fixture
def served(monkeypatch):
    """What JupyterLab was asked to serve, in place of starting it."""
    calls = []
    monkeypatch.setattr(_lab, "serve", lambda *places, **options: calls.append((*places, options)))
    return calls


@pytest.fixture
def lessons(monkeypatch, capsys, tmp_path, served):
    """Runs the command at home in `tmp_path`. Gives (status, output, errors)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lessons_lib.editions.clone.changed", lambda _: set())  # your own edits
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lessons", *arguments])
        with pytest.raises(SystemExit) as stop:
            cli._run()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_even_a_clone_opens_a_copy_in_the_home_folder(lessons, served, tmp_path):
    port = free_port()
    lessons("start", "--no-browser", "--port", str(port))
    folder = tmp_path / "text-in-text-out"
    assert served == [(folder, "00_start_here.ipynb", {"browser": False, "port": port})]
    assert (folder / "01_decoding.ipynb").is_file()


def test_start_says_what_it_copied_and_what_it_kept(lessons, served, tmp_path):
    folder, count = tmp_path / "내 수업", len(course.learner_notebooks())
    assert f"Copied {count} of the course's {count}" in lessons("start", "~/내 수업")[1]
    (folder / "01_decoding.ipynb").write_bytes(b"my work")
    output = lessons("start", "내 수업")[1]
    assert f"The course in {folder} is up to date" in output
    assert "Left alone, as its cells cannot be read: 01_decoding.ipynb" in output
    assert [call[0] for call in served] == [folder, folder]


def test_the_next_day_it_opens_the_last_lesson_and_shows_the_progress(lessons, served, tmp_path):
    assert "holds no copy of the course" in lessons("progress")[2]
    lessons("start", "--copy-only")
    path = tmp_path / "text-in-text-out" / "06_sampling.ipynb"
    path.write_bytes(path.read_bytes().replace(b'"execution_count": null', b'"execution_count": 1'))
    (path.parent / "progress.txt").write_bytes(b"exercise 06.nucleus\n")
    assert "Next: 06 · " in lessons("start")[1]
    assert served[0][1] == path.name
    _, *lines, _, _ = lessons("progress")[1].splitlines()
    assert len(lines) == len(course.learner_notebooks())
    assert re.fullmatch(r" +1/\d +0/\d  06 · .*\(nucleus\)", lines[6])


@in_korean
def test_the_korean_edition_has_its_own_folder_and_is_announced_in_korean(lessons, tmp_path):
    command, folder = ["start", "--copy-only", "--lang", "ko"], tmp_path / "text-in-text-out-ko"
    assert f"{folder} 폴더에 복사했습니다." in lessons(*command)[1]
    homework = Path("homework", "hw1_decoding_and_tries.ipynb")
    original = course.notebooks_folder() / "ko" / homework
    assert (folder / homework).read_bytes() == original.read_bytes()
    (folder / homework).write_bytes(b"my work")
    assert "그대로 두었습니다" in lessons(*command)[1]
    assert "Copied" in lessons("start", "--copy-only")[1]


@pytest.mark.parametrize(
    ("first", "then", "error"),
    [pytest.param("en", "ko", "오류: ", marks=in_korean), ("ko", "en", "Error: ")],
)
def test_a_folder_of_the_other_edition_is_refused(lessons, served, tmp_path, first, then, error):
    lessons("start", "mine", "--copy-only", "--lang", first)
    (tmp_path / "mine" / course.FIRST_LESSON).unlink()
    status, _, errors = lessons("start", "mine", "--lang", then)
    assert (status, served) == (1, [])
    assert errors.startswith(f"{error}{tmp_path / 'mine'} ")
    assert not (tmp_path / "mine" / course.FIRST_LESSON).exists()


@in_korean
def test_export_takes_the_language(lessons, tmp_path):
    lessons("export", "to", "--for", "colab", "--source", "https://example.org/a", "--lang", "ko")
    assert "먼저 실행하세요".encode() in (tmp_path / "to" / course.FIRST_LESSON).read_bytes()


def test_copy_only_starts_no_server(lessons, served, tmp_path):
    assert lessons("start", "--copy-only")[0] == 0
    assert (tmp_path / "text-in-text-out" / "01_decoding.ipynb").is_file()
    assert not served


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["begin"], "begin"),
        (["start", "--port", "70000"], "--port"),
        (["start", "--port", "eighty"], "--port"),
        (["start", "--colour"], "--colour"),
        (["start", "--lang", "kr"], "en, ko, not 'kr'"),
        (["homework", "release", "new", "--lang", "kr"], "en, ko, not 'kr'"),
        (["start", "a file"], "a file"),
        (["start", "a file/course"], "a file"),
        (["homework", "release"], "DIR"),
        (["homework", "release", "a file"], "a file"),
        (["homework", "grade", "nowhere"], "nowhere"),
    ],
)
def test_bad_input_prints_one_line(lessons, served, tmp_path, arguments, named):
    (tmp_path / "a file").touch()
    status, output, errors = lessons(*arguments)
    [line] = errors.splitlines()
    assert named in line
    assert status != 0
    assert not output
    assert not served


def test_no_command_shows_the_help(lessons):
    _, output, errors = lessons()
    assert all(f"  {command} " in output for command in ("start", "download", "homework"))
    assert not errors


def test_download_fetches_every_file(lessons, monkeypatch, tmp_path):
    file, fetched = tmp_path / "file", []
    file.write_bytes(bytes(250_000))
    monkeypatch.setattr(hub, "fetch", lambda *name: fetched.append(name) or file)
    status, output, _ = lessons("download")
    assert status == 0
    assert f"All {len(fetched)} files ({len(fetched) / 4:.0f} MB)" in output
    assert ("HuggingFaceTB/SmolLM2-135M", "model.safetensors") in fetched


def run(home, *arguments, **variables):
    variables = environment(home, **variables)
    command = [*LESSONS, *arguments]
    return subprocess.run(command, cwd=home, env=variables, capture_output=True, timeout=180)


def test_download_offline_says_what_to_do(tmp_path):
    result = run(tmp_path, "download", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    [line] = result.stderr.splitlines()
    assert b"HF_HUB_OFFLINE is set" in line
    assert result.returncode == 1


@pytest.mark.parametrize("console", [{"PYTHONIOENCODING": "cp1252"}, ASCII_LOCALE])
def test_output_survives_a_console_without_hangul(tmp_path, console):
    result = run(tmp_path, "start", "내 수업", "--copy-only", **console)
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"Copied" in result.stdout
    assert (tmp_path / "내 수업" / "01_decoding.ipynb").is_file()


def test_a_busy_port_is_an_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        result = run(tmp_path, "start", "--no-browser", "--port", port)
    [line] = result.stderr.decode().splitlines()
    assert port in line
    assert result.returncode == 1


@pytest.mark.extended
def test_the_kernel_is_this_python_and_ctrl_c_leaves_nothing_behind(tmp_path):
    other = tmp_path / "other" / "kernels" / "python3"
    other.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Python 3", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    with started([*LESSONS, "start"], tmp_path, JUPYTER_PATH=str(tmp_path / "other")) as server:
        assert server.run_in_kernel("import sys; print(sys.prefix)").strip() == sys.prefix
        assert f"/lab/tree/00_start_here.ipynb?token={server.details['token']}" in server.output()
        assert server.press_ctrl_c() == 0
    assert "Traceback" not in server.output()
    assert not list(server.runtime.glob("*.json"))  # the server's and the kernel's


@pytest.mark.extended
@pytest.mark.parametrize(
    "settings",
    [
        ["ServerApp.preferred_dir", "ServerApp.root_dir"],
        [
            "FileContentsManager.root_dir",
            "ContentsManager.preferred_dir",
            "NotebookApp.notebook_dir",
        ],
    ],
    ids=lambda settings: settings[0],
)
def test_a_learner_sees_the_course_alone_whatever_their_old_settings(tmp_path, settings):
    (tmp_path / ".jupyter").mkdir()
    lines = "".join(f"c.{name} = {str(tmp_path)!r}\n" for name in settings)
    for name in ("jupyter_server_config.py", "jupyter_lab_config.py"):
        (tmp_path / ".jupyter" / name).write_text(lines, encoding="utf-8")
    with started([*LESSONS, "start"], tmp_path) as server:
        listed = {
            file["name"] for file in json.loads(server.request("/api/contents")[1])["content"]
        }
        page = server.request("/lab")[1]
    assert {course.FIRST_LESSON, "homework"} <= listed
    assert "solutions" not in listed
    assert '"news": {"disabled": true}' in page
    assert '"preferredPath": "/"' in page


def test_export_can_be_run_twice_and_overwrites_nothing(lessons, tmp_path):
    command = ["export", "colab", "--for", "colab", "--source"]
    for _ in range(2):
        assert lessons(*command, "https://example.org/one")[0] == 0
    status, _, errors = lessons(*command, "https://example.org/two")
    assert status == 1
    assert "export to an empty folder" in errors
    assert b"example.org/one" in (tmp_path / "colab" / course.FIRST_LESSON).read_bytes()
