"""One run over a class: list the jobs, do them side by side, and record each as it ends."""

import hashlib
import os
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from lessons_lib import exercises
from lessons_lib.grading.homework.assignment import Assignment, load_assignments, named
from lessons_lib.grading.homework.own import own_assignments
from lessons_lib.grading.intake.matching import with_groups, with_roster
from lessons_lib.grading.intake.notebooks import Notebook, copies_of
from lessons_lib.grading.intake.request import DEFAULT_SEED, Request
from lessons_lib.grading.intake.rosters import read_roster
from lessons_lib.grading.intake.submissions import Submission, read_download
from lessons_lib.grading.pages import reports
from lessons_lib.grading.results import Finding, Grade, Note, with_notes
from lessons_lib.grading.running import autograde, confinement
from lessons_lib.grading.running.worker import Settings
from lessons_lib.grading.store import copies, files, likeness
from lessons_lib.grading.store.entries import Entry, Student
from lessons_lib.grading.store.gradebook import Gradebook
from lessons_lib.grading.store.record import Run

MAX_KERNELS = 4
MAX_COPIES = 10  # of one submission that are run: the fullest
SYNC_SECONDS = 5  # the record has each result at once; the CSV follows this often
WAKE_SECONDS = 0.5  # on Windows, Ctrl-C does not interrupt a wait


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    arrival: copies.Arrival
    notebooks: list[Notebook]
    notes: list[Note]  # about the files


def grade_class(request: Request, report: Callable[[Entry, bool], object]) -> list[Entry]:
    """`report` gets each entry as it ends, and whether its notebook was run."""
    book = Gradebook(request.out)
    new: dict[str, list[str]] = defaultdict(list)  # whose notebooks were run, by assignment
    with settings_for(request) as settings:
        jobs = _list_jobs(request, book)
        book.sync()  # if Excel holds the file, say so before the long part
        synced = time.monotonic()
        try:
            with closing(_side_by_side(jobs, settings, book)) as results:
                for entry, was_run in results:
                    if time.monotonic() > synced + SYNC_SECONDS:
                        _try_to_sync(book)
                        synced = time.monotonic()
                    new[entry.assignment] += [entry.student.id] * was_run
                    report(entry, was_run)
        except BaseException:
            _try_to_sync(book)
            raise
    with book.transaction() as record:
        for name in new:
            seen = [job.arrival.student for job in jobs if job.notebooks]
            copies.take_over(record, name, new[name], seen)
            likeness.compare_all(record, name)
    try:
        book.sync()
    finally:
        drawn = book.entries()
        reports.write_pages(request.out)
        if book.entries() != drawn:  # another grader's newer pages may have been written over
            reports.write_pages(request.out)
    entries = {(each.student.id, each.assignment): each for each in drawn}
    graded = ((job.arrival.student, job.assignment.name) for job in jobs)
    return [entries[key] for key in graded if key in entries]


@contextmanager
def settings_for(request: Request) -> Iterator[Settings]:
    if request.sandbox:
        private = [request.submissions, request.out, request.roster, request.course]
        confinement.require(*filter(None, private))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        seed = DEFAULT_SEED if request.seed is None else request.seed
        yield Settings(request.timeout, seed, Path(scratch), confined=request.sandbox)


def best_grade(
    student: str,
    notebooks: list[Notebook],
    notes: list[Note],
    assignment: Assignment,
    settings: Settings,
) -> Grade:
    """That of the best of a student's copies, which come with the fullest first."""
    if not notebooks:
        return autograde.ungraded(student, assignment, notes)
    grades: dict[str, tuple[Grade, Notebook]] = {}
    for notebook in notebooks:
        if notebook.digest not in grades and len(grades) < MAX_COPIES:
            grades[notebook.digest] = _grade(student, notebook, assignment, settings), notebook
    best, notebook = max(grades.values(), key=lambda pair: (pair[0].score, pair[0].has_essay))
    others = [grade for grade, _ in grades.values() if grade is not best]
    if not best.has_essay and (written := next((g for g in others if g.has_essay), None)):
        best = replace(best, answers=written.answers, written=written.written)
    if len(notebooks) > 1:
        notes = [*notes, Note(Finding.COPIES, notebook.name, detail=str(len(notebooks)))]
    failures = [n for grade in others for n in grade.notes if n.finding == Finding.NOT_GRADED]
    return with_notes(best, notes + failures)


def _grade(student: str, notebook: Notebook, assignment: Assignment, settings: Settings) -> Grade:
    cells = notebook.cells or []
    try:
        return autograde.grade_notebook(student, cells, assignment, settings)
    except confinement.NoConfinementError:
        raise
    except Exception as error:  # whatever one notebook does, the class still gets its grades
        failure = Note(Finding.NOT_GRADED, f"{type(error).__name__}: {error}")
        return autograde.ungraded(student, assignment, [failure], assignment.language_of(cells))


def _try_to_sync(book: Gradebook) -> None:
    with suppress(OSError, ValueError):  # the run's last attempt reports it
        book.sync()


def _list_jobs(request: Request, book: Gradebook) -> list[Job]:
    course = [*own_assignments(request.course, request.assignment), *load_assignments()]
    asked = None if request.assignment is None else named(request.assignment, course).name
    roster = None if request.roster is None else read_roster(request.roster, request.encoding)
    listed = list(roster.people.values()) if roster else [p for p in book.people() if p.listed]
    skipped = files.beside(request.out, request.submissions)
    download = read_download(request.submissions, course, asked, listed=listed, skipped=skipped)
    if roster is None:
        submissions = with_groups(download, listed)
    else:
        submissions = with_roster(download, roster.of(download.assignment))

    request.out.parent.mkdir(parents=True, exist_ok=True)
    by_student: dict[Student, list[Submission]] = defaultdict(list)
    for student, submission in zip(book.enrol([each.person for each in submissions]), submissions):
        by_student[student].append(submission)

    names = {notebook.assignment for each in submissions for notebook in each.notebooks}
    jobs = []
    for assignment in course:
        if assignment.name not in ([download.assignment] if download.lms or asked else names):
            continue
        seed = _seed(book, assignment, request)
        run = Run(origin=_digest(request.submissions.resolve()), seed=seed, timeout=request.timeout)
        for student in sorted(by_student, key=lambda each: (each.name, each.id)):
            jobs.append(_job(student, by_student[student], assignment, run, again=request.again))
    return jobs


def _job(
    student: Student, theirs: list[Submission], assignment: Assignment, run: Run, *, again: bool
) -> Job:
    everything = [notebook for submission in theirs for notebook in submission.notebooks]
    notebooks, notes = copies_of(everything, assignment)
    delivered = max(theirs, key=lambda each: each.stamp is not None)
    for each in everything if delivered.stamp else []:
        if each.assignment not in (None, assignment.name):
            notes.append(Note(Finding.STRAY, each.name))
            _warn(f"{student}: {each.name} is of {each.assignment}, and was not graded")
    if notebooks:
        code = [(cell.source, cell.points) for cell in assignment.master.values() if cell.is_code]
        setup = _digest((code, assignment.code, _checks(), list(map(str, notes)), len(notebooks)))
        run = replace(run, copy="+".join(sorted({n.digest for n in notebooks})), setup=setup)
    arrival = copies.Arrival(student.id, assignment.name, run, delivered, again)
    return Job(assignment, arrival, notebooks, notes)


def _seed(book: Gradebook, assignment: Assignment, request: Request) -> int:
    with book.transaction() as record:
        remembered = record.seed(assignment.name)
        seed = next(int(n) for n in (request.seed, remembered, DEFAULT_SEED) if n is not None)
        record.remember_seed(assignment.name, seed)
        if assignment.code:
            record.remember_master(assignment)
    if remembered not in (None, seed):
        _warn(
            f"{assignment.name} had the seed {remembered}. These submissions get {seed}, and any "
            "others keep their marks"
        )
    return seed


def _side_by_side(
    jobs: list[Job], settings: Settings, book: Gradebook
) -> Generator[tuple[Entry, bool], None, None]:
    with book.transaction() as record:
        standing = [copies.standing(record, job.arrival) for job in jobs]
    for job, entry in zip(jobs, standing):
        if entry is None and job.notebooks:
            autograde.prepare(job.assignment, job.arrival.run.seed or 0)

    def do(job: Job, entry: Entry | None) -> tuple[Entry, bool]:
        if entry is not None:
            return entry, False
        theirs = replace(settings, seed=job.arrival.run.seed or 0)
        grade = best_grade(job.arrival.student, job.notebooks, job.notes, job.assignment, theirs)
        if settings.cancelled.is_set():  # the interruption may have cost it points
            raise CancelledError
        with book.transaction() as record:  # another grader may have got there meanwhile
            entry = copies.standing(record, job.arrival)
            return entry or copies.receive(record, job.arrival, grade), bool(job.notebooks)

    pool = ThreadPoolExecutor(min(_cores(), MAX_KERNELS))
    try:
        for future in [pool.submit(do, *each) for each in zip(jobs, standing)]:
            while not wait([future], timeout=WAKE_SECONDS).done:
                pass
            yield future.result()
    finally:
        settings.cancelled.set()
        pool.shutdown(cancel_futures=True)


@cache
def _checks() -> str:
    """A digest of the exercises' code: after a test is corrected, every notebook is run again."""
    sources = sorted(Path(exercises.__file__).parent.rglob("*.py"))
    return _digest([path.read_text(encoding="utf-8") for path in sources])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
