"""What the prose of lesson 14 says."""

from math import log, prod

import numpy as np

from lessons_lib.tokenization._fast import unigram_training
from lessons_lib.tokenization.unigram_plain import (
    all_cuts,
    best_cut,
    expected_counts,
    forward_sums,
    removal_costs,
)
from tests.notebooks.claiming import after


def chances(pieces):
    return {" ".join(cut): prod(map(pieces.get, cut)) for cut in all_cuts("바나나", pieces)}


def winner(lattice, pieces):
    return best_cut(lattice, {piece: log(p) for piece, p in pieces.items()})


@after("cuts")
def the_banana_has_four_cuts(pieces, prose):
    cuts, said = chances(pieces), prose["cuts-notice"]
    assert f"| Probability | {' | '.join(map(str, pieces.values()))} |" in prose["by-hand"]
    assert round(sum(pieces.values()), 9) == 1
    assert f"0.1 × 0.2 × 0.2 = {cuts['바 나 나']:.3g}," in prose["by-hand"]
    assert f"There are {len(cuts)} cuts, and `바나 | 나` wins with {max(cuts.values()):.3g}" in said
    assert f"all four, {sum(cuts.values()):.3g}." in said
    assert cuts["바나 나"] < sum(cuts.values()) / 2
    assert f"by {cuts['바나 나']:.3g} to {cuts['바나나']:.3g}" in prose["test"]
    for cut in "바나 나", "바 나 나":
        assert f"whose share is {cuts[cut] / sum(cuts.values()):.4f}" in prose["em"]


@after("too-many")
def cuts_multiply(pieces, prose):
    assert f"Already {len(all_cuts('나' * 20, pieces)):,}," in prose["lattice-intro"]


@after("source-viterbi")
def viterbi_by_hand(lattice, pieces, prose):
    assert sum(map(len, lattice)) == 6
    for end in 2, 3:
        cut = winner(lattice[: end + 1], pieces)
        assert f"| {prod(map(pieces.get, cut)):.3g}, by `{cut[-1]}` |" in prose["viterbi"]


@after("widget")
def the_sliders(lattice, pieces, prose):
    assert winner(lattice, pieces | {"바나나": 0.07}) == ["바나나"]
    assert winner(lattice, pieces | {"나": 0.16}) == ["바나나"]
    assert winner(lattice, pieces | {"나": 0.17}) == ["바나", "나"]
    assert f"has only {chances(pieces | {'나': 0.16})['바나 나']:.3g}." in prose["answer"]
    assert all(len(winner(lattice, pieces | {"나": n / 100})) < 3 for n in range(1, 101))


@after("source-counts")
def the_expected_counts(lattice, pieces, prose):
    counts, sums = expected_counts(lattice, pieces), forward_sums(lattice, pieces)
    assert f"or about {counts['나']:.2f}." in prose["em"]
    assert f"`바` gets {counts['바']:.4f}," in prose["em-step"]
    assert f"Of the {sums[3]:.3g} that" in prose["fallback-notice"]
    assert f"`나` brings {sums[2] * pieces['나']:.3g}," in prose["fallback-notice"]


@after("em-run")
def em_memorises(history, prose):
    assert min(history[0], key=history[0].get) == "바나나"
    assert history[3]["바나나"] < 0.98 < history[4]["바나나"]
    assert "after 4 steps it has over 98%" in prose["prune"]


@after("costs")
def the_whole_word_goes_first(pieces, prose):
    costs = removal_costs(pieces)
    assert f"0.3 × {log(0.3 / 0.02):.2f} = {costs['바나']:.2f}." in prose["prune"]
    assert min(costs.values()) == costs["바나나"] < 0
    assert (unigram_training.EM_STEPS, unigram_training.KEPT_EACH_ROUND) == (2, 0.9)
    assert "two steps of EM" in prose["training"]
    assert "cheapest tenth" in prose["training"]


@after("held-out")
def the_two_are_close(costs, ours, prose):
    assert {tokenizer.vocab_size for tokenizer in ours.values()} == {2000}
    saved = [1 - costs["Unigram"][name].tokens / cost.tokens for name, cost in costs["BPE"].items()]
    assert f"needs {100 * min(saved):.0f} to {max(saved):.0%} fewer" in prose["fallback-ask"]
    assert " 먹었어요." in ours["Unigram"].scores


@after("fallback")
def unknown_characters_become_bytes(unigram, stories, sentence):
    assert not {"똠", "꿍"} & set("".join(stories))
    assert unigram.encode("똠") == list("똠".encode())
    assert unigram.decode(unigram.encode(sentence)) == sentence


@after("samples")
def a_low_alpha_gives_small_pieces(unigram, ids, story):
    assert unigram.decode(ids) == "The rabbit said. 토끼가 말했어요."
    own = np.random.default_rng(0)
    sizes = [len(unigram.sample(story["English"], rng=own, alpha=alpha)) for alpha in (1, 0.2, 0)]
    assert sizes == sorted(sizes)
    assert sizes[0] < 1.02 * len(unigram.encode(story["English"]))


@after("real-view", downloads=True)
def both_lose_text(t5, xlmr, sentence, prose):
    assert t5.token_bytes(t5.encode(sentence)[0]) == b" The"
    assert t5.encode(sentence).count(t5.unknown_id) == 3
    assert xlmr.unknown_id in xlmr.encode("똠")
    assert f"XLM-R has {xlmr.vocab_size:,} tokens" in prose["real-notice"]


@after("round-trip")
def only_ours_gives_the_text_back(real, unigram, untidy):
    for tokenizer in real.values():
        text = tokenizer.decode(tokenizer.encode(untidy))
        assert text == untidy if tokenizer is unigram else text.startswith("Step 1: add 1")


@after("same-ids")
def the_peer_agrees(real, shown):
    assert shown.count("same ids: True") == len(real)
    assert ("▁" in shown) == (len(real) > 1)


@after("fewest")
def the_best_cut_is_never_longer_here(longer, words, prose):
    assert (len(longer), len(words) > 300) == (0, True)
    assert prose["fewest-notice"].startswith("Not once.")


@after("paused", downloads=True)
def t5_takes_three_where_two_would_do(t5):
    assert [t5.token_bytes(i) for i in t5.encode("paused")] == [b" ", b"pause", b"d"]
    assert {" pa", "used"} <= t5.scores.keys()


@after("own-train")
def both_kinds_learn_from_the_first_nine_tenths(mine, my_text, cut, prose):
    assert [tokenizer.vocab_size for tokenizer in mine.values()] == [1500, 1500]
    assert round(cut / len(my_text), 3) == 0.9
    assert unigram_training.CHARACTER_SHARE == 3 / 4
    assert "at most three quarters" in prose["training"]
