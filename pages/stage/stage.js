// The stage: draws each step, times the response, and posts it.

import * as attention from "./attention.js";
import { el } from "./dom.js";
import { buildFrame } from "./frame.js";
import * as memory from "./memory.js";
import { pause, post } from "./network.js";

const DOUBLE_CLICK_MS = 500;

let base, frame, screens;
let showing = { reply: {}, keys: [], onset: null, done: true };
let lastInput = -Infinity;
let queue = Promise.resolve();

export async function open(data) {
  base = data.base;
  // Everything is fetched now, so that no trial waits for a file, or needs the network to draw.
  const named = (ending) => data.files.filter((file) => file.endsWith(ending));
  const sheets = ["stage.css", ...named(".css").map((file) => `screens/${file}`)].map(loadSheet);
  const modules = named(".js").map(async (file) => [file.slice(0, -3), await import(`./screens/${file}`)]);
  screens = Object.fromEntries(await Promise.all(modules));
  await Promise.all(sheets);

  frame = buildFrame({ stop: () => leave("stop"), withdraw: () => leave("withdraw") });
  document.body.append(frame.root);
  addEventListener("keydown", hearKey, true);
  frame.root.addEventListener("keydown", (event) => event.stopPropagation()); // Streamlit's hot keys
  addEventListener("paste", () => attention.note("paste"));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  attention.watch({ left: () => (showing.interrupted = true), back: catchUp });
  inTurn(async () => {
    await deliver();
    show(await request("resume", { loaded: true }), { reloaded: true });
  });
}

function loadSheet(file) {
  return new Promise((onload, onerror) => {
    document.head.append(el("link", { rel: "stylesheet", href: `${base}stage/${file}`, onload, onerror }));
  });
}

const request = (action, fields = {}) => post(base, action, fields, frame.report);

/** Requests go one at a time, so a Leave never overtakes a response that is waiting to be sent. */
function inTurn(work) {
  queue = queue.then(work).catch((error) => {
    console.error(error);
    frame.report("Something went wrong. Your answers are safe: please reload the page.");
  });
}

/** Sends the response that is waiting, if any. It stays in the browser until it is acknowledged. */
async function deliver(response = memory.recall("response")) {
  if (!response) return null;
  const reply = await request("respond", response);
  memory.keep("response", null);
  return reply;
}

/** Another tab may have moved on meanwhile. */
function catchUp() {
  inTurn(async () => {
    if (showing.reply.step == null || showing.done) return;
    const reply = await request("resume");
    if (reply.step !== showing.reply.step && !showing.done) show(reply, { reloaded: true });
  });
}

function leave(action) {
  lock();
  inTurn(async () => show(await request(action, { events: attention.unsent() })));
}

function show(reply, { reloaded = false } = {}) {
  if (reply.error) reply = { screen: "message", view: { title: "Something went wrong", text: reply.error } };
  const underWay = reply.step != null;
  const now = (showing = { reply, keys: [], onset: null, done: false, interrupted: reloaded });
  attention.listen(underWay);
  if (underWay || reply.screen === "end") memory.bookmark();
  if (reply.screen === "end") memory.tidy();

  const kept = memory.recall("draft");
  const draft = underWay && kept?.step === reply.step ? kept.draft : {};
  const stage = {
    answer: (text, event) => accepts(now, event) && respond(now, text, event),
    send: (action, event, fields) => accepts(now, event) && inTurn(async () => show(await request(action, fields))),
    onKey: (handler) => now.keys.push(handler),
    draft,
    keepDraft: () => underWay && memory.keep("draft", { step: reply.step, draft }),
    note: attention.note,
  };
  frame.update(reply);
  frame.main.replaceChildren(screens[reply.screen].render(reply.view, stage));
  frame.main.className = "";
  frame.main.dataset.screen = reply.screen;
  frame.main.dataset.step = reply.step ?? "";
  // Each stimulus appears in the same place, unless a screen asks to stay where the player was.
  if (!frame.main.querySelector("[data-keep-scroll]")) frame.root.scrollTop = 0;
  focusOn(frame.main);
  requestAnimationFrame((time) => {
    now.onset = time;
    frame.main.setAttribute("aria-busy", "false");
  });
}

function focusOn(main) {
  const target = main.querySelector("[autofocus]") ?? main.querySelector("h1, h2") ?? main;
  // On a page with no controls, the keyboard needs something to rest on in order to scroll.
  if (target.tabIndex < 0) target.tabIndex = main.querySelector("button, a, input, textarea") ? -1 : 0;
  if (!frame.dialog.open) target.focus({ preventScroll: true });
}

/** Whether an input answers this screen, and is not the tail of the one that answered the last. */
function accepts(screen, event) {
  const time = event?.timeStamp ?? performance.now();
  if (screen.done || screen.onset === null || time < screen.onset) return false;
  if (event?.detail > 1 && time - lastInput < DOUBLE_CLICK_MS) return false;
  lastInput = time;
  lock();
  return true;
}

function lock() {
  showing.done = true;
  frame.main.classList.add("answered");
  frame.main.setAttribute("aria-busy", "true");
}

function respond(screen, text, event) {
  const response = {
    step: screen.reply.step,
    response: text,
    rt_ms: Math.round((lastInput - screen.onset) * 1000) / 1000,
    input: inputOf(event),
    interrupted: Boolean(screen.interrupted),
    events: attention.unsent(),
  };
  memory.keep("response", response);
  memory.keep("events", null);
  for (const option of frame.main.querySelectorAll("[data-response]")) {
    option.classList.toggle("chosen", option.dataset.response === text);
  }
  const gap = screen.reply.gap_ms ? pause(screen.reply.gap_ms) : null;
  inTurn(async () => {
    const reply = await deliver(response);
    await gap;
    if (!reply.error) return show(reply);
    show(await request("resume"), { reloaded: true });
    frame.report(`That answer could not be saved (${reply.error})`);
  });
}

function inputOf(event) {
  if (!event) return null;
  // Enter or Space on a button makes a click that no pointer caused.
  if (event.type.startsWith("key") || (event.type === "click" && event.detail === 0)) return "keyboard";
  return ["touch", "pen"].includes(event.pointerType) ? event.pointerType : "mouse";
}

function hearKey(event) {
  if (frame.dialog.open) return;
  if (event.repeat && event.key === "Enter") event.preventDefault(); // a held key answers once
  if (!frame.root.contains(event.target)) event.stopPropagation();
  const typing = event.target.closest?.("input:not([type=checkbox], [type=radio]), textarea, select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey || showing.done) return;
  if (showing.keys.some((handler) => handler(event))) event.preventDefault();
}
