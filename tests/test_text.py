import codecs
import gzip
import io
import lzma
import os
import re
import subprocess
import sys
import unicodedata
import warnings
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib import text as text_module
from lessons_lib.text import (
    MAX_FILE_BYTES,
    decode_bytes,
    decode_file,
    decode_sheet,
    load_corpus,
    load_held_out,
    load_stories,
    read_text,
)

pytestmark = pytest.mark.filterwarnings("ignore::UnicodeWarning")

MIXED = "토끼가 café에서 귤을 샀다. 🍊\n\n  The rabbit paid €3.\t\n"
WESTERN = [
    "It’s fine",
    "£5 or €6",
    "“Well”—she said—“no…”",
    "Größe",
    "Viele Grüße",
    "informação",
    "¿Dónde está el niño? Mañana irá al jardín con su mamá.",
    "Le lapin est allé au marché, où il a acheté des pêches pour sa sœur.",
    "Hyvää päivää",
    "Það er þýðing",
]
KOREAN = [
    "안녕",
    "똠양꿍을 먹었어요",
    "Python을 배운다",
    "A와B",
    "大韓民國 헌법",
    "① 사과 ※",
    "TV판",
    "이야기도",  # nearly valid UTF-8
]


@pytest.fixture
def saved(tmp_path):
    def save(data, name="내 글 (1).txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def zipped(member, content="text"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, content)
    return buffer.getvalue()


@pytest.mark.parametrize("variant", ["korean.cp949", "mixed.utf16", "mixed.bom-crlf", "mixed.nfd"])
def test_files_as_windows_and_macos_save_them(shared, variant):
    clean = (shared / "files" / f"{variant.split('.')[0]}.txt").read_bytes().decode("utf-8")
    assert read_text(shared / "files" / f"{variant}.txt") == clean


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_bom_line_end_and_normal_form(saved, codec, form, line_end):
    stored = "\ufeff" + unicodedata.normalize(form, MIXED).replace("\n", line_end)
    found = codec.upper().removesuffix("-LE").removesuffix("-BE") + " with a BOM"
    assert decode_file(saved(stored.encode(codec))) == (MIXED, found)
    assert read_text(saved(stored.encode(codec)), encoding=codec) == MIXED


@pytest.mark.parametrize("text", WESTERN)
def test_a_short_sheet_in_windows_1252(text):
    assert decode_sheet(text.encode("cp1252"))[:2] == (text, "Windows-1252")


def test_a_western_text_in_windows_1252():
    text = "\n".join(WESTERN[:8])
    assert decode_bytes(text.encode("cp1252")) == (text, "Windows-1252")


@pytest.mark.parametrize(
    ("names", "codec"),
    [
        ("Anaïs Müller", "cp1252"),
        ("Zoë Søndergård", "cp1252"),
        ("김민준\r\n3,이서연\r\n4,박지훈\r\n5,최수아", "cp949"),
        ("이서연", "utf-16"),
    ],
)
def test_a_roster_is_read_as_it_is_stored(names, codec):
    roster = "id,name\r\n" + "1,Ann Lee\r\n" * 26 + f"2,{names}\r\n"
    assert decode_sheet(roster.encode(codec)).text == roster
    decomposed = unicodedata.normalize("NFD", roster)
    assert decode_sheet(decomposed.encode()) == (decomposed, "UTF-8", None)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_guess_gives_its_line_its_encoding_and_the_way_to_name_another(saved, end):
    data = f"id,name{end}1,Ann{end}2,김민준{end}3,Bo{end}".encode("cp949")
    said = "not UTF-8 on line 3, so it was read as CP949, which is a guess: '2,김민준'. .* with "
    with pytest.warns(UnicodeWarning, match=f"내 글.*{said}encoding=$"):
        read_text(saved(data))
    notice = decode_sheet(data, name="roster.csv", option="--encoding NAME").notice
    assert re.fullmatch(f"roster.csv is {said}--encoding NAME", notice)


@pytest.mark.parametrize(
    ("text", "codec"),
    [("It’s fine", "cp1252"), ("うさぎは市場へ", "cp932"), ("兔子去了市场", "gbk")],
)
def test_a_short_text_that_is_also_valid_cp949_needs_its_encoding_named(saved, text, codec):
    file = saved(text.encode(codec))
    with pytest.warns(UnicodeWarning, match="read as CP949, which is a guess"):
        read_text(file)
    assert read_text(file, encoding=codec) == text


def test_utf_8_with_a_damaged_byte_is_not_read_in_silence():
    data = "café\nnaïve\n".encode().replace(b"\xc3\xaf", b"\xefn")
    with pytest.warns(UnicodeWarning, match="not UTF-8 on line 2"):
        decode_bytes(data)


@pytest.mark.parametrize(
    ("codec", "named"), [("utf-8", None), ("utf-16", None), ("cp949", "cp949")]
)
def test_what_is_no_guess_is_read_in_silence(codec, named):
    with warnings.catch_warnings(action="error"):
        assert decode_bytes("봄비".encode(codec), encoding=named).text == "봄비"
    assert decode_sheet("봄비".encode(codec), encoding=named).notice is None


@pytest.mark.parametrize("text", KOREAN)
def test_short_cp949(text):
    assert decode_bytes(text.encode("cp949")) == (text, "CP949")


def test_every_sentence_of_the_korean_stories_in_cp949():
    for sentence in load_corpus("korean").split(". "):
        if len(sentence) < 5:  # a word or two can be text in several encodings
            continue
        assert decode_bytes(sentence.encode("cp949")).text == sentence


@pytest.mark.parametrize("before", ["plain words ", "a line of plain words\n"])
@pytest.mark.parametrize(
    ("tail", "codec"), [("\n안녕하세요\n", "cp949"), ("a café ", "cp1252"), ("’", "utf-8")]
)
def test_the_first_telling_byte_may_come_late(before, tail, codec):
    text = before * (700_000 // len(before)) + tail
    assert decode_bytes(text.encode(codec)).text == text


def test_english_with_a_few_korean_lines():
    lines = load_corpus("english").encode("ascii", "ignore").decode()[:5000].split(". ")
    lines[10:10] = load_corpus("korean").split(". ")[3:6]
    assert decode_bytes("\n".join(lines).encode("cp949")) == ("\n".join(lines), "CP949")


def test_encoding_overrides_the_detection(saved):
    file = saved("치킨".encode("cp949"))
    assert decode_file(file) == ("ġŲ", "UTF-8")
    assert decode_file(file, encoding="cp949") == ("치킨", "cp949")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Кролик пошёл на рынок и купил яблоки для медведя.", "cp1251"),
        ("うさぎは市場へ行って、くまのためにりんごを十個、七時に買いました。", "cp932"),
        ("Ο λαγός πήγε στην αγορά και αγόρασε μήλα για την αρκούδα.", "cp1253"),
        ("Było ciepło, a słońce świeciło nad małą wsią.", "cp1250"),
        ("Il coniglio è andato al mercato perché non c'era più caffè in città.", "cp1252"),
        ("兔子去了市场，给小熊买了很多苹果，然后高兴地回家了。天上下起了雨。", "gbk"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_other_languages_as_windows_saves_them(saved, text, codec):
    assert read_text(saved(f"{text}\r\n".encode(codec) * 3)) == f"{text}\n" * 3


@pytest.mark.parametrize(
    "data", ["첫째 줄\n둘째 줄".encode("utf-8-sig")[:-1], "one\ntwo".encode("utf-16")[:-1]]
)
def test_damage_is_given_its_line(data):
    with pytest.raises(ValueError, match=r"on line 2: .*encoding="):
        decode_bytes(data)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "png"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF", "jpeg"),
        (b"GIF89a\x01\x00\x01\x00", "gif"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>", "pdf"),
        (zipped("word/document.xml"), "wordprocessing"),
        (zipped("xl/workbook.xml"), "spreadsheet"),
        (zipped("notes.txt"), "zip"),
        (gzip.compress(b"text"), "gzip"),
        (lzma.compress(b"text"), "xz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused(saved, data, kind):
    with pytest.raises(ValueError, match=f"{kind}' is not text"):
        read_text(saved(data, f"book.{kind}"))
    with pytest.raises(ValueError, match=r"is not text.*--encoding NAME"):
        decode_sheet(data, option="--encoding NAME")


def test_utf_16_without_a_bom_is_refused_until_it_is_named():
    data = "plain words".encode("utf-16-le")
    with pytest.raises(ValueError, match="encoding="):
        decode_bytes(data)
    assert decode_bytes(data, encoding="utf-16-le").text == "plain words"


@pytest.mark.parametrize("data", [bytes(100), bytes(range(256)), bytes(range(1, 128))], ids=len)
def test_other_binary_data_is_not_text(data):
    with pytest.raises(ValueError, match="is not text"):
        decode_bytes(data)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "PK is a name",
        "one\x00\n",
        "ab \x04 cd \x04",
        pytest.param("a stray zero\x00" + " in a long text" * 10, id="stray zero"),
        "BMW makes cars",
        "MZ세대는 글을 씁니다.",
        "ID3 grows a tree",
        "GIF89a is old",
        "a\fb\x1b[1m\x1a",
        "a\u2028b",
    ],
)
def test_odd_text_is_still_text(saved, text):
    assert read_text(saved(text.encode())) == text


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=200))
def test_utf_8_is_always_read_as_that(text):
    assert decode_bytes(text.encode()).text == unicodedata.normalize("NFC", text.lstrip("\ufeff"))


def test_a_bom_alone_is_an_empty_text():
    assert decode_bytes(codecs.BOM_UTF8).text == decode_bytes(codecs.BOM_UTF16).text == ""


@given(st.binary(max_size=30) | st.text(max_size=20).map(lambda text: text.encode()[:-1]))
def test_any_bytes_give_their_own_text_or_a_plain_value_error(data):
    try:
        text, found = decode_bytes(data)
    except UnicodeError:
        raise
    except ValueError:
        return
    stored = data.decode(found.removesuffix(" with a BOM")).lstrip("\ufeff")
    assert text == unicodedata.normalize("NFC", io.StringIO(stored, newline=None).read())


@pytest.mark.parametrize("data", [b"", b"text"])
@pytest.mark.parametrize("encoding", ["korean-ish", "", "hex", "rot13", 949])
def test_an_unknown_encoding_name(data, encoding):
    with pytest.raises(ValueError, match=f"encoding must name a text encoding.*{encoding}"):
        decode_bytes(data, encoding=encoding)


def test_a_folder_and_a_missing_file(tmp_path, monkeypatch):
    with pytest.raises(IsADirectoryError, match="is a folder"):
        read_text(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=f"'~book.txt' does not exist in .*{tmp_path.name}"):
        read_text("~book.txt")
    with pytest.raises(FileNotFoundError, match="Windows path"):
        read_text("C:\texts\notes.txt")


@pytest.mark.parametrize("path", ["A whole story. " * 100, "two\nlines " * 100])
def test_a_text_given_as_the_path_gets_a_short_error(path):
    with pytest.raises(FileNotFoundError, match="does not exist") as error:
        read_text(path)
    assert len(str(error.value)) < 400


@pytest.mark.parametrize("path", [None, 3, "", b"book.txt"])
def test_a_path_of_the_wrong_kind(path):
    with pytest.raises(ValueError, match="path must be"):
        read_text(path)


def test_a_tilde_is_the_home_folder(saved, tmp_path, monkeypatch):
    saved(b"home", "book.txt")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert read_text("~/book.txt") == "home"


def test_a_file_past_the_limit_is_refused_unread(saved, monkeypatch):
    assert MAX_FILE_BYTES == 500_000_000
    monkeypatch.setattr(text_module, "MAX_FILE_BYTES", 4)
    assert read_text(saved(b"four")) == "four"
    monkeypatch.setattr(Path, "read_bytes", None)
    with pytest.raises(ValueError, match="holds 5 bytes, and the limit is 4"):
        read_text(saved(b"five!"))


def test_the_locale_is_irrelevant(saved):
    code = (
        "import sys; from lessons_lib.text import load_corpus, read_text;"
        "print(ascii(read_text(sys.argv[1]) + load_corpus('korean')[:20]))"
    )
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", code, saved(MIXED.encode(), "book.txt")]
    output = subprocess.check_output(command, env=os.environ | ascii_locale, encoding="ascii")
    assert output.strip() == ascii(MIXED + load_corpus("korean")[:20])


@pytest.mark.parametrize("name", ["english", "korean"])
def test_the_corpus_is_the_stories_without_the_held_out_one(name):
    assert load_corpus(name).split("\n\n") == load_stories(name)
    assert load_held_out(name).splitlines()[0] not in load_corpus(name)


@pytest.mark.parametrize("load", [load_corpus, load_stories, load_held_out])
@pytest.mark.parametrize("name", ["french", "../english", None])
def test_an_unknown_corpus(load, name):
    with pytest.raises(ValueError, match="name must be 'english' or 'korean'"):
        load(name)
