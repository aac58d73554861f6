"""Appends the public interface to reference.md, from each `__all__` and its docstrings."""

import ast
import pkgutil
from collections import defaultdict
from importlib import import_module
from inspect import isfunction, ismodule

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from sphinx.addnodes import pending_xref

import lessons_lib
from lessons_lib import course

HOMES = {}  # where a class that two modules export is described, by its bare name


def setup(app):
    app.connect("doctree-read", link_to_homes)
    app.connect("source-read", append_modules)
    app.connect("env-get-outdated", lambda *_: ["reference"])  # a module may have been added
    return {"parallel_read_safe": True}


def link_to_homes(_app, tree):
    for link in tree.findall(pending_xref):
        if link.get("refdomain") == "py":
            link["reftarget"] = HOMES.get(link["reftarget"], link["reftarget"])


def append_modules(_app, page, source):
    if page != "reference":
        return
    imported, documented = imported_by_notebooks(), {}
    source[0] += section("##", "lessons_lib", lessons_lib.__all__, documented)
    for found in pkgutil.iter_modules(lessons_lib.__path__, "lessons_lib."):
        package = import_module(found.name)
        public = getattr(package, "__all__", [])
        for module in filter(ismodule, (getattr(package, name) for name in public)):
            imported[module.__name__].update(module.__all__)
        sections = section("##", found.name, public, documented)
        for module in sorted(imported):
            if module.startswith(f"{found.name}."):
                names = sorted(imported[module] - set(public))
                sections += section("###", module, names, documented)
        if public:
            source[0] += sections


def section(level, module, names, documented):
    """A class that two modules export is described once: `documented` holds where."""
    if not names:
        return ""
    new, pointers = [], ""
    for name in names:
        value, here = getattr(import_module(module), name, None), f"{module}.{name}"
        if isfunction(value) and "__signature__" in vars(value):
            vars(value).pop("__wrapped__", None)  # or an entrance gets its plain code's defaults
        if isinstance(value, type) and documented.setdefault(value, here) != here:
            HOMES[name] = documented[value]
            pointers += f"\n.. py:class:: {name}\n\n   See :py:class:`{documented[value]}`.\n"
        else:
            new.append(name)
    options = f"   :members: {', '.join(new)}\n   :undoc-members:\n" if new else ""
    options += pointers
    title = module.removeprefix("lessons_lib.")
    return f"\n{level} {title}\n\n```{{eval-rst}}\n.. automodule:: {module}\n{options}\n```\n"


def imported_by_notebooks():
    """Learners keep their notebooks, so what those import is public too."""
    names = defaultdict(set)
    for path in course.learner_notebooks():
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code":
                for node in ast.walk(ast.parse(TransformerManager().transform_cell(cell.source))):
                    if isinstance(node, ast.ImportFrom):
                        names[node.module].update(alias.name for alias in node.names)
    return names
