"""The tuned decoders, which a run calls, equal the `forward` methods that lesson 13 shows."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lessons_lib.attention.cache import Cache
from lessons_lib.models import load_model
from lessons_lib.models._fast import attention
from tests.models.checkpoints import CONTEXT, DIM, VOCAB, random_weights, write_model

pytestmark = pytest.mark.filterwarnings("error")

YARN = {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 40}
MIX_BIASES = {f"model.layers.{i}.self_attn.o_proj.bias": np.ones(DIM, np.float32) for i in (0, 1)}
MODELS = {
    "gpt2": ("gpt2", None, {"layer_norm_epsilon": 0.1}),
    "llama": ("llama", None, {}),
    "qwen2": ("qwen2", None, {}),
    "qwen3": ("qwen3", None, {}),
    "yarn": ("qwen3", None, {"rope_scaling": YARN}),
    "every bias": ("llama", random_weights("qwen2") | MIX_BIASES, {"attention_bias": True}),
}


@pytest.fixture(scope="module", params=MODELS)
def model(request, tmp_path_factory):
    kind, weights, config = MODELS[request.param]
    return load_model(write_model(tmp_path_factory.mktemp("model"), kind, weights, **config))


def plain_logits(model, ids):
    caches = [Cache() for _ in model.blocks]
    return model.forward(np.array(ids), np.arange(len(ids)), caches) @ model.head


@settings(max_examples=15)
@given(cuts=st.sets(st.integers(1, CONTEXT), min_size=1, max_size=4), seed=st.integers(0, 2**32))
@example(cuts={CONTEXT}, seed=0)
@example(cuts={1, 2, attention.QUERIES + 3, 2 * attention.QUERIES + 3}, seed=0)
def test_tuned_equals_plain_however_the_text_is_fed(model, cuts, seed):
    ids = np.random.default_rng(seed).integers(VOCAB, size=max(cuts)).tolist()
    plain, run, ends = plain_logits(model, ids), model.start(), sorted(cuts)
    assert_allclose(model.logits(ids), plain, atol=2e-4)
    for start, end in zip([0, *ends], ends):
        assert_allclose(run.feed(ids[start:end]), plain[end - 1], atol=2e-4)


def test_a_prompt_read_in_parts_gives_the_last_row(model, monkeypatch):
    monkeypatch.setattr("lessons_lib.models.pretrained.MAX_QUERIES", 3)
    ids = list(range(8))
    assert_allclose(model.start().feed(ids), plain_logits(model, ids)[-1], atol=2e-4)
    for n in range(1, 10):
        assert_allclose(model.last_logits(ids, n), plain_logits(model, ids)[-n:], atol=2e-4)


def test_branches_equal_plain_as_rows_drop_out(model):
    run, rng, texts = model.start(), np.random.default_rng(0), [[5, 200, 17]] * 7
    run.feed(texts[0])
    branched = run.branch()
    for rows in [range(7), range(7), [0, 2, 3, 5, 6], [0, 1, 2, 3], [1, 3], [0, 1], [1], [0]]:
        ids = rng.integers(VOCAB, size=len(rows)).tolist()
        texts = [[*texts[row], token_id] for row, token_id in zip(rows, ids)]
        wanted = [plain_logits(model, text)[-1] for text in texts]
        assert_allclose(branched.feed(ids, list(rows)), wanted, atol=2e-4)
    assert_allclose(run.feed([9]), plain_logits(model, [5, 200, 17, 9])[-1], atol=2e-4)


@pytest.mark.parametrize("kind", ["llama", "gpt2"])
@pytest.mark.parametrize("scale", [20, 50, 300])
def test_huge_scores_and_gates_do_not_overflow(kind, scale, tmp_path):
    weights = random_weights(kind)
    for name, weight in weights.items():
        if "q_proj" in name or "gate_proj" in name or "c_fc" in name:
            weight *= scale
        if "c_attn" in name:
            weight[..., :DIM] *= scale
    model, ids = load_model(write_model(tmp_path, kind, weights)), list(range(20))
    assert_allclose(model.logits(ids), plain_logits(model, ids), atol=1e-3, equal_nan=False)
    run = model.start()
    assert_allclose([run.feed([i]) for i in ids], plain_logits(model, ids), atol=1e-3)


def test_a_replaced_embed_keeps_the_array_that_it_gave(model):
    vectors = np.ones((3, DIM), np.float32)
    model.replace(embed=lambda ids: vectors).logits([1, 2, 3])
    assert (vectors == 1).all()


def test_a_subclass_runs_its_own_forward(model):
    class Doubled(type(model)):
        def forward(self, ids, positions, caches):
            return 2 * super().forward(ids, positions, caches)

    assert_allclose(Doubled(**vars(model)).logits([1, 2]), 2 * model.logits([1, 2]), atol=2e-4)
