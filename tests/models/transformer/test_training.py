from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lessons_lib.generation import generate
from lessons_lib.models.remembering import RememberingModel
from lessons_lib.models.transformer import TrainingText, loss_by_position, race, train
from lessons_lib.positions import PositionScheme, rope
from lessons_lib.scoring import bits_per_character, perplexity, token_losses
from lessons_lib.text import load_corpus, load_held_out
from tests.models.transformer.samples import VERSE, scrambled, small, verses


@dataclass(frozen=True)
class LearnedSlope(PositionScheme):
    learned: np.ndarray

    def bias(self, q, offsets):
        return self.learned * offsets


class HidesEverything(PositionScheme):
    def bias(self, q, offsets):
        return np.full(offsets.shape, -np.inf)


class TurnsInNumPy(PositionScheme):
    def turn(self, x, positions):
        return rope(x, positions, layout="half")


def run(model, seed=0, **settings):
    settings = {"steps": 5, "batch_size": 4, "length": 16, **settings}
    return list(train(model, verses(), rng=np.random.default_rng(seed), **settings))


def test_it_learns_a_verse_by_heart():
    first, *_, last = run(small(), steps=120)
    assert first.loss == pytest.approx(np.log(280), abs=0.1)
    ids = last.model.tokenizer.encode(VERSE * 2)
    assert list(generate(last.model, ids[:4], max_new_tokens=12, temperature=0)) == ids[4:16]


def test_snapshots_are_repeatable_and_leave_the_model_alone():
    model = small()
    history = run(model, every=2)
    assert [(each.step, each.steps) for each in history] == [(0, 5), (2, 5), (4, 5), (5, 5)]
    assert (model.embeddings == small().embeddings).all()
    assert history[1].held_out_loss == run(model, steps=2)[-1].held_out_loss
    assert history[-1].loss != run(model, seed=1, every=2)[-1].loss


def test_a_scheme_of_ones_own_learns():
    scheme = LearnedSlope(np.zeros(1))
    learned = run(small(scheme), steps=1, learning_rate=0.5)[-1].model.weights["positions"]
    assert abs(learned) == pytest.approx(0.5, abs=0.01)  # Adam's first step is its learning rate
    assert scheme.learned == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"length": 129}, "context_length of 128"),
        ({"steps": 0}, "steps must be"),
        ({"learning_rate": -1}, "learning_rate must be above 0"),
        ({"learning_rate": 1e38}, "overflowed at step"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        run(small(), **settings)


def test_a_scheme_that_hides_every_key_is_named():
    with pytest.raises(ValueError, match="leaves every query a key"):
        run(small(HidesEverything()))


def test_a_scheme_that_autograd_cannot_follow_is_named():
    with pytest.raises(ValueError, match="autograd cannot follow the position scheme"):
        run(small(TurnsInNumPy()))


def test_ids_of_another_tokenizer_are_refused():
    other = replace(
        verses(), tokenizer=TrainingText.from_text(VERSE * 40, vocab_size=270).tokenizer
    )
    with pytest.raises(ValueError, match="another tokenizer"):
        train(small(), other, rng=np.random.default_rng(0))


@pytest.mark.parametrize("language", ["english", "korean"])
def test_the_stories_keep_their_held_out_one(language):
    data = TrainingText.stories(language)
    assert data.tokenizer.decode(data.held_out[:-1]) == load_held_out(language)
    assert (data.ids == data.tokenizer.special_tokens["<|endoftext|>"]).sum() == 28


@pytest.mark.parametrize(("size", "held_out"), [(1000, 100), (30_000, 2000)])
def test_a_text_is_cut_in_two_and_nothing_is_lost(size, held_out):
    text = load_corpus("english")[:size]
    data = TrainingText.from_text(text, vocab_size=300)
    assert data.tokenizer.decode(data.ids[:-1]) == text[:-held_out]
    assert data.tokenizer.decode(data.held_out[:-1]) == text[-held_out:]


@pytest.mark.parametrize("size", [0, 999, 5_000_001])
def test_a_text_of_the_wrong_size_is_refused(size):
    with pytest.raises(ValueError, match=f"1,000 to 5,000,000 characters, not {size:,}"):
        TrainingText.from_text("a" * size)


def test_each_band_scores_every_token_once():
    model, ids = scrambled("rope"), [1, 2, 3, 4, 5, 6, 7]  # the seventh makes no whole band
    windows = [[1, 2, 3, 4, 5], [3, 4, 5, 6, 1], [5, 6, 1, 2, 3]]
    losses = np.array([token_losses(model, window) for window in windows])
    expected = [losses[:, :2].mean(), losses[:, 2:].mean()]
    assert_allclose(loss_by_position(model, ids, length=4, band=2), expected, rtol=1e-5)


def test_a_race_changes_only_the_scheme():
    schemes, reports = {"a": "none", "b": PositionScheme()}, []
    results = list(
        race(verses(), schemes, seeds=[3, 4], steps=2, progress=lambda *n: reports.append(n))
    )
    assert [result[:2] for result in results] == [("a", 3), ("b", 3), ("a", 4), ("b", 4)]
    assert results[0].losses.tolist() == results[1].losses.tolist() != results[2].losses.tolist()
    assert reports[-1] == (8, 8)
    halves = results[0]._replace(losses=np.log([9, 2, 8, 1, 1, 1, 1, 1]))
    assert halves.perplexity(16, 48) == pytest.approx(4)
    with pytest.raises(ValueError, match="start and stop"):
        halves.perplexity(0, 20)


@pytest.mark.parametrize(
    "arguments",
    [{"schemes": "rope"}, {"schemes": ["rope", "?"]}, {"seeds": 3}, {"seeds": []}, {"progress": 1}],
)
def test_a_bad_race_is_refused_before_any_run(arguments):
    with pytest.raises(ValueError, match="must be"):
        race(verses(), **arguments)


def test_a_model_is_scored_at_the_longest_length_that_it_was_trained_on():
    def trained(model, length):
        rng = np.random.default_rng(0)
        return list(train(model, verses(), rng=rng, steps=1, length=length, batch_size=2))[-1].model

    ids, model = verses().ids[:40], trained(small("sinusoidal"), 8)
    assert small().trained_length is None
    assert [trained(model, n).trained_length for n in (4, 12)] == [8, 12]
    at_eight = perplexity(model, ids, max_length=8)
    assert at_eight != perplexity(model, ids, max_length=128)
    for same in (model, model.replace(context_length=200), RememberingModel(model)):
        assert perplexity(same, ids) == at_eight
    assert perplexity(model.replace(context_length=4), ids) == perplexity(model, ids, max_length=4)
    assert bits_per_character(model, VERSE * 3) == bits_per_character(
        model, VERSE * 3, max_length=8
    )
