// Moves a lesson's widgets by showing frames that the real ones drew at build time (frames.py).
"use strict";

const FRAMES = new URL("../_frames/", document.currentScript.src);
const files = new Map();
const arrivals = new Map();

window.titoFrames = (name, packed) => arrivals.get(name)(packed);

function load(name) {
  if (!files.has(name)) {
    const packed = new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      const script = document.createElement("script");
      script.src = new URL(`${name}.js`, FRAMES);
      script.onerror = () => reject(files.delete(name)); // the next move tries again
      document.head.append(script);
    });
    files.set(name, packed.then(unpack));
  }
  return files.get(name);
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function connect(widget) {
  const name = widget.dataset.frames;
  const controls = [...widget.querySelectorAll("form [data-at]")];
  const wanted = controls.map((control) => Number(control.dataset.at));
  let recent = [...controls.keys()]; // the control that was moved last comes first
  let row, latest;

  // The recorded row that is nearest to what is wanted, by the latest moves above all.
  function nearest(rows) {
    for (const k of recent) {
      const gap = ([, settings]) => Math.abs(settings[k][1] - wanted[k]);
      const least = Math.min(...rows.map(gap));
      rows = rows.filter((candidate) => gap(candidate) === least);
    }
    return rows[0];
  }

  async function moved(k) {
    const turn = (latest = {});
    const chosen = position(controls[k]);
    widget.ariaBusy = "true";
    const { scales, rows, chunk } = await load(name);
    row ??= nearest(rows);
    wanted[k] = scales[row[1][k][0]][chosen][0];
    recent = [k, ...recent.filter((other) => other !== k)];
    const [frame, settings] = (row = nearest(rows));
    settings.forEach(([scale, place], j) => set(controls[j], scales[scale], place));
    const views = await load(`${name}-${Math.floor(frame / chunk)}`);
    if (turn !== latest) return;
    widget.querySelector(".widget-screen").innerHTML = views[frame % chunk];
    widget.ariaBusy = "false";
  }

  const failure = widget.querySelector(":scope > [role=alert]");
  controls.forEach((control, k) =>
    control.addEventListener("input", () =>
      moved(k).then(() => (failure.hidden = true), () => (failure.hidden = false)),
    ),
  );
  widget.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
}

function position(control) {
  return control.selectedIndex ?? Number(control.type === "checkbox" ? control.checked : control.value);
}

function set(control, stops, place) {
  const index = stops.findIndex(([other]) => other === place);
  if (control.type === "checkbox") control.checked = index === 1;
  else if (control.type !== "range") control.selectedIndex = index;
  else {
    control.max = stops.length - 1;
    control.value = index;
    control.ariaValueText = control.nextElementSibling.value = stops[index][1];
  }
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".moving-widget").forEach(connect);
  // A wide drawing may shrink a little to fit the column, and past that it scrolls.
  document.querySelectorAll(".tito svg").forEach((drawing) => {
    drawing.style.minWidth = `${0.85 * drawing.getAttribute("width")}px`;
  });
  // After a search Sphinx wraps each hit in an element, which would break these.
  document.querySelectorAll("svg *, math *, style, option, output").forEach((element) => {
    element.classList.add("nohighlight");
  });
});
