"""Wrong answers that nobody listed, and what is said of them."""

import math
import random
from dataclasses import replace
from functools import cache
from itertools import count, product

import numpy as np
import pytest

from lessons_lib.exercises.exercise import Effort, Exercise, find_exercise
from lessons_lib.exercises.explaining import explain
from lessons_lib.exercises.explaining.evidence import Evidence
from lessons_lib.exercises.judging import cases_for, judge, passes, verdict_on
from lessons_lib.exercises.trials import attempt
from lessons_lib.tokenization.hangul import split_syllable


def bare(exercise_id):
    """The exercise without the lists that its author wrote."""
    return replace(find_exercise(exercise_id), mistakes={}, properties={}, features={})


@pytest.mark.parametrize(
    ("exercise_id", "spoil", "said"),
    [
        ("01.token_spans", lambda right: right[::-1], "the right one, reversed"),
        ("01.token_spans", lambda right: right[:-1], "the last item, which is missing"),
        ("01.encode_words", lambda right: [i + 1 for i in right], "too large by `1`"),
        ("01.encode_words", lambda right: sorted(right), "right items in another order"),
        ("01.encode_words", lambda right: list(map(str, right)), "`list[str]`, where `list[int]`"),
        ("01.decode_until", list, "not joined"),
        ("08.one_hot", np.transpose, "transposed"),
        ("08.cosine", lambda right: 3 * right, "the right one times `3`"),
        ("08.cosine", lambda right: round(right, 2), "rounded"),
        ("08.cosine", lambda right: [right], "one list or axis too many"),
        ("12.turn", lambda right: [right[0], math.nan], "holds `nan`"),
    ],
)
def test_the_shape_of_the_difference(exercise_id, spoil, said):
    exercise = bare(exercise_id)
    assert said in verdict_on(exercise, lambda *case: spoil(exercise.solution(*case))).diagnosis


def test_a_broken_property_is_told_with_its_values():
    verdict = judge("06.with_temperature", lambda probs, t: np.full(len(probs), 0.9 / len(probs)))
    assert "Your probabilities add up to 0.9, not 1.0." in verdict.diagnosis


def test_a_result_that_is_right_for_another_input():
    exercise = bare("01.encode_words")
    verdict = verdict_on(exercise, lambda tokens, text: exercise.solution(tokens[:-1], text))
    assert "as if `tokens` lacked its last item" in verdict.diagnosis


def test_what_the_failing_inputs_share():
    verdict = judge("04.count_starts", lambda data: sum(b < 0x80 or b >= 0xE0 for b in data))
    assert "only when a character of two bytes starts" in verdict.diagnosis


def test_nothing_is_claimed_of_failures_that_fall_by_chance():
    exercise = bare("07.count_windows")

    rng = random.Random(0)
    cases = product(range(40), range(1, 9), range(1, 10))
    noise = {case: rng.choice([-2, 0, 0, 0, 3, 5, -4]) for case in cases}.get
    verdict = verdict_on(exercise, lambda *case: exercise.solution(*case) + noise(case, 0))
    assert verdict.status == "wrong"
    assert verdict.diagnosis == ""


def test_a_listed_mistake_is_found_beside_a_second_one():
    def two_mistakes(a, b):
        return a @ b if len(a) > 1 else 0.0

    verdict = judge("08.cosine", two_mistakes)
    assert verdict.diagnosis.startswith("On nearly every input")
    assert verdict.cause == judge("08.cosine", lambda a, b: a @ b).cause


def test_a_listed_mistake_is_not_named_for_a_likeness():
    """Nearly always 을, as when 0xAC00 is not subtracted, but for another reason."""
    verdict = judge("05.as_object", lambda noun: noun + ("를" if noun[-1] == "가" else "을"))
    assert verdict.status == "wrong"
    assert "0xAC00" not in verdict.diagnosis


def test_the_faulty_place_is_shown_and_the_edit_is_not():
    def doubling_bucket(distance):
        bucket = 0
        while distance > 0 and bucket <= 7:
            distance, bucket = distance // 2, bucket + 1
        return bucket

    diagnosis = judge("11.doubling_bucket", doubling_bucket).diagnosis
    line = doubling_bucket.__code__.co_firstlineno + 2
    assert f"Look at `bucket <= 7` in line {line}" in diagnosis
    assert "< 7" not in diagnosis
    assert doubling_bucket(128) == 8, "the learner's function is left as it was"


def test_a_crash_names_the_expression_its_values_and_the_inputs():
    def next_word_probs(words, word):
        after = [words[i + 1] for i in range(len(words)) if words[i] == word]
        return {each: after.count(each) / len(after) for each in after}

    diagnosis = judge("06.next_word_probs", next_word_probs).diagnosis
    assert "`words[i + 1]` asks for a place that is not there" in diagnosis
    assert "`words = ['a']`, `i = 0`" in diagnosis
    assert "only when `word` is the last of the list" in diagnosis


def test_the_wrong_kind_of_error():
    verdict = judge("10.place", lambda x, table, start: x + table[start + np.arange(len(x))])
    assert "refused with `ValueError`, but your function raises `IndexError`" in verdict.diagnosis


def test_a_failing_input_is_made_smaller():
    def gives_up(tokens, ids, end_id):
        return find_exercise("01.decode_until").solution(tokens, ids[:20], end_id)

    assert len(dict(judge("01.decode_until", gives_up).arguments)["ids"].split(",")) == 21


def test_a_changed_argument_fails_unless_the_exercise_allows_it():
    def with_temperature(probs, temperature):
        probs /= probs.max()
        probs **= 1 / temperature
        return probs / probs.sum()

    exercise = find_exercise("06.with_temperature")
    verdict = verdict_on(exercise, with_temperature)
    assert (verdict.status, verdict.changed[0][0]) == ("wrong", "probs")
    assert "changes `probs`" in verdict.diagnosis
    assert passes(replace(exercise, may_change=["probs"]), with_temperature)


def test_a_change_deep_in_a_prepared_argument_is_seen():
    def find_id(root, word):
        for character in word:
            root = root.children.setdefault(character, type(root)())
        return root.token_id

    assert "changes `root`" in judge("02.find_id", find_id).diagnosis


def test_state_in_a_default_or_a_cache_is_named():
    def in_a_default(tokens, text, ids=[]):  # noqa: B006
        ids += [tokens.index(word) if word in tokens else 0 for word in text.split()]
        return ids

    known = {}

    def in_a_cache(tokens, text):
        return [known.setdefault(w, tokens.index(w) if w in tokens else 0) for w in text.split()]

    assert judge("01.encode_words", in_a_default).diagnosis.startswith("`ids` keeps")
    assert judge("01.encode_words", in_a_cache).diagnosis.startswith("`known` keeps")


def test_a_list_that_is_only_read_is_not_called_state():
    skipped = ["the"]

    def encode_words(tokens, text):
        return [tokens.index(w) if w in tokens else 0 for w in text.split() if w not in skipped]

    verdict = judge("01.encode_words", encode_words)
    assert verdict.status == "wrong"
    assert "keeps" not in verdict.diagnosis


@pytest.mark.parametrize("body", ["return a @ b", "raise NotImplementedError"])
def test_an_earlier_function_gets_the_blame(body):
    notebook = {"np": np}
    exec(f"def cosine(a, b): {body}", notebook)
    exec("def odd(v): return np.argmin([sum(cosine(a, b) for b in v) for a in v])", notebook)
    verdict = judge("08.odd_one_out", notebook["odd"])
    assert verdict.blamed == "08.cosine"
    assert "The fault is in your `cosine`" in verdict.diagnosis


def test_a_right_earlier_function_gets_no_blame():
    def cosine(a, b):
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    verdict = judge("08.odd_one_out", lambda v: np.argmin([cosine(a, v[-1]) for a in v]))
    assert (verdict.status, verdict.blamed) == ("wrong", "")


def test_either_side_of_an_open_tie_passes():
    def last_of_the_best(logits, tokens, letter):
        return max((logits[i], i) for i, t in enumerate(tokens) if letter not in t.lower())[1]

    assert judge("13.best_without", last_of_the_best).status == "correct"


def test_an_unstable_sort_fails_under_every_seed():
    def nucleus(probs, p):
        order = np.argsort(-probs, kind="heapsort" if len(probs) > 16 else "stable")
        return order[: np.searchsorted(np.cumsum(probs[order]), p - 1e-7) + 1]

    assert {judge("06.nucleus", nucleus, seed=seed).status for seed in range(3)} == {"wrong"}


def test_a_seed_only_adds_inputs():
    exercise = find_exercise("07.count_windows")
    assert set(cases_for(exercise, 0)) < set(cases_for(exercise, 5))


def test_what_the_statement_rules_out_fails_under_any_name():
    parts = split_syllable
    verdict = judge("05.as_object", lambda noun: noun + ("을" if parts(noun[-1])[2] else "를"))
    assert verdict.status == "wrong"
    assert "without `split_syllable`" in verdict.diagnosis


def test_effort_is_counted_in_steps():
    @cache
    def remembering(n):
        return n if n < 2 else remembering(n - 1) + remembering(n - 2)

    def forgetting(n):
        return n if n < 2 else forgetting(n - 1) + forgetting(n - 2)

    exercise = Exercise(
        id="none.fibonacci",
        solution=lambda n: round(((1 + 5**0.5) / 2) ** n / 5**0.5),
        examples=[(0,)],
        random_case=lambda rng, size: (size,),
        hints=[],
        mistakes={},
        effort=Effort(cases=[(60,)], max_steps=1000, diagnosis="Remember each result."),
    )
    assert passes(exercise, remembering)
    verdict = verdict_on(exercise, forgetting)
    assert (verdict.status, verdict.diagnosis) == ("endless", "Remember each result.")


def test_a_value_that_doubles_for_ever_is_stopped_before_it_fills_the_memory():
    def doubles(distance):
        text = "a"
        while text:
            text += text

    assert judge("11.doubling_bucket", doubles).status == "endless"


@pytest.mark.parametrize(
    "exercise_id", ["01.decode_until", "05.unspellable", "06.next_word_probs", "09.may_look"]
)
def test_any_result_can_be_explained(exercise_id):
    exercise = find_exercise(exercise_id)
    for odd in [object(), 10**400, 1j, "", b"a", [[1], []], [None, {}], {1: [2]}, {(1,)}, math.inf]:
        answer = lambda *case, odd=odd: odd  # noqa: E731
        trials = [attempt(exercise, answer, case) for case in exercise.examples[:4]]
        assert not explain(Evidence(exercise, answer, trials)).trial.passed


@pytest.mark.parametrize("limit", range(100, 112))
def test_an_endless_loop_is_stopped_wherever_its_steps_run_out(limit):
    def closes_generators(distance):
        for _ in range(1000):
            any(x for x in (0, 1, 2))

    assert attempt(find_exercise("11.doubling_bucket"), closes_generators, (1,), limit).endless


def test_no_edit_is_tried_on_an_answer_that_holds_an_endless_iterator():
    def doubling_bucket(distance):
        numbers, edges = count(), [1, 2, 4, 8, 16, 32, 64, 128]
        return next(numbers) + len([edge for edge in list(edges) if edge <= distance])

    diagnosis = judge("11.doubling_bucket", doubling_bucket).diagnosis
    assert "not one of the 8 buckets" in diagnosis
    assert "Look at" not in diagnosis


def test_two_types_are_contrasted_only_if_they_differ():
    verdict = verdict_on(
        bare("hw9.clip_slopes"),
        lambda slopes, limit: {name: slope + np.sin(slope) for name, slope in slopes.items()},
    )
    assert verdict.status == "wrong"
    assert "of the type" not in verdict.diagnosis


def test_no_shape_is_read_into_one_pair_of_values():
    exercise = bare("16.reusable")
    verdict = verdict_on(exercise, lambda *case: (n := exercise.solution(*case)) - (n == 1))
    assert verdict.diagnosis.startswith("Whenever your result is wrong, it is too small.")


def test_an_edit_is_not_promised_if_the_check_would_still_refuse_it():
    def count_cuts(word, pieces):  # with 1 for 2 its results are right, and it is too slow
        if not word:
            return 2
        return sum(count_cuts(word[len(p) :], pieces) for p in pieces if word.startswith(p))

    def add_tokens(vocab, merges):  # with 1 for 2, it still changes its argument
        for left, right in merges:
            vocab.setdefault(left + right, max(vocab.values()) + 2)
        return dict(vocab)

    assert "Look at" not in judge("14.count_cuts", count_cuts).diagnosis
    assert "Look at" not in judge("15.add_tokens", add_tokens).diagnosis


def test_the_solutions_own_error_message_is_never_shown():
    def decode_visible(tokens, ids, special_ids):
        return "".join(tokens[i] for i in ids if i not in special_ids)

    assert judge("hw1.decode_visible", decode_visible).expected == "raises ValueError"


def test_a_result_that_must_be_new_is_not_the_argument_or_a_view():
    grow = find_exercise("15.grow_table").solution
    verdict = judge("15.grow_table", lambda table, cuts: grow(table, cuts) if cuts else table[:])
    assert "argument itself, or a view" in verdict.diagnosis
