// What the course adds to JupyterLite's pages: where work lives, saving it, and links to a cell.
import { zip } from "./zip.js";

const SAVE_AFTER_MS = 500;
const path = new URLSearchParams(location.search).get("path");
const linkedCell = new URLSearchParams(location.hash.slice(1)).get("cell-id");
const korean = path ? /^ko(\/|$)/.test(path) : navigator.language.startsWith("ko");
const language = korean ? "ko" : "en";
const words = (await (await fetch(new URL("words.json", import.meta.url))).json())[language];

const element = (name, properties) => Object.assign(document.createElement(name), properties);
const notice = element("span", { textContent: words.where, role: "status" });

async function until(look) {
  while (!look()) await new Promise((resolve) => setTimeout(resolve, 50));
  return look();
}

function showBar(app) {
  const files = element("a", {
    textContent: words.files,
    href: `../tree/index.html${korean ? "?path=ko" : ""}`,
  });
  const download = element("button", {
    textContent: words.download,
    onclick: () => downloadAll(app),
  });
  const bar = element("aside", { id: "course-bar", lang: language });
  bar.append(notice, files, download);
  document.body.append(bar);
  new ResizeObserver(() => {
    document.body.style.setProperty("--course-bar", `${bar.offsetHeight}px`);
    app.shell.fit();
  }).observe(bar);
}

// Jupyter saves every two minutes, and a tablet closes a tab without asking.
const open = new Set();
function keepSaved(context) {
  if (!context || open.has(context)) return;
  open.add(context);
  context.disposed.connect(() => open.delete(context));
  let waiting = null;
  const save = async () => {
    waiting = null;
    if (context.isDisposed || !context.model.dirty) return;
    const saved = await context.save().then(() => true, () => false);
    notice.textContent = saved ? words.where : words.unsaved;
    notice.className = saved ? "" : "course-unsaved";
  };
  const soon = () => (waiting ??= setTimeout(save, SAVE_AFTER_MS));
  context.ready.then(() => context.model.contentChanged.connect(soon));
}

async function* filesIn(contents, folder) {
  for (const { path, type } of (await contents.get(folder, { content: true })).content) {
    if (type === "directory") yield* filesIn(contents, path);
    else yield [path, await bytesOf(contents, path)];
  }
}

async function bytesOf(contents, path) {
  const utf8 = (text) => new TextEncoder().encode(text);
  const unsaved = [...open].find((context) => context.path === path && context.model.dirty);
  if (unsaved) return utf8(unsaved.model.toString());
  const { format, content } = await contents.get(path, { content: true });
  if (format === "base64") return Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0));
  return utf8(format === "json" ? JSON.stringify(content, null, 1) : content);
}

async function downloadAll(app) {
  const files = [];
  for await (const file of filesIn(app.serviceManager.contents, "")) files.push(file);
  const href = URL.createObjectURL(zip(files));
  element("a", { href, download: "text-in-text-out.zip" }).click();
}

async function runUpTo(app, id) {
  const panel = await until(() => app.shell.currentWidget?.context && app.shell.currentWidget);
  await panel.context.ready;
  history.replaceState(null, "", location.pathname + location.search); // a reload runs nothing
  const notebook = panel.content;
  const index = notebook.widgets.findIndex((cell) => cell.model.id === id);
  if (index < 0) return;
  const cell = notebook.widgets[index];
  const reveal = () => cell.node.scrollIntoView({ block: "start" });
  await panel.revealed;
  reveal();
  await panel.sessionContext.ready;
  notebook.activeCellIndex = index;
  const follow = setInterval(reveal, 300); // outputs above the cell push it down
  for (const gesture of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(gesture, () => clearInterval(follow), { once: true, capture: true });
  }
  await app.commands.execute("notebook:run-all-above");
  notebook.activeCellIndex = index;
  await app.commands.execute("notebook:run-cell");
  setTimeout(() => clearInterval(follow), 1500);
}

const app = await until(() => window.jupyterapp);
await app.started;
showBar(app);
keepSaved(app.shell.currentWidget?.context);
app.shell.currentChanged.connect(() => keepSaved(app.shell.currentWidget?.context));
navigator.storage?.persist(); // asks the browser not to clear the work when it is short of room
if (linkedCell) await runUpTo(app, linkedCell);
