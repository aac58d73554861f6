"""What a lesson showed when it ran."""

from itertools import groupby

from tools.notebooks import LESSONS, execute, read, read_stored

__all__ = ["LESSONS", "execute", "outputs", "read", "read_stored", "shown_text", "warnings_shown"]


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
