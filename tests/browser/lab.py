"""Starts JupyterLab on the loopback address, and drives it in Chromium."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tools.chromium import CHROMIUM_FLAGS, PANEL, find_chromium

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell stays in the page
    "docmanager-extension/plugin": {"autosave": False},
}
CONFIG = {
    "ServerApp": {"port": 0},
    "LabApp": {"expose_app_in_browser": True, "extension_manager": "readonly"},
}
ERRORS = ", ".join(
    [
        '[data-mime-type="application/vnd.jupyter.stderr"]',
        '[data-mime-type="application/vnd.jupyter.error"]',
        ".jupyter-widgets-error-widget",
        "mjx-merror",
    ]
)


@contextmanager
def jupyter_lab(folder, home, theme="JupyterLab Light", command=None):
    """Serves `folder`, keeping Jupyter's own files in `home`. Gives (address, token)."""
    for name, values in {**SETTINGS, "apputils-extension/themes": {"theme": theme}}.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    environment = {
        **os.environ,
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "JUPYTER_CONFIG_DIR": str(home),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
    }
    command = command or [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    (home / "jupyter_config.json").write_text(json.dumps(CONFIG), encoding="utf-8")
    with (home / "server.log").open("wb") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        details = wait_for_server(home / "runtime", server)
        yield f"http://127.0.0.1:{details['port']}", details["token"]
    finally:
        server.terminate()
        server.wait(60)


def wait_for_server(runtime, process):
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline and process.poll() is None:
        for path in runtime.glob("jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start (exit code {process.poll()})")


@contextmanager
def notebook_page(server, name, width=1150, height=1000):
    """A browser page with the notebook `name` open and its kernel ready."""
    address, token = server
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(180_000)
        page.goto(f"{address}/lab/tree/{name}?token={token}&reset")
        page.wait_for_function(
            f"window.jupyterapp && {PANEL}?.context?.isReady"
            f" && {PANEL}.sessionContext.session?.kernel?.connectionStatus === 'connected'"
        )
        page.evaluate(f"{PANEL}.sessionContext.session.kernel.info.then(() => null)")
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        try:
            yield page
        finally:
            page.evaluate(f"{PANEL}.sessionContext.shutdown()")
            browser.close()


def run_all(page):
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    settle(page)


def settle(page):
    """Waits until the kernel has dealt with all that was sent to it."""
    page.wait_for_timeout(400)
    kernel = f"{PANEL}.sessionContext.session.kernel"
    page.evaluate(f"{kernel}.requestExecute({{code: '', silent: true}}).done.then(() => null)")
    page.wait_for_timeout(400)


def widgets(page):
    return page.locator(".tito-widget").all()


def view_of(widget):
    return widget.locator(".widget-html-content").last.inner_html()


def hidden_pixels(widget):
    """How much of the widget's view can be seen only by scrolling it."""
    view = widget.locator(":scope > .widget-html")
    return view.evaluate("view => view.scrollHeight - view.clientHeight")


def work(page, widget):
    """Works the widget's controls until its view changes. Gives whether it did."""
    before = view_of(widget)
    for gesture in _gestures(widget):
        gesture()
        settle(page)
        if view_of(widget) != before:
            return True
    return False


def _gestures(widget):
    for track in widget.locator(".noUi-base").all():
        for share in (0.8, 0.2):
            place = {"x": track.bounding_box()["width"] * share, "y": 2}
            yield lambda track=track, place=place: track.click(position=place, force=True)
    for button in widget.locator("button:not(.widget-upload):enabled").all():
        yield button.click
    for box in widget.locator("input[type=text], textarea").all():
        yield lambda box=box: (box.fill("봄비 and rain"), box.blur())
    for menu in widget.locator("select").all():
        yield lambda menu=menu: menu.select_option(index=menu.locator("option").count() - 1)


def errors_shown(page):
    return page.locator(ERRORS).all_inner_texts()
