"""The marking screen: what it saves and refuses, and then the screen itself in Chromium."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from lessons_lib.grading.pages.desk import Desk
from lessons_lib.grading.store.record import Run
from tests.browser.lab import CHROMIUM_FLAGS, find_chromium, wait_for_server
from tests.grading.marked import QUESTION, a_grade, a_term, feedback, rows, type_in
from tests.grading.notebooks import HW1


@pytest.fixture
def book(tmp_path):
    return a_term(tmp_path)


def give(desk, points, comment=""):
    first = desk.open()["answers"][0]
    return desk.save(QUESTION, first["student"], first["version"], points, comment)


def test_a_mark_reaches_the_csv_and_the_students_page_at_once(book):
    desk = Desk(book.out)
    assert give(desk, "4,5", "좋은 예입니다.")["warning"] == ""
    assert rows(book)["학생1"]["written_score"] == "4.5"
    assert "좋은 예입니다." in feedback(book, "학생1")
    assert desk.open()["questions"][0]["left"] == 2


def test_bad_points_are_refused_and_the_earlier_mark_stands(book):
    desk = Desk(book.out)
    give(desk, "3")
    for points in ("5.5", "-1", "nan", "four"):
        with pytest.raises(ValueError, match="from 0 to 5"):
            give(desk, points)
    assert rows(book)["학생1"]["written_score"] == "3"


def test_a_score_typed_in_the_csv_stands_and_can_get_a_comment(book):
    type_in(book, "학생1", written_score="2")
    desk = Desk(book.out)
    give(desk, "5", "Why?")
    first = desk.open()["answers"][0]
    assert (first["points"], first["comment"], first["left"]) == ("2", "Why?", False)


def test_a_mark_is_kept_while_the_csv_cannot_be_read(book):
    desk = Desk(book.out)
    readable = book.out.read_bytes()
    book.out.write_bytes(readable + b'"a quote left open')
    assert give(desk, "4")["warning"].startswith("The mark is saved in the record")
    book.out.write_bytes(readable)
    assert desk.close() == 2
    assert rows(book)["학생1"]["written_score"] == "4"


def test_an_answer_that_changes_is_marked_again(book):
    desk = Desk(book.out)
    give(desk, "4")
    seen = desk.open()["answers"][0]["version"]
    with book.transaction() as record:
        record.add_result(record.find_entry("학생1", HW1), a_grade("학생1", "Rewritten."), Run())
    assert "another answer" in desk.save(QUESTION, "학생1", seen, "5", "")["message"]
    first = give(desk, "4", "A comment alone says nothing of the points.")["answer"]
    assert (first["points"], first["left"]) == ("4", True)
    assert not give(desk, "4", first["comment"])["answer"]["left"]


def test_two_markers_lose_nothing_and_hear_of_a_clash(book):
    one, other = Desk(book.out), Desk(book.out)
    seen = other.open()["answers"][0]["version"]
    give(one, "4")
    merged = other.save(QUESTION, "학생1", seen, "", "Good.")
    assert (merged["message"], merged["answer"]["points"]) == ("", "4")
    clash = other.save(QUESTION, "학생1", seen, "2", "Weak.")
    assert "gave 4 points" in clash["message"]
    assert "wrote “Good.”" in clash["message"]
    assert (clash["answer"]["points"], clash["answer"]["comment"]) == ("4", "Good.")


def test_points_given_after_one_was_typed_in_the_csv_are_told_which_stands(book):
    desk = Desk(book.out)
    seen = desk.open()["answers"][0]["version"]
    book.out.write_bytes(book.out.read_bytes().replace(b"ok,,5", b"ok,2,5", 1))
    reply = desk.save(QUESTION, "학생1", seen, "5", "Kept.")
    assert reply["message"].startswith("The 2 typed in the CSV stands")
    assert (reply["answer"]["points"], reply["answer"]["comment"]) == ("2", "Kept.")


def test_a_groups_answer_is_marked_once(tmp_path):
    book = a_term(tmp_path, [a_grade(student) for student in "abc"])
    with book.transaction() as record:
        for student in "ab":
            record.update(record.find_entry(student, HW1), team="Team A")
    assert give(Desk(book.out), "4")["answer"]["name"] == "Team A: a, b"
    assert [row["written_score"] for row in rows(book).values()] == ["4", "4", ""]


def test_without_grades_it_says_what_to_run(tmp_path):
    with pytest.raises(OSError, match="lessons homework grade"):
        Desk(tmp_path / "g.csv")


@contextmanager
def marking(grades, home):
    """Runs the command, for a user whose own Jupyter settings ask for no token."""
    settings = {"IdentityProvider": {"token": ""}, "ServerApp": {"base_url": "/elsewhere/"}}
    (home / "jupyter_server_config.json").write_text(json.dumps(settings), encoding="utf-8")
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(home), "JUPYTER_CONFIG_DIR": str(home)}
    program = "from lessons_lib.cli import main; main()"
    arguments = ["homework", "mark", "--grades", str(grades), "--no-browser"]
    process = subprocess.Popen([sys.executable, "-c", program, *arguments], env=environment)
    try:
        details = wait_for_server(home, process)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=find_chromium(), args=CHROMIUM_FLAGS
            )
            page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
            page.goto(f"http://127.0.0.1:{details['port']}/mark?token={details['token']}")
            yield page, process
            browser.close()
    finally:
        process.terminate()
        process.wait(60)


@pytest.mark.extended
@pytest.mark.skipif(not find_chromium(), reason="Chromium is not installed")
def test_a_class_is_marked_from_the_keyboard(book, tmp_path_factory):
    expect.set_options(timeout=30_000)
    with marking(book.out, tmp_path_factory.mktemp("home")) as (page, process):
        listening = [c for c in psutil.Process(process.pid).net_connections() if not c.raddr]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(
                f"http://127.0.0.1:{listening[0].laddr.port}/mark/answers"
            )

        keys, left, name = page.keyboard, page.locator("#left"), page.locator("#name")
        expect(left).to_have_text("3 of 3 left")
        expect(page.locator("#prompt")).to_contain_text("Rubric")
        expect(page.locator("#text img")).to_have_js_property("naturalWidth", 1)
        keys.type("9\n")
        expect(page.locator("#trouble")).to_have_text("Points must be a number from 0 to 5.")
        keys.type("4.5")
        keys.press("Tab")
        keys.type("좋은 예입니다.\n")
        expect(name).to_have_text("학생2")
        expect(page.locator("#text")).to_contain_text("<script>")
        expect(page.locator("#saved")).to_have_text("Saved")
        assert (page.title(), rows(book)["학생1"]["written_score"]) == ("Marking", "4.5")

        keys.type("0")
        keys.press("Alt+1")
        expect(page.locator("#saved")).to_have_text("Saved")  # with no Enter
        assert "좋은 예입니다." in feedback(book, "학생2")
        keys.press("Alt+h")
        page.reload()
        expect(left).to_have_text("1 of 3 left")
        expect(page.locator("#text")).to_have_text("모델은 id만 봅니다.")
        assert "학생" not in page.content()
        keys.type("3\n")
        expect(left).to_have_text("All 3 marked")
        expect(page.locator("#saved")).to_have_text("Saved")

        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        keys.type("1\n")
        expect(page.locator("#trouble")).to_contain_text("Not saved")
    assert [row["written_score"] for row in rows(book).values()] == ["4.5", "0", "3"]
    assert "<td>23</td>" in (book.out.parent / "g_report.html").read_text(encoding="utf-8")


@pytest.mark.extended
@pytest.mark.skipif(not find_chromium(), reason="Chromium is not installed")
def test_two_tabs_lose_nothing_and_learn_of_each_other(book, tmp_path_factory):
    expect.set_options(timeout=30_000)
    with marking(book.out, tmp_path_factory.mktemp("home")) as (one, _):
        expect(one.locator("#name")).to_have_text("학생1")
        other = one.context.new_page()
        other.route("**/answers?*since=*", lambda route: route.abort())  # it hears of nothing
        other.goto(one.url)
        expect(other.locator("#name")).to_have_text("학생1")

        def fill(tab, field, text, status="Saved"):
            tab.fill(field, text)
            expect(tab.locator("#saved")).to_have_text(status)

        fill(one, "#points", "4")
        fill(other, "#comment", "Good.")
        expect(other.locator("#points")).to_have_value("4")
        expect(one.locator("#comment")).to_have_value("Good.")

        fill(one, "#points", "3")
        fill(other, "#points", "5", "Not saved")
        expect(other.locator("#trouble")).to_contain_text("Another tab gave 3 points")
        expect(other.locator("#points")).to_have_value("5")
        assert rows(book)["학생1"]["written_score"] == "3"
        other.press("#points", "Enter")
        expect(one.locator("#points")).to_have_value("5")

        type_in(book, "학생2", written_score="2")
        fill(other, "#points", "1", "Not saved")
        expect(other.locator("#trouble")).to_contain_text("The 2 typed in the CSV stands")
        expect(other.locator("#points")).to_have_value("2")

        a_term(book.out.parent, [a_grade("학생4", "Late.")])
        expect(one.locator("#left")).to_have_text("2 of 4 left")
    assert "Good." in feedback(book, "학생1")
