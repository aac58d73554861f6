"""The CSV as the instructor's working copy: what they type, and what a spreadsheet does."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib.grading.intake.sheets import as_text, tidy
from lessons_lib.grading.store.files import record_file
from tests.grading.term import HW1, QUESTION, saved, table, typed_in, without_column, work

CLASS = {"김하늘": work(2), "이바다": work(5), "202631000123": work(), "007": work(1)}
SCORES = {"김하늘": "17", "이바다": "13", "202631000123": "20", "007": "18"}
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def graded(term):
    term.grade(CLASS)
    return term


def test_the_file_as_excel_needs_it(term):
    term.grade({"김하늘, 'Sky'": work(2), "=SUM(A1)": work()})
    assert re.sub(r"v[0-9a-f]{12}", "v", term.out.read_bytes().decode()) == (
        "\ufeffstudent,assignment,score,max_score,status,written_score,written_max,seed,"
        "exercise_1,exercise_2,exercise_3,exercise_4,exercise_5,set_by_hand,row_version\r\n"
        f"'=SUM(A1),{HW1},20,20,ok,,5,1,2,3,4,4,7,,v\r\n"
        f"\"김하늘, 'Sky'\",{HW1},17,20,ok,,5,1,2,0,4,4,7,,v\r\n"
    )


@given(st.text("=+-@ \t\r\n;a", max_size=6))
def test_no_cell_is_a_formula_whichever_the_separator(value):
    safe = as_text(value)
    assert not any(part.lstrip().startswith(tuple("=+-@")) for part in safe.split(";"))
    assert safe.replace("'", "") == value
    assert as_text(safe) == safe


def test_typed_cells_stand_and_show_as_set_by_hand(graded):
    graded.type("김하늘", exercise_2="1.5")
    graded.type("이바다", exercise_2="0", score="19", written_score="4")
    for _ in range(2):
        graded.grade(CLASS, again=True)
    cells = graded.cells("exercise_2", "score", "written_score", "set_by_hand")
    assert cells["김하늘"] == ("1.5", "18.5", "", "exercise_2")
    assert cells["이바다"] == ("0", "19", "4", "exercise_2 score written_score")


def test_clearing_a_cell_gives_it_back_to_the_grader(graded):
    for score, expected in [("19", ("19", "score")), ("", ("17", "")), ("19", ("19", "score"))]:
        graded.type("김하늘", score=score)
        graded.book.sync()
        assert graded.cells("score", "set_by_hand")["김하늘"] == expected


def test_a_written_mark_reaches_the_csv_unless_one_was_typed_there(graded):
    graded.type("이바다", written_score="2")
    for student in ("김하늘", "이바다"):
        graded.mark(student, HW1, QUESTION, 4.5, "Good.")
    marks = graded.cells("written_score")
    assert (marks["김하늘"], marks["이바다"]) == ("4.5", "2")


@pytest.mark.parametrize("text", ["+2", "=C2+F2", "- see me", "@home", "a;=b", '5" disk\n둘째 줄 '])
def test_the_instructors_own_text_is_kept_as_typed(graded, text):
    graded.type("김하늘", score=text, note=text)
    graded.grade(CLASS, again=True)
    assert graded.cells("score", "note")["김하늘"] == (text, text)
    assert [each.total for each in graded.book.entries() if each.typed] == [None]


@pytest.mark.parametrize("has_versions", [True, False])
def test_an_old_copy_saved_over_a_newer_one_brings_its_edits_and_undoes_nothing(
    graded, has_versions
):
    left_open = graded.table() if has_versions else without_column(graded.table(), "row_version")
    graded.type("007", score="19", note="from another window")
    graded.grade({"김하늘": work(), "Late": work(3)})
    graded.mark("이바다", HW1, QUESTION, 4)

    graded.save(typed_in(left_open, "김하늘", written_score="3"))
    with pytest.warns(UserWarning, match="line 2 is from an older copy, so its .* stays"):
        graded.book.sync()
    assert graded.cells("score", "written_score", "set_by_hand", "note") == {
        "007": ("19", "", "score", "from another window"),
        "202631000123": ("20", "", "", ""),
        "김하늘": ("20", "3", "written_score", ""),
        "이바다": ("13", "4", "", ""),
        "Late": ("16", "", "", ""),
    }


def test_an_edit_that_an_old_copy_repeats_does_not_undo_a_later_one(graded):
    left_open = typed_in(graded.table(), "김하늘", score="18")
    graded.save(left_open)
    graded.book.sync()
    graded.type("김하늘", score="19")
    graded.book.sync()
    graded.save(left_open)
    graded.book.sync()
    assert graded.cells("score")["김하늘"] == "19"


def test_an_earlier_score_can_be_typed_back(graded):
    graded.grade({"김하늘": work()})
    graded.type("김하늘", score="17")
    graded.book.sync()
    assert graded.cells("score", "set_by_hand")["김하늘"] == ("17", "score")


def test_nothing_is_lost_while_the_csv_cannot_be_written(graded, monkeypatch):
    def locked(*_):
        raise PermissionError("another program holds it")

    with monkeypatch.context() as patch:
        patch.setattr("lessons_lib.grading.store.gradebook.write_atomically", locked)
        with pytest.raises(OSError, match="Every mark is safe"):
            graded.grade({"김하늘": work()})
    graded.runs.clear()
    graded.grade({"김하늘": work()})
    assert (graded.runs, graded.cells("score", "set_by_hand")["김하늘"]) == ([], ("20", ""))


def test_deleted_rows_and_columns_come_back_and_the_order_stays(graded):
    graded.type("김하늘", score="19", written_score="4", note="keep")
    graded.book.sync()
    expected = graded.cells(*(columns := graded.table()[0]))
    header, *lines = without_column(without_column(graded.table(), "score"), "written_score")
    graded.save([row[::-1] for row in [header, lines[3], lines[0]]])
    graded.book.sync()
    assert graded.cells(*columns) == expected
    assert list(graded.cells("score"))[:2] == ["이바다", "007"]
    assert graded.table()[0] == [*header[::-1], "score", "written_score"]


def test_a_column_of_their_own_can_be_deleted(graded):
    graded.type("김하늘", note="scratch")
    graded.book.sync()
    graded.save(without_column(graded.table(), "note"))
    graded.book.sync()
    assert "note" not in graded.table()[0]


def test_a_deleted_csv_comes_back_whole(graded):
    graded.type("김하늘", score="19", note="keep")
    graded.save([["가을 학기"], *graded.table(), [], ["Average", "", "=AVERAGE(C3:C6)"]])
    graded.book.sync()
    before = graded.out.read_bytes()
    graded.out.unlink()
    with pytest.warns(UserWarning, match="written again from its record"):
        graded.book.sync()
    assert graded.out.read_bytes() == before
    assert graded.table()[-2:] == [[], ["Average", "", "=AVERAGE(C3:C6)"]]


def test_a_csv_that_lost_its_record_keeps_its_cells(graded):
    graded.type("김하늘", exercise_2="3", written_score="4")
    graded.book.sync()
    columns = graded.table()[0][:-2]
    before = graded.cells(*columns, "set_by_hand")
    record_file(graded.out).unlink()
    with pytest.warns(UserWarning, match="lost its record"):
        graded.grade(CLASS)
    assert graded.cells(*columns, "set_by_hand") == before


def test_a_row_can_be_typed_or_copied_for_work_on_paper(graded):
    rows = graded.table()
    graded.save([*rows, ["Paper", "hw1", "15"], ["Copy", *rows[1][1:]]])
    graded.grade({"Paper": None, "Copy": None}, assignment="hw1")
    assert graded.cells("score") == SCORES | {"Paper": "15", "Copy": "18"}


RESAVED = {
    "title row": lambda rows: saved([["Grades, autumn"], [], *rows]),
    "sep=;": lambda rows: b"sep=;\r\n" + saved(rows, ";", "utf-8"),
    "capitals": lambda rows: saved([[x.replace("_", " ").title() for x in rows[0]], *rows[1:]]),
    "cp949": lambda rows: saved(rows, encoding="cp949"),
    "unicode text": lambda rows: saved(rows, "\t", "utf-16"),
    "question marks": lambda rows: saved(rows, encoding="cp1252"),
    "decomposed": lambda rows: unicodedata.normalize("NFD", saved(rows).decode()).encode(),
    "spaces": lambda rows: saved([[f"{cell} " for cell in row] for row in rows]),
    "decimals": lambda rows: saved(
        [[re.sub(r"^\d\d?$", r"\g<0>,0", x) for x in r] for r in rows], ";"
    ),
    "numbers": lambda rows: (
        saved(rows).replace(b"202631000123", b"2.02631E+11").replace(b"\n007", b"\n7")
    ),
    "thousands": lambda rows: saved(rows).replace(b"202631000123", b'"202,631,000,123"'),
    "empty columns": lambda rows: saved([["", *row, "", ""] for row in rows]),
}


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("how", RESAVED)
def test_a_file_saved_again_reads_as_the_clean_one(graded, how):
    graded.type("이바다", 비고="잘했어요")
    graded.book.sync()
    graded.out.write_bytes(RESAVED[how](typed_in(graded.table(), "김하늘", written_score="4.5")))
    graded.grade(CLASS)
    typed = {e.student.id: {k: tidy(v) for k, v in e.typed.items()} for e in graded.book.entries()}
    assert typed == {
        "007": {},
        "202631000123": {},
        "김하늘": {"written_score": "4.5"},
        "이바다": {"비고": "잘했어요"},
    }
    text = graded.out.read_text(encoding="utf-8-sig")
    assert [text.count(student) for student in ("김하늘", "이바다", "202631000123")] == [1, 1, 1]
    assert text.count(HW1) == 4


def test_their_separator_decimal_mark_and_link_stay(graded):
    real = graded.folder / "shared drive.csv"
    real.write_bytes(saved(typed_in(graded.table(), "007", exercise_1="0,5"), ";"))
    graded.out.unlink()
    graded.out.symlink_to(real)
    graded.book.sync()
    assert graded.out.is_symlink()
    assert table(real.read_bytes(), ";")[1][:3] == ["007", HW1, "18,5"]


def sorted_apart(rows):
    return saved([rows[0], *([a[0], *b[1:]] for a, b in zip(rows[1:], rows[:0:-1]))])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda rows: saved(without_column(rows, "row_version"), encoding="ascii"),
            r"line 4: cannot tell who '\?\?\?' is, as it may be 김하늘 or 이바다",
        ),
        (lambda rows: saved([*rows, ["2.5E+11", HW1, "3"]]), "line 6: cannot tell who"),
        (sorted_apart, "line 2: this row was written for 이바다"),
        (lambda rows: saved([*rows, rows[1]]), "line 6: 007 has a row"),
        (lambda rows: saved(rows).replace(b"18,20,ok", b'18,20,"ok'), "line 2: .* quote"),
        (
            lambda rows: (
                saved(rows).replace(b"18,20,ok", b'18,20,"ok').replace(b"13,20,ok", b'13,20,ok"')
            ),
            "line 2: .* quote",
        ),
        (lambda rows: saved(without_column(rows, "student")), "no student and assignment columns"),
    ],
)
def test_where_it_is_ambiguous_there_is_a_message_and_nothing_changes(graded, damage, message):
    graded.out.write_bytes(damage(graded.table()))
    files = [graded.out, record_file(graded.out)]
    before = [file.read_bytes() for file in files]
    with pytest.raises(ValueError, match=message):
        graded.grade({"Late": work()})
    assert [file.read_bytes() for file in files] == before


def test_lost_headings_are_known_by_their_place_or_asked_for(graded):
    graded.type("007", 비고="늦음", 메모="면담")
    graded.book.sync()
    rows = graded.table()
    graded.save([row[::-1] for row in rows], encoding="ascii")
    with pytest.raises(ValueError, match="may be 비고 or 메모"):
        graded.book.sync()
    graded.save(rows, encoding="ascii")
    graded.book.sync()
    assert graded.table() == rows


def test_a_note_under_no_heading_gets_one(graded):
    rows = graded.table()
    graded.save([rows[0], [*rows[1], "stray"], *rows[2:]])
    graded.book.sync()
    assert graded.cells("column_16")["007"] == "stray"


def test_only_a_file_that_the_instructor_saved_is_backed_up(graded):
    graded.grade({"Late": work()})
    graded.type("Late", score="3")
    theirs = graded.out.read_bytes()
    graded.grade({"Later": work()})
    assert [path.read_bytes() for path in graded.folder.glob("*.backup-*")] == [theirs]


def test_a_student_is_never_given_the_row_of_another(term):
    for student, wrong in [("01", 1), ("1", 2), ("ada", 3), ("Ada", 5)]:
        term.grade({student: work(wrong)})
    assert term.cells("score") == {"01": "18", "1": "17", "ada": "16", "Ada": "13"}
    assert len({entry.student.folder.casefold() for entry in term.book.entries()}) == 4
