"""Explains a failed attempt. Each thing that is said has been observed, or tried and confirmed."""

from lessons_lib.exercises.exercise import call
from lessons_lib.exercises.explaining import crashes, differences, habits, lookalikes
from lessons_lib.exercises.explaining.evidence import Evidence, Explanation, Finding
from lessons_lib.exercises.explaining.features import shared_feature
from lessons_lib.exercises.explaining.properties import broken_property, most_broken_property
from lessons_lib.exercises.explaining.repairs import faulty_place
from lessons_lib.exercises.explaining.shrinking import with_smaller_input
from lessons_lib.exercises.trials import Trial


def explain(evidence: Evidence) -> Explanation:
    if not evidence.wrong:
        return habits.earlier_function(evidence) or habits.changed_argument(evidence)
    if found := habits.earlier_function(evidence) or habits.kept_state(evidence):
        return found
    if found := habits.assumed_layout(evidence):
        return found
    evidence = with_smaller_input(evidence)
    if found := lookalikes.listed_mistake(evidence) or habits.no_return(evidence):
        changes = [habits.about_the_change(found.trial)] if found.trial.actual.changed else []
        return Explanation(found.trial, found.findings + changes)
    place = faulty_place(evidence)
    if not place and (found := lookalikes.nearly_a_listed_mistake(evidence)):
        return found

    trial, symptoms = _what_goes_wrong(evidence)
    findings = [*symptoms, *habits.unused_argument(evidence), *shared_feature(evidence), *place]
    if trial.actual.changed:
        findings.append(habits.about_the_change(trial))
    return Explanation(trial, findings)


def _what_goes_wrong(evidence: Evidence) -> tuple[Trial, list[Finding]]:
    smallest = evidence.alike[0]
    if smallest.actual.error or smallest.expected.error:
        return smallest, crashes.about_the_error(evidence.exercise, evidence.answer, smallest)
    if rounded := differences.lost_digits(evidence):
        return smallest, rounded
    is_wrapped = evidence.exercise.observe is not call  # so its form is not the learner's doing
    if is_wrapped and (broken := most_broken_property(evidence)):
        return broken.trial, broken.findings
    pattern = differences.steady_pattern(evidence)
    if form := differences.wrong_form(evidence, pattern):
        return form.trial, form.findings
    if pattern := pattern or lookalikes.right_for_another(evidence):
        return pattern.trial, pattern.findings + broken_property(evidence.exercise, pattern.trial)
    if broken := most_broken_property(evidence):
        return broken.trial, broken.findings
    return smallest, differences.in_detail(evidence, smallest) or differences.bias(evidence)
