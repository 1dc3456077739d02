// The panel of classes: choosing one by key, click or typing, and adding, renaming or merging.

import { $, ask, counted, el, fill, kbd, number, paragraph, toast } from "./dom.js";
import { call, changes, keep, kept, save, state } from "./saving.js";

export const DIGITS = [..."1234567890"];
const hues = new Map();
let names = [];
let guessed = new Map(); // how many of the unlabelled items the model puts in each class
let matches = [];
let active = 0;

/** Set by the page: what choosing a class does, and what follows a renaming. */
export const panel = { choose: null, renamed: null, offered: [], blind: false, vetting: false };
export const classNames = () => names;
export const classOfKey = (key) => kept.keys[DIGITS.indexOf(key)];

export function setGuessed(pairs) {
  guessed = new Map(pairs);
  drawClasses();
}

/** A class's name with its colour. */
export function chip(name) {
  const parts = name.split(/(?<=_)/).map((part) => [part, part.endsWith("_") && el("wbr")]);
  return el("span.chip", { style: { "--hue": hues.get(name) ?? 260 } }, el("bdi", {}, parts));
}

/** A class keeps its key for as long as it exists, and a renamed class inherits it. */
function assignKeys() {
  const waiting = kept.queue.map(([, step]) => step.label).filter(Boolean);
  const leaving = kept.queue.map(([, step]) => step.old);
  const all = new Set([...state.classes.map(([name]) => name), ...waiting, ...panel.offered]);
  const now = [...all].filter((name) => !leaving.includes(name));
  now.sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  // A class called "3" gets the key 3, since any other would be a trap.
  const others = now.filter((name) => !DIGITS.includes(name));
  const free = others.filter((name) => !kept.keys.includes(name));
  free.sort((a, b) => names.includes(a) - names.includes(b));
  kept.keys = DIGITS.map((digit, place) => {
    if (now.includes(digit)) return digit;
    return others.includes(kept.keys[place]) ? kept.keys[place] : free.shift();
  });
  names = [...new Set([...kept.keys.filter(Boolean), ...now])];
  hues.clear();
  names.forEach((name, place) => {
    const slot = kept.keys.includes(name) ? kept.keys.indexOf(name) : place;
    hues.set(name, (255 + 137.5 * slot) % 360);
  });
  keep();
}

const rows = new Map(); // Kept between drawings, or a click or the focus could fall between two.

function rowOf(name) {
  const choose = el("button.class", { onclick: () => panel.choose(name) });
  const title = `Rename or merge ${name}`;
  const edit = el("button.edit", { title, "aria-label": title, onclick: () => rename(name) }, "⋯");
  return el("li", {}, choose, edit);
}

export function drawClasses() {
  assignKeys();
  const given = new Map(state.classes.map(([name, labelled, checked]) => [name, labelled + checked]));
  const total = (name) => (given.get(name) ?? 0) + (guessed.get(name) ?? 0);
  const most = Math.max(1, ...names.map(total));
  const list = names.map((name) => {
    if (!rows.has(name)) rows.set(name, rowOf(name));
    const [own, key] = [given.get(name) ?? 0, DIGITS[kept.keys.indexOf(name)]];
    const more = !panel.blind && guessed.get(name);
    const style = { "--hue": hues.get(name), "--given": own / most, "--all": total(name) / most };
    fill(
      rows.get(name).firstChild,
      kbd(key ?? ""),
      chip(name),
      !panel.blind && [
        el("span.count", {}, number(own), more && el("span.quiet", {}, ` + ${number(more)}`)),
        el("span.bar", { style }),
      ],
    ).setAttribute("aria-keyshortcuts", key ?? "");
    return rows.get(name);
  });
  const shown = $("classes").children;
  if (list.length !== shown.length || list.some((row, place) => row !== shown[place])) {
    fill($("classes"), list);
  }
  const own = state.given + state.checked;
  const byModel = guessed.size && !panel.blind && state.learned.length > 1 && state.total - own;
  fill(
    $("progress"),
    el("strong", {}, number(own)),
    byModel ? ` labelled by you + ${number(byModel)} by the model` : ` of ${number(state.total)} labelled`,
  );
}

/** The class that a typed name stands for, after any question about it, or undefined. */
async function vetted(typed, others) {
  const verdict = await call("vet", { typed, classes: others }).catch((error) => toast(error.message));
  if (!verdict) return;
  const { name, similar } = verdict;
  if (!similar.length) return name;
  const choices = [...similar.map((each) => `Use “${each}”`), `Keep “${name}”`];
  const why = paragraph(`“${name}” would be a new class, with nearly the same name.`);
  return [...similar, name][await ask(`Did you mean “${similar[0]}”?`, why, choices)];
}

async function rename(old) {
  const others = names.filter((name) => name !== old);
  const input = el("input", { value: old, list: "others", "aria-label": "New name", maxlength: 200 });
  const content = [
    paragraph("Type a new name. To merge two classes, give this one the other’s name."),
    input,
    el("datalist", { id: "others" }, others.map((value) => el("option", { value }))),
  ];
  const asked = ask(`Rename or merge “${old}”`, content, ["Rename"]);
  input.select();
  if ((await asked) < 0 || !input.value.trim()) return;
  const label = await vetted(input.value, others);
  if (!label || label === old) return;
  const merges = others.includes(label);
  if (merges) {
    const [, given = 0, checked = 0] = state.classes.find(([name]) => name === old) ?? [];
    const what = paragraph(`${counted(given + checked, "item")} will move. You can undo this.`);
    if ((await ask(`Merge “${old}” into “${label}”?`, what, ["Merge"])) < 0) return;
  }
  const text = merges ? `Merged “${old}” into “${label}”` : `Renamed “${old}” to “${label}”`;
  toast(text);
  panel.renamed(save({ kind: "label", label, old }, text));
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

/** Classes with all the typed words, the closest first, and last the text as a new class. */
function matching(typed) {
  const sought = plain(typed);
  const rank = (name) => [name === typed, plain(name) === sought, plain(name).startsWith(sought), true].indexOf(true);
  const found = names.filter((name) => sought.split(" ").every((word) => plain(name).includes(word)));
  found.sort((a, b) => rank(a) - rank(b) || a.length - b.length);
  return [...found.slice(0, 12), ...(names.includes(typed) ? [] : [typed])];
}

function drawMatches(place = 0) {
  const typed = $("typed").value.trim();
  matches = typed ? matching(typed) : [];
  active = (place + matches.length) % (matches.length || 1);
  const options = matches.map((name, n) =>
    el(
      "li",
      { id: `match${n}`, role: "option", "aria-selected": `${n === active}`, onclick: () => take(name) },
      names.includes(name) ? chip(name) : el("span", {}, `New class “${name}”`),
      n === active && kbd("Enter"),
    ),
  );
  fill($("matches"), options).hidden = !typed;
  options[active]?.scrollIntoView({ block: "nearest" });
  $("classes").hidden = Boolean(typed);
  $("typed").setAttribute("aria-expanded", Boolean(typed));
  $("typed").setAttribute("aria-activedescendant", typed ? `match${active}` : "");
}

let returnTo = null;

function stopTyping() {
  $("typed").value = "";
  drawMatches();
  (returnTo?.isConnected ? returnTo : $("view")).focus({ preventScroll: true });
}

export function startTyping() {
  returnTo = $("view").contains(document.activeElement) ? document.activeElement : null;
  $("typed").focus();
}

/** While a new name is being vetted the page takes no input, or the name could reach another item. */
async function take(typed) {
  stopTyping();
  panel.vetting = true;
  const name = names.includes(typed) ? typed : await vetted(typed, names);
  panel.vetting = false;
  if (name) panel.choose(name);
}

$("typed").oninput = () => drawMatches();
$("typed").onkeydown = (event) => {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(move || event.key === "Enter" || event.key === "Escape")) return;
  event.preventDefault();
  if (move) return drawMatches(active + move);
  if (event.key === "Enter" && matches.length) take(matches[active]);
  else stopTyping();
};
changes.addEventListener("change", drawClasses);
