"""`release`, and what the commands do where the instructor's extra is not installed."""

import subprocess
import sys

import pytest
from typer.testing import CliRunner

from lessons_lib.course import notebooks_folder
from lessons_lib.grading import release
from lessons_lib.grading.commands import homework_app
from tests.grading.notebooks import FILE


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def test_release_writes_the_templates(tmp_path):
    folder = tmp_path / "1주 차" / "homework"
    assert set(release(folder).values()) == {"written"}
    assert contents(folder) == contents(notebooks_folder() / "homework")
    assert set(release(folder).values()) == {"up to date"}


def test_release_gives_the_korean_edition_a_folder_of_its_own(tmp_path):
    result = CliRunner().invoke(homework_app, ["release", str(tmp_path), "--lang", "ko"])
    assert result.exit_code == 0
    assert contents(notebooks_folder() / "ko" / "homework").items() <= contents(tmp_path).items()
    assert "여기에 답안을 작성하세요".encode() in contents(tmp_path)[FILE]
    with pytest.raises(FileExistsError, match="--lang ko gives; choose another folder"):
        release(tmp_path)


def test_release_never_overwrites_edited_work(tmp_path):
    (tmp_path / FILE).write_bytes(b"my work")
    result = CliRunner().invoke(homework_app, ["release", str(tmp_path)])
    assert result.exit_code == 0
    assert f"kept: {tmp_path / FILE}" in result.output
    assert (tmp_path / FILE).read_bytes() == b"my work"


def test_release_refuses_a_file(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="folder must be a folder"):
        release(tmp_path / "file")


def test_without_the_extra_release_works_and_grade_says_what_to_install(tmp_path):
    program = """
import sys
sys.modules["openpyxl"] = None
from lessons_lib.grading import commands, grade, release
release(".")
try:
    grade(".", "grades.csv")
except OSError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    [line] = run.stdout.splitlines()
    assert b"[instructor]" in line
    assert (tmp_path / FILE).is_file()
