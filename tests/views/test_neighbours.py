import numpy as np

from lessons_lib.views import similarity_by_id


def test_the_chart_picks_out_near_ids_and_related_words_but_not_the_word_itself():
    figure = similarity_by_id(np.arange(20) / 20, 2, [2, 15], word="귤", kind="fruits", title="T")
    everything, by_id, by_kind = (dots.get_offsets() for dots in figure.axes[0].collections)
    assert len(everything) == 19
    assert by_id[:, 0].tolist() == [0, 1, 3, 4, 5, 6, 7]
    assert by_kind.tolist() == [[15, 0.75]]
