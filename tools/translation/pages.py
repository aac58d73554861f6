"""The Korean README and manual pages, and the English sections that they were written from.

After bringing a page up to date: python -m tools.translation.pages docs/ko/install.md
"""

import hashlib
import json
from pathlib import Path

import typer
from markdown_it import MarkdownIt

from tools.outline import by_hand

ROOT = Path(__file__).parents[2]
RECORD = Path(__file__).with_suffix(".json")
ORIGINALS = {
    "README.ko.md": "README.md",
    "docs/ko/grading.md": "docs/grading.md",
    "docs/ko/index.md": "docs/index.md",
    "docs/ko/install.md": "docs/install.md",
    "docs/ko/teaching.md": "docs/teaching.md",
}
ENDS_BEFORE = {"docs/ko/grading.md": "## `lessons homework grade`"}  # the rest is for look-up


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def original(page):
    """As much of the English page as the Korean one translates."""
    english = read(ORIGINALS[page])
    return english.partition(ENDS_BEFORE[page])[0] if page in ENDS_BEFORE else english


def sections(source):
    """{heading: the text from it to the next}. What is above the first goes with the first."""
    tokens, lines = MarkdownIt().parse(source), source.splitlines()
    titles = [b for a, b in zip(tokens, tokens[1:]) if a.type == "heading_open"]
    cuts = [0, *(title.map[0] for title in titles[1:]), None]
    found = dict.fromkeys((title.content for title in titles), "")
    for title, start, end in zip(titles, cuts, cuts[1:]):
        found[title.content] += "\n".join(lines[start:end])
    return found


def digests(source):
    """Wrapping the lines differently is no change."""
    return {
        heading: hashlib.sha256(" ".join(by_hand(text).split()).encode()).hexdigest()[:12]
        for heading, text in sections(source).items()
    }


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def faults(page, english, before):
    now = digests(english)
    for heading in now | before:
        if now.get(heading) != before.get(heading):
            what = "is new" if heading not in before else "has changed"
            what = what if heading in now else "is gone"
            yield (
                f'{ORIGINALS[page]}: the section "{heading}" {what}. Update {page}, '
                f"then run: python -m tools.translation.pages {page}"
            )


def record(pages: list[Path]) -> None:
    """Record that these Korean pages say what the English ones now do."""
    names, known = {(ROOT / name).resolve(): name for name in ORIGINALS}, recorded()
    for path in pages:
        if (page := names.get(path.resolve())) is None:
            raise typer.BadParameter(f"{path} is not one of {', '.join(ORIGINALS)}")
        known[page] = digests(original(page))
    text = json.dumps(known, indent=1, ensure_ascii=False) + "\n"
    RECORD.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    typer.run(record)
