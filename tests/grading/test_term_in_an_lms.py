"""A term played at random against a mock of each LMS. An exported cell is right, or it is held."""

import contextlib
import itertools
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from lessons_lib.grading.pages.desk import Desk
from tests.grading.lms import worksheet
from tests.grading.term import HW1, HW4, Term, course, saved, work

NAMES = ["Li Wei", "Li Wei", "Wei Li", "Ada King"]
TEAM = (2, 3)  # who hand in hw4 together
OTHER = {HW1: HW4, HW4: HW1}
assignments = st.sampled_from([HW1, HW4])
choices = st.randoms(use_true_random=False)


class PlayedTerm(RuleBasedStateMachine):
    """Each upload has a number of its own, which is its file's id, its day and its essay."""

    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        patch = self.stack.enter_context(pytest.MonkeyPatch.context())
        self.term = Term(Path(self.stack.enter_context(tempfile.TemporaryDirectory())), patch)
        patch.setattr("lessons_lib.grading.homework.assignment.load_assignments", course)
        self.numbers = itertools.count(1)
        self.uploads = {HW1: {}, HW4: {}}  # by student: (its number, the exercises lost, a stray?)
        self.downloads = []
        self.graded = {HW1: {}, HW4: {}}  # by student: the latest upload that the grader has seen
        self.marks = {}  # by essay: the points and the comment that a tab was told were saved
        self.tabs = {}

    @initialize(is_moodle=st.booleans())
    def begin(self, is_moodle):
        self.is_moodle = is_moodle

    def roster(self, assignment):
        if not self.is_moodle:
            rows = [[name, 100 + n, f"s{n}", "A", ""] for n, name in enumerate(NAMES)]
            return self.term.file(
                saved([["Student", "ID", "SIS User ID", "Section", "Grade"], *rows])
            )
        groups = ["", "", "Team A", "Team A"] if assignment == HW4 else None
        numbers = range(int(assignment[2]) * 100, 999)
        return self.term.file(worksheet(dict(zip(numbers, NAMES)), groups=groups))

    def file_name(self, student, assignment, number, file):
        together = assignment == HW4 and student in TEAM
        name = "Team A" if together else NAMES[student]
        if not self.is_moodle:
            return f"{name.replace(' ', '').lower()}_{100 + student}_{number}_{file}.ipynb"
        participant = 40 if together else int(assignment[2]) * 100 + student
        return f"{name}_{participant}_assignsubmission_file/{file}.ipynb"

    @precondition(lambda self: len(self.downloads) < 28)
    @rule(
        student=st.integers(0, 3),
        assignment=assignments,
        lost=st.frozensets(st.integers(1, 5), max_size=2),
        stray=st.booleans(),
        then=st.sampled_from([None, True, False]),
    )
    def hand_in_and_download(self, student, assignment, lost, stray, then):
        upload = next(self.numbers), lost, stray
        for each in TEAM if assignment == HW4 and student in TEAM else [student]:
            self.uploads[assignment][each] = upload
        files = {}
        for each, (number, lost, stray) in self.uploads[assignment].items():
            if (each, assignment) != (TEAM[1], HW4):
                files[self.file_name(each, assignment, number, assignment)] = work(
                    *lost, essay=str(number)
                )
                if stray:
                    files[self.file_name(each, assignment, number, OTHER[assignment])] = work(
                        1, 2, 3
                    )
        download = assignment, self.term.archive(files, upload[0]), dict(self.uploads[assignment])
        self.downloads.append(download)
        if then is not None:
            self.grade(download, then)

    @precondition(lambda self: self.downloads)
    @rule(choice=choices, with_roster=st.booleans())
    def grade_any_download(self, choice, with_roster):
        self.grade(choice.choice(self.downloads), with_roster)

    def grade(self, download, with_roster):
        assignment, archive, uploads = download
        roster = self.roster(assignment) if with_roster else None
        self.term.grade(archive, assignment=assignment, roster=roster)
        graded = self.graded[assignment]
        graded |= {each: max(upload, graded.get(each, upload)) for each, upload in uploads.items()}

    @precondition(lambda self: any(self.graded.values()))
    @rule(tab=st.sampled_from("ab"), assignment=assignments)
    def open_a_tab(self, tab, assignment):
        self.tabs[tab] = Desk(self.term.out).open(f"{assignment[:3]}-written-answer")

    @precondition(lambda self: self.tabs)
    @rule(choice=choices, field=st.sampled_from(["points", "comment"]), value=st.integers(0, 5))
    def type_in_a_tab(self, choice, field, value):
        pile = self.tabs[choice.choice(sorted(self.tabs))]
        self.save(pile, choice.choice(pile["answers"]), **{field: str(value)})

    def save(self, pile, answer, **typed):
        desk, sent = Desk(self.term.out), answer | typed
        before = {each["student"]: each for each in desk.open(pile["question"])["answers"]}
        if answer["student"] not in before:  # the work has since been found to be someone else's
            return
        fields = (sent[name] for name in ("student", "version", "points", "comment"))
        reply = desk.save(pile["question"], *fields)
        for name in ("points", "comment"):
            is_new = sent[name] != answer[name] and not reply["message"]
            assert reply["answer"][name] == (sent if is_new else before[answer["student"]])[name]
        if not reply["answer"]["left"]:
            self.marks.setdefault(answer["text"], set()).add(int(reply["answer"]["points"]))
        answer |= reply["answer"]

    @rule(assignment=assignments)
    def an_exported_cell_is_right_or_it_is_held(self, assignment, settled=False):
        if not self.graded[assignment]:
            return
        [tests] = [each.cells("test") for each in course() if each.name == assignment]
        for student, cell in enumerate(
            self.term.upload(self.roster(assignment), "Grade", assignment)
        ):
            right = {"0"}
            if upload := self.graded[assignment].get(student):
                code = sum(test.points for n, test in enumerate(tests, 1) if n not in upload[1])
                right = {str(code + each) for each in self.marks.get(f"<p>{upload[0]}</p>\n", [])}
            in_the_dark = not self.is_moodle and assignment == HW4 and TEAM[0] in self.graded[HW4]
            may_be_held = not settled or (in_the_dark and (student == TEAM[1] or not upload))
            assert cell in right | ({""} if may_be_held else set())

    def teardown(self):
        with self.stack:
            for assignment in (HW1, HW4):
                self.an_exported_cell_is_right_or_it_is_held(assignment)
            for assignment, download in {each[0]: each for each in self.downloads}.items():
                self.grade(download, with_roster=True)
                pile = Desk(self.term.out).open(f"{assignment[:3]}-written-answer")
                for answer in pile["answers"]:
                    self.save(pile, answer, points="3")
                self.an_exported_cell_is_right_or_it_is_held(assignment, settled=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("terms", [3, pytest.param(40, marks=pytest.mark.extended)])
def test_an_exported_cell_is_right_or_it_is_held(terms):
    run_state_machine_as_test(
        PlayedTerm, settings=settings(max_examples=terms, stateful_step_count=15)
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_canvas_group_is_known_in_a_run_with_no_roster():
    term = PlayedTerm()
    with term.stack:
        term.begin(is_moodle=False)
        term.hand_in_and_download(0, HW4, frozenset(), stray=False, then=True)
        term.hand_in_and_download(TEAM[0], HW4, frozenset(), stray=False, then=False)
        assert term.term.upload(term.roster(HW4), "Grade", HW4)[TEAM[1]] == ""
