"""Each row of `generate_many` is what `generate` writes from that row's seed."""

import re
from collections import Counter

import numpy as np
import pytest

from lessons_lib.constraints import Constraint
from lessons_lib.generation import _rows, generate, generate_many
from lessons_lib.models import load_model
from lessons_lib.models.ngram import NGramModel
from lessons_lib.models.pretrained import CachedRun
from lessons_lib.models.remembering import RememberingModel
from tests.models.checkpoints import CONTEXT, write_model
from tests.test_generation import Counting

pytestmark = pytest.mark.filterwarnings("error")

PROMPT = list(b"abra")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    gpt2, llama = (
        load_model(write_model(tmp_path_factory.mktemp(k), k)) for k in ("gpt2", "llama")
    )
    return {
        "gpt2": gpt2,
        "llama": llama,
        "replaced attend": llama.replace(attend=lambda q, k, v: v[:, -q.shape[1] :]),
        "replaced embed": gpt2.replace(embed=lambda ids: gpt2.embeddings[ids[::-1]]),
        "remembering": RememberingModel(llama),
        "ngram": NGramModel(llama.tokenizer, ["abracadabra"], backoff=3),
    }


@pytest.fixture(
    params=["gpt2", "llama", "replaced attend", "replaced embed", "remembering", "ngram"]
)
def model(request, models):
    return models[request.param]


def many(model, n, **settings):
    return generate_many(model, PROMPT, n, rng=np.random.default_rng(0), **settings)


def one_by_one(model, n, **settings):
    rngs = map(np.random.default_rng, np.random.default_rng(0).integers(2**63, size=n))
    return [list(generate(model, PROMPT, rng=rng, **settings)) for rng in rngs]


def test_rows_are_generates_and_stop_on_their_own(model, monkeypatch):
    monkeypatch.setattr(_rows, "MAX_ROWS", 6)
    settings = {"max_new_tokens": 7, "end_id": range(0, 256, 5), "repetition_penalty": 1.5}
    settings |= {"temperature": 2, "top_k": 90, "top_p": 0.95, "min_p": 0.001}
    rows = many(model, 13, **settings)
    assert rows == one_by_one(model, 13, **settings)
    assert len(set(map(len, rows))) > 2


def test_each_row_follows_the_constraint(model):
    constraint = Constraint(model.tokenizer, pattern := "[a-f]{1,3}[0-9]", end_id=256)
    rows = many(model, 5, max_new_tokens=9, temperature=3, constraint=constraint)
    assert rows == one_by_one(model, 5, max_new_tokens=9, temperature=3, constraint=constraint)
    assert all(re.fullmatch(pattern, model.tokenizer.decode(row[:-1])) for row in rows)


def test_a_sampler_may_write_on_its_logits(model):
    def second_best(logits, ids):
        logits[logits.argmax()] = -np.inf
        return logits.argmax()

    settings = {"max_new_tokens": 3, "sampler": second_best}
    assert many(model, 3, **settings) == one_by_one(model, 3, **settings)


def test_rows_are_independent_draws_from_the_softmax():
    rows = generate_many(Counting(), [4], 1000, max_new_tokens=1, rng=np.random.default_rng(0))
    counts, weights = Counter(first for (first,) in rows), np.exp([5, 4, 3, 2, 1])
    shares = [counts[token_id] / 1000 for token_id in range(5)]
    assert shares == pytest.approx(weights / weights.sum(), abs=0.04)


@pytest.mark.parametrize("name", ["gpt2", "llama", "replaced attend"])
def test_the_prompt_is_read_once(models, name, monkeypatch):
    fed, feed = [], CachedRun.feed
    monkeypatch.setattr(CachedRun, "feed", lambda run, ids: fed.append(ids) or feed(run, ids))
    many(models[name], 40, max_new_tokens=2)
    assert fed.count(PROMPT) == 1


def test_a_full_context_stops_every_row_with_one_warning(models):
    with pytest.warns(UserWarning, match="stopped after 3 of") as caught:
        rows = generate_many(models["gpt2"], [1] * (CONTEXT - 2), 4, max_new_tokens=9)
    assert ([len(row) for row in rows], len(caught)) == ([3] * 4, 1)
    assert caught[0].filename == __file__


def test_nothing_asked_for_runs_nothing():
    model = Counting()
    assert generate_many(model, [0], 0, max_new_tokens=5) == []
    assert generate_many(model, [0], 2, max_new_tokens=0) == [[], []]
    assert model.fed == []


@pytest.mark.parametrize("n", [-1, 2.0, "2", None, True])
def test_a_bad_number_of_rows_is_refused(n):
    with pytest.raises(ValueError, match=r"^n must"):
        generate_many(Counting(), [0], n, max_new_tokens=1)
