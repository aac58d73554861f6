"""What the prose of lesson 09 says."""

import numpy as np

from lessons_lib.attention import causal_mask
from lessons_lib.sampling import softmax
from tests.notebooks.claiming import after
from tests.notebooks.claims.wording import hundredths, listed, spelled, vector


@after("mix")
def one_query_by_hand(words, query, keys, values, scores, weights, output, prose):
    assert f"The query of *ate* is `{vector(query)}`" in prose["by-hand"]
    for word, key, value in zip(words, keys, values):
        assert f"| {word} | `{vector(key)}` | `{vector(value)}` |" in prose["by-hand"]
    assert f"tokens give {listed(keys @ query, ', ')}." in prose["by-hand"]
    assert f"**scores**: {listed(scores, ', ')}." in prose["by-hand"]
    assert f"weights**: {listed(hundredths(weights), ', ')}." in prose["share"]
    assert f"= `{vector(hundredths(output))}`" in prose["share"]
    assert f"about `{vector(output)}`" in prose["full-stop-notice"]


@after("head")
def the_head_gives_the_example(q, k, v, query, keys, values, prose):
    assert np.array_equal(k, keys)
    assert np.array_equal(v, values)
    assert np.array_equal(q[1], query)
    assert f"has its query `{vector(q[1])}`" in prose["all-queries"]


@after("root")
def the_division_keeps_the_weights_spread(plain, divided, products, prose):
    assert plain[-1] > 0.9
    assert max(divided) < 0.4
    assert f"{spelled(products[0].shape[1])} random keys each" in prose["why-root"]


@after("masked")
def the_mask_hides_the_future(masked, prose):
    said = f"scores {listed(masked[1, :2])}, and its weights become "
    assert said + listed(hundredths(softmax(masked)[1, :2])) in prose["mask"]


@after("head-object")
def the_library_agrees(head, x, output):
    assert np.allclose(head(x, causal=False)[1], output)
    assert head(x)[1, 0] > head(x)[1, 1] == 0


@after("cache-widget")
def a_triangle_or_a_row(prose):
    triangle, row = (np.isfinite(causal_mask(n, 8)).sum() for n in (8, 1))
    assert f"= {triangle} scores" in prose["cache-answer"]
    assert f"the last row, {row} scores" in prose["cache-answer"]


@after("cache-equal")
def the_cache_changes_nothing(one_by_one, head, x, cache, prose):
    assert np.allclose(np.concatenate(one_by_one), head(x))
    assert f"one query and {spelled(len(cache))} keys" in prose["real-size"]


@after("timing")
def nor_at_real_size(afresh, cached):
    assert np.allclose(afresh, cached)


@after("maps", downloads=True)
def three_heads_have_three_habits(model, noted, maps, ids, prose):
    assert "{} blocks of {} heads".format(*np.shape(noted)) in prose["real-heads"]
    assert f"heads are {model.embeddings.shape[1] // model.n_heads} numbers" in prose["real-size"]
    left, middle, right = maps.values()
    assert ((left * np.equal.outer(ids, ids)).sum(axis=1) > 0.5).all()
    assert middle[:, 0].mean() > 0.85
    assert (np.diagonal(right, -1)[1:] > 0.9).all()


@after("maps", downloads=True)
def the_tuned_twin_gives_the_outputs_of_the_listing(model, attend, ids, prose):
    assert "a tuned twin of them, which gives the same outputs" in prose["source"]
    assert np.allclose(model.replace(attend=attend).logits(ids), model.logits(ids), atol=1e-2)


@after("swap")
def outputs_move_with_their_words(first, second, order, swapped, gpt2):
    assert " ".join(swapped) == "the dog ate Tom"
    assert np.allclose(second, first[order])
    assert gpt2.encode("Tom") != gpt2.encode(" Tom")


@after("full-stop")
def the_full_stop_sees_a_bag(after_first, after_second):
    assert np.allclose(after_first, after_second)
