"""Submissions made to order, by default of the first assignment."""

import ast
import json

import nbformat

from lessons_lib.course import in_language, notebooks_folder
from tests.notebooks.lessons import read_stored

HW1 = "hw1_decoding_and_tries"
FILE = f"{HW1}.ipynb"
# One grey pixel
PICTURE = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="
)


class Submission:
    """The template, with the solution's answers typed in unless it is `blank`."""

    def __init__(self, *, blank=False, language="en", file=FILE):
        folder = in_language(notebooks_folder(), language)
        self.notebook = _read(folder / "homework" / file)
        for cell in _read(folder / "solutions" / file)["cells"]:
            if cell["id"].endswith("-answer") and not blank:
                self.set(cell["id"], _in_other_words("".join(cell["source"])))

    @property
    def cells(self):
        return self.notebook["cells"]

    def position(self, cell_id):
        return [cell["id"] for cell in self.cells].index(cell_id)

    def source(self, cell_id):
        return "".join(self.cells[self.position(cell_id)]["source"])

    def set(self, cell_id, source):
        self.cells[self.position(cell_id)]["source"] = source
        return self

    def delete(self, cell_id):
        del self.cells[self.position(cell_id)]
        return self

    def add(self, source, *, after, cell_type="code"):
        cell = {"id": f"new{len(self.cells)}", "cell_type": cell_type, "metadata": {}}
        self.cells.insert(self.position(after) + 1, {**cell, "source": source})
        return self

    def attach(self, cell_id, name):
        self.cells[self.position(cell_id)]["attachments"] = {name: {"image/png": PICTURE}}
        return self

    def first_does(self, line):
        """Make the function of exercise 2, which is worth 3 points, begin with `line`."""
        header, body = self.source("hw1-encode-from-left-answer").split("\n", 1)
        return self.set("hw1-encode-from-left-answer", f"{header}\n    {line}\n{body}")

    def strip_ids(self):
        for cell in self.cells:
            del cell["id"]
            cell["metadata"] = {}
        return self

    def content(self):
        return json.dumps(self.notebook, ensure_ascii=False).encode()

    def save(self, folder, name=FILE):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(self.content())


def _in_other_words(solution):
    """The same results from other statements, so that it is not flagged as a copy."""
    if "SOLUTION" not in solution:
        return "Both lists decode to `star`, but the model is given ids, so it can tell."
    tree = ast.parse(solution)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Return | ast.Assign) and node.value:
            node.value = ast.Subscript(ast.List([node.value]), ast.Constant(0))
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            function.body.insert(1, ast.Pass())
    return ast.unparse(tree)


def _read(path):
    return json.loads(nbformat.writes(read_stored(path)))
