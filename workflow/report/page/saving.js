// Talks to the server. Answers wait in a queue, in order, until they are on the disk.

import { $, counted, fill } from "./dom.js";

/** What outlives a reload of this tab. The path has the token, so a new server starts afresh. */
export const kept = {
  queue: [], // [path, body] of what is not saved yet
  done: [], // the steps that can be undone, oldest first
  keys: [], // the classes of the keys 1 to 9 and 0
  ...JSON.parse(sessionStorage.getItem(location.pathname)),
};
export const keep = () => sessionStorage.setItem(location.pathname, JSON.stringify(kept));

/** The server's latest word on the classes and counts. `changes` announces each new one. */
export const state = {};
export const changes = new EventTarget();

export async function call(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body), priority: "high" };
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return response.json();
  if (response?.status === 503) throw new Error((await response.json()).error);
  if (response && response.status !== 403) throw new Error("The terminal shows what went wrong.");
  throw new Error(
    "selflabel has stopped, or the connection is down. If it has stopped, run the command again " +
      "and carry on at the new address.",
  );
}

export function update(news) {
  Object.assign(state, news);
  state.given = state.classes.reduce((sum, [, given]) => sum + given, 0);
  state.checked = state.classes.reduce((sum, [, , checked]) => sum + checked, 0);
  state.learned = state.classes.filter(([, given]) => given).map(([name]) => name);
  changes.dispatchEvent(new Event("change"));
}

/** Saves `{kind, label, rows}`, or with `old` a class's new name. `text` says what was done. */
export function save(answer, text) {
  const step = { key: crypto.randomUUID(), rows: [], ...answer };
  kept.done = [...kept.done.slice(-499), { ...step, text }];
  enqueue("save", step);
  return step;
}

/** Takes back the last step, and returns it. */
export function undo() {
  const step = kept.done.pop();
  if (step) enqueue("undo", { key: step.key });
  return step;
}

let sending = null;

function enqueue(path, body) {
  kept.queue.push([path, body]);
  saved();
  keep();
}

/** Resolves once the queue is empty, however long that takes. */
export function saved() {
  if (kept.queue.length) sending ??= send();
  showStatus();
  return sending;
}

async function send() {
  while (kept.queue.length) {
    try {
      const news = await call(...kept.queue[0]);
      kept.queue.shift();
      keep();
      $("trouble").hidden = true;
      update(news);
    } catch (error) {
      fill(
        $("trouble"),
        `Could not save ${counted(kept.queue.length, "answer")}. ${error.message.replace(/\.$/, "")}. `,
        "All earlier answers are safe, and this tab keeps trying for as long as it is open.",
      ).hidden = false;
      showStatus();
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
  sending = null;
  showStatus();
}

function showStatus() {
  const status = !$("trouble").hidden ? "Not saved" : kept.queue.length ? "Saving" : "Saved";
  fill($("saved"), status).dataset.status = status;
  $("saved").title = `Answers go to ${state.file}`;
  $("undo").disabled = !kept.done.length;
}

addEventListener("beforeunload", (event) => kept.queue.length && event.preventDefault());
