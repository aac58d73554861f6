"""`generate` under a constraint."""

from types import SimpleNamespace

import numpy as np
import pytest

from lessons_lib.constraints import Constraint, heal
from lessons_lib.generation import generate
from lessons_lib.tokenization import train_unigram
from tests.constraints.vocabularies import END, Listed, Noise

TOKENIZER = Listed(["a", "b", "c", "ab"])
A, B, C, AB = 1, 2, 3, 4
TWO_B = Constraint(TOKENIZER, "bb", end_id=END)


def written(bias, constraint=TWO_B, prompt=(A,), **settings):
    model = Noise(TOKENIZER, bias, noise=0)
    return list(generate(model, prompt, max_new_tokens=6, constraint=constraint, **settings))


@pytest.mark.parametrize(
    "settings",
    [
        {"temperature": 0},
        {"temperature": 1e300},
        {"top_k": 1},
        {"top_k": 4},
        {"top_p": 0.01},
        {"min_p": 1.0},
        {"repetition_penalty": 50},
        {"sampler": lambda logits, ids: logits.argmax()},
    ],
)
def test_the_least_likely_token_is_written_if_it_alone_is_allowed(settings):
    assert written([5, 9, -2000, 3, 1], **settings) == [B, B, END]


def test_rows_that_have_no_token_are_never_written():
    assert written([0, 0, 0, 0, 0, 99, 99]) == [B, B, END]


def test_each_end_id_ends_a_match_and_nothing_less():
    either = Constraint(TOKENIZER, "[bc]{2}", end_id=END)
    assert written([0, 0, 0, 9, 0], either, end_id=[END, C], temperature=0) == [B, B, C]


def test_a_sampler_may_not_overrule_the_constraint():
    def stubborn(logits, ids):
        logits[:] = 0
        return A

    with pytest.raises(ValueError, match="sampler chose the id 1"):
        written([0] * 5, sampler=stubborn)


def test_a_model_that_rules_out_all_that_is_allowed_is_an_error():
    with pytest.raises(ValueError, match="allows no token that the model can write"):
        written([0, 0, -np.inf, 0, 0])


def test_an_object_of_ones_own_can_constrain():
    in_turn = SimpleNamespace(allowed=lambda new_ids: np.arange(5) == len(new_ids) + 1)
    assert written([0] * 5, in_turn, end_id=C) == [A, B, C]
    with pytest.raises(ValueError, match="one bool for each token"):
        written([0] * 5, SimpleNamespace(allowed=lambda new_ids: [A, B]))


def test_a_healed_prompt_is_written_again():
    prompt, healing = heal(TOKENIZER, [B, A])
    assert written([0, 1, 2, 9, 3], healing, prompt, end_id=C, temperature=0) == [AB, C]


def test_the_constraint_must_fit_the_model():
    assert written([0] * 5, Constraint(Listed(["a", "b", "c", "ab"]), "c", end_id=END)) == [C, END]
    with pytest.raises(ValueError, match="another tokenizer"):
        written([0] * 5, Constraint(Listed("abcd"), "c", end_id=END))
    with pytest.raises(ValueError, match="must be a Constraint"):
        written([0] * 5, "bb")


def test_a_first_token_loses_its_space_only_where_no_text_comes_before_it():
    tokenizer = train_unigram("사과 사과 딸기 사과 딸기", 268, special_tokens=["</s>"])
    end, apple = tokenizer.special_tokens["</s>"], tokenizer.encode("사과")
    model = Noise(tokenizer, 9 * (np.arange(tokenizer.vocab_size) == apple[0]), noise=0)
    settings = {"temperature": 0, "constraint": Constraint(tokenizer, "사과", end_id=end)}
    assert next(generate(model, [end], max_new_tokens=9, **settings)) == apple[0]
    *ids, _ = generate(model, apple, max_new_tokens=9, **settings)
    assert tokenizer.decode([*apple, *ids]) == "사과사과"
