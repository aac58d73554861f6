"""Time the library beside its peers, and print Markdown tables.

A job is one file in tools/benchmarks/jobs/: a one-line docstring, and a function `run(options)`
that yields `Table`s. It imports its peers inside `run`, and checks results before it times them.
"""

import argparse
import importlib
import os
import pkgutil
import sys
import traceback
from pathlib import Path

from lessons_lib.text import read_text
from tools.benchmarks import jobs
from tools.benchmarks.harness import ROOT, Mismatch, Options, in_fresh_process, machine, report_of

CORPUS = [ROOT.parent / "shared" / "corpus" / f"{name}.txt" for name in ("english", "korean")]
JOBS = [module.name for module in pkgutil.iter_modules(jobs.__path__)]
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def load_job(name):
    return importlib.import_module(f"{jobs.__name__}.{name}")


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="python -m tools.benchmarks",
        description=__doc__,
        epilog="jobs:\n"
        + "\n".join(f"  {name:10}{load_job(name).__doc__.splitlines()[0]}" for name in JOBS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, help="default: those in ../shared/corpus")
    parser.add_argument(
        "-j", "--job", action="append", choices=JOBS, help="may be repeated; default: all"
    )
    parser.add_argument("--runs", type=int, default=3, help="the best counts; default: 3")
    parser.add_argument(
        "--no-compiled",
        action="store_true",
        help="leave out gigatoken, rustbpe and tokenizers 1.0 (which uv would fetch)",
    )
    parser.add_argument(
        "--narrow", action="store_true", help="encode only the files, and only with GPT-2"
    )
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error(f"--runs must be 1 or more, not {arguments.runs}")
    names = arguments.job or JOBS
    files = [path.resolve() for path in arguments.files or CORPUS]
    if any(getattr(load_job(name), "READS_FILES", False) for name in names):
        if not arguments.files and not all(path.is_file() for path in files):
            parser.error("there is no ../shared/corpus, so name one or more text files")
        for path in files:
            try:
                if not read_text(path):
                    parser.error(f"{path} is empty")
            except (OSError, ValueError) as error:
                parser.error(str(error))
    return names, Options(
        files, arguments.runs, compiled=not arguments.no_compiled, wide=not arguments.narrow
    )


def main():
    sys.stdout.reconfigure(encoding="utf-8")
    names, options = parse_arguments()
    os.environ.update(ONE_THREAD)  # each job's process reads these as it starts
    print(machine())
    print(f"\nOne thread. Times are CPU time, the best of {options.runs}.", flush=True)
    failed = False
    for name in names:
        try:
            report = in_fresh_process(report_of, load_job(name).run, options)
        except Mismatch as error:
            report, failed = f"### {name}\n\n**Not timed, because results differ:** {error}", True
        except Exception as error:  # one broken job should not cost the minutes of the others
            traceback.print_exc()
            report, failed = f"### {name}\n\n**Failed:** {error!r}", True
        print(f"\n{report}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
