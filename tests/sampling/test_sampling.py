import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib.sampling import next_token_probs, penalise_repeats, sample, softmax
from lessons_lib.sampling.plain import draw

pytestmark = pytest.mark.filterwarnings("error")

FRUIT = np.log([0.4, 0.3, 0.2, 0.1])


def kept(logits, **filters):
    return np.flatnonzero(next_token_probs(logits, **filters)).tolist()


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [0.4, 0.3, 0.2, 0.1]),
        ({"temperature": 0.5}, [0.5333, 0.3, 0.1333, 0.0333]),
        ({"temperature": 2}, [0.3254, 0.2818, 0.2301, 0.1627]),
        ({"temperature": 0}, [1, 0, 0, 0]),
        ({"top_k": 2}, [0.5714, 0.4286, 0, 0]),
        ({"top_k": 3}, [4 / 9, 3 / 9, 2 / 9, 0]),
        ({"top_k": 4}, [0.4, 0.3, 0.2, 0.1]),
        ({"top_k": 10**30}, [0.4, 0.3, 0.2, 0.1]),
        ({"top_p": 0.7}, [4 / 7, 3 / 7, 0, 0]),
        ({"top_p": 0.9}, [4 / 9, 3 / 9, 2 / 9, 0]),
        ({"top_p": 1e-9}, [1, 0, 0, 0]),
        ({"min_p": 0.5}, [4 / 9, 3 / 9, 2 / 9, 0]),
        ({"min_p": 0}, [0.4, 0.3, 0.2, 0.1]),
        ({"min_p": 1}, [1, 0, 0, 0]),
    ],
)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_four_fruits(filters, expected, dtype):
    assert next_token_probs(FRUIT.astype(dtype), **filters) == pytest.approx(expected, abs=5e-5)


def test_among_equals_the_lower_id_wins():
    assert kept([4, 4, 4, 0], top_k=2) == [0, 1]
    assert kept([0, 4, 4, 4], top_p=0.5) == [1, 2]
    assert kept([0, 4, 4, 4], temperature=0) == [1]


def test_top_p_on_an_exact_boundary():
    logits = np.log([0.5, 0.25, 0.125, 0.125])
    assert kept(logits, top_p=0.75) == [0, 1]
    assert kept(logits, top_p=1) == [0, 1, 2, 3]


def test_top_p_of_one_keeps_even_what_rounding_would_lose():
    assert kept([0, -100], top_p=1) == [0, 1]


def test_each_filter_sees_what_the_one_before_left():
    assert kept(np.log([0.8, 0.15, 0.05]), temperature=2, min_p=0.2) == [0, 1, 2]
    assert kept(FRUIT, top_k=2, top_p=0.5) == [0]  # 4/7 reaches a half, 0.4 would not
    assert kept(FRUIT, top_p=0.5, min_p=0.7) == [0, 1]  # the other way round would keep one


def test_temperature_zero_is_greedy():
    rng = np.random.default_rng(0)
    assert {sample([1, 3, 2], rng=rng, temperature=0) for _ in range(50)} == {1}


def test_extreme_values_do_not_overflow():
    assert next_token_probs([1e308, -1e308, 1e308]).tolist() == [0.5, 0, 0.5]
    assert next_token_probs([1, 3, 2], temperature=1e-320).tolist() == [0, 1, 0]
    assert next_token_probs([1, -np.inf, 2], temperature=1e300, top_k=3).tolist() == [0.5, 0, 0.5]


def test_draws_follow_the_probabilities():
    rng = np.random.default_rng(0)
    draws = [sample(FRUIT, rng=rng, top_k=3) for _ in range(4000)]
    assert {type(token_id) for token_id in draws} == {int}
    assert np.bincount(draws) / 4000 == pytest.approx([4 / 9, 3 / 9, 2 / 9], abs=0.025)


@pytest.mark.parametrize(("dart", "expected"), [(0.0, 1), (np.nextafter(1, 0), 10)])
def test_a_dart_at_either_end_of_the_line_hits_a_possible_token(dart, expected):
    class Loaded:
        def random(self):
            return dart

    assert draw(np.array([0] + [0.1] * 10 + [0]), Loaded()) == expected


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=20), st.floats(0.01, 0.99))
def test_top_p_keeps_the_fewest_tokens_that_reach_p(logits, p):
    before = np.exp(logits) / np.exp(logits).sum()
    masses = before[kept(logits, top_p=p)]
    assert masses.sum() - masses.min() < p - 1e-7 <= masses.sum()
    assert next_token_probs(logits, top_p=p).sum() == pytest.approx(1)


def test_softmax_works_along_the_last_axis_and_keeps_float32():
    probs = softmax(np.log([[1, 3], [5, 5]], dtype=np.float32) + np.float32(90))
    assert probs.dtype == np.float32
    np.testing.assert_allclose(probs, [[0.25, 0.75], [0.5, 0.5]], atol=1e-5)


def test_the_penalty_leaves_its_input_alone():
    logits = np.array([4.0, -1.0, -np.inf, 3.0])
    assert penalise_repeats(logits, [0, 0, 1, 2], 2).tolist() == [2, -2, -np.inf, 3]
    assert penalise_repeats(logits, [], 2).tolist() == [4, -1, -np.inf, 3]


@pytest.mark.parametrize(
    "logits",
    [
        [0, np.nan],
        [np.inf, np.nan],
        [0, np.inf],
        [-np.inf] * 2,
        [],
        [[1, 2]],
        3,
        "12",
        ["1"],
        None,
        [1j],
        [[1], [1, 2]],
        {"사과": 0.4},
    ],
    ids=repr,
)
def test_bad_logits_are_refused_by_name(logits):
    with pytest.raises(ValueError, match=r"^logits must"):
        next_token_probs(logits)
    with pytest.raises(ValueError, match=r"^logits must"):
        sample(logits, rng=np.random.default_rng(0), temperature=0)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("temperature", [-0.1, np.nan, np.inf, None, "1"]),
        ("top_k", [0, -1, 2.5, True, "2"]),
        ("top_p", [0, -0.1, 1.01, 90, np.nan]),
        ("min_p", [-0.1, 1.01, np.nan]),
    ],
)
def test_bad_settings_are_refused_by_name(name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must"):
            next_token_probs(FRUIT, **{name: value})
        with pytest.raises(ValueError, match=f"^{name} must"):
            sample(FRUIT, rng=np.random.default_rng(0), **{"temperature": 0, name: value})


def test_a_percentage_gets_advice():
    with pytest.raises(ValueError, match=r"must be in \(0, 1\], not 90; for 90% pass 0\.9$"):
        next_token_probs(FRUIT, top_p=90)


@pytest.mark.parametrize("rng", [None, 0, np.random])
def test_rng_must_be_a_generator(rng):
    with pytest.raises(ValueError, match=r"^rng must"):
        sample(FRUIT, rng=rng)
