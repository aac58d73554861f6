"""Runs JupyterLab in this process, on this environment's Python."""

import os
import signal
import socket
import sys
import sysconfig
import tempfile
from pathlib import Path

from lessons_lib._language import tr

UPLOADS = {"websocket_max_message_size": 100 * 2**20}  # Jupyter's own limit is 10 MiB


def check_port(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise OSError(
            tr("port {port} is not available; leave out --port to take a free one", port=port)
        ) from None


def serve(folder: Path, notebook: str, *, browser: bool, port: int | None) -> None:
    """Serve `folder` and open `notebook`, until Ctrl-C. The token and the address are Jupyter's."""
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    options = [
        # Any of these, left in the user's own Jupyter settings, would lead to another folder.
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.preferred_dir={folder}",
        f"--FileContentsManager.root_dir={folder}",
        "--FileContentsManager.preferred_dir=/",
        *(f"--ContentsManager.hide_globs={name}" for name in ("solutions", "__pycache__", "*~")),
        "--LabApp.news_url=None",
        f"--LabApp.default_url=/lab/tree/{notebook}",
        "--ServerApp.log_level=WARN",  # the address to open is then not lost among the news
        "--LabApp.log_level=WARN",
        f"--ServerApp.tornado_settings={UPLOADS}",
        "--allow-root",  # a container often has no other user
    ]
    if not browser:
        options.append("--no-browser")
    if port is not None:
        options += [f"--port={port}", "--ServerApp.port_retries=0"]

    with tempfile.TemporaryDirectory(prefix="lessons-") as data:
        # Another install's "python3" kernel would not have the library, so ours goes first.
        write_kernel_spec(Path(data, "kernels", "python3"))
        _put_first("JUPYTER_PATH", data)
        _put_first("PATH", sysconfig.get_path("scripts"))  # for `lessons` in JupyterLab's terminal
        server = LabApp.initialize_server(options)  # type: ignore[no-untyped-call]
        # Jupyter's own handler asks a question in a terminal, and skips its clean-up elsewhere.
        signal.signal(signal.SIGINT, lambda *_: server.stop(from_signal=True))
        if not server.identity_provider.token_generated:  # or Jupyter prints the address itself
            print(server.display_url, file=sys.stderr, flush=True)
        server.start()


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
