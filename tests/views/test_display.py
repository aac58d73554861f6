"""Users' text stays text, and stays legible."""

import re
from html.parser import HTMLParser

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager
from matplotlib.text import Text

from lessons_lib import views
from lessons_lib.hub import OfflineError
from lessons_lib.tokenization.hangul import SYLLABLES, to_nfd
from lessons_lib.tokenization.trie import build_trie
from lessons_lib.views import figures
from lessons_lib.views.source import source_view
from lessons_lib.views.vocabulary import trie_tree

ODD_TOKENS = ["값$$", "$x$", "<s>", "<img src=x onerror=alert(1)>", "&amp;", "_x", "\\frac{"]
pytestmark = pytest.mark.filterwarnings("error")


class Page(HTMLParser):
    def __init__(self, view):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(view.markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("token", ODD_TOKENS)
@pytest.mark.parametrize(
    "view",
    [
        lambda token: views.token_chips([token], [token], title=token),
        lambda token: views.table([token], [[token]]),
        lambda token: views.bars([token], [1]),
        lambda token: views.number_grid([[1]], [token], [token]),
        lambda token: trie_tree(build_trie([(0, token)]), title=token),
    ],
)
def test_a_token_in_html_is_shown_as_typed(view, token):
    page = Page(view(token))
    assert token in page.text
    assert not page.tags & {"s", "img"}


@pytest.mark.parametrize("token", ODD_TOKENS)
def test_a_token_in_a_figure_is_shown_as_typed(token):
    series = {token: [1], "other": [2]}
    figure = views.bar_chart([token], series, title=token, xlabel="x", ylabel="y")
    figure.png()
    drawn = [text for text in figure.findobj(Text) if text.get_text() == token]
    assert len(drawn) >= 3  # the title, the tick and the legend
    assert not any(text.get_parse_math() for text in drawn)


def test_hangul_and_a_log_axis_need_no_system_font(monkeypatch):
    own = (matplotlib.get_data_path(), str(figures.HANGUL_FONT))
    fonts = [font for font in font_manager.fontManager.ttflist if str(font.fname).startswith(own)]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", fonts)
    figure = views.line_chart(
        [-1, 0], {"a": [0.001, 1]}, title="토큰 빈도", xlabel="똠 ㅎ 🍎", ylabel="y", log_y=True
    )
    figure.png()  # a missing glyph would warn
    axes = figure.axes[0]
    assert (axes.get_title("left"), axes.get_xlabel()) == ("토큰 빈도", "똠 ㅎ ⟨U+1F34E⟩")
    assert "0.001" in [label.get_text() for label in axes.get_yticklabels()]


def test_a_figures_alt_text_says_what_it_shows():
    series = {"English": [1], "Korean": [2]}
    figure = views.bar_chart(["a"], series, title="Korean costs more", xlabel="Cut", ylabel="Ids")
    bundle, metadata = figure._repr_mimebundle_()
    alt = "Figure: Korean costs more; Ids against Cut; English, Korean"
    assert f'alt="{alt}"' in bundle["text/html"]
    assert metadata["image/png"]["alt"] == alt


def test_every_hangul_syllable_can_be_drawn():
    syllables = "".join(map(chr, range(0xAC00, 0xD7A4)))
    assert figures.drawable(syllables) == syllables


@pytest.mark.parametrize(
    ("token", "shown"),
    [(b"\xeb\xb4", "⟨EB B4⟩"), (b"\x84\xeb\xb9\x84", "⟨84⟩비"), ("\xa0\r\t", "⟨U+00A0⟩⟨U+000D⟩⇥")],
)
def test_what_cannot_be_seen_is_spelled_out(token, shown):
    assert views.visible(token) == shown


def test_every_jamo_is_shown_as_its_full_size_letter():
    assert views.visible(to_nfd("한닭")) == "ㅎㅏㄴㄷㅏㄺ"
    letters = set(views.visible(to_nfd("".join(SYLLABLES))))
    assert letters == set(map(chr, range(ord("ㄱ"), ord("ㅣ") + 1)))


@given(st.binary(max_size=8).filter(lambda data: "�".encode() not in data))
def test_no_bytes_are_shown_as_the_replacement_character(data):
    assert "�" not in views.visible(data)


def test_a_long_text_is_cut_off_with_a_note():
    assert repr(views.token_chips(["a"] * 10_400)).endswith("and 10,000 more, not shown")


def test_source_is_shown_whole_and_highlighted():
    def less(a, b):
        return a < b  # <b>

    view = source_view(less)
    assert "def less(a, b):\n    return a < b  # <b>\n" in Page(view).text
    assert re.search(r'keyword-color[^>]*">return<', view.markup)
    with pytest.raises(ValueError, match="written in Python"):
        source_view(len)


def test_only_being_offline_leaves_a_section_out(capsys):
    def load(source):
        raise OfflineError if source == "a/model" else ValueError("a broken file")

    assert views.load_or_skip(load, "a/model", section="Neighbours") is None
    assert "Left out: Neighbours. It needs a/model" in capsys.readouterr().out
    with pytest.raises(ValueError, match="a broken file"):
        views.load_or_skip(load, "other", section="Neighbours")


def test_a_chart_has_a_layout_for_a_phone_unless_its_labels_would_collide():
    words = {"title": "A title that is too long for one line of a phone", "xlabel": "x"}
    chart = views.bar_chart(["a", "b"], {"one": [1, 2], "two": [2, 1]}, ylabel="y", **words)
    narrow = chart.narrowed()
    drawn = narrow.get_tightbbox()
    assert 0 <= drawn.x0 < drawn.x1 <= narrow.get_figwidth() < 4.5 < chart.get_figwidth()
    assert [text.get_text() for text in narrow.legends[0].get_texts()] == ["one", "two"]
    dots = views.similarity_by_id([1, 0.5, 0], 0, [1], word="a", kind="b", title="With a key below")
    assert len(dots.narrowed().legends) == len(dots.legends) == 1
    crowded = views.bar_chart(["a long label"] * 7, {"one": [1] * 7}, ylabel="y", **words)
    assert crowded.narrowed() is None
