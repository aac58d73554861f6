"""Which notebooks a test runs on, and what one showed when it ran."""

from itertools import groupby

import pytest

from tools.notebooks import LESSONS, execute, read, read_stored

__all__ = [
    "LESSONS",
    "each_of",
    "execute",
    "outputs",
    "read",
    "read_stored",
    "shown_text",
    "warnings_shown",
]


def each_of(paths, *, in_ci):
    """Runs a test on each notebook, but in CI only on those whose names begin as in `in_ci`."""
    cases = [
        pytest.param(path, marks=[] if path.name.startswith(in_ci) else pytest.mark.exhaustive)
        for path in paths
    ]
    return pytest.mark.parametrize("path", cases, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown_text(notebook):
    texts = []
    for kind, run in groupby(outputs(notebook), key=lambda output: output.output_type):
        if kind == "stream":  # a busy kernel may send one print in several parts
            texts.append("".join(output.text for output in run))
        else:
            texts += [output.get("data", {}).get("text/plain") for output in run]
    return "\n".join(filter(None, texts))


def warnings_shown(notebook):
    return [output.text for output in outputs(notebook) if output.get("name") == "stderr"]
