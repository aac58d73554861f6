"""The GPT-2 that lesson 13 shows on one page equals the library's."""

import ast
import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose
from safetensors.numpy import load_file

from lessons_lib.generation import generate
from lessons_lib.models import gpt2_plain, load_model
from tests.models.checkpoints import CONTEXT, VOCAB, random_weights, write_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return load_model(write_model(tmp_path_factory.mktemp("gpt2"), "gpt2"))


@pytest.mark.parametrize("n", [1, 2, 17, CONTEXT])
def test_its_logits_are_the_librarys(model, n):
    ids = np.random.default_rng(n).integers(VOCAB, size=n).tolist()
    for weights in (random_weights("gpt2"), model.weights):
        logits = gpt2_plain.next_logits(ids, weights, model.n_heads)
        assert logits.dtype == np.float32
        assert_allclose(logits, model.logits(ids)[-1], atol=1e-4)


def test_it_writes_what_the_library_writes(model):
    prompt, weights = [5, 200, 17], {f"transformer.{k}": w for k, w in model.weights.items()}
    for choose in (np.argmax, np.argmin):
        wanted = generate(model, prompt, max_new_tokens=9, sampler=lambda x, _, f=choose: f(x))
        assert gpt2_plain.generate(prompt, weights, model.n_heads, 9, choose) == list(wanted)


def test_it_is_one_page_that_needs_only_numpy():
    source = inspect.getsource(gpt2_plain)
    nodes = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    imported = {getattr(node, "module", node.names[0].name) for node in nodes}
    assert imported <= {"numpy", "numpy.typing", "typing", "collections.abc"}
    assert len(source.splitlines()) <= 100


@pytest.mark.extended
def test_it_runs_distilgpt2s_file_as_it_comes(hub_file):
    weights = load_file(hub_file("distilbert/distilgpt2", "model.safetensors"))
    model = load_model("distilbert/distilgpt2")
    prompt = model.tokenizer.encode("Once upon a time")
    wanted = list(generate(model, prompt, max_new_tokens=8, temperature=0))
    assert gpt2_plain.generate(prompt, weights, 12, 8) == wanted
