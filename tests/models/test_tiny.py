import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessons_lib.embeddings import cosine_similarity, project_2d, unit_length
from lessons_lib.generation import generate
from lessons_lib.models.story_words import CAST, PARTICLE_PATTERN, word_id
from lessons_lib.models.tiny import (
    TinyModel,
    Weights,
    gradient_step,
    predict,
    train,
)
from lessons_lib.scoring import loss, perplexity
from lessons_lib.text import load_held_out, load_stories
from lessons_lib.tokenization import BPETokenizer, train_bpe
from lessons_lib.windows import TokenWindows

END = "<|endoftext|>"
BYTES = BPETokenizer.from_merges([], special_tokens=[END])
WINDOWS = TokenWindows(BYTES.encode("abcd" * 10), 4, 1)


def rng(seed=0):
    return np.random.default_rng(seed)


def untrained():
    return TinyModel.untrained(BYTES, rng=rng(), dim=8)


def random_weights(memory):
    return Weights(*(rng(i).normal(size=s) for i, s in enumerate([(5, 3), (memory, 3, 3), 5])))


def test_a_prediction_worked_by_hand():
    weights = Weights(
        table=np.array([[1.0, 0.0], [0.0, 2.0]]),
        mix=np.array([np.eye(2), [[0.0, 3.0], [0.0, 0.0]]]),
        bias=np.array([0.5, 0.0]),
    )
    guess, logits = predict(weights, np.array([0, 1]))
    assert guess.tolist() == [[1, 0], [0, 5]]
    assert logits.tolist() == [[1.5, 0], [0.5, 10]]


@pytest.mark.parametrize(("memory", "length"), [(1, 4), (3, 6), (4, 2)])
def test_the_gradient_matches_finite_differences(memory, length):
    weights = random_weights(memory)
    inputs, targets = rng().integers(5, size=(2, 3, length))  # with repeated ids
    _, moved = gradient_step(weights, inputs, targets, learning_rate=1, decay=0)
    for values, after in zip(weights, moved):
        slopes = values - after
        for at in np.ndindex(values.shape):
            centre, ends = values[at], []
            for nudge in (1e-6, -1e-6):
                values[at] = centre + nudge
                ends.append(gradient_step(weights, inputs, targets, 1, 0)[0])
            values[at] = centre
            assert slopes[at] == pytest.approx((ends[0] - ends[1]) / 2e-6, abs=1e-6)


@pytest.mark.extended
def test_a_step_equals_pytorchs_sgd(torch):
    weights = random_weights(memory=2)
    inputs, targets = rng().integers(5, size=(2, 3, 6))
    table, mix, bias = theirs = [torch.tensor(w, requires_grad=True) for w in weights]
    vectors = torch.nn.functional.embedding(torch.tensor(inputs), table)
    before = torch.nn.functional.pad(vectors, (0, 0, 1, 0))[:, :-1]
    logits = (vectors @ mix[0] + before @ mix[1]) @ table.T + bias
    torch.nn.functional.cross_entropy(logits.transpose(1, 2), torch.tensor(targets)).backward()
    torch.optim.SGD(theirs, lr=0.5, weight_decay=0.1).step()
    for ours, expected in zip(gradient_step(weights, inputs, targets, 0.5, 0.1)[1], theirs):
        assert np.allclose(ours, expected.detach().numpy())


@given(st.lists(st.lists(st.integers(0, 256), min_size=1, max_size=5), min_size=1, max_size=4))
def test_feeding_in_pieces_equals_reading_the_whole(pieces):
    model = untrained()
    whole = model.logits([i for piece in pieces for i in piece])
    run, read = model.start(), 0
    for piece in pieces:
        read += len(piece)
        assert np.allclose(run.feed(piece), whole[read - 1], atol=1e-6)


def test_it_learns_a_cycle_and_writes_it():
    *_, last = train(untrained(), WINDOWS, rng=rng(), steps=100, learning_rate=0.3)
    written = generate(last.model, BYTES.encode("ab"), max_new_tokens=6, temperature=0)
    assert BYTES.decode(written) == "cdabcd"
    assert last.model.end_id == 256


def test_snapshots_begin_untrained_end_at_the_last_step_and_stay_as_they_were():
    model = untrained()
    history = list(train(model, WINDOWS, rng=rng(), steps=25, every=10, learning_rate=0.1))
    assert [snapshot.step for snapshot in history] == [0, 10, 20, 25]
    assert history[0].loss == pytest.approx(math.log(257), abs=0.1)
    assert np.array_equal(history[0].model.embeddings, untrained().embeddings)
    losses = [loss(snapshot.model, WINDOWS.token_ids) for snapshot in history]
    assert np.all(np.diff(losses) < 0)


def test_the_seed_decides_the_run():
    first, again, other = (
        list(train(untrained(), WINDOWS, rng=rng(seed), steps=3))[-1].loss for seed in (0, 0, 1)
    )
    assert first == again != other


@pytest.mark.filterwarnings("error")
def test_overshooting_is_an_error_that_names_the_cure():
    with pytest.raises(ValueError, match="learning_rate must be lower than 100"):
        list(train(untrained(), WINDOWS, rng=rng(), learning_rate=100))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TinyModel.untrained(BPETokenizer.from_merges([]), rng=rng()), "special token"),
        (lambda: TinyModel.untrained(BYTES, rng=0), "rng"),
        (lambda: TinyModel.untrained(BYTES, rng=rng(), dim=0), "dim"),
        (lambda: TinyModel.untrained(BYTES, rng=rng(), memory=0), "memory"),
        (lambda: untrained().logits([-1]), "ids.* -1"),
        (lambda: untrained().start().feed([]), "at least one id"),
        (lambda: train("ngram", WINDOWS, rng=rng()), "model"),
        (lambda: train(untrained(), [1, 2, 3], rng=rng()), "windows"),
        (lambda: train(untrained(), TokenWindows([0, 257], 1, 1), rng=rng()), "windows.* 257"),
        (lambda: train(untrained(), WINDOWS, rng=None), "rng"),
        *[
            (lambda name=name: train(untrained(), WINDOWS, rng=rng(), **{name: -1}), name)
            for name in ("steps", "every", "batch_size", "learning_rate", "decay")
        ],
    ],
)
def test_bad_arguments_are_named_at_the_call(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@cache
def prepared(language):
    """Lesson 08's tokenizer and windows."""
    stories = load_stories(language)
    tokenizer = train_bpe(stories, 1000, special_tokens=[END], pattern=PARTICLE_PATTERN)
    ids = tokenizer.encode(END.join(stories), allow_special=True)
    return tokenizer, TokenWindows(ids, 16, 8)


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((language, seed), id=f"{language}-{seed}", marks=pytest.mark.extended)
        for language in CAST
        for seed in range(1, 6)
    ],
)
def trained(request):
    language, seed = request.param
    tokenizer, windows = prepared(language)
    generator = rng(seed)
    *_, last = train(TinyModel.untrained(tokenizer, rng=generator), windows, rng=generator)
    return language, last.model


def cast_vectors(language, model):
    words = [word for group in CAST[language].values() for word in group]
    return model.embeddings[[word_id(model.tokenizer, word) for word in words]]


def test_it_beats_a_unigram_model_on_the_held_out_story(trained):
    language, model = trained
    ids = model.tokenizer.encode(load_held_out(language))
    counts = np.bincount(prepared(language)[1].token_ids, minlength=1000) + 0.1
    unigram = np.exp(-np.log(counts[ids[1:]] / counts.sum()).mean())
    assert perplexity(model, ids) < unigram / 3


def test_fruits_are_nearer_to_each_other_than_to_animals(trained):
    fruits, animals, _ = np.split(cast_vectors(*trained), 3)
    within = cosine_similarity(fruits[:, None], fruits)[np.triu_indices(6, k=1)]
    assert within.mean() > cosine_similarity(fruits[:, None], animals).mean() + 0.15


def test_the_map_shows_it(trained):
    points = project_2d(unit_length(cast_vectors(*trained))).reshape(3, 6, 2)
    to_centres = np.linalg.norm(points[:, :, None] - points.mean(axis=1), axis=-1)
    assert to_centres.argmin(axis=-1)[:2].tolist() == [[0] * 6, [1] * 6]
