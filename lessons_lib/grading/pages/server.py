"""Serves the marking screen from JupyterLab's server, behind its token, on this machine alone."""

import json
import secrets
import signal
import sys
import tempfile
from typing import Any

from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import web

from lessons_lib.grading.pages.desk import Desk
from lessons_lib.grading.pages.reports import PAGES

FIELDS = ("question", "student", "version", "points", "comment")


class _Server(ServerApp):
    # No kernels, files or terminals.
    default_services = ("auth", "security")  # type: ignore[assignment]

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """The user's own settings could open the marks to the network, or drop the token."""


class _Page(JupyterHandler):
    @web.authenticated
    def get(self) -> None:
        page = PAGES.get_template("mark.html").render(
            nonce=secrets.token_hex(16),
            xsrf=self.xsrf_token.decode(),
            hide_names=self.settings["hide_names"],
        )
        self.finish(page)


class _Marks(APIHandler):
    @web.authenticated
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        desk, question = self.settings["desk"], self.get_argument("question", "")
        unchanged = self.get_argument("since", None) == desk.changed_at()
        self.finish(json.dumps({} if unchanged else desk.open(question)))

    @web.authenticated
    def post(self) -> None:
        body = self.get_json_body()
        try:
            if not isinstance(body, dict) or not all(isinstance(body.get(f), str) for f in FIELDS):
                raise ValueError(f"A mark needs {', '.join(FIELDS)}, each as text.")
            reply = self.settings["desk"].save(*(body[name] for name in FIELDS))
            self.set_status(409 if reply["message"] else 200)
        except (OSError, ValueError) as error:
            self.set_status(400)
            reply = {"message": str(error)}
        self.finish(json.dumps(reply))


def serve(desk: Desk, *, hide_names: bool, browser: bool, port: int | None) -> None:
    """Until Ctrl-C."""
    with tempfile.TemporaryDirectory(prefix="lessons-") as nothing:
        options = [
            "--ServerApp.ip=127.0.0.1",
            f"--ServerApp.root_dir={nothing}",
            "--ServerApp.default_url=/mark",
            f"--ServerApp.open_browser={browser}",
            "--ServerApp.log_level=ERROR",
            "--ServerApp.allow_root=True",
        ]
        if port is not None:
            options += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]
        server = _Server.instance()
        server.initialize(options, find_extensions=False)
        server.web_app.settings.update(desk=desk, hide_names=hide_names)
        routes = [("/mark", _Page), ("/mark/answers", _Marks)]
        server.web_app.add_handlers(".*", routes)  # type: ignore[no-untyped-call]
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: server.stop(from_signal=True))
        if not server.identity_provider.token_generated:  # or Jupyter prints the address itself
            print(server.display_url, file=sys.stderr, flush=True)
        server.start()
