"""The exercise that docs/writing-homework.md shows gives the explanations that it quotes."""

import re
from pathlib import Path

import pytest

from lessons_lib.exercises.judging import verdict_on

PAGE = Path(__file__).parents[2] / "docs" / "writing-homework.md"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (
            lambda counts: [(count + 1) / sum(counts) for count in counts],
            "Your shares add up to 1.2, not 1.0.",
        ),
        (
            lambda counts: [count / sum(counts) for count in counts if count],
            "Among the inputs tried, this happens only when a count is 0.",
        ),
    ],
)
def test_the_example_explains_as_the_page_says(answer, said):
    section = PAGE.read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", section, re.S)[1], names)
    assert said in section
    assert said in verdict_on(names["EXERCISE"], answer).diagnosis
