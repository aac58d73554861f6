import ipywidgets
import pytest

from lessons_lib.widgets import own_text
from lessons_lib.widgets.own_text import own_text_widget
from tests.widgets.driver import descendants, upload


def open_widget():
    return own_text_widget("a default text")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "내 글.txt").write_bytes("봄비\r\n".encode("utf-16"))
    return tmp_path / "내 글.txt"


def test_it_opens_on_the_default_and_states_the_limits():
    widget = open_widget()
    assert widget.text == "a default text"
    shown = [part.value for part in descendants(widget) if isinstance(part, ipywidgets.HTML)]
    assert any("10 MiB" in words and "path (up to 500 MB)" in words for words in shown)


def test_an_upload_shows_the_encoding_found():
    widget = open_widget()
    upload(widget.controls["upload"], "토끼가 사과를 먹었어요.".encode("cp949"))
    assert widget.text == "토끼가 사과를 먹었어요."
    assert "내 글.txt: 13 characters, read as CP949" in repr(widget.view)


def test_a_guess_is_pointed_out_each_time_until_the_encoding_is_named(tmp_path):
    (file := tmp_path / "diary.txt").write_bytes(data := "Monday\n비가 왔다.".encode("cp949"))
    uploaded = open_widget()
    upload(uploaded.controls["upload"], data)
    for widget in (uploaded, own_text_widget("", path=file), own_text_widget("", path=file)):
        assert "is not UTF-8 on line 2, so it was read as CP949" in repr(widget.view)
        widget.controls["encoding"].value = "cp949"
        assert "UTF-8" not in repr(widget.view)


def test_the_encoding_box_overrides_the_detection():
    widget = open_widget()
    upload(widget.controls["upload"], "치킨".encode("cp949"))
    widget.controls["encoding"].value = "cp949"
    assert widget.text == "치킨"


def test_a_path_as_an_argument_or_pasted_with_quotes(file):
    assert own_text_widget("", path=file).text == "봄비\n"
    widget = open_widget()
    widget.controls["path"].value = f' "{file}" '
    assert widget.text == "봄비\n"
    assert "read as UTF-16" in repr(widget.view)


def test_the_latest_choice_wins_and_reset_brings_back_the_default(file):
    widget = own_text_widget("default", path=file)
    upload(widget.controls["upload"], b"uploaded")
    assert widget.text == "uploaded"
    widget.controls["path"].value = str(file)
    assert widget.text == "봄비\n"
    upload(widget.controls["upload"], b"uploaded")
    assert widget.text == "uploaded"
    next(part for part in descendants(widget) if isinstance(part, ipywidgets.Button)).click()
    assert widget.text == "default"


def test_no_other_text_stands_in_for_a_file_that_was_refused():
    widget = open_widget()
    upload(
        widget.controls["upload"],
        b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\nstream\x00\x9c\x81",
        name="paper.pdf",
    )
    assert "'paper.pdf' is not text" in repr(widget.view)
    assert "default" not in repr(widget.view)
    with pytest.raises(ValueError, match="is not text"):
        _ = widget.text
    upload(widget.controls["upload"], b"fine")
    assert widget.text == "fine"


def test_running_a_notebooks_cell_again_keeps_the_file(monkeypatch, file):
    monkeypatch.chdir(file.parent)
    monkeypatch.setattr(own_text, "get_ipython", object)
    monkeypatch.setattr(own_text, "_latest", {})
    first = open_widget()
    upload(first.controls["upload"], "치킨".encode("cp949"))
    first.controls["encoding"].value = "cp949"
    assert [open_widget().text, open_widget().text] == ["치킨", "치킨"]
    assert own_text_widget("a default text", path=file).text == "봄비\n"  # MY_FILE was edited


@pytest.fixture
def restart(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(own_text, "get_ipython", object)

    def restarted():
        monkeypatch.setattr(own_text, "_latest", {})
        return open_widget()

    return restarted


def test_an_upload_survives_a_restart_until_it_is_reset(restart, tmp_path):
    first = restart()
    default = first.text
    assert list(tmp_path.iterdir()) == []
    upload(first.controls["upload"], "치킨".encode("cp949"))
    first.controls["encoding"].value = "cp949"
    assert [restart().text, restart().text] == ["치킨", "치킨"]
    restart()._reset()
    assert restart().text == default


def test_a_chosen_file_that_has_gone_is_an_error_and_not_the_default(restart, file):
    restart().controls["path"].value = str(file)
    assert restart().text == "봄비\n"
    file.unlink()
    with pytest.raises(FileNotFoundError):
        _ = restart().text


def test_a_choice_that_cannot_be_kept_still_works_and_says_so(restart, tmp_path):
    (tmp_path / "my_texts").touch()
    widget = restart()
    upload(widget.controls["upload"], b"rain")
    assert widget.text == "rain"
    assert "A restart will forget" in repr(widget.view)


def test_an_empty_file_is_pointed_out():
    widget = open_widget()
    upload(widget.controls["upload"], b"")
    assert widget.text == ""
    assert "It is empty" in repr(widget.view)
