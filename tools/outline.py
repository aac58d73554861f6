"""Writes the tables of lessons and the "Next" links, in both languages: python -m tools.outline

A notebook's first cell gives its title and minutes, and its file's name its place in the order.
`outline.toml` has the rest. A page asks for a table with `<!-- outline: NAME -->`.
"""

import re
import tomllib
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import nbformat

from lessons_lib._language import LANGUAGES, speaking, tr
from lessons_lib.course import in_language

ROOT = Path(__file__).parents[1]
PAGES = {
    "en": ["README.md", "docs/index.md", "docs/teaching.md"],
    "ko": ["README.ko.md", "docs/ko/index.md", "docs/ko/teaching.md"],
}
TEXTS = ("part", "group", "covers", "question", "objective", "belief", "finding")
BLOCK = re.compile(r"(<!-- outline: (\w+) ?(\d*) -->\n).*?(<!-- end -->)", re.DOTALL)
NEXT = re.compile(r"\n+\*\*[^*]+:\*\* \[[^]]+\]\(\d\d_\w+\.ipynb\)$")


@dataclass
class Entry:
    """A lesson or an assignment, in one language."""

    path: Path
    title: str
    minutes: int
    facts: dict

    def says(self, key):
        return tr(self.facts.get(key, ""))

    def link(self, page):
        """By its short title, from a page of the repository."""
        shared = next(folder for folder in page.parents if folder in self.path.parents)
        up = "../" * len(page.parent.relative_to(shared).parts)
        return f"[{self.title.partition(':')[0]}]({up}{self.path.relative_to(shared).as_posix()})"


def facts(root=ROOT):
    return tomllib.loads((root / "tools" / "outline.toml").read_text(encoding="utf-8"))


def messages():
    """What `outline.toml` gives translators."""
    return [lesson[key] for lesson in facts().values() for key in TEXTS if key in lesson]


def by_hand(text):
    """A page or a cell, less what this tool writes."""
    return NEXT.sub("", BLOCK.sub("", text))


def entry(path, folder, language, known):
    own = in_language(folder, language) / path.relative_to(folder)
    own = own if own.exists() else path
    english, opening = (nbformat.read(each, 4).cells[0].source for each in (path, own))
    if not (minutes := re.search(r"\*\*Time:\*\* about (\d+) minutes", english)):
        raise ValueError(f"{path.name} must open with **Time:** about N minutes")
    return Entry(own, opening.partition("\n")[0].removeprefix("# "), int(minutes[1]), known)


def course(root, language):
    """(The lessons, the assignments), in order."""
    folder, known, lessons, assignments = root / "notebooks", facts(root), [], []
    paths = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    if odd := known.keys() ^ {path.name[:2] for path in paths}:
        raise ValueError(f"lesson {min(odd)} needs both a notebook and a place in outline.toml")
    for path in paths:
        own = known[path.name[:2]]
        inherited = {"part": lessons[-1].facts["part"]} if lessons else {}
        lessons.append(entry(path, folder, language, inherited | own))
        if "homework" in own:
            (homework,) = folder.glob(f"homework/{own['homework']}_*.ipynb")
            assignments.append(entry(homework, folder, language, own))
    return lessons, assignments


def table(headers, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in [headers, *rows]]
    return "\n".join([lines[0], "|---" * len(headers) + "|", *lines[1:]])


def blocks(name, page, lessons, assignments):
    """The tables called `name`: one, or one for each part of the course."""
    parts = [(title, list(each)) for title, each in groupby(lessons, lambda e: e.says("part"))]
    match name:
        case "contents":
            for title, part in parts:
                rows = [[each.link(page), each.says("covers")] for each in part]
                yield table([title, tr("What it covers")], rows)
        case "map":
            for title, part in parts:
                rows = []
                for each in part:
                    rows += [[f"**{each.says('group')}**", ""]] if each.says("group") else []
                    rows += [[each.link(page), asks]] if (asks := each.says("question")) else []
                yield table([title, tr("The question that it answers")], rows)
        case "sidebar":
            for title, part in parts:
                pages = "".join(f"notebooks/{each.path.stem}\n" for each in part)
                yield f'```{{toctree}}\n:caption: "{title}"\n:maxdepth: 1\n\n{pages}```'
        case "schedule":
            headers = [tr("Week"), tr("Lesson"), tr("Minutes"), tr("Afterwards, a student can")]
            rows = [
                [e.facts["week"], e.link(page), e.minutes, e.says("objective")] for e in lessons
            ]
            yield table(headers, rows)
        case "assignments":
            rows = [[each.facts["week"], each.link(page), each.minutes] for each in assignments]
            yield table([tr("After week"), tr("Assignment"), tr("Minutes")], rows)
        case "beliefs":
            rows = [[e.path.name[:2], e.says("belief"), e.says("finding")] for e in lessons]
            headers = [tr("Lesson"), tr("The belief"), tr("What the experiment shows")]
            yield table(headers, [row for row in rows if row[1]])
        case _:
            raise ValueError(f"{page.name} asks for {name!r}, and there is no such table")


def filled(text, page, lessons, assignments):
    def fill(found):
        opening, name, part, closing = found.groups()
        tables = list(blocks(name, page, lessons, assignments))
        return "\n".join(
            [opening, "\n\n".join([tables[int(part) - 1]] if part else tables), "", closing]
        )

    return BLOCK.sub(fill, text)


def written(root, language):
    """(Path, what it must hold) for each page and lesson."""
    lessons, assignments = course(root, language)
    for page in (root / name for name in PAGES[language]):
        yield page, filled(page.read_text(encoding="utf-8"), page, lessons, assignments)
    for lesson, following in zip(lessons, [*lessons[1:], None]):
        if lesson.path.parent != in_language(root / "notebooks", language):
            continue  # it is not translated yet
        notebook = nbformat.read(lesson.path, 4)
        before = [cell.source for cell in notebook.cells]
        for cell in notebook.cells:
            cell.source = filled(cell.source, lesson.path, lessons, assignments)
        last = notebook.cells[-1]
        last.source = NEXT.sub("", last.source)
        if following:
            link = f"[{following.title}]({following.path.name})"
            last.source += "\n\n" + tr("**Next:** {link}", link=link)
        if before != [cell.source for cell in notebook.cells]:
            yield lesson.path, nbformat.writes(notebook) + "\n"


def stale(language, root=ROOT):
    """{path: what it must hold}, for the files that hold something else."""
    with speaking(language):
        wanted = dict(written(root, language))
    return {path: text for path, text in wanted.items() if path.read_text("utf-8") != text}


if __name__ == "__main__":
    from tools.translation.catalogues import compile_all  # here, as it imports this file

    compile_all()
    for language in LANGUAGES:
        for path, text in stale(language).items():
            path.write_text(text, encoding="utf-8", newline="\n")
            print("Wrote", path.relative_to(ROOT))
