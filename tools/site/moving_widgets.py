"""Turns the widgets of a lesson that has been run into HTML that widgets.js can move."""

import json
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lessons_lib._language import tr, trn
from lessons_lib.views.markup import Html, tag

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def record_widgets(
    client: NotebookClient, notebook: nbformat.NotebookNode, folder: Path, prefix: str
) -> None:
    """Has the lesson's kernel write its frames to `folder`, and puts controls on the page."""
    shown = [
        (cell, output, output.data.pop(WIDGET_VIEW)["model_id"])
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if WIDGET_VIEW in output.get("data", {})
    ]
    names = {model: f"{prefix}-w{number}" for number, (*_, model) in enumerate(shown)}
    recorder = nbformat.v4.new_code_cell(
        f"__import__('sys').path.append({str(Path(__file__).parent)!r})\n"
        f"__import__('frames').record_all({names!r}, {str(folder)!r})"
    )
    notebook.cells.append(recorder)
    client.execute_cell(recorder, len(notebook.cells) - 1)
    printed = "".join(
        out.text for out in notebook.cells.pop().outputs if out.get("name") == "stdout"
    )
    openings = json.loads(printed.splitlines()[-1])
    for cell, output, model in shown:
        if model in openings:
            output.data["text/html"] = moving(names[model], **openings[model]).markup
        elif "text/html" in output.data:
            remark = tag("small", tr("A still picture. This widget works in the notebook."))
            still = tag("div", Html(output.data["text/html"]), remark, class_="still-widget")
            output.data["text/html"] = still.markup
        else:  # a progress bar
            cell.outputs.remove(output)


def moving(name, controls, view, space, limit):
    remark = tr("These pictures were drawn in advance. In the notebook you can try any value.")
    if limit:
        remark += " " + trn(
            "Here, moving a control puts the others back.",
            "Here, {n} controls can be moved at once; moving another puts the earliest back.",
            limit,
        )
    screen = tag("div", Html(view), style=space, class_="widget-screen")
    return tag(
        "div",
        tag("form", *(_control(**control) for control in controls), autocomplete="off"),
        Html(screen._repr_html_()),
        tag("small", tr("The pictures could not be loaded."), role="alert", hidden=""),
        tag("small", remark),
        class_="moving-widget",
        data_frames=name,
    )


def _control(kind, label, stops, at):
    chosen = [place for place, _ in stops].index(at)
    if kind == "tick":
        parts = [tag("input", type="checkbox", checked="" if at else None, data_at=at)]
    elif kind == "menu":
        options = (tag("option", text, selected="" if p == at else None) for p, text in stops)
        parts = [tag("select", *options, data_at=at)]
    else:
        text, top = stops[chosen][1], len(stops) - 1
        slider = tag("input", type="range", max=top, value=chosen, aria_valuetext=text, data_at=at)
        parts = [slider, tag("output", text, aria_hidden="true")]
    return tag("label", tag("span", label), *parts)
