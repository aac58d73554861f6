"""A notebook already run, for a reader with no kernel: each widget is a picture of how it opens."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import nbformat
from ipykernel.kernelspec import write_kernel_spec
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

from lessons_lib.views.figures import FOR_PAGES

STILL = "still_widget"  # in the metadata of an output that was a widget
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STYLE_SHEET = re.compile(r"<style>.*?</style>", re.DOTALL)


def run_to_stills(path: Path) -> NotebookNode:
    """Run the notebook in a new kernel and an empty folder. An error in a cell raises.

    Its HTML outputs need views/style.css on their page, and none of them needs a script.
    """
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    _execute(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [still for output in cell.outputs if (still := _still(output))]
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def _still(output: NotebookNode) -> NotebookNode | None:
    data = output.get("data", {})
    if WIDGET_VIEW in data:
        if "text/html" not in data:  # a progress bar
            return None
        output.metadata[STILL] = True
    if "text/html" in data:
        output.data = {"text/html": STYLE_SHEET.sub("", data["text/html"])}
    return output


def _execute(notebook: NotebookNode) -> None:
    with tempfile.TemporaryDirectory() as folder:
        kernels = Path(folder, "kernels")  # this Python, whatever other kernels are installed
        write_kernel_spec(kernels / "python3")
        specs = KernelSpecManager(kernel_dirs=[str(kernels)])
        manager = AsyncKernelManager(kernel_spec_manager=specs)
        if os.name == "posix":  # the kernel beside this one can take a port before it is bound
            manager.transport, manager.ip = "ipc", f"{folder}/kernel"
        client = NotebookClient(notebook, km=manager, timeout=600, store_widget_state=False)
        settings = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        settings[FOR_PAGES] = "1"
        client.execute(cleanup_kc=True, cwd=folder, env=settings, stderr=subprocess.DEVNULL)
