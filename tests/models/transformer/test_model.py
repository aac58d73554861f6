from dataclasses import dataclass

import numpy as np
import pytest
from autograd import grad
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lessons_lib.generation import generate
from lessons_lib.models.transformer import SCHEMES, Rotary
from lessons_lib.models.transformer.plain import batch_loss
from lessons_lib.positions import T5, Absolute, ALiBi, PositionScheme, RoPE, Shaw, rope, sinusoidal
from lessons_lib.widgets import next_token_widget
from tests.models.transformer.samples import scrambled, small

IDS = [5, 200, 17, 5, 279, 40]
OF_THE_LESSONS = [
    RoPE("interleaved", 100),
    ALiBi(0.5),
    T5(np.arange(8.0)),
    Shaw(np.eye(5, 8)),
    Absolute(sinusoidal(128, 16)),
]


@dataclass
class Gives(PositionScheme):
    shape: tuple

    def bias(self, q, offsets):
        return np.zeros(self.shape)


@pytest.mark.parametrize("position", SCHEMES)
@settings(max_examples=10, deadline=None, derandomize=True)
@given(ids=st.lists(st.integers(0, 279), min_size=2, max_size=40), data=st.data())
def test_no_token_sees_a_later_one(position, ids, data):
    model, cut = scrambled(position, layers=2), data.draw(st.integers(1, len(ids) - 1))
    whole, run = model.logits(ids), model.start()
    assert_allclose(run.feed(ids[:cut]), whole[cut - 1], atol=1e-4)
    assert_allclose(run.feed(ids[cut:]), whole[-1], atol=1e-4)


@pytest.mark.parametrize("position", [*SCHEMES, *OF_THE_LESSONS], ids=lambda p: str(p)[:10])
def test_only_a_model_without_positions_ignores_the_order(position):
    model = scrambled(position)
    same = np.allclose(model.logits([1, 2, 3, 4])[-1], model.logits([3, 1, 2, 4])[-1], atol=1e-4)
    assert same == (position == "none")


@pytest.mark.parametrize("position", [*SCHEMES, *OF_THE_LESSONS], ids=lambda p: str(p)[:10])
def test_every_slope_is_float32_and_agrees_with_a_nudge(position):
    model, ids = scrambled(position), np.array([IDS])
    rest = ids[:, :-1], ids[:, 1:], model.design
    precise = {name: values.astype(np.float64) for name, values in model.weights.items()}
    for name, slope in grad(batch_loss)(model.weights, *rest).items():
        assert slope.dtype == np.float32
        nudge = 1e-6 * np.random.default_rng(0).standard_normal(slope.shape)
        up, down = (
            batch_loss({**precise, name: precise[name] + d}, *rest) for d in (nudge, -nudge)
        )
        assert (slope * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-3, abs=1e-11)


@pytest.mark.parametrize("layout", ["half", "interleaved"])
def test_rotary_turns_as_lesson_12_does(layout):
    x, positions = np.random.default_rng(0).normal(size=(2, 3, 5, 4)), np.arange(5)
    turned = Rotary(np.array([1, 0.01]), 2.0, layout).turn(x, positions)
    assert_allclose(turned, 2 * rope(x, positions, layout=layout))


def test_one_seed_gives_every_scheme_the_same_weights():
    first, second = small("none").weights, small("learned").weights
    assert set(second) - set(first) == {"positions"}
    assert all((first[name] == second[name]).all() for name in first)


def test_a_copy_with_still_pairs_has_no_positions():
    still = scrambled("rope").replace(position=Rotary(np.zeros(4)), context_length=200)
    assert_allclose(still.logits(IDS), scrambled("none").logits(IDS), atol=1e-5)
    assert still.logits([0] * 200).shape == (200, 280)


def test_attention_is_causal_and_sums_to_one():
    shares = scrambled("alibi", layers=3).attention(IDS)
    assert shares.shape == (3, 2, 6, 6)
    assert_allclose(shares.sum(axis=-1), 1, atol=1e-5)
    assert not np.triu(shares, 1).any()


def test_it_is_a_language_model():
    model = scrambled("rope")
    assert (
        next(generate(model, IDS, max_new_tokens=1, temperature=0))
        == model.logits(IDS)[-1].argmax()
    )
    assert next_token_widget(model, "봄비").error is None
    with pytest.raises(ValueError, match="context_length of 128"):
        model.logits([0] * 129)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"position": "RoPE"}, "position must be one of 'none'"),
        ({"position": PositionScheme}, r"or a PositionScheme\(\)"),
        ({"position": Gives((7,))}, r"position.bias must give the shape \(2, 2, 3, 3\)"),
        ({"position": type("Mine", (PositionScheme,), {"bias": lambda *_: None})()}, "`return`"),
        ({"position": type("Mine", (PositionScheme,), {"bais": lambda *_: 0})()}, "none of the"),
        ({"position": Rotary(np.ones(3))}, "speeds must hold 4 numbers"),
        ({"position": Absolute(sinusoidal(32, 16))}, r"must have the shape \(128, 16\)"),
        ({"heads": 3}, "heads must divide dim"),
        ({"heads": 16}, "must be even"),
        ({"dim": 0}, "dim must be a whole number"),
        ({"dim": 10**6}, "too many"),
        ({"layers": 10**9}, "too many"),
        ({"context_length": 10**9}, "at most 2,048"),
    ],
)
def test_bad_settings_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        small(**arguments)


@pytest.mark.parametrize(("old", "new"), [("rope", "t5"), ("learned", "none")])
def test_a_scheme_cannot_be_swapped_for_one_with_other_weights(old, new):
    with pytest.raises(ValueError, match="'positions'"):
        small(old).replace(position=new)
