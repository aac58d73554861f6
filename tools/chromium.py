"""What all that drives Jupyter in Chromium shares."""

import shutil

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PANEL = "window.jupyterapp.shell.currentWidget"


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")
