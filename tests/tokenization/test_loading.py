import gzip
import pickle
from pathlib import Path

import pytest

from lessons_lib import hub
from lessons_lib.tokenization import BPETokenizer, load_tokenizer
from lessons_lib.tokenization._formats import loading


@pytest.fixture
def saved(tmp_path):
    folder = tmp_path / "나의 토크나이저"
    folder.mkdir()
    BPETokenizer.from_merges([(b"a", b"b")]).save(folder / "tokenizer.json")
    return folder / "tokenizer.json"


def test_a_file_a_folder_or_a_hub_id(saved, monkeypatch):
    monkeypatch.setattr(hub, "fetch", lambda *file: {("a/b-1.5", "tokenizer.json"): saved}[file])
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes())
    for source in saved, str(saved), saved.parent, "a/b-1.5":
        assert load_tokenizer(source).encode("ab") == [256]


@pytest.mark.parametrize("source", ["a/b.json", "b.tiktoken", "./b", "a/b/c", "~b/c", Path("a/b")])
def test_a_missing_path_is_not_sought_on_the_hub(source, monkeypatch, tmp_path):
    monkeypatch.delattr(hub, "fetch")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="there is no"):
        load_tokenizer(source)


def test_a_name_that_begins_with_a_tilde(saved, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    load_tokenizer(saved).save("~notes.json")
    assert (tmp_path / "~notes.json").read_bytes() == saved.read_bytes()
    assert load_tokenizer("~notes.json").encode("ab") == [256]


def test_bad_arguments(saved, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no tokenizer\.json"):
        load_tokenizer(tmp_path)
    for source in None, "", 3:
        with pytest.raises(ValueError, match="source must be"):
            load_tokenizer(source)
    for source in saved, "gpt2":
        with pytest.raises(ValueError, match="pattern is for"):
            load_tokenizer(source, pattern="cl100k")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n", "neither"),
        (pickle.dumps({"model": {}}), "neither"),
        (gzip.compress(b"{}", mtime=0), "neither"),
        (b"#version: 0.2\na b\n", "neither"),
        (b"[]", "neither"),
        (b'{"a": 0, "model": 1}', "no tokenizer.json"),
        (b'{"model": "\xff"}', "not UTF-8"),
        (b'{"a":' * 200_000, "nested|not JSON"),
        (b'{"a": ' + b"9" * 5000 + b"}", "not JSON"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
    ids=range(11),
)
def test_a_file_of_another_kind_gives_one_line(saved, data, message):
    saved.write_bytes(data)
    with pytest.raises(ValueError, match=message) as error:
        load_tokenizer(saved)
    assert "\n" not in str(error.value)


def test_a_file_cut_short_anywhere(saved):
    whole = saved.read_bytes().rstrip()
    for end in range(1, len(whole), 13):
        saved.write_bytes(whole[:end])
        with pytest.raises(ValueError, match="cut short"):
            load_tokenizer(saved)


def test_a_huge_file_is_refused_unread(saved, monkeypatch):
    monkeypatch.setattr(loading, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr(Path, "read_bytes", None)
    with pytest.raises(ValueError, match="the limit is 100"):
        load_tokenizer(saved)
