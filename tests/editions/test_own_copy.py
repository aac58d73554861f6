"""A learner's copy takes the course's fixes, and keeps their work."""

import json
import os
import subprocess
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib import course
from lessons_lib.editions import own_copy
from lessons_lib.editions.merging import digest, digests, merge, source_of
from lessons_lib.editions.own_copy import bring_up_to_date

LESSON, FIRST = "01_decoding.ipynb", course.FIRST_LESSON
STORED = (
    Path(__file__).parent / "stored"
)  # lesson 01 of each release, and a state. Never rewrite them


def cell(key, source=None, ran=False):
    outputs = [{"output_type": "stream", "name": "stdout", "text": key}] * ran
    fields = {"cell_type": "code", "id": key, "metadata": {}, "source": source or key}
    return fields | {"outputs": outputs, "execution_count": 1 if ran else None}


def write(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def read(path):
    nbformat.validate(notebook := json.loads(path.read_bytes()))
    return {each["id"]: source_of(each) for each in notebook["cells"]}


@pytest.fixture
def ours(tmp_path, monkeypatch):
    folder = tmp_path / "clone" / "notebooks"
    monkeypatch.setattr(course, "notebooks_folder", lambda: folder)
    write(folder / FIRST, cell("start"))
    write(folder / LESSON, *map(cell, "abcde"))
    return folder


@pytest.fixture
def mine(tmp_path, ours):
    bring_up_to_date(tmp_path / "mine")
    return tmp_path / "mine"


def test_fixes_arrive_work_stays_and_where_both_changed_ours_is_offered(ours, mine):
    write(
        mine / LESSON,
        cell("a", ran=True),
        cell("b", "typed"),
        cell("own"),
        cell("c", "both"),
        cell("e"),
    )
    before = (mine / LESSON).read_bytes()
    write(ours / LESSON, cell("a", "fixed"), cell("b"), cell("new"), cell("c", "ours"), cell("d"))
    update = bring_up_to_date(mine)
    cells = read(mine / LESSON)
    assert list(cells) == ["a", "b", "own", "new", "c", "offered-c"]
    assert [cells[key] for key in "abc"] == ["fixed", "typed", "both"]
    assert cells["offered-c"].endswith("```python\nours\n```")
    assert json.loads((mine / LESSON).read_bytes())["cells"][0]["outputs"]
    assert (update.merged[LESSON].updated, update.merged[LESSON].offered) == (3, ["c"])
    assert (update.backup / LESSON).read_bytes() == before

    write(mine / LESSON, *json.loads((mine / LESSON).read_bytes())["cells"][:-1])
    assert bring_up_to_date(mine).merged == {}  # an offer that they deleted is not made again


sources = st.dictionaries(st.sampled_from("abcde"), st.sampled_from(["", " changed"]))


@given(sources, sources, sources)
def test_no_typed_cell_is_lost_and_merging_twice_is_merging_once(base, typed, fixed):
    old, theirs, new = (
        [cell(key, key + text * times) for key, text in each.items()]
        for times, each in enumerate([base, typed, fixed])
    )
    known = {digest(each) for each in old + new}
    merged = merge(theirs, new, digests(old), known).cells
    assert all(each in merged for each in theirs if digest(each) not in known)
    assert len({each["id"] for each in merged}) == len(merged)
    assert merge(merged, new, digests(old), known).cells == merged


@pytest.mark.parametrize("survives", range(3))
def test_a_kill_at_any_write_loses_nothing(ours, mine, monkeypatch, survives):
    write(mine / LESSON, cell("a"), cell("b", "typed"))
    write(ours / LESSON, cell("a", "fixed"), cell("b", "ours"))
    writes, real = iter(range(survives)), own_copy.write_atomically
    with monkeypatch.context() as patch:
        patch.setattr(own_copy, "write_atomically", lambda *what: [next(writes), real(*what)])
        with pytest.raises(StopIteration):
            bring_up_to_date(mine)
    assert read(mine / LESSON)["b"] == "typed"
    bring_up_to_date(mine)
    cells = read(mine / LESSON)
    assert (list(cells), cells["a"], cells["b"]) == (["a", "b", "offered-b"], "fixed", "typed")


@pytest.mark.parametrize("version", ["0.1", "0.2"])
def test_a_copy_made_by_an_earlier_release_is_updated(tmp_path, version, monkeypatch):
    monkeypatch.setattr(own_copy.clone, "changed", lambda _: set())  # edits in this checkout
    notebook = json.loads((STORED / f"{version}.json").read_bytes())
    stub = next(each for each in notebook["cells"] if "NotImplementedError" in source_of(each))
    stub["source"] = "my answer"
    write(tmp_path / LESSON, *notebook["cells"])
    assert bring_up_to_date(tmp_path).last == LESSON
    cells = {key: text for key, text in read(tmp_path / LESSON).items() if "offered" not in key}
    today = read(course.notebooks_folder() / LESSON) | {stub["id"]: "my answer"}
    assert list(cells.items()) == list(today.items())


def test_the_state_of_version_0_3_is_understood(ours, tmp_path):
    write(tmp_path / "mine" / LESSON, cell("a"), cell("b", "typed"))
    (tmp_path / "mine" / own_copy.STATE).write_bytes((STORED / "state-0.3.json").read_bytes())
    write(ours / LESSON, cell("a", "fixed"), *map(cell, "bcde"))
    bring_up_to_date(tmp_path / "mine")
    assert read(tmp_path / "mine" / LESSON) == {"a": "fixed", "b": "typed"}


@pytest.mark.parametrize("content", [b"<<<<<<< mine", b'{"cells": [1]}', b'{"cells": []}', b"[]"])
def test_what_cannot_be_merged_is_left_alone_and_named(mine, content):
    (mine / LESSON).write_bytes(content)
    (mine / own_copy.STATE).write_bytes(b"{")
    assert (bring_up_to_date(mine).unreadable, (mine / LESSON).read_bytes()) == ([LESSON], content)


def test_it_opens_where_they_left_off_whatever_an_update_has_touched(ours, mine):
    assert bring_up_to_date(mine).last == FIRST
    write(mine / LESSON, cell("a", ran=True))
    os.utime(mine / LESSON, (1e9, 1e9))
    write(ours / FIRST, cell("start", "fixed"))
    assert [bring_up_to_date(mine).last for _ in range(2)] == [LESSON, LESSON]


def git(folder, *arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, capture_output=True).stdout


@pytest.mark.parametrize("popped_a_stash", [False, True])
def test_work_left_in_a_clone_is_brought_over_once(ours, tmp_path, popped_a_stash):
    mine = tmp_path / "mine"
    for command in (["init"], ["add", "."], ["commit", "-m", "a"]):
        git(ours.parent, *command)
    write(ours / LESSON, cell("a", "typed", ran=True), *map(cell, "bcde"))
    (ours / "my tokenizer.json").write_bytes(b"{}")
    if popped_a_stash:
        git(ours, "stash")
        write(ours / LESSON, cell("a", "ours"), *map(cell, "bcde"))
        git(ours, "commit", "-am", "b")
        assert b"CONFLICT" in git(ours, "stash", "pop")
    status = git(ours, "status", "--short")
    update = bring_up_to_date(mine)
    assert (update.brought, update.last) == (["my tokenizer.json", LESSON], LESSON)
    assert (read(mine / LESSON)["a"], git(ours, "status", "--short")) == ("typed", status)
    assert bring_up_to_date(mine).brought == []

    write(ours / LESSON, cell("a", "typed later"))
    assert bring_up_to_date(mine).brought == ["01_decoding (from the clone).ipynb"]
    assert read(mine / LESSON)["a"] == "typed"
