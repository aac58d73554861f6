"""Encode with GPT-2, cl100k, o200k and Llama 3, beside tiktoken, gigatoken and tokenizers 1.0."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lessons_lib.text import read_text
from lessons_lib.tokenization import load_tokenizer
from lessons_lib.tokenization.patterns import LLAMA3
from tools.benchmarks import inputs
from tools.benchmarks.harness import ROOT, US, Mismatch, Table, installed, speed_ratio

READS_FILES = True
TARGETS = {"gpt2": 1.5, "cl100k": 1.2, "o200k": 1.2, "llama3": None}  # against tiktoken


def run(options):
    pythons, absent = find_encoders(options)
    texts = {file.name: read_text(file) for file in options.files}
    vocabularies = ["gpt2"]
    if options.wide:
        vocabularies += filter(inputs.rank_file, inputs.RANK_FILES)
        absent += [inputs.missing(name) for name in inputs.RANK_FILES if name not in vocabularies]
        texts["Python's library"] = inputs.source_code()
        if mix := inputs.many_scripts():
            texts["many scripts"] = mix
        else:
            absent.append(f"The mix of scripts is left out: {inputs.LOCALES} has no translations.")
    rows = []
    for vocabulary in vocabularies:
        rivals = pythons if vocabulary == "gpt2" else {n: pythons[n] for n in (US, "tiktoken")}
        rows += rows_of(vocabulary, texts, rivals, options.runs)
    note = (
        "All gave the same ids. Each run is a new process that has loaded its tables and has not "
        "seen the text. The result is a list, but gigatoken's is an array, which is cheaper."
    )
    headers = ["Vocabulary", "Text", "Encoder", "Seconds", "MB/s", "Our speed, as a multiple"]
    yield Table("Encode", headers, rows, " ".join([note, *absent]))


def rows_of(vocabulary, texts, pythons, runs):
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "tokenizer.json")
        save_without_special_tokens(vocabulary, table)
        copies = [Path(folder, f"{i}.txt") for i in range(len(texts))]
        sizes = [copy.write_bytes(text.encode()) for copy, text in zip(copies, texts.values())]
        best = race(pythons, [vocabulary, table, *copies], runs, list(texts))
        for (label, results), size in zip(best.items(), sizes):
            megabytes = size / 1e6
            ours = results[US]["seconds"]
            for name, result in results.items():
                seconds = result["seconds"]
                target = TARGETS[vocabulary] if name == "tiktoken" else None
                yield [
                    vocabulary if name == US else "",
                    f"{label}, {megabytes:.1f} MB" if name == US else "",
                    US if name == US else result["label"],
                    f"{seconds:.3f}",
                    f"{megabytes / seconds:.1f}" if seconds else "",
                    "" if name == US else speed_ratio(ours, seconds, target),
                ]


def find_encoders(options):
    """The command that starts each encoder's Python, and a sentence for each that is missing."""
    pythons, absent = {US: [sys.executable], "tiktoken": [sys.executable]}, []
    if not options.compiled:
        return pythons, absent
    if installed("gigatoken"):
        pythons["gigatoken"] = [sys.executable]
    else:
        absent.append("gigatoken is not installed.")
    # tokenizers 1.0 cannot share an environment with 0.23, which has the trainer.
    if uv := shutil.which("uv"):
        python = [uv, "run", "--isolated", "--no-project", "--python", sys.executable]
        python += ["--with", "tokenizers>=1.0,<1.1", "python"]
        if subprocess.run([*python, "-c", ""], capture_output=True).returncode == 0:
            return pythons | {"tokenizers": python}, absent
    absent.append("tokenizers 1.0 is not installed: it needs uv, and a network the first time.")
    return pythons, absent


def save_without_special_tokens(vocabulary, path):
    """So that every encoder reads <|endoftext|> as plain text."""
    if vocabulary == "gpt2":
        load_tokenizer("gpt2").save(path)
    else:
        pattern = LLAMA3 if vocabulary == "llama3" else vocabulary
        load_tokenizer(inputs.rank_file(vocabulary), pattern=pattern).save(path)
    table = json.loads(path.read_text(encoding="utf-8"))
    path.write_text(json.dumps(table | {"added_tokens": []}), encoding="utf-8")


def race(pythons, arguments, runs, labels):
    """For each text, each encoder's best result."""
    best = {label: {} for label in labels}
    for _ in range(runs):
        for name, python in pythons.items():
            command = [*python, "-m", "tools.benchmarks.encode_once", name, *arguments]
            finished = subprocess.run(command, cwd=ROOT, capture_output=True)
            if finished.returncode:
                raise RuntimeError(f"{name} failed:\n{finished.stderr.decode(errors='replace')}")
            for label, line in zip(labels, finished.stdout.splitlines(), strict=True):
                result, so_far = json.loads(line), best[label]
                so_far[name] = min(so_far.get(name, result), result, key=lambda r: r["seconds"])
                if result["ids"] != so_far[US]["ids"]:
                    raise Mismatch(f"{name} gives other {arguments[0]} ids than ours for {label}")
    return best
