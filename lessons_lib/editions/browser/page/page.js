// What the course adds to JupyterLite's pages: where work lives, saving it, and links to a cell.
import { zip } from "./zip.js";

const SAVE_AFTER_MS = 500;
const path = new URLSearchParams(location.search).get("path");
const linkedCell = new URLSearchParams(location.hash.slice(1)).get("cell-id");
const asksForKorean = location.hash === "#ko" || navigator.language.startsWith("ko");
const korean = path ? path.startsWith("ko/") : asksForKorean && location.hash !== "#en";
const language = korean ? "ko" : "en";
const listsFiles = /\/tree\/(index\.html)?$/.test(location.pathname);
// The list would put its folder in the address, which a static host could not serve on a reload.
if (listsFiles) history.pushState = () => {};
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
    href: `../tree/index.html#${language}`,
    target: "_blank", // this page's variables would be lost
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

const sources = ({ cells }) => JSON.stringify(cells?.map(({ source }) => [source].flat().join("")));

async function publishedSources(path) {
  const file = path.split("/").map(encodeURIComponent).join("/");
  const response = await fetch(new URL(`../files/${file}`, import.meta.url));
  return sources(await response.json());
}

// Jupyter would save every two minutes, and a tablet closes a tab without asking. But a saved
// notebook hides every later version of it, so one that was only read and run is not saved.
const open = new Set();
async function keepSaved(context) {
  if (!context || open.has(context)) return;
  open.add(context);
  context.disposed.connect(() => open.delete(context));
  await context.ready;

  // A save that overlaps another takes it for a change by someone else.
  const saveNow = context.save.bind(context);
  let last = Promise.resolve();
  context.save = () => (last = last.then(saveNow, saveNow));

  const published = publishedSources(context.path).catch(() => null);
  let isOwn = false;
  let waiting = null;
  const save = async () => {
    await last.catch(() => {});
    const original = await published;
    waiting = null;
    if (context.isDisposed) return;
    isOwn ||= !original || original !== sources(context.model.toJSON());
    if (!isOwn) return void (context.model.dirty = false);
    const saved = await context.save().then(() => true, () => false);
    notice.textContent = saved ? words.where : words.unsaved;
    notice.className = saved ? "" : "course-unsaved";
  };
  context.model.contentChanged.connect(() => (waiting ??= setTimeout(save, SAVE_AFTER_MS)));
}

async function* filesIn(contents, folder) {
  for (const { path, type } of (await contents.get(folder, { content: true })).content) {
    if (type === "directory") yield* filesIn(contents, path);
    else yield [path, await bytesOf(contents, path)];
  }
}

async function bytesOf(contents, path) {
  const utf8 = (text) => new TextEncoder().encode(text);
  const shown = [...open].find((context) => context.path === path && context.isReady);
  if (shown?.model.dirty) return utf8(shown.model.toString());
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
if (korean && listsFiles) {
  await app.restored;
  await app.commands.execute("filebrowser:go-to-path", { path: "ko" });
}
if (linkedCell) await runUpTo(app, linkedCell);
