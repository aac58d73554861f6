"""The pages: the class's report, the written answers, and feedback for each student."""

import hashlib
import os
from pathlib import Path
from urllib.parse import quote

import jinja2

from lessons_lib._files import write_atomically
from lessons_lib._language import speaking
from lessons_lib.grading.homework.assignment import Assignment
from lessons_lib.grading.pages.feedback import feedback_view
from lessons_lib.grading.pages.rendering import render, with_code
from lessons_lib.grading.pages.summary import Summary
from lessons_lib.grading.running.wording import points
from lessons_lib.grading.store import files
from lessons_lib.grading.store.entries import Entry
from lessons_lib.grading.store.gradebook import Gradebook
from lessons_lib.grading.store.holding import TO_ACCEPT

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("lessons_lib.grading.pages", "html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
PAGES.filters |= {"markdown": render, "with_code": with_code, "points": points}
PAGES.globals["to_accept"] = TO_ACCEPT
_SEAL = b"\n<!-- sha256 "
_OURS = b'<meta name="generator"'  # which a page drawn from the record has
_MARKS_ALONE = b"\n<!-- drawn from a row of the CSV -->"


def write_pages(out: Path) -> None:
    """Draw every page from the record of the CSV `out`."""
    assignments = {each.name: each for each in Gradebook(out).course()}
    entries = Gradebook(out).entries()
    by_assignment: dict[str, list[Entry]] = {}
    for entry in entries:
        write_feedback(out, entry, assignments.get(entry.assignment))
        by_assignment.setdefault(entry.assignment, []).append(entry)

    def link(entry: Entry) -> str:
        return quote(
            os.fsencode(files.feedback_page(out, entry).relative_to(out.parent).as_posix())
        )

    titles = {name: _title(name, assignments.get(name)) for name in by_assignment}
    summaries = {
        name: Summary(each, assignments.get(name)) for name, each in reversed(by_assignment.items())
    }
    _write(files.report_page(out), "report.html", summaries=summaries, titles=titles, link=link)
    known = [
        (assignments[name], each) for name, each in by_assignment.items() if name in assignments
    ]
    # The first release's page is the only place that holds the answers which it graded.
    sign = _OURS if any(entry.imported for entry in entries) else b""
    _write(files.written_page(out), "written.html", keep_without=sign, term=known)


def write_feedback(out: Path, entry: Entry, assignment: Assignment | None) -> None:
    path = files.feedback_page(out, entry)
    with speaking(entry.grade.language):
        view = feedback_view(entry, _title(entry.assignment, assignment))
    # An imported row has marks alone. The page that came with it says more, until they change.
    came_with_it = entry.imported and path.exists() and _MARKS_ALONE not in path.read_bytes()
    if not came_with_it or entry.set_by_hand or entry.comment or entry.written_marks:
        stamp = _MARKS_ALONE if entry.imported else b""
        _write(path, "feedback.html", entry.grade.language, keep_without=stamp, page=view)


def _title(name: str, assignment: Assignment | None) -> str:
    return name if assignment is None else assignment.heading


def _write(
    path: Path, template: str, language: str = "en", *, keep_without: bytes = b"", **values: object
) -> None:
    """Write a page with its own checksum, which shows next time whether anyone has edited it.

    An edited page is backed up. So is one that lacks `keep_without`, which the new page will have.
    """
    with speaking(language):
        html = PAGES.get_template(template).render(values).encode("utf-8", "backslashreplace")
    if keep_without not in html:
        html += keep_without
    if path.exists():
        old = path.read_bytes()
        if old == html + _checksum(html):
            return
        edited = not old.endswith(_checksum(old.rpartition(_SEAL)[0]))
        if edited or keep_without not in old:
            files.back_up(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, html + _checksum(html))


def _checksum(content: bytes) -> bytes:
    return _SEAL + hashlib.sha256(content).hexdigest().encode() + b" -->\n"
