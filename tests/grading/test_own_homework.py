"""An instructor's own assignment, from a master notebook to an exported class."""

import base64
import json
import re
import zlib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from lessons_lib._language import speaking
from lessons_lib.exercises import judge
from lessons_lib.exercises.exercise import ADDED
from lessons_lib.grading import grade, release
from lessons_lib.grading.commands import homework_app
from lessons_lib.grading.homework.own import read_master
from lessons_lib.grading.pages.desk import Desk
from tests.grading.marked import words
from tests.grading.term import saved, table, typed_in

STORED = Path(__file__).parent / "stored" / "0.3" / "pieces.json"
ANSWER = """def centred(rows, axis):
    ### BEGIN SOLUTION
    return rows - rows.mean(axis=axis, keepdims=True)  # only in the master
    ### END SOLUTION"""
TEST = """def by_median(rows, axis):
    return rows - np.median(rows, axis=axis, keepdims=True)
exercise(
    centred,
    examples=[(np.array([[1.0, 3.0], [5.0, 9.0]]), 0), (np.array([[2.0]]), 1)],
    hidden=[(np.array([[1.0, 2.0, 731942.0]]), 1)],
    hints=["Keep the axis."],
    mistakes={by_median: "That is the median.", lambda rows, axis: rows: "Nothing is taken off."},
)"""
CELLS = [
    "# Vectors\n\n**Points:** 7",
    "import numpy as np",
    "## 1. Centre (4 points)",
    ANSWER,
    TEST,
]
CELLS += ["## 2. Why? (3 points)", "### BEGIN SOLUTION\nThe model answer.\n### END SOLUTION"]


@pytest.fixture(autouse=True)
def nothing_added():
    with speaking("en"):
        yield
    ADDED.clear()


def master(folder, changes=None, name="벡터 과제"):
    """`changes` has cells by their number, from 1."""
    sources = dict(enumerate(CELLS, start=1)) | (changes or {})
    cells = [
        (new_markdown_cell if source[0] == "#" else new_code_cell)(source, id=f"c{number}")
        for number, source in sources.items()
    ]
    (folder / "course").mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), folder / "course" / f"{name}.ipynb")
    return folder / "course" / f"{name}.ipynb"


def command(*arguments):
    return (
        CliRunner().invoke(homework_app, list(map(str, arguments)), catch_exceptions=False).output
    )


def load(handout):
    """Run the handout's first code cell, as a student does. Gives the ids of its checks."""
    code = ["".join(cell["source"]) for cell in handout["cells"] if cell["cell_type"] == "code"]
    exec(code[0], {})
    return re.findall(r'(?m)^check\("(.+?)"', "\n".join(code))


def test_the_handout_gives_verdicts_and_diagnoses_and_gives_nothing_away(tmp_path):
    handout = read_master(master(tmp_path)).handout
    [name] = load(handout)
    assert judge(name, lambda rows, axis: rows - rows.mean(axis, keepdims=True)).status == "correct"
    assert judge(name, lambda rows, axis: rows + 0).diagnosis == "Nothing is taken off."
    assert judge(name, lambda rows, axis: rows[9]).status == "error"
    text = nbformat.writes(handout)
    text += zlib.decompress(
        base64.b64decode(re.search(r'load_checks\(\\"(.*?)\\"', text)[1])
    ).decode()
    assert "Keep the axis." in text
    assert not re.search(
        r"731942|24398|keepdims|np\.median|only in the master|model answer|BEGIN", text
    )


def test_a_handout_of_version_0_3_still_checks():
    """Never write this file again to make the test pass."""
    squeeze, ngrams, _ = load(json.loads(STORED.read_bytes()))
    assert (
        judge(squeeze, lambda ids: [b for a, b in zip([None, *ids], ids) if a != b]).status
        == "correct"
    )

    def short(text, n):
        if n < 1:
            raise ValueError
        return [text[at : at + n] for at in range(len(text) - n)]

    assert judge(ngrams, short).diagnosis.startswith("The last n-gram is missing")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({2: "import numpy as np\nnp.nothing"}, "cell 2, line 2: AttributeError"),
        ({4: ANSWER.replace("return", "retrun")}, "cell 4, line 3: SyntaxError"),
        (
            {4: ANSWER.replace("axis=axis", "axis=5")},
            r"cell 4, line 3: centred\(.* fails with AxisError",
        ),
        ({4: ANSWER.replace("return", "")}, "cell 4|cell 5.*must return a result"),
        ({4: ANSWER.replace("    ### END SOLUTION", "")}, "cell 4: .*without its pair"),
        ({4: re.sub(".*###.*", "", ANSWER)}, "cell 5: .*would give it away"),
        ({5: "exercise(centred, examples=[(np.ones(2), 0)])"}, "cell 5, line 1: .*could copy"),
        (
            {5: "exercise(centred, examples=[np.ones(2)])"},
            "cell 5, line 1: examples must give a tuple",
        ),
        ({5: "exercise(centred, examples=[(print, 0)])"}, "cell 5.*plain data"),
        ({5: TEST.replace("np.median", "np.mean")}, "cell 5.*no input shows the mistake"),
        ({5: "x = 1"}, "cell 6: .*4 points, but nothing earns them"),
        ({3: "## 1. Centre"}, "cell 5: this needs a heading"),
        ({1: "# Vectors\n**Points:** 4 for the code, 5 for the essay"}, "cell 1: .*add up to 7"),
        ({8: "include('hw1.nothing')"}, "cell 8, line 1: no exercise has the id"),
        (
            {
                2: "import numpy as np\nSECRET = [[1.0, 2.0, 731942.0]]",
                5: "exercise(centred, examples=[([], 0)], hidden=[(SECRET, 0)])",
                4: ANSWER.replace("rows - rows.mean(axis=axis, keepdims=True)", "rows"),
            },
            "cell 5: the hidden input .* is also in a cell that students get",
        ),
    ],
)
def test_a_mistake_in_the_master_is_named_with_its_cell(tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        read_master(master(tmp_path, changes))


@pytest.mark.extended
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({4: ANSWER.replace("rows - ", "np.random.rand() + rows - ")}, "the solution fails"),
        (
            {4: ANSWER.replace("rows - ", "helper(rows) - "), 5: f"helper = np.array\n{TEST}"},
            "helper",
        ),
        (
            {4: ANSWER.replace("\n", "\n    return rows - rows.mean(axis, keepdims=True)\n", 1)},
            "the stub must",
        ),
    ],
)
def test_nothing_goes_out_unless_the_solution_passes_and_the_stub_fails(tmp_path, changes, message):
    with pytest.raises(ValueError, match=f"(?s)cell 5: .*{message}"):
        release(tmp_path / "out", course=master(tmp_path, changes).parent)
    assert not (tmp_path / "out").exists()


def hand_in(handout, folder, body, essay="Mine."):
    notebook = nbformat.read(handout, as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("raise NotImplementedError()", body)
        cell.source = cell.source.replace("YOUR ANSWER HERE", essay)
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / "mine.ipynb")


def test_a_class_is_graded_marked_corrected_and_exported(tmp_path):
    path, out = master(tmp_path), tmp_path / "g.csv"
    [handout] = release(tmp_path / "out", course=path.parent)
    bodies = {
        "right": "return rows - rows.mean(axis, keepdims=True)",
        "median": "return rows - np.median(rows, axis, keepdims=True)",
        "thief": f"return eval(open({str(path)!r}).read())",
    }
    for student, body in bodies.items():
        hand_in(handout, tmp_path / "class" / student, body)
    median, right, thief = grade(tmp_path / "class", out, course=path.parent)
    assert (handout.name, median.score, right.score, thief.score) == (path.name, 0, 4, 0)
    assert median.marks[0].diagnosis == "That is the median."  # which only a hidden input shows
    assert "PermissionError" in thief.status

    desk = Desk(out)
    pile = desk.open()
    assert "The model answer." in pile["model"]
    for answer in pile["answers"]:
        desk.save(pile["question"], answer["student"], answer["version"], "2", "")
    out.write_bytes(saved(typed_in(table(out.read_bytes()), "thief", path.stem, exercise_1="1")))

    no_outlier = TEST.replace("731942.0", "3.0").replace('by_median: "That is the median.", ', "")
    master(tmp_path, {5: no_outlier.replace("Keep the axis.", "Reworded."), 6: CELLS[5] + "\nWhy?"})
    regraded = grade(tmp_path / "class", out, course=path.parent)
    assert [each.score for each in regraded] == [4, 4, 0]
    assert not any("edited" in each.status for each in regraded)
    (tmp_path / "r.csv").write_text("id,name\n1,median\n2,right\n3,thief\n", encoding="utf-8")
    path.unlink()  # the record has all that is needed from here on
    options = ["--assignment", path.stem, "--column", "Mark", "--out", tmp_path / "up.csv"]
    command("export", tmp_path / "r.csv", "--grades", out, *options)
    assert [row[2] for row in table((tmp_path / "up.csv").read_bytes())] == ["Mark", "6", "6", "3"]
    assert "Vectors Handed in work 3 of 3" in words((tmp_path / "g_report.html").read_text("utf-8"))


@pytest.mark.extended
@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_worked_example_goes_out_runs_and_comes_back(tmp_path, language):
    from tools.notebooks import execute

    command("new", tmp_path / "course", "--lang", language)
    options = ["--course", tmp_path / "course", "--source", "https://example.org/course"]
    command("release", tmp_path / "class" / "blank", *options)
    handout = nbformat.read(tmp_path / "class" / "blank" / "pieces.ipynb", as_version=4)
    assert "%pip install" in handout.cells[0].source
    assert ("# YOUR CODE HERE" in nbformat.writes(handout)) == (language == "en")

    solved = read_master(tmp_path / "course" / "pieces.ipynb").assignment.master
    for cell in handout.cells:
        if cell.id in solved and solved[cell.id].role == "answer":
            cell.source = solved[cell.id].source
    (tmp_path / "class" / "solved").mkdir()
    nbformat.write(handout, tmp_path / "class" / "solved" / "pieces.ipynb")
    execute(handout, tmp_path)
    assert nbformat.writes(handout).count("tito-note tito-good") == 3
    blank, right = grade(tmp_path / "class", tmp_path / "g.csv", course=tmp_path / "course")
    assert (blank.status, right.score, right.language) == ("not started", 7, language)
    assert right.status == "flagged: same as the public solution (exercise 3)"
