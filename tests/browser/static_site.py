"""Builds the site, with warnings as errors, and reads it in a browser with no network.

Lessons that an earlier build has run are not run again. With SITE_LESSONS=06,hw1 in the
environment, no other is run even if it is stale.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from filelock import FileLock
from playwright.sync_api import sync_playwright

from tests.browser.lab import CHROMIUM_FLAGS, find_chromium

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build" / "site"
# Code that is cut off, and figures that are wider than their room or small with no way to enlarge.
OUT_OF_VIEW = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const code = all("article pre").filter((pre) => pre.scrollWidth > pre.clientWidth + 1);
    const figures = all(".tito :is(svg, img)").filter((figure) => {
        const { right, width } = figure.getBoundingClientRect();
        const phone = innerWidth <= 520 && figure.parentElement.querySelector(":scope > source");
        const isSmall = width < 0.7 * (phone || figure).getAttribute("width");
        const button = (figure.closest("picture") ?? figure).nextElementSibling;
        return right > innerWidth || (isSmall && (innerWidth > 520 || button.hidden));
    });
    return [...code, ...figures].map((element) => element.outerHTML.slice(0, 200));
}"""
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def build_once(mark):
    """A second worker's build would rewrite the pages that the first is reading."""
    with FileLock(f"{mark}.lock"):
        if not mark.exists():
            command = [sys.executable, "-m", "sphinx", "-q", "-W", ROOT / "docs", SITE]
            command += ["-D", f"lessons={os.environ.get('SITE_LESSONS', '')}"]
            build = subprocess.run(command, capture_output=True)
            assert build.returncode == 0, build.stderr.decode(errors="replace")
            mark.touch()


@contextmanager
def visitor():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        page, requests = browser.new_page(offline=True), []
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))

        def visit(name, width=1280):
            requests.clear()
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(f"{SITE.as_uri()}/{name}")
            assert [url for url in requests if url.startswith("http")] == []
            return page

        visit.requests = requests
        yield visit


def target(link):
    """The file that a link leads to."""
    return Path(url2pathname(urlsplit(link.evaluate("link => link.href")).path))
