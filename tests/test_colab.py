"""What the Colab export writes. tests/installs/test_colab.py runs it."""

import re
import shlex

import nbformat
import pytest

from lessons_lib import course
from lessons_lib.editions import colab

SOURCE = "https://example.org/course"


def read(path):
    return nbformat.read(path, as_version=4)


def installed_from(folder):
    first_cell = read(folder / course.FIRST_LESSON).cells[0].source
    [line] = [line for line in first_cell.splitlines() if "--no-deps" in line]
    assert not set("${}`\\") & set(line)
    *command, source = shlex.split(line)
    assert command == ["%pip", "install", "--quiet", "--no-deps"]
    return source


@pytest.mark.parametrize("language", ["en", pytest.param("ko", marks=pytest.mark.extended)])
def test_each_copy_is_the_original_behind_a_first_cell_and_has_no_dead_link(tmp_path, language):
    copies = colab.export(tmp_path, SOURCE, language=language)
    for path, original in zip(copies, course.learner_notebooks(language), strict=True):
        copy = read(path)
        nbformat.validate(copy)
        assert "%pip install" in copy.cells[0].source
        assert colab.only_installs(copy.cells[0].source)
        assert copy.cells[0].source.startswith("# Run this first") == (language == "en")
        for cell, before in zip(copy.cells[1:], read(original).cells, strict=True):
            assert cell.id == cell.metadata.id == before.id
            if cell.cell_type == "code":
                assert cell.source == before.source
            else:
                assert not re.search(r"\]\((?!https?:)[^)]*\.(ipynb|md)", cell.source)
                assert cell.source.count("](http") == before.source.count("](http")
                assert "Run All Above" not in cell.source


@pytest.mark.parametrize(
    ("source", "for_pip"),
    [
        ("https://example.org/course.git@v1", "git+https://example.org/course.git@v1"),
        ("git+ssh://git@example.org/course", "git+ssh://git@example.org/course"),
        ("https://example.org/a-1-py3-none-any.whl?x=1&y=2", None),
        ("lessons_lib-0.1.0-py3-none-any.whl", None),
        ('https://example.org/$HOME{1}";\nls', "git+https://example.org/%24HOME%7B1%7D%22%3B%0Als"),
    ],
)
def test_the_source_reaches_pip_as_one_argument(tmp_path, source, for_pip):
    colab.export(tmp_path, source)
    assert installed_from(tmp_path) == (for_pip or source)


@pytest.mark.parametrize("source", ["", "lessons-lib", "--pre", "github.com/you/course"])
def test_a_name_that_pip_would_look_up_is_refused(tmp_path, source):
    with pytest.raises(ValueError, match="--source must be a git URL"):
        colab.export(tmp_path, source)
    assert not list(tmp_path.iterdir())
