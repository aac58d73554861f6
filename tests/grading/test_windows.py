"""What Windows does differently, on mocks."""

import os
from pathlib import Path

import pytest

from tests.grading.term import HW1, QUESTION, work


def test_marking_while_excel_holds_the_csv_makes_one_backup(term, monkeypatch):
    def held(source, target):
        if Path(target).name == term.out.name:
            raise PermissionError(13, "Access is denied")
        os.replace(source, target)  # noqa: PTH105

    term.grade({"학생1": work()})
    term.type("학생1", note="saved, and still open")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", held)
        for points in (1, 2, 3):
            with pytest.raises(OSError, match="close the CSV"):
                term.mark("학생1", HW1, QUESTION, points)
    term.book.sync()
    assert term.cells("written_score", "note") == {"학생1": ("3", "saved, and still open")}
    assert len(list(term.folder.glob("*.backup-*"))) == 1
    assert not list(term.folder.glob(".*"))


def test_no_folder_has_a_name_that_windows_refuses(term):
    ids = ["NUL", "con .x", "CONIN$", "com¹", "a:b", "end."]
    roster = term.file("id,name\n" + "".join(f"{id},학생{n}\n" for n, id in enumerate(ids)))
    term.grade({"학생0": work()}, roster=roster)
    folders = {entry.student.folder for entry in term.book.entries()}
    assert folders == {"_NUL", "_con .x", "_CONIN$", "_com¹", "a_b", "end_"}
