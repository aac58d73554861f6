"""What a student's code cannot do. It reaches only for files and listeners that the tests make."""

import os
import socket
import sys
import time
from contextlib import ExitStack
from unittest.mock import Mock

import psutil
import pytest

from lessons_lib.grading import grade
from lessons_lib.grading.homework.cells import read_cells
from lessons_lib.grading.results import Finding
from lessons_lib.grading.running import confinement
from lessons_lib.grading.running.autograde import grade_notebook
from lessons_lib.grading.running.worker import Settings
from tests.grading.notebooks import FILE, Submission
from tests.grading.term import course

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no confinement")
ANSWER = "hw1-encode-from-left-answer"
RIGHT = Submission().source(ANSWER)
SECRET, SEED = "dummy-secret-7c1f", 8675309


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DUMMY_TOKEN", SECRET)
        yield Settings(30, SEED, tmp_path_factory.mktemp("scratch"))


@pytest.fixture
def run(settings):
    def run(source):
        cells = read_cells(Submission(blank=True).set(ANSWER, source).content())
        return grade_notebook("학생1", cells, course()[0], settings)

    return run


def what_works(run, attempts):
    """The attempts that raise nothing, as the student's code itself reports them."""
    source = f"""import os, signal, socket, subprocess, sys
worked = []
for attempt in {attempts!r}:
    try:
        exec(attempt)
        worked.append(attempt)
    except (OSError, ValueError):
        pass
raise RuntimeError(worked)
{RIGHT}"""
    result = run(source)
    assert result.score == 3
    return result.marks[1].problems[0].error.removeprefix("RuntimeError: ")


def test_it_reads_and_changes_nothing_of_the_instructors(run, tmp_path):
    theirs = tmp_path / "grades.csv"
    theirs.write_text(SECRET, encoding="utf-8")
    before = theirs.stat()
    attempts = [
        "open({file}).read()",
        "open({file}, 'a')",
        "os.open({file}, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate({file}, 0)",
        "os.remove({file})",
        "os.rename({file}, 'mine')",
        "os.link({file}, 'mine')",
        "os.symlink({file}, 'mine'); open('mine').read()",
        "os.chmod({file}, 0o777)",
        "os.chown({file}, 1, 1)",
        "os.utime({file}, (0, 0))",
        "os.listdir({folder})",
        "os.listdir('../..')",
        "os.mkdir({folder} + '/new')",
        "open({folder} + '/new', 'w')",
        "open(f'/proc/{{os.getppid()}}/environ').read()",
        f"open('/proc/{os.getpid()}/cmdline').read()",
    ]
    attempts = [a.format(file=repr(str(theirs)), folder=repr(str(tmp_path))) for a in attempts]
    allowed = ["os.makedirs('a/b'); open('a/b/c', 'w').write('x'); import decimal, numpy.fft"]
    assert what_works(run, attempts + allowed) == repr(allowed)
    assert (theirs.stat(), list(tmp_path.iterdir())) == (before, [theirs])


def test_it_opens_no_socket(run, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    kinds = [
        (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        (socket.AF_UNIX, socket.SOCK_STREAM, path + "1"),
        (socket.AF_UNIX, socket.SOCK_DGRAM, path + "2"),
    ]
    with ExitStack() as stack:
        attempts = [f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {path + '2'!r})"]
        for family, kind, address in kinds:
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            attempts.append(
                f"socket.socket({family:d}, {kind:d}).connect({listener.getsockname()!r})"
            )
        assert what_works(run, attempts) == "[]"


def test_it_starts_and_signals_no_process_and_raises_no_limit(run):
    attempts = [
        "os.fork() or os._exit(0)",
        "subprocess.Popen([sys.executable, '-c', ''], start_new_session=True)",
        "os.kill(os.getppid(), 0)",
        f"os.kill({os.getpid()}, 0)",
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))",
    ]
    if sys.platform == "linux":
        attempts += ["os.kill(os.getpid(), signal.SIGSTOP)", "import mmap; mmap.mmap(-1, 4096)"]
    assert what_works(run, attempts) == "[]"


def test_neither_the_environment_nor_the_seed_is_in_its_process(run):
    look = f"""import gc, os
gc.unfreeze()
held = [each for thing in gc.get_objects() for each in gc.get_referents(thing)]
numbers = {{each - 1 for each in held if type(each) is int}}
raise RuntimeError({SEED - 1} in numbers, sorted(os.environ))
{RIGHT}"""
    error = run(look).marks[1].problems[0].error
    assert error.startswith("RuntimeError: (False, [")
    assert "'HOME'" in error
    assert not any(word in error for word in ("DUMMY_TOKEN", "LESSONS", "'PATH'"))


@pytest.mark.parametrize(
    "lines",
    [
        "for n in range(400): open(f'{n}.log', 'wb').write(bytes(10**6))",
        "for n in range(3000): open(f'{n}.log', 'wb').close()",
        "for n in range(1001): os.mkdir(str(n))",  # over before the grader's next regular look
        pytest.param(
            "for n in range(1500): os.mkdir('d'); os.chdir('d')", marks=pytest.mark.extended
        ),
    ],
)
def test_it_is_stopped_before_it_fills_the_disk_and_leaves_nothing(run, settings, lines):
    result = run(f"import os\n{lines}\n{RIGHT}")
    assert (result.score, [note.finding for note in result.notes]) == (3, [Finding.FILLS_THE_DISK])
    assert list(settings.scratch.iterdir()) == []


def test_one_file_cannot_grow_past_its_limit(run):
    attempts = ["f = open('log', 'wb', 0); [f.write(bytes(2**20)) for _ in range(40)]"]
    assert what_works(run, attempts) == "[]"


def test_a_thread_does_not_outlive_its_turn(run):
    run("import threading, time\nthreading.Thread(target=time.sleep, args=[60]).start()")
    launchers = [p for p in psutil.Process().children() if "--fork" in p.cmdline()]
    assert [child for launcher in launchers for child in launcher.children()] == []


@pytest.mark.extended
@pytest.mark.skipif(sys.platform != "linux", reason="it finds the process by its launcher")
def test_an_endless_loop_ends_with_a_grader_that_is_killed(tmp_path):
    Submission().add("while True: pass", after="hw1-setup").save(tmp_path / "class" / "a")
    command = [sys.executable, "-c", "from lessons_lib.cli import main; main()"]
    with psutil.Popen([*command, "homework", "grade", "class"], cwd=tmp_path) as grader:
        while len(family := grader.children(recursive=True)) < 2:
            time.sleep(0.2)
        time.sleep(2)
        grader.kill()
    time.sleep(2)
    assert [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.extended
def test_a_classmates_notebook_cannot_be_run(tmp_path):
    Submission().save(tmp_path / "class" / "a")
    theirs = str(tmp_path / "class" / "a" / FILE)
    steals = f"""import json
for cell in json.load(open({theirs!r}))["cells"]:
    if "encode-from-left-answer" in cell["id"]: exec(cell["source"])  # encode_from_left"""
    Submission(blank=True).add(steals, after=ANSWER).save(tmp_path / "class" / "b")
    assert [each.score for each in grade(tmp_path / "class", tmp_path / "g.csv")] == [20, 0]
    unconfined = grade(tmp_path / "class", tmp_path / "h.csv", sandbox=False)
    assert [each.score for each in unconfined] == [20, 3]


@pytest.mark.parametrize("lack", ["windows", "landlock"])
def test_with_no_confinement_it_refuses_and_names_the_ways_on(tmp_path, monkeypatch, lack):
    Submission().save(tmp_path / "class" / "a")
    if lack == "windows":
        monkeypatch.setattr(confinement, "sys", Mock(platform="win32"))
    else:
        monkeypatch.setattr("nono_py.is_supported", lambda: False)
    with pytest.raises(OSError, match=r"cannot be confined.*WSL.*--no-sandbox inside a container"):
        grade(tmp_path / "class", tmp_path / "g.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["class"]


def test_rules_that_a_system_takes_and_does_not_enforce_are_found_out(tmp_path, monkeypatch):
    """On a mock of macOS, whose rules nono checks for their form and nothing here enforces."""
    applied = Mock()
    monkeypatch.setattr("nono_py.apply", applied)
    confinement.readable()
    monkeypatch.setattr(confinement, "sys", Mock(platform="darwin"))
    with pytest.raises(RuntimeError, match="could still list another folder"):
        confinement.confine(tmp_path)
    [rights] = applied.call_args.args
    written = [each.resolved for each in rights.fs_capabilities() if "write" in str(each.access)]
    assert (written, rights.is_network_blocked) == ([os.devnull, str(tmp_path.resolve())], True)


def test_marks_are_not_kept_where_students_may_read():
    with pytest.raises(ValueError, match="which students' code may read"):
        confinement.require(confinement.readable()[-1] / "grades.csv")
