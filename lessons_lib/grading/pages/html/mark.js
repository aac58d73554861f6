"use strict";
const PAUSE = 600; // milliseconds after the last key, when what is typed is saved
const REFRESH = 3000; // and between looks for other tabs' marks and for late work
const $ = (id) => document.getElementById(id);
let pile, current, timer, warning = "";
let saving = Promise.resolve(); // saves go one at a time, in order
let underWay = 0, saves = 0;

async function ask(query, options) {
  const reply = await fetch(`/mark/answers${query}`, options).catch(() => {
    throw new Error("The server has stopped. Run lessons homework mark again.");
  });
  const body = await reply.json().catch(() => ({}));
  if (!reply.ok && !body.answer) throw new Error(body.message || reply.statusText);
  return body;
}

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

const inOrder = () =>
  $("hide").checked ? [...pile.answers].sort((a, b) => (a.lot < b.lot ? -1 : 1)) : pile.answers;
const isLeft = (answer) => Boolean(answer.failure) || (answer.draft ? !answer.draft.points : answer.left);
const nameOf = (answer) => ($("hide").checked ? `Answer ${inOrder().indexOf(answer) + 1}` : answer.name);

async function open(question) {
  if (pile && !(await settled())) return drawProgress();
  try {
    pile = await ask(`?question=${encodeURIComponent(question)}`);
  } catch (error) {
    warning = error.message;
    return drawTrouble();
  }
  warning = pile.warning;
  history.replaceState(null, "", `/mark#${pile.question}`); // without the token
  $("prompt").innerHTML = pile.prompt; // the server has made all this HTML safe
  $("model").innerHTML = pile.model;
  $("most").textContent = pile.most;
  show(inOrder().find(isLeft) ?? inOrder()[0]);
}

// What is typed is an answer's `draft` until the server has kept it.
const typedFor = (answer) => answer.draft ?? answer;
const inTheForm = () => ({ points: $("points").value.trim(), comment: $("comment").value.trim() });
const asNumber = (points) => (points && Number.isFinite(+points.replace(",", ".")) ? +points.replace(",", ".") : points);
const differs = (a, b) => asNumber(a.points) !== asNumber(b.points) || a.comment !== b.comment;

async function refresh() {
  if (!pile || underWay || document.hidden) return;
  const [before, savesBefore] = [pile, saves];
  const query = `?question=${encodeURIComponent(pile.question)}&since=${pile.changed_at}`;
  const fresh = await ask(query).catch(() => ({}));
  if (pile !== before || saves !== savesBefore || fresh.question !== pile.question) return;
  const known = new Map(pile.answers.map((answer) => [answer.student, answer]));
  // An answer that is being worked on keeps its version, so that its save meets any other change.
  const busy = (answer) => answer.draft || (answer === current && differs(inTheForm(), answer));
  const wasBusy = busy(current), text = current.text;
  const answers = fresh.answers.map((answer) => {
    const old = known.get(answer.student);
    known.delete(answer.student);
    return old && busy(old) ? old : Object.assign(old ?? {}, answer);
  });
  answers.push(...[...known.values()].filter((old) => old === current || old.draft));
  Object.assign(pile, fresh, { answers });
  if (answers.some((answer) => answer !== current && answer.draft) || wasBusy) pile.changed_at = "";
  warning = fresh.warning;
  if (!wasBusy) drawAnswer(text !== current.text);
  drawProgress();
  drawEarlier();
}

function show(answer) {
  current = answer;
  drawAnswer(true);
  $("points").focus();
  $("points").select();
  drawProgress();
  drawEarlier();
}

function drawAnswer(isNew) {
  const answer = current;
  $("remarks").replaceChildren(...answer.remarks.map((remark) => element("p", remark)));
  if (isNew) {
    $("text").innerHTML = answer.text;
    $("text").hidden = !answer.text;
    $("elsewhere").innerHTML = answer.elsewhere;
    $("more").hidden = !answer.elsewhere;
    $("more").open = !answer.text && !$("hide").checked; // it may hold their name
    $("reading").scrollTop = 0;
  }
  $("points").readOnly = answer.locked;
  // What reads the same is left alone: "4." may be on its way to "4.5".
  const [shown, typed] = [inTheForm(), typedFor(answer)];
  if (isNew || asNumber(shown.points) !== asNumber(typed.points)) $("points").value = typed.points;
  if (isNew || shown.comment !== typed.comment) $("comment").value = typed.comment;
}

function drawProgress() {
  const answers = inOrder();
  const left = answers.filter(isLeft).length;
  $("name").textContent = nameOf(current);
  $("place").textContent = `${answers.indexOf(current) + 1} of ${answers.length}`;
  $("left").textContent = left ? `${left} of ${answers.length} left` : `All ${answers.length} marked`;
  $("question").replaceChildren(...pile.questions.map(({ id, title, left: theirs }) => {
    const selected = id === pile.question;
    return element("option", `${title} (${selected ? left : theirs} left)`, { value: id, selected });
  }));
  $("strip").replaceChildren(...answers.map((answer, at) => element("button", "", {
    title: $("hide").checked ? `Answer ${at + 1}` : answer.name,
    className: answer.failure ? "unsaved" : isLeft(answer) ? "" : "marked",
    ariaCurrent: answer === current ? "true" : null,
    tabIndex: -1,
    onclick: () => save() && show(answer),
  })));
  drawTrouble();
}

function drawTrouble() {
  const failed = pile?.answers.find((answer) => answer.failure);
  const unreadable = pile && !pointsAreValid();
  $("points").ariaInvalid = unreadable ? "true" : null;
  $("trouble").textContent = failed ? `Not saved: ${nameOf(failed)}. ${failed.failure}`
    : unreadable ? `Points must be a number from 0 to ${pile.most}.` : warning;
  $("trouble").hidden = !$("trouble").textContent;
}

// The comments on the other answers, the commonest first. Typing narrows them down.
function drawEarlier() {
  const counts = new Map();
  for (const { comment } of pile.answers.filter((each) => each !== current && each.comment)) {
    counts.set(comment, (counts.get(comment) ?? 0) + 1);
  }
  const all = [...counts].sort((a, b) => b[1] - a[1]);
  const typed = $("comment").value.trim().toLowerCase();
  const matching = all.filter(([text]) => isPartOf(typed, text));
  $("earlier").replaceChildren(...(matching.length ? matching : all).map(([text, count], at) => {
    const button = element("button", ` ${text}`, { type: "button", title: text, onclick: () => reuse(text) });
    if (at < 9) button.prepend(element("kbd", `Alt+${at + 1}`));
    if (count > 1) button.append(element("span", ` × ${count}`, { className: "quiet" }));
    return button;
  }));
}

const isPartOf = (typed, text) => text.toLowerCase().includes(typed) && text.toLowerCase() !== typed;

function reuse(text) {
  const typed = $("comment").value.trim();
  if (!typed.includes(text)) {
    $("comment").value = isPartOf(typed.toLowerCase(), text) ? text : `${typed} ${text}`;
  }
  if (document.activeElement !== $("comment")) $("points").focus();
  edited();
}

function pointsAreValid() {
  const typed = $("points").value.trim();
  const isNumber = /^(\d+([.,]\d*)?|[.,]\d+)$/.test(typed);
  return current.locked || !typed || (isNumber && Number(typed.replace(",", ".")) <= pile.most);
}

function edited() {
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE);
  $("saved").textContent = "";
  drawEarlier();
}

// Sends what is typed, if it is new. False if the points cannot be read; the comment still goes.
function save({ confirmed = false } = {}) {
  clearTimeout(timer);
  const answer = current;
  const valid = pointsAreValid();
  const typed = { ...inTheForm(), ...(!valid && { points: typedFor(answer).points }) };
  const retry = answer.failure && !answer.conflict; // only Enter replaces another tab's work
  if (differs(typed, typedFor(answer)) || retry || (confirmed && (answer.draft || answer.left && typed.points))) {
    if (confirmed) answer.conflict = false;
    answer.draft = typed;
    if (!answer.conflict) send(answer, typed);
  }
  drawProgress();
  return valid;
}

function send(answer, typed) {
  const { question } = pile;
  const headers = { "X-XSRFToken": $("mark").dataset.xsrf };
  underWay += 1;
  saves += 1;
  $("saved").textContent = "Saving…";
  saving = saving.then(async () => {
    try {
      const { student, version } = answer;
      const body = JSON.stringify({ question, student, version, ...(answer.draft ?? typed) });
      if (answer.draft && !answer.conflict) {
        takeReply(answer, answer.draft, await ask("", { method: "POST", headers, body, keepalive: true }));
      }
    } catch (error) {
      answer.failure = error.message;
    }
    underWay -= 1;
    const unsent = differs(inTheForm(), typedFor(current));
    const failed = pile.answers.some((each) => each.failure);
    if (!underWay) $("saved").textContent = failed ? "Not saved" : unsent ? "" : "Saved";
    drawProgress();
  });
}

// A field takes the server's value, unless it holds something of this tab's that was not kept.
function takeReply(answer, sent, reply) {
  const before = { ...answer };
  const latest = answer === current ? inTheForm() : answer.draft;
  Object.assign(answer, reply.answer, { failure: reply.message, conflict: Boolean(reply.message) });
  const [points, comment] = ["points", "comment"].map((name) => {
    const refused = reply.message && sent[name] !== before[name];
    const isOurs = (refused || latest[name] !== sent[name]) && !(name === "points" && answer.locked);
    return isOurs ? latest[name] : answer[name];
  });
  const hasMore = reply.message || answer.draft !== sent;
  answer.draft = { points, comment };
  if (answer === current) drawAnswer(before.text !== answer.text);
  if (!hasMore) answer.draft = null;
  warning = reply.warning;
}

async function settled() {
  const valid = save();
  await saving;
  return valid && !pile.answers.some((answer) => answer.failure);
}

function step(by) {
  const answers = inOrder();
  if (save()) show(answers[(answers.indexOf(current) + by + answers.length) % answers.length]);
}

function saveAndGoOn() {
  if (!save({ confirmed: true })) return $("points").select();
  const answers = inOrder();
  const at = answers.indexOf(current);
  show([...answers.slice(at + 1), ...answers.slice(0, at)].find(isLeft) ?? current);
}

function nextQuestion() {
  const ids = pile.questions.map(({ id }) => id);
  open(ids[(ids.indexOf(pile.question) + 1) % ids.length]);
}

// By the key's place, so that they also work while the keyboard types Hangul.
const WITH_ALT = {
  KeyH: () => $("hide").click(),
  KeyM: () => $("model-answer").toggleAttribute("open"),
  KeyQ: nextQuestion,
  ArrowUp: () => step(-1),
  ArrowDown: () => step(1),
};
const scroll = (pages) => () => $("reading").scrollBy(0, pages * 0.8 * $("reading").clientHeight);

function actionFor(event) {
  if (!pile || event.isComposing || event.ctrlKey || event.metaKey) return null;
  if (event.altKey) {
    const earlier = $("earlier").children[event.code.match(/^Digit([1-9])$/)?.[1] - 1];
    return earlier ? () => earlier.click() : WITH_ALT[event.code];
  }
  const anywhere = { PageUp: scroll(-1), PageDown: scroll(1) };
  if (event.target === $("comment")) return { ...anywhere, Enter: !event.shiftKey && saveAndGoOn }[event.key];
  if (![$("points"), document.body].includes(event.target)) return anywhere[event.key];
  return { ...anywhere, Enter: saveAndGoOn, ArrowUp: () => step(-1), ArrowDown: () => step(1) }[event.key];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
$("mark").addEventListener("input", edited);
$("mark").addEventListener("submit", (event) => {
  event.preventDefault();
  saveAndGoOn();
});
$("question").addEventListener("change", () => open($("question").value));
$("hide").addEventListener("change", () => {
  localStorage.hideNames = $("hide").checked;
  drawProgress();
  $("points").focus();
});
window.addEventListener("beforeunload", (event) => {
  if (pile) save();
  if (underWay || pile?.answers.some((answer) => answer.failure)) event.preventDefault();
});
$("hide").checked ||= localStorage.hideNames === "true";
window.addEventListener("focus", refresh);
setInterval(refresh, REFRESH);
open(location.hash.slice(1));
