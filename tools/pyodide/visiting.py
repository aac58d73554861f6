"""Serves an exported site on the loopback address as a static host would, and visits it."""

import gzip
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tools.chromium import CHROMIUM_FLAGS, PANEL, find_chromium

TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True}
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
FOLDER = "/a/course/"  # GitHub Pages puts a site under its repository's name


class StaticHost(SimpleHTTPRequestHandler):
    """Everything may be cached for `max_age` seconds: on GitHub Pages, 600."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(FOLDER[:-1]))

    def end_headers(self):
        self.send_header("Cache-Control", f"max-age={self.server.max_age}")
        super().end_headers()

    def copyfile(self, source, outputfile):
        self.server.sent.append(getattr(source, "name", None))
        super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


def gzipped_size(path):
    return len(gzip.compress(Path(path).read_bytes(), 6)) if path else 0


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.sent, server.max_age = [], 600
        server.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Visitor:
    def __init__(self, context, server):
        self.server, self.page, self._asked = server, context.new_page(), set()
        context.on("request", lambda request: self._asked.add(request.url))
        self.page.set_default_timeout(240_000)

    def hosts_asked(self):
        return {f"{u.scheme}://{u.netloc}" for u in map(urlsplit, self._asked) if u.netloc}

    def megabytes(self):
        return sum(map(gzipped_size, self.server.sent)) / 1e6

    def open(self, address):
        self.page.goto(self.server.origin + FOLDER + address)
        self.wait_for_notebook()

    def wait_for_notebook(self):
        self.page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.isReady")
        self.page.evaluate(f"{PANEL}.sessionContext.ready")

    def cell(self, cell_id):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(self._index(cell_id))

    def _index(self, cell_id):
        find = f"id => {PANEL}.content.widgets.findIndex(cell => cell.model.id === id)"
        index = self.page.evaluate(find, cell_id)
        assert index >= 0, f"no cell {cell_id}"
        return index

    def type(self, cell_id, source):
        model = f"{PANEL}.content.widgets[{self._index(cell_id)}].model"
        self.cell(cell_id).scroll_into_view_if_needed()
        self.page.evaluate(f"source => {model}.sharedModel.setSource(source)", source)

    def run(self, cell_id, source=None):
        """Runs a cell, with `source` typed in its place, and gives the text of its output."""
        if source is not None:
            self.type(cell_id, source)
        self.page.evaluate(f"{PANEL}.content.activeCellIndex = {self._index(cell_id)}")
        self.page.evaluate("window.jupyterapp.commands.execute('notebook:run-cell').then(() => 0)")
        return self.cell(cell_id).locator(".jp-OutputArea").first.inner_text()

    def wait_until_stored(self, text):
        """Until the browser's storage holds `text` in this notebook. Nobody presses Save."""
        get = f"jupyterapp.serviceManager.contents.get({PANEL}.context.path, {{content: true}})"
        for _ in range(300):
            if text in self.page.evaluate(f"{get}.then(file => JSON.stringify(file.content))"):
                return
            self.page.wait_for_timeout(200)
        raise AssertionError(f"{text!r} was not saved")

    def download(self, start):
        with self.page.expect_download() as download:
            start()
        return download.value.path()


@contextmanager
def visitor(site):
    """Someone with a tablet, who has never seen the site."""
    with serving(partial(StaticHost, directory=site)) as server, sync_playwright() as playwright:
        flags = [*CHROMIUM_FLAGS, LOOPBACK_ONLY]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        try:
            yield Visitor(browser.new_context(**TABLET), server)
        finally:
            browser.close()
