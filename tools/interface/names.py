"""The names that a release documents, and how today's code breaks them, by griffe.

`griffe check` itself takes every name without an underscore for public. Ours are fewer, so this
gives its comparison only those.
"""

import ast
import json
import re
from contextlib import suppress

import griffe

PACKAGE = "lessons_lib"
IMPORT = re.compile(rf"from {PACKAGE}[\w.]* import (?:\([^)]*\)|[\w, ]+)")


def load(root):
    return griffe.load(
        PACKAGE, search_paths=[root], try_relative_path=False, allow_inspection=False
    )


def shown_text(root):
    """All that the manual and the notebooks say."""
    texts = [path.read_text(encoding="utf-8") for path in root.glob("docs/*.md")]
    for path in root.glob("notebooks/**/*.ipynb"):
        texts += ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    return "\n".join(texts)


def exported(module):
    """What stands in an `__all__` here or below, or in a stub from which it is imported lazily."""
    stub = module.filepath.with_suffix(".pyi")
    lazy = re.findall(r" as (\w+)", stub.read_text(encoding="utf-8")) if stub.exists() else []
    for name in lazy or module.exports or []:
        if not module[str(name)].is_module:
            yield f"{module.path}.{name}"
    for name, member in module.members.items():
        if not member.is_alias and member.is_module and not name.startswith("_"):
            yield from exported(member)


def documented(package, text):
    """What the library reference calls public, and what the manual imports."""
    paths = {*exported(package)}
    for statement in IMPORT.findall(text):
        (node,) = ast.parse(statement).body
        paths.update(f"{node.module}.{alias.name}" for alias in node.names)
    return sorted(paths)


def find(package, path):
    with suppress(KeyError, griffe.AliasResolutionError):
        found = package.modules_collection[path]
        return found.final_target if found.is_alias else found


def is_harmless(found, text):
    if isinstance(found, griffe.ObjectChangedKindBreakage):  # `f = wrap(g)` has become a `def`
        return (found.old_value, found.new_value) == ("attribute", "function") and (
            found.obj.parent.is_module
        )
    if isinstance(found, griffe.ClassRemovedBaseBreakage):  # what it inherited is compared anyway
        (base,) = found.old_value
        return getattr(base, "canonical_path", base).startswith(PACKAGE)
    # What `__init__` stores on an object is public only if the manual or a notebook reads it.
    is_state = found.obj.labels == {"instance-attribute"}
    is_field = "dataclass" in found.obj.parent.labels or not found.obj.parent.is_class
    return is_state and not is_field and not re.search(rf"\.{found.obj.name}\b", text)


def alone(target):
    """A module whose only member is `target`."""
    module = griffe.Module("documented")
    module.members["it"] = griffe.Alias("it", target, parent=module)
    module.members["it"].public = True
    return module


def breaks(old_root, new_root):
    """(A documented name, how it is broken)."""
    before, after, text = load(old_root), load(new_root), shown_text(old_root)
    for path in documented(before, text):
        old, new = find(before, path), find(after, path)
        if new is None:
            yield path, "it is gone"
            continue
        for found in griffe.find_breaking_changes(alone(old), alone(new)):
            if not is_harmless(found, text):
                member = f".{found.obj.name}" if found.obj.parent.is_class else ""
                explained = re.sub(r"\x1b\[\d+m", "", found.explain())
                yield path + member, explained.split(": ", 2)[2]
