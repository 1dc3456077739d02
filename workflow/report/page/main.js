// Starts the page, switches between its views, hands out the keys, and finishes.

import { DIGITS, classOfKey, drawClasses, panel, startTyping } from "./classes.js";
import { $, ask, counted, el, fill, notice, number, paragraph, toast } from "./dom.js";
import { sentences } from "./estimate.js";
import { Answers, Review } from "./grid.js";
import { call, kept, saved, state, undo, update } from "./saving.js";
import { Check, Find, Label } from "./single.js";

const VIEWS = { "#label": Label, "#find": Find, "#review": Review, "#check": Check, "#answers": Answers };
const listening = new AbortController();
const asking = () => document.querySelector("dialog[open]");
let view;

function open() {
  const hash = location.hash in VIEWS ? location.hash : state.find ? "#find" : "#label";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === hash ? "page" : null;
  if (view) view.closed = true;
  view = new VIEWS[hash]();
  Object.assign(panel, { blind: view.blind, offered: [] });
  fill($("question"), view.question);
  drawClasses();
  fill($("view")).focus();
  view.open();
}

/** Class names have changed under the view, so it starts again. */
function renamed({ old, label }) {
  for (const source of [kept.review, kept.answers]) if (source?.name === old) source.name = label;
  if (kept.find === old) kept.find = label;
  open();
}

function undoLast() {
  const step = undo();
  if (!step) return;
  toast(`Undone: ${step.text}`);
  if (step.old) renamed({ old: step.label, label: step.old });
  else if (!view.undone(step)) open();
}

async function finish() {
  await saved();
  update(await call("state"));
  if (state.learned.length < 2) {
    const so = state.learned.length ? `so far there is only “${state.learned[0]}”` : "so far there are none";
    const why = `To label the rest, the model needs labelled items of at least two classes, and ${so}.`;
    const pause = "To stop for now, press Ctrl-C in the terminal. Your answers are saved.";
    return ask("Two classes are needed", [paragraph(why), paragraph(pause)], [], "Keep labelling");
  }
  const rest = state.total - state.given - state.checked;
  const unchecked = "You have not checked the model, so its accuracy is unknown.";
  const summary = [
    paragraph(
      `You labelled ${counted(state.total - rest, "item")}. `,
      rest ? `The model will label the other ${number(rest)}.` : "None is left for the model.",
    ),
    state.checked ? await sentences() : rest && paragraph(unchecked),
  ];
  const answers = ["Finish", ...(rest && !state.checked ? ["Check first"] : [])];
  const chosen = await ask("Finish labelling?", summary, answers, "Keep labelling");
  if (chosen === 1) location.hash = "#check";
  if (chosen !== 0) return;
  await call("finish");
  listening.abort();
  view.closed = true;
  const next = "The terminal now writes every item’s label and the report, and then says where they are.";
  const later = `Your answers stay in ${state.file}, so you can carry on another time. You can close this tab.`;
  fill(document.body, el("main", {}, notice("Finished", paragraph(next), paragraph(later)))).className = "finished";
}

function keyPressed(event) {
  const { key, target } = event;
  const command = event.ctrlKey || event.metaKey;
  if (event.defaultPrevented || panel.vetting || asking() || target.matches("input")) return;
  // Buttons, links and drop-downs keep the keys that work them.
  if (target.matches("button, a, select") && (key === "Enter" || key === " ")) return;
  if (target.matches("select") && key.startsWith("Arrow")) return;
  // A key that is held down must not answer for items that no one has seen.
  if (event.repeat && !(view.tiles && key.startsWith("Arrow")) && !/^Arrow(Up|Down)/.test(key)) return;
  if (command && key === "z") undoLast();
  else if (command) {
    if (key !== "a" || !view.key(event)) return;
  } else if (event.altKey && key.length > 1) return;
  else if (DIGITS.includes(key) && classOfKey(key)) view.choose(classOfKey(key));
  else if (key === "/") startTyping();
  else if (/^([\p{L}\p{N}]|Dead|Process)$/u.test(key)) return startTyping(); // which then gets the letter
  else if (!view.key(event)) return;
  event.preventDefault();
}

/** After a click, Enter and Space belong to the view again, and not to the button. */
function clicked({ detail }) {
  const dropped = document.activeElement === document.body;
  if (asking()) return;
  if (dropped || (detail && document.activeElement.matches("button, a"))) $("view").focus();
}

try {
  update(await call("state"));
  document.title = `${state.name} · selflabel`;
  fill($("name"), state.name);
  Object.assign(panel, { choose: (name) => view.choose(name), renamed });
  $("undo").onclick = undoLast;
  $("finish").onclick = async () => {
    $("finish").disabled = true;
    await finish().catch((error) => toast(error.message));
    $("finish")?.removeAttribute("disabled");
  };
  const { signal } = listening;
  addEventListener("keydown", keyPressed, { signal });
  addEventListener("click", clicked, { signal });
  const hold = (event) => panel.vetting && !asking() && (event.stopPropagation(), event.preventDefault());
  addEventListener("click", hold, { signal, capture: true });
  addEventListener("hashchange", open, { signal });
  // Another tab may have added answers in the meantime.
  addEventListener("focus", () => call("state").then(update, () => {}), { signal });
  saved();
  open();
} catch (error) {
  fill($("view"), notice("The page could not start", paragraph(error.message)));
}
