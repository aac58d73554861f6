"""A paper for each student, and banks that are read here as Moodle and Canvas read them."""

import csv
import html
import re
import zipfile
from collections import Counter
from xml.etree import ElementTree

import pytest

from lessons_lib.exams import papers
from lessons_lib.exams.files import write_exam
from lessons_lib.exercises.questions import LESSONS, as_plain

QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}


def exam(folder, ids=("1", "2"), name="학생", **options):
    (folder / "r.csv").write_text("id,name\n" + "".join(f"{n},{name}\n" for n in ids), "utf-8")
    return write_exam(folder / "r.csv", folder / "out", **{"lessons": "01-06", "seed": 7} | options)


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def test_each_student_has_the_same_questions_with_their_own_numbers(tmp_path):
    first = exam(tmp_path)
    assert [item.id for item in first["1"]] == [item.id for item in first["2"]]
    assert sorted(Counter(item.id[:2] for item in first["1"]).values()) == [1, 1, 2, 2, 2, 2]
    assert sum(a.draw != b.draw for a, b in zip(*first.values())) >= 8
    assert first.items() <= exam(tmp_path, ["3", "2", "1"]).items()
    assert exam(tmp_path, seed=8)["1"] != first["1"]


def test_the_answers_are_spread_evenly_over_the_options():
    questions = papers.choose(["01", "03", "06"], None, 7)
    drawn = [[item.letter for item in papers.paper(questions, 7, str(n))] for n in range(40)]
    assert all(sorted(Counter(letters).values()) == [2, 2, 3, 3] for letters in drawn)
    assert all(set(column) == set("ABCD") for column in zip(*drawn))


def test_the_keys_match_the_papers_which_give_nothing_away(tmp_path):
    drawn = exam(tmp_path, ["=1+1"], name="<script>", seed=902817)
    paper, keys = ((tmp_path / "out" / f"{n}.html").read_text("utf-8") for n in ("papers", "keys"))
    with (tmp_path / "out" / "key.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (list(rows[0]), rows[0]["student"]) == (["student", "question", "answer"], "'=1+1")
    for row, item, printed in zip(rows, drawn["=1+1"], paper.split('"number">')[1:], strict=True):
        assert row["answer"] == f"{item.letter}. {as_plain(item.draw.answer)}"
        assert words(html.escape(row["answer"])).replace("*", "") in words(printed).replace("*", "")
    assert (paper.count('"working"'), keys.count('"working"')) == (0, 10)
    assert not re.search("<script>|902817", paper + keys)


def test_both_banks_mark_the_right_option_of_each_variant(tmp_path):
    exam(tmp_path, lessons="16", count=3)
    bank = [papers.variants(each, 7) for each in papers.choose(["16"], 3, 7)]
    right = [words(html.escape(as_plain(item.draw.answer))) for items in bank for item in items]

    quiz = ElementTree.parse(tmp_path / "out" / "moodle.xml").getroot()
    assert len(quiz.findall("question[@type='category']/category/text")) == 3
    marked = quiz.findall("question[@type='multichoice']/answer[@fraction='100']/text")
    assert [words(each.text) for each in marked] == right

    with zipfile.ZipFile(tmp_path / "out" / "qti.zip") as archive:
        [file] = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}file")
        root = ElementTree.fromstring(archive.read(file.get("href")))
    groups = root.findall("assessment/section/section", QTI)
    assert [each.findtext(".//selection_number", None, QTI) for each in groups] == ["1"] * 3
    found = []
    for item in root.findall(".//item", QTI):
        label = item.findtext(".//respcondition[setvar='100']//varequal", None, QTI)
        found.append(words(item.findtext(f".//response_label[@ident='{label}']//mattext", "", QTI)))
        linked = {each.get("linkrefid") for each in item.findall(".//displayfeedback", QTI)}
        assert linked == {each.get("ident") for each in item.findall("itemfeedback", QTI)}
    assert found == right


@pytest.mark.extended
def test_every_question_makes_well_formed_files_in_korean(tmp_path):
    exam(tmp_path, lessons=f"01-{LESSONS[-1]}", count=4 * len(LESSONS), language="ko")
    ElementTree.parse(tmp_path / "out" / "moodle.xml")
    assert "시험" in (tmp_path / "out" / "papers.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            ({"lessons": each}, "lessons must be from 01")
            for each in ("06-01", "00", "1-99", "six")
        ),
        ({"lessons": "06", "count": 99}, r"questions must be from 1 to \d"),
        ({"seed": -1}, "seed must be"),
        ({"language": "kr"}, "language must be"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        exam(tmp_path, **options)
    assert not (tmp_path / "out").exists()
