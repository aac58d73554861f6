"""Which assignment, which copy and whose work, as LMSs really deliver them."""

import io
import itertools
import random

import openpyxl
import pytest

from tests.grading.lms import CANVAS_FILES, CANVAS_SHEET, moodle_sheet, worksheet
from tests.grading.notebooks import FILE
from tests.grading.term import HW1, HW4, QUESTION, work

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HW4_FILE = f"{HW4}.ipynb"
NO_ESSAY = work(essay="")
CLASS = "Student,ID,SIS User ID,Section,hw1 (7)\n" + "".join(
    f'"{name}",{n},2027{n},A,\n'
    for n, name in {101: "Kim, Bom", 102: "Li, Wei", 103: "Oh, Anaïs"}.items()
)


def test_a_stray_is_named_and_changes_no_mark(term):
    term.grade({f"kimbom_101_1_{FILE}": work()}, roster=term.file(CLASS))
    files = {f"{who}_{n}_9_{HW4_FILE}": work() for who, n in [("kimbom", 101), ("liwei", 102)]}
    files |= {f"kimbom_101_8_{FILE}": work(1, 2, 3, 5), f"ohanaïs_103_7_{FILE}": work()}
    with pytest.raises(ValueError, match=r"as much of hw1.* as of hw4.*--assignment"):
        term.grade(files)
    with pytest.warns(UserWarning, match=rf"\(101\): {FILE} is of {HW1}, and was not graded"):
        term.grade(files | {f"ohanaïs_103_6_{HW4_FILE}": work(1)})
    assert term.cells("score") == {"101": "20", "102": "0", "103": "0"}
    assert f"not graded ({FILE})" in term.cells("status", assignment=HW4)["103"]


def test_the_instructors_own_folders_may_mix_assignments(term):
    term.grade({"Ada": work(2), f"Ada/{HW4_FILE}": work()})
    assert (term.cells("score"), term.cells("score", assignment=HW4)) == (
        {"Ada": "17"},
        {"Ada": "20"},
    )


NAMES = {
    "canvas": lambda n: f"kimbom_101_{n}_{FILE}",
    "quiz": lambda n: f"kim_bom101_question_7001_{n}_{FILE}",
    "blackboard": lambda n: f"HW 1_101_attempt_2027-03-{n:02}-10-00-00_{FILE}",
    "moodle": lambda n: f"Bom Kim_11_assignsubmission_file/{FILE}",
}


@pytest.mark.parametrize("lms", NAMES)
@pytest.mark.parametrize("order", list(itertools.permutations([1, 5, 10]))[1::2])
def test_the_lmss_latest_copy_counts_in_any_order_of_grading(term, lms, order):
    copies = {1: work(essay=""), 5: work(5, essay=""), 10: work(2, essay="")}
    for n in order:
        term.grade(
            term.archive({NAMES[lms](n): copies[n]}, n if lms == "moodle" else None), again=True
        )
    assert (list(term.cells("score").values()), term.held()) == (["17"], {})


def test_a_copy_that_is_handed_in_again_is_the_latest_again(term):
    for n, copy in [(1, work()), (9, work()), (5, work(5))]:
        term.grade({NAMES["canvas"](n): copy})
    assert term.cells("score") == {"101": "20"}


@pytest.mark.parametrize("order", [(1, 9), (9, 1)])
@pytest.mark.parametrize(("name", "later"), [(FILE, b"{"), ("work.pdf", b"%PDF")])
def test_a_later_copy_that_cannot_be_read_holds_the_earlier_mark(term, order, name, later):
    files = {1: {NAMES["canvas"](1): work(2, essay="")}, 9: {f"kimbom_101_9_{name}": later}}
    for n in order:
        term.grade(files[n], assignment="hw1")
    assert (term.cells("score"), term.held()) == ({"101": "17"}, {"101": "UNREAD"})
    term.grade({NAMES["canvas"](10): NO_ESSAY})
    assert (term.cells("score", "status"), term.held()) == ({"101": ("20", "ok")}, {})


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ({"date": "Tuesday, 2 March 2027, 9:00 AM"}, {"date": "Tuesday, 2 March 2027, 1:00 PM"}),
        (
            {"date": "2027년 3월 2일, 화요일, 오전 9:00"},
            {"date": "2027년 3월 2일, 화요일, 오후 1:00"},
        ),
        ({"status": "Submitted for grading"}, {"status": "Submitted - 2 hours late"}),
    ],
)
def test_moodles_worksheet_tells_the_later_copy(term, earlier, later):
    for cells, copy in [(later, work(2)), (earlier, work())]:
        sheet = term.file(worksheet({11: "Bom Kim"}, **cells))
        term.grade(term.archive({NAMES["moodle"](0): copy}, day=1), roster=sheet)
    assert list(term.cells("score").values()) == ["17"]


def test_two_copies_that_the_lms_does_not_order_are_held(term):
    first, second = (
        term.archive({NAMES["moodle"](0): c}, 1) for c in (NO_ESSAY, work(2, essay=""))
    )
    term.grade(first)
    term.grade(second)
    assert term.held() == {"Bom Kim": "ORDER"}
    term.grade(first, again=True)
    assert (term.cells("score"), term.held()) == ({"Bom Kim": "20"}, {})


def test_of_several_copies_the_best_counts_and_no_essay_is_lost(term):
    draft, final = work(1, 2, 3, 4, 5, essay="In the draft."), work(5, essay="")
    [grade] = term.grade({f"Ada/{FILE}": draft, "Ada/hw1 final.ipynb": final})
    assert (grade.score, grade.status) == (13, "2 copies, graded the best (hw1 final.ipynb)")
    assert grade.answers[0].text == "In the draft."


@pytest.mark.parametrize("with_roster", [True, False])
@pytest.mark.parametrize(
    "name",
    [
        "kim_bom101_question_7001_5001_hw1.ipynb",
        "_101_question_7001_5001_hw1.ipynb",
        "team_1_101_5001_hw1.ipynb",
        "team_1_LATE_101_5001_hw1.ipynb",
        "kimbom_101_5001_20271001_hw1.ipynb",
        "kimbom_101_5001_2027_03_02_hw1.ipynb",
    ],
)
def test_canvass_names_give_the_students_id(term, name, with_roster):
    term.grade({name: work()}, roster=term.file(CLASS) if with_roster else None)
    assert {student for student, score in term.cells("score").items() if score == "20"} == {"101"}


@pytest.mark.parametrize(
    "name", ["team_2027_101_5001_hw1.ipynb", "team_1101_question_7_5_hw1.ipynb"]
)
def test_the_roster_decides_where_a_name_ends_and_the_id_begins(term, name):
    term.grade({name: work()}, roster=term.file(CLASS))
    assert term.cells("score") == {"101": "20", "102": "0", "103": "0"}


@pytest.mark.parametrize(
    ("name", "held"),
    [("teama", True), ("kimsteam", True), ("kimbom", False), ("bomkim", False), ("kim", False)],
)
def test_a_canvas_group_holds_those_who_seem_absent(term, name, held):
    files = {f"{name}_101_5_{FILE}": NO_ESSAY, f"oh_anas103_question_1_6_{FILE}": NO_ESSAY}
    term.grade(files, roster=term.file(CLASS))
    assert term.held() == ({"102": "ABSENT"} if held else {})


def test_canvass_test_student_gets_no_row_and_its_anonymous_files_are_refused(term):
    roster = term.file(CANVAS_SHEET.replace("Student, Test", "학생, 테스트"))
    term.grade(CANVAS_FILES | {f"학생테스트_999_1_{FILE}": work()}, roster=roster)
    assert sorted(term.cells("score")) == ["101", "102", "103"]
    with pytest.raises(ValueError, match="anonymous grading"):
        term.grade({f"anon_12345_5001_{FILE}": work()}, roster=roster)


GROUPS = worksheet(
    {11: "Bom Kim", 12: "Li Wei", 13: "Ada L", 40: "Bo"}, groups=["Team A", "Team A", "B/2", "C"]
)


@pytest.mark.parametrize(
    "folders",
    [["Team A_40", "B2_41"], ["Team A-Bom Kim_11", "Team A-Li Wei_12", "B2-Ada L_13"]],
    ids=["Moodle 4.1", "earlier"],
)
def test_each_member_of_a_moodle_group_gets_its_mark(term, folders):
    copies = {"T": work(2, essay=""), "B": NO_ESSAY}
    files = {f"{each}_assignsubmission_file/{FILE}": copies[each[0]] for each in folders}
    term.grade(files, roster=term.file(GROUPS))
    assert dict(term.cells("student_name", "score").values()) == {
        "Bom Kim": "17",
        "Li Wei": "17",
        "Ada L": "20",
        "Bo": "0",
    }
    assert term.held() == {}


def test_a_group_that_was_graded_with_no_worksheet_passes_its_marks_to_its_members(term):
    download = term.archive({f"Team A_40_assignsubmission_file/{FILE}": work(2)})
    term.grade(download)
    term.mark("Team A", HW1, QUESTION, 4)
    term.grade(download, roster=term.file(GROUPS))
    marks = term.cells("score", "written_score")
    assert (marks["bomkim11@example.org"], marks["liwei12@example.org"]) == (("17", "4"),) * 2
    assert ("Team A" in marks, term.held()) == (False, {})


@pytest.mark.parametrize("names", [None, ["Participant 11", "Participant 12"], ["Bom Kim", "Bo"]])
def test_moodles_anonymous_names_are_matched_by_number(term, names):
    sheet = worksheet(dict(zip([11, 12], names or ["", ""])), emails=False)
    term.grade({f"Participant_12_assignsubmission_file/{FILE}": NO_ESSAY}, roster=term.file(sheet))
    assert term.upload(term.file(sheet), "Grade") == ["0", "20"]


@pytest.mark.parametrize("pack", ["archive", "unpacked"])
def test_a_name_may_begin_with_a_dot(term, pack):
    files = {f". Bom_11_assignsubmission_file/{FILE}": work(), "._Bo_12_assignsubmission_file": b""}
    term.grade(getattr(term, pack)(files), roster=term.file(worksheet({11: ". Bom"})))
    assert list(term.cells("score").values()) == ["20"]


@pytest.mark.parametrize("names", [("Li Wei", "Wei Li"), ("Li, Wei", "Wei, Li")])
def test_a_name_the_other_way_round_is_another_person(term, names):
    term.grade({f"{names[0]}_11_assignsubmission_file/{FILE}": work()})
    term.grade({f"{names[1]}_22_assignsubmission_file/{HW4_FILE}": work()})
    assert (list(term.cells("score")), list(term.cells("score", assignment=HW4))) == (
        [names[0]],
        [names[1]],
    )


@pytest.mark.parametrize("order", [(HW1, HW4), (HW4, HW1)])
def test_namesakes_who_take_turns_are_held_and_then_each_get_their_own(term, order):
    sheets = {HW1: term.file(moodle_sheet()), HW4: term.file(moodle_sheet((21, 22, 23)))}
    downloads = {
        HW1: term.archive({f"하늘 김_11_assignsubmission_file/{FILE}": work(2, essay="First's.")}),
        HW4: term.archive(
            {f"하늘 김_22_assignsubmission_file/{HW4_FILE}": work(essay="Second's.")}
        ),
    }
    for name, download in downloads.items():
        term.grade(download)
        term.mark("하늘 김", name, f"{name[:3]}-written-answer", 1 + (name == HW4))
    for name in order:
        assert term.upload(sheets[name], "Grade", name) == ["", "", ""]
        assert "UNPLACED" in term.held(name).values()
        term.grade(downloads[name], roster=sheets[name])
    assert term.upload(sheets[HW1], "Grade", HW1) == ["18", "0", "0"]
    assert term.upload(sheets[HW4], "Grade", HW4) == ["0", "22", "0"]
    owners = {e.grade.answers[0].text: e.student for e in term.book.entries() if e.has_work}
    assert owners["First's."] != owners["Second's."]


PLAIN = "학번,이름\n20271001,김민수\n20271002,김민수\n20271003,이봄\n"


@pytest.mark.parametrize("wrap", ["", "제출/"])
@pytest.mark.parametrize(
    "name",
    [
        "김민수_{}_hw1.ipynb",
        "{}김민수 hw1 (1).ipynb",
        "{}_2027_03_hw1.ipynb",
        "HW_1_{}_attempt_2027-03-02-10-00-00_hw1.ipynb",
    ],
)
def test_a_flat_folder_is_matched_by_the_rosters_ids(term, name, wrap):
    files = {wrap + name.format(20271001): work(2), wrap + name.format(20271002): work()}
    term.grade(term.archive(files), roster=term.file(PLAIN))
    assert term.cells("score") == {"20271001": "17", "20271002": "20", "20271003": "0"}


@pytest.mark.parametrize("odd", ["이봄_20271030_hw1", "20271002_20271003_hw1", "hw1"])
def test_a_loose_file_that_names_nobody_or_two_is_held_until_it_is_renamed(term, odd):
    roster, first = term.file(PLAIN), {"20271001_hw1.ipynb": NO_ESSAY}
    term.grade(first | {f"{odd}.ipynb": work(2, essay="")}, roster=roster)
    assert term.held() == {odd: "UNPLACED", "20271002": "ABSENT", "20271003": "ABSENT"}
    term.grade(first | {"20271003_hw1.ipynb": work(2, essay="")})
    assert term.cells("score") == {"20271001": "20", "20271002": "0", "20271003": "17"}
    assert term.held() == {}


def test_a_workbook_reads_as_the_clean_roster(term):
    book = openpyxl.Workbook()
    for row in [["Class list"], [], ["id", "name"], [7, "Anaïs"], [202631000123, "김하늘"]]:
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(content := io.BytesIO())
    roster = term.file(content.getvalue(), ".xlsx")
    term.grade({"Anaïs": NO_ESSAY}, roster=roster)
    assert term.cells("student_name", "score") == {
        "007": ("Anaïs", "20"),
        "202631000123": ("김하늘", "0"),
    }
    assert term.upload(roster, "hw1")[-2:] == ["20", "0"]
    with pytest.raises(ValueError, match=r"cannot be read as an \.xlsx"):
        term.grade({"Anaïs": work()}, roster=term.file(content.getvalue()[:-99], ".xlsx"))


def test_a_western_roster_reads_as_the_clean_one_and_says_so(term):
    from lessons_lib.grading.intake.rosters import read_roster

    rng, plain = random.Random(0), ["Ada", "Ben", "Cy", "Dana", "Eli", "Finn", "Gus", "Hal", "Ivy"]
    for _ in range(20):
        names = [f"{rng.choice(plain)} {rng.choice(plain)}son" for _ in range(25)]
        names += rng.sample(["Anaïs Roy", "José Peña", "Zoë Hall", "Jürgen Groß", "Søren Lund"], 2)
        content = "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names, 1))
        with pytest.warns(UnicodeWarning, match="not UTF-8 on line 27.*--encoding NAME"):
            roster = read_roster(term.file(content.encode("cp1252")))
        assert [person.name for person in roster.people.values()] == names
    term.grade(
        {"1": work()}, roster=term.file("id,name\n1,Σοφία\n".encode("cp1253")), encoding="cp1253"
    )
    assert term.cells("student_name") == {"1": "Σοφία"}
