"""The benchmark command works. Nothing here asserts a time."""

import subprocess
import sys

import pytest

from lessons_lib.text import load_held_out
from tools.benchmarks.harness import ROOT, Mismatch, speed_ratio
from tools.benchmarks.jobs.train import merges_until_a_tie


def benchmark(*arguments):
    command = [sys.executable, "-m", "tools.benchmarks", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


def test_it_prints_the_hardware_and_a_table_for_each_job_asked_for(tmp_path):
    file = tmp_path / "내 글.txt"
    file.write_text(load_held_out("korean"), encoding="cp949")
    finished = benchmark(
        file, "-j", "encode", "-j", "train", "--runs", "1", "--no-compiled", "--narrow"
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert finished.stdout.startswith("Hardware: ")
    assert finished.stdout.count("### ") == 2
    for cell in ["| 내 글.txt", "| tiktoken ", "| tokenizers 0.23"]:
        assert cell in finished.stdout


def test_a_missing_file_is_named_before_any_job_runs(tmp_path):
    finished = benchmark(tmp_path / "nowhere.txt")
    assert (finished.returncode, finished.stdout) == (2, "")
    assert "nowhere.txt" in finished.stderr


def test_trainers_may_part_only_at_a_tie():
    pieces = {b"ab": 3, b"cd": 2, b"ef": 2}
    assert merges_until_a_tie([b"ab", b"ef"], [b"ab", b"cd"], pieces) == 1
    with pytest.raises(Mismatch, match=r"counts are \[3, 2\]"):
        merges_until_a_tie([b"ab", b"ef"], [b"cd", b"ab"], pieces)


def test_a_ratio_is_our_speed_over_theirs():
    assert speed_ratio(1, 2, target=1.5) == "2.00x (target 1.5x: met)"
    assert speed_ratio(2, 1, target=1.0) == "0.50x (target 1x: **missed**)"
