import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from typer.testing import CliRunner

from lessons_lib.cli import app
from lessons_lib.editions.slides.cutting import cut


def slides_of(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return cut(new_notebook(cells=cells), lambda cell: f"live#{cell}")


def test_the_question_opens_the_deck_and_prose_goes_to_the_slide_that_it_speaks_of():
    printed = [new_output("stream", text="<b>\n")]
    opening, first, second = slides_of(
        "# Title\n\nSome words. **Why?**\n\n**Coming back?** Run it all.",
        "## Part\n\nBefore.",
        new_code_cell("import os\nprint(tag)", outputs=printed),
        "After the first.\n\nBefore the second.",
        new_code_cell("print(other)", outputs=printed),
    )
    assert (opening.title, opening.body, len(opening.notes)) == ("Title", "<p>Why?</p>", 2)
    assert first.notes == ["<p>Before.</p>", "<p>After the first.</p>"]
    assert second.notes == ["<p>Before the second.</p>"]
    assert "&lt;b&gt;" in first.body
    assert "import" not in first.body


def test_a_belief_and_the_questions_are_shows_of_hands_and_exercises_are_left_out():
    _, belief, verdict, *questions = slides_of(
        '# Title\n\n## Test this: "it is so"\n\nWe try it.\n\nIt is not.\n\n## Exercises',
        new_code_cell('check("06.nucleus", nucleus)'),
        "## Questions",
        new_code_cell('quiz("06")'),
    )
    assert "Hands up" in belief.body
    assert "It is not." in verdict.body
    assert [(each.title, len(each.notes)) for each in questions] == [("Questions", 3)] * 4


def test_a_long_listing_is_parted_between_its_functions():
    functions = [f"def {name}():\n" + "    pass\n" * 8 + "\n    return" for name in "fg"]
    listing = {"text/html": "<pre>" + "\n\n\n".join(functions) + "</pre>"}
    cell = new_code_cell("show_source(it)", outputs=[new_output("display_data", listing)])
    bodies = [slide.body for slide in slides_of("## Part", cell)]
    assert bodies == [f"<pre>{function}</pre>" for function in functions]


@pytest.mark.extended
def test_the_command_writes_the_chosen_deck(tmp_path):
    pytest.importorskip("sphinx_revealjs", reason="the extra `site` is not installed")
    command = ["export", str(tmp_path), "--for", "slides", "--lessons", "02"]
    assert CliRunner().invoke(app, command).exit_code == 0
    (deck,) = tmp_path.iterdir()
    assert deck.name == "02_trie_encoding.html"
    assert "8888/lab/tree/02_trie_encoding.ipynb#cell-id=" in deck.read_text(encoding="utf-8")
