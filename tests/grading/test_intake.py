"""Folders, archives and rosters: who handed in what."""

import unicodedata
import zipfile

import pytest

from tests.grading.lms import CANVAS_FILES, CANVAS_SHEET, moodle_files, moodle_sheet
from tests.grading.notebooks import FILE, Submission
from tests.grading.term import HW1, HW4, QUESTION, course, work, zipped

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:cannot tell whether")
PACKINGS = ["zipped", "unpacked", "zipped in a folder", "unpacked in a folder"]
EMAILS = [f"s{n}@example.org" for n in (1, 2, 3)]


def packed(term, files, how):
    if how.endswith("folder"):
        files = {f"Homework 1/{name}": content for name, content in files.items()}
    files = files | {"__MACOSX/._hw1.ipynb": b"", ".DS_Store": b""}
    return term.archive(files) if how.startswith("zipped") else term.unpacked(files)


@pytest.mark.parametrize("how", PACKINGS)
def test_canvas(term, how):
    term.grade(packed(term, CANVAS_FILES, how), roster=term.file(CANVAS_SHEET))
    assert term.cells("student_name", "score", "status") == {
        "101": ("김, 하늘", "20", "ok"),
        "102": ("김, 하늘", "17", "late"),
        "103": ("Lovelace, Ada", "0", "missing notebook"),
    }


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
@pytest.mark.parametrize("how", PACKINGS[:3])
def test_moodle(term, how, joint):
    term.grade(packed(term, moodle_files(joint=joint), how), roster=term.file(moodle_sheet()))
    assert term.cells("score", "status") == dict(
        zip(EMAILS, [("20", "ok"), ("17", "late"), ("0", "missing notebook")])
    )


@pytest.mark.parametrize(
    ("header", "word"),
    [
        (
            "식별자,이름,이메일 주소,상태,성적,최대 성적,변경 가능,제출 수정,성적 수정,피드백 댓글",
            "참가자",
        ),
        (
            "ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,A,B,C",
            "Teilnehmer/in",
        ),
        ("Identifiant,Nom complet,Courriel,Statut,Note,Note maximale,A,B,C,D", "Participant"),
    ],
)
def test_moodle_in_another_language(term, header, word):
    term.grade(moodle_files(), roster=term.file(moodle_sheet(header=header, word=word)))
    assert term.cells("student_name", "score") == dict(
        zip(EMAILS, [("하늘 김", "20"), ("하늘 김", "17"), ("Ada O'Lovelace", "0")])
    )


@pytest.mark.parametrize("numbers", [(22, 21, 23), (12, 11, 13)])
def test_a_moodle_student_is_one_person_though_their_number_changes(term, numbers):
    term.grade(moodle_files(), roster=term.file(moodle_sheet()))
    term.grade(moodle_files(numbers, f"{HW4}.ipynb"), roster=term.file(moodle_sheet(numbers)))
    assert list(term.cells("score", assignment=HW4)) == list(term.cells("score"))
    assert term.cells("score", assignment=HW4)[EMAILS[0]] == "20"


def test_namesakes_stay_apart_with_no_roster_and_a_roster_joins_them_later(term):
    term.grade(moodle_files())
    assert term.cells("score") == {"하늘 김 (11)": "20", "하늘 김 (12)": "17"}
    term.mark("하늘 김 (12)", HW1, QUESTION, 4)
    with pytest.warns(UserWarning, match="gets rows of their own"):
        term.grade(moodle_files((21, 22), f"{HW4}.ipynb"), roster=term.file(moodle_sheet((21, 22))))
    term.grade(moodle_files(), roster=term.file(moodle_sheet()))
    assert term.cells("score", "written_score") == dict(
        zip(EMAILS, [("20", ""), ("17", "4"), ("0", "")])
    )


def test_a_namesakes_late_work_does_not_replace_a_mark(term):
    for number, content in [(11, work()), (12, work(5))]:
        term.grade({f"Bo_{number}_assignsubmission_file/{FILE}": content})
    assert term.cells("score") == {"Bo": "20", "Bo (12)": "13"}


def test_another_assignments_worksheet_goes_by_names_and_never_guesses(term):
    sheet = term.file(moodle_sheet())
    with pytest.warns(UserWarning, match="another assignment's worksheet"):
        term.grade({f"Ada OLovelace_11_assignsubmission_file/{FILE}": work()}, roster=sheet)
    with pytest.warns(
        UserWarning, match="another assignment's|cannot tell whether 하늘 김 is|may be"
    ):
        term.grade(moodle_files((31, 32)), roster=sheet)
    assert [term.cells("score")[each] for each in EMAILS] == ["0", "0", "20"]
    assert [term.held()[each] for each in EMAILS] == ["ABSENT", "ABSENT", "UNMARKED"]


@pytest.mark.parametrize("folder", ["103", "202631000003", "s3", "Ada Lovelace"])
def test_late_work_in_a_folder_reaches_the_students_row(term, folder):
    term.grade(CANVAS_FILES, roster=term.file(CANVAS_SHEET))
    term.grade({folder: work(1)})
    assert term.cells("score") == {"101": "20", "102": "17", "103": "18"}


@pytest.mark.parametrize("with_roster", [True, False])
def test_a_folder_that_two_students_could_own_is_held(term, with_roster):
    roster = term.file(CANVAS_SHEET)
    term.grade(CANVAS_FILES, roster=roster)
    term.grade({"김하늘": work(5, essay="")}, roster=roster if with_roster else None)
    assert term.cells("score") == {"101": "20", "102": "17", "103": "0", "김하늘": "13"}
    assert (term.held()["김하늘"], term.held()["103"]) == ("UNPLACED", "ABSENT")
    assert term.held()["101"] == term.held()["102"] == "RIVALLED UNMARKED"


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,김하늘\n8,Ada\n9,Bo\n",
        "007,김하늘\n8,Ada\n9,Bo",
        "김하늘\t007\nAda\t8\nBo\t9\n",
        "Class list\n\nName;Student ID;Year\n김하늘 ;007;2026\nAda;8;2026\n;;\nBo;9;2026\n",
        "번호,학번,성명,학과\n1,007,김하늘,국문\n2,8,Ada,수학\n3,9,Bo,수학\n".encode("cp949"),
        'id,name\n="007",김하늘\n8.0,Ada\n９,Bo\n',
    ],
)
@pytest.mark.filterwarnings("ignore::UnicodeWarning")
def test_a_plain_list(term, content):
    term.grade({"김하늘": work(), "8": work(2)}, roster=term.file(content))
    assert term.cells("student_name", "score") == {
        "007": ("김하늘", "20"),
        "8": ("Ada", "17"),
        "9": ("Bo", "0"),
    }


def test_headings_in_unknown_words_are_pointed_out(term):
    with pytest.warns(UserWarning, match="line 1 has no id, and was read as headings"):
        term.grade({"Ada": work()}, roster=term.file("Matrikel,Vorname\n8,Ada\n9,Bo\n"))
    assert term.cells("score") == {"8": "20", "9": "0"}


def test_an_id_that_comes_back_under_another_name_is_pointed_out(term):
    term.grade({"1": work()}, roster=term.file("id,name\n1,Ada\n"))
    with pytest.warns(UserWarning, match="1 was Ada, and the roster says Bo"):
        term.grade({"1": work()}, roster=term.file("id,name\n1,Bo\n"))


def test_someone_who_is_not_on_the_roster_is_graded_and_named(term):
    with pytest.warns(UserWarning, match="Guest is not on the roster"):
        term.grade({"Guest": work()}, roster=term.file("id,name\n1,Ada\n"))
    assert term.cells("score") == {"1": "0", "Guest": "20"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n2.02631E+11,Ada\n", "line 2: a spreadsheet has damaged the id"),
        ("id,name\n1,Ada\n1,Bo\n", "line 3: 1 is on line 2 too"),
        ("id,name\n1,Ada\n,Bo\n", "line 3: Bo has no id"),
        ('id,name\n1,"Ada\n2,Bo\n', "line 2: .* quote"),
        (",Ada\n2,Bo\n3,Cy\n", "line 1: Ada has no id"),
        ("id,name\n#N/A,Ada\n", "line 2: a spreadsheet has damaged the id"),
        ("id,name\n", "no student was found"),
        ("", "no student was found"),
    ],
)
def test_a_bad_roster_is_refused_before_anything_is_written(term, content, message):
    with pytest.raises(ValueError, match=message):
        term.grade({"Ada": work()}, roster=term.file(content))
    assert not list(term.folder.glob("성적*"))


def test_a_roster_that_excel_damaged_still_serves_if_its_ids_are_whole(term):
    sheet = CANVAS_SHEET.replace("202631000001", "2.02631E+11").replace(
        "202631000002", "2.02631E+11"
    )
    term.grade(CANVAS_FILES, roster=term.file(sheet.encode("ascii", "replace")))
    assert term.cells("student_name", "score")["102"] == ("김하늘", "17")


def test_one_name_spelled_two_ways_is_one_student(term):
    term.grade({unicodedata.normalize("NFD", "김하늘"): work(), "김하늘 ": None})
    term.grade({f"김하늘/{HW4}.ipynb": work()})
    assert term.cells("score") == term.cells("score", assignment=HW4) == {"김하늘": "20"}
    assert [path.name for path in term.folder.glob("*_feedback/*")] == ["김하늘"]


@pytest.mark.parametrize(("encoding", "form"), [("cp949", "NFC"), ("utf-8", "NFD")])
def test_a_zip_made_on_korean_windows_or_a_mac_keeps_its_names(term, encoding, form):
    name = unicodedata.normalize(form, "제출\\김똠/숙제 hw1.ipynb").encode(encoding)
    blank = "x" * len(name)  # zipfile would mark any other name as UTF-8
    term.grade(term.file(zipped({blank: work()}).replace(blank.encode(), name), ".zip"))
    assert term.cells("status") == {"김똠": "renamed (숙제 hw1.ipynb)"}


def test_no_path_in_an_archive_leads_out_of_it(term):
    outside = [f"../up/{FILE}", f"{term.folder}/top/{FILE}", f"C:\\x\\{FILE}", f"a/../../b/{FILE}"]
    archive = term.archive({name: work() for name in [*outside, f"Ada/{FILE}", f"a:b?/{FILE}"]})
    with pytest.warns(UserWarning, match="point outside the archive"):
        term.grade(archive)
    assert set(term.cells("score")) == {"Ada", "a:b?"}
    assert {path.name for path in term.folder.glob("*_feedback/*")} == {"Ada", "a_b_"}
    assert not list(term.folder.rglob("*.ipynb"))


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FILES", "holds 3 files"), ("MAX_MEGABYTES", "unpacks to 3 MB")]
)
def test_an_archive_past_a_limit_is_refused(term, monkeypatch, limit, message):
    monkeypatch.setattr(f"lessons_lib.grading.intake.submissions.{limit}", 2)
    with pytest.raises(OSError, match=f"{message}, and the limit is 2"):
        term.grade(term.archive({f"{n}/{FILE}": bytes(10**6) for n in "abc"}))


def test_a_download_that_was_cut_short_is_refused(term):
    with pytest.raises(OSError, match="cannot be read as a zip"):
        term.grade(term.file(zipped(CANVAS_FILES)[:-40], ".zip"))


def test_one_students_bad_file_costs_no_one_else(term, monkeypatch):
    monkeypatch.setattr("lessons_lib.grading.intake.notebooks.MAX_ZIPPED_MB", 1)
    monkeypatch.setattr("lessons_lib.grading.intake.notebooks.MAX_NOTEBOOK_MB", 1)
    archive = term.archive(
        {
            "big/a.zip": zipped({FILE: bytes(3 * 10**6)}),
            "deep/a.zip": zipped({"b.zip": zipped({"c.zip": zipped({FILE: work()})})}),
            f"long/{FILE}": work(essay="a" * 2 * 10**6),
            f"right/{FILE}": work(),
        }
    )
    with zipfile.ZipFile(archive, "a") as more:
        more.writestr(f"damaged/{FILE}", work(essay="intact"))
    archive.write_bytes(archive.read_bytes().replace(b"intact", b"broken"))
    term.grade(archive)
    statuses = term.cells("status")
    assert "a.zip: it unpacks to 3 MB, and the limit is 1 MB" in statuses["big"]
    assert "zips are opened 2 deep" in statuses["deep"]
    assert statuses["long"] == f"corrupt notebook ({FILE}: it is 2 MB, and the limit is 1 MB)"
    assert statuses["damaged"].startswith("corrupt notebook")
    assert statuses["right"] == "ok"


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("hw4.json", bytes),
        ("hw4.ipynb.txt", lambda content: content.decode().encode("utf-16")),
        ("숙제", bytes),
        ("work.pdf", bytes),
        ("work.zip", lambda content: zipped({"a/b.ipynb": content, "__MACOSX/a/._b.ipynb": b""})),
        ("work.ipynb", lambda content: zipped({"inner.zip": zipped({"b.txt": content})})),
    ],
)
def test_a_notebook_is_known_by_its_content(term, name, pack):
    from lessons_lib.grading.intake.archives import in_folder
    from lessons_lib.grading.intake.notebooks import read_notebooks

    (term.folder / name).write_bytes(pack(Submission().content()))
    (term.folder / "hw1 settings.json").write_bytes(b'{"theme": "dark"}')
    [notebook] = read_notebooks(list(in_folder(term.folder)), course())
    assert (notebook.assignment, len(notebook.cells)) == (HW1, len(Submission().cells))
