import pytest

from lessons_lib.views import cuts_table, lattice_view

PIECES = {"바": 0.1, "나": 0.2, "바나": 0.3, "나나": 0.25, "바나나": 0.05}


@pytest.mark.parametrize("word", ["바나나", "바나나나", "나나나"])
@pytest.mark.parametrize("tie", [{"나나": 0.6}, {"바나나": 0.06}, {"나나": 0.04}, {}])
def test_on_a_tie_the_picture_and_the_table_light_the_same_cut(word, tie):
    lit = repr(lattice_view(word, PIECES | tie)).partition("Position")[0].split("cut is ")[1]
    first_row = repr(cuts_table(word, PIECES | tie)).partition("Share ")[2]
    assert first_row.startswith(f"{lit}{lit.count('|') + 1} ")
