import numpy as np
import pytest

from lessons_lib.views import surprise_chips, window_chart
from lessons_lib.windows import TokenWindows


def test_the_chart_draws_each_target_one_token_to_the_right():
    figure = window_chart(["값$$", " b", b"\xeb", "d", "🍎"], TokenWindows(range(5), 2, 2))
    axes = figure.axes[0]
    assert [bar.get_center()[0] for bar in axes.patches] == pytest.approx([0.5, 2.5, 1.5, 3.5])
    assert [label.get_text() for label in axes.get_xticklabels()][:3] == ["값$$", "␣b", "⟨EB⟩"]
    assert figure.png().startswith(b"\x89PNG")


def test_an_impossible_token_is_shown_as_such():
    assert "perplexity inf" in repr(surprise_chips(["a", "b"], [np.inf]))


def test_tokens_that_are_not_shown_are_still_scored():
    shown = repr(surprise_chips(["a"] * 301, [0] * 299 + [300]))
    assert shown.endswith("101 more, scored but not shown Loss 1.00, perplexity 2.7")


def test_losses_must_match_the_tokens():
    with pytest.raises(ValueError, match="losses"):
        surprise_chips(["a", "b"], [1, 2])
