"""Works a real widget through its controls, and stores what it draws for widgets.js to show.

This runs in a lesson's kernel, after its last cell. Every setting of every control would be too
many frames, so sliders are thinned, and only so many controls leave their opening value at once.
"""

import base64
import gzip
import json
import time
from dataclasses import dataclass
from pathlib import Path

import ipywidgets
import numpy as np
from prepared import FEW_CONTROLS, PRESSES, texts_for

from lessons_lib._language import tr
from lessons_lib.widgets._explorer import Explorer

SECONDS, MOST_FRAMES = 3.0, 1500  # for one widget
FEWEST_STOPS, ENOUGH_STOPS, MOST_STOPS = 3, 7, 65  # on one slider
CHUNK_CHARACTERS = 400_000  # neighbouring frames are much alike, so these pack to a twentieth
TEXT_BOXES = (ipywidgets.Text, ipywidgets.Textarea)


@dataclass
class Menu:
    """A control with a fixed list of (value, label): a menu, a tick box or prepared texts."""

    control: ipywidgets.Widget
    options: list
    kind: str = "menu"

    def __post_init__(self):
        self.opening = [value for value, _ in self.options].index(self.control.value)

    def stops(self, _most):
        """The (place, label) of each setting to record."""
        return [(place, label) for place, (_, label) in enumerate(self.options)]

    def home(self):
        return self.opening

    def move(self, place):
        self.control.value = self.options[place][0]


class Slider:
    """A slider, whose top end may depend on the other controls. A place counts steps."""

    kind = "slider"

    def __init__(self, control):
        self.control, self.first, self.known = control, control.value, {}

    def values(self):
        top = getattr(self.control, "max", None)
        if top not in self.known:
            self.known[top] = self.list_values()
        return self.known[top]

    def list_values(self):
        control = self.control
        if isinstance(control, ipywidgets.SelectionSlider):
            return list(zip(control._options_values, control._options_labels))
        last = round((control.max - control.min) / control.step)
        steps = [*range(0, last, 1 + last // 1000), last]
        numbers = [round(control.min + step * control.step, 9) for step in steps]
        if isinstance(control, ipywidgets.FloatLogSlider):
            numbers = [control.base**number for number in numbers]
        if _readout(control) == ".0f":  # it stands for a whole number
            numbers = [round(number) for number in numbers]
        numbers = sorted({*numbers, min(self.first, numbers[-1])})
        return [(number, format(number, _readout(control))) for number in numbers]

    def stops(self, most):
        values = self.values()
        places = np.linspace(0, len(values) - 1, most).round().astype(int)
        places[abs(places - self.home()).argmin()] = self.home()
        return [(int(place), values[place][1]) for place in sorted(set(places))]

    def home(self):
        values = [value for value, _ in self.values()]
        return values.index(self.first) if self.first in values else len(values) - 1

    def move(self, place):
        self.control.value = self.values()[place][0]


class Presses:
    """A button, as a slider that counts its presses. Only a new text takes them back."""

    kind = "slider"

    def __init__(self, widget, most):
        self.widget, self.control, self.most = widget, next(_buttons(widget)), most

    def stops(self, _most):
        return [(count, str(count)) for count in range(self.most + 1)]

    def home(self):
        return 0

    def move(self, place):
        if place:
            _draw(self.widget)  # so that the press meets the controls as they stand
            self.control.click()
            _draw(self.widget)


def record_all(names, folder):
    """Writes the frames of each widget in `names`, by model id. Prints how each one opens."""
    openings = {}
    for model_id, name in names.items():
        widget = ipywidgets.widgets.widget._instances.get(model_id)
        if not isinstance(widget, Explorer):
            continue
        view = widget.view.markup
        widget.redraw = widget._fit_sliders  # a move draws nothing; `_draw` does
        if axes := axes_of(widget):
            openings[model_id] = {"view": view, **record(widget, axes, Path(folder), name)}
    print(json.dumps(openings))


def axes_of(widget):
    """The controls to work, each after those that its range can depend on."""
    kind = getattr(widget._draw, "__qualname__", "").partition("_widget")[0]
    texts, menus, sliders = [], [], []
    for name in sorted(widget.controls, key=lambda name: name in widget._maxima):
        control = widget.controls[name]
        if name not in FEW_CONTROLS.get(kind, [name]):
            continue
        if isinstance(control, TEXT_BOXES):
            offered = [t for t in texts_for(kind, name) if _accepts(widget, control, t)]
            if offered:
                texts.append(
                    Menu(
                        control,
                        [(t, t or tr("(empty)")) for t in dict.fromkeys([control.value, *offered])],
                    )
                )
        elif isinstance(control, ipywidgets.Checkbox):
            menus.append(Menu(control, [(False, ""), (True, "")], "tick"))
        elif isinstance(control, ipywidgets.SelectionSlider) or hasattr(control, "step"):
            sliders.append(Slider(control))
        elif len(getattr(control, "options", ())) > 1:
            menus.append(Menu(control, list(zip(control._options_values, control._options_labels))))
    presses = [Presses(widget, PRESSES[kind])] if kind in PRESSES else []
    return [*texts, *presses, *menus, *sliders]


def record(widget, axes, folder, name):
    most, at_once = plan(axes, _affordable(widget, axes))
    opening = [
        {"kind": a.kind, "label": a.control.description, "stops": a.stops(most), "at": a.home()}
        for a in axes
    ]
    frames, scales, rows = {}, {}, []

    def walk(settings, moves_left):
        if len(settings) == len(axes):
            rows.append([frames.setdefault(_draw(widget), len(frames)), settings])
            return
        axis = axes[len(settings)]
        stops, home = axis.stops(most), axis.home()
        scale = scales.setdefault(tuple(stops), len(scales))
        for place, _ in stops if moves_left else [(home, "")]:
            if moves_left:
                axis.move(place)
            walk([*settings, (scale, place)], moves_left - (place != home))
        if moves_left:
            axis.move(home)

    walk([], at_once)
    size = max(1, CHUNK_CHARACTERS * len(frames) // max(1, sum(map(len, frames))))
    views = list(frames)
    for chunk, start in enumerate(range(0, len(views), size)):
        _store(folder / f"{name}-{chunk}.js", views[start : start + size])
    _store(folder / f"{name}.js", {"scales": list(scales), "rows": rows, "chunk": size})
    limit = at_once if at_once < len(axes) else None
    return {"controls": opening, "space": widget._space, "limit": limit}


def plan(axes, budget):
    """(Stops on a slider, controls that may be moved at once), within `budget` frames."""

    def fits(most, at_once):
        ways = np.array([1.0])  # ways[k]: the frames in which k controls have been moved
        for axis in axes:
            ways = np.convolve(ways, [1, len(axis.stops(most)) - 1])
        return ways[: at_once + 1].sum() <= budget

    at_once = max((k for k in range(1, len(axes) + 1) if fits(ENOUGH_STOPS, k)), default=1)
    sizes = range(FEWEST_STOPS, MOST_STOPS + 1)
    return max((most for most in sizes if fits(most, at_once)), default=FEWEST_STOPS), at_once


def _draw(widget):
    *_, view = widget._views()
    return view.markup


def _affordable(widget, axes):
    """How many frames there is time for, by the cost of moving the last control."""
    _draw(widget)
    axis, start = [axis for axis in axes if not isinstance(axis, Presses)][-1], time.process_time()
    axis.move(next((place for place, _ in axis.stops(3) if place != axis.home()), axis.home()))
    _draw(widget)
    axis.move(axis.home())
    return min(MOST_FRAMES, SECONDS / max(time.process_time() - start, 1e-4))


def _accepts(widget, box, text):
    first = box.value
    try:
        box.value = text
        _draw(widget)
        return widget.error is None
    except ValueError:  # from fitting a slider to it
        return False
    finally:
        box.value = first


def _buttons(widget):
    for child in getattr(widget, "children", ()):
        yield from [child] if isinstance(child, ipywidgets.Button) else _buttons(child)


def _readout(slider):
    """Its readout's format is d3's, which is Python's but for `~` and whole floats."""
    return slider.readout_format.replace("~", "").replace("d", ".0f")


def _store(path, value):
    """As a script, since a page opened from a disk may load those and may not fetch."""
    packed = base64.b64encode(gzip.compress(json.dumps(value).encode(), 6, mtime=0)).decode()
    path.write_text(f'titoFrames("{path.stem}", "{packed}");\n', encoding="ascii")
