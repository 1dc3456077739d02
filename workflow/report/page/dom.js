// Building elements, dialogs and messages. Text only ever enters the page as text.

export const $ = (id) => document.getElementById(id);

/** `el("button.primary", {onclick}, "Text")`. Children that are false or missing are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (name === "style") for (const pair of Object.entries(value)) node.style.setProperty(...pair);
    else if (value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const number = (n) => n.toLocaleString("en");
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.min(99, Math.round(100 * share))}%`; // never certain
export const kbd = (key) => el("kbd", { "aria-hidden": "true" }, key);
export const button = (text, onclick, key) => el("button", { onclick }, text, key && kbd(key));
export const primary = (text, onclick) => el("button.primary", { onclick }, text);
export const notice = (title, ...rest) => el("div.notice", {}, el("h3", {}, title), rest);
export const paragraph = (...text) => el("p", {}, text);

/** A drop-down of `[value, text]` pairs. */
export function select(label, options, chosen, change) {
  const nodes = options.map(([value, text]) => el("option", { value, selected: value === chosen }, text));
  return el("select", { "aria-label": label, onchange: (event) => change(event.target.value) }, nodes);
}

/** Shows a dialog, which removes itself and gives the keys back to the view when it closes. */
export function show(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      if (!$("view").contains(document.activeElement)) $("view").focus();
      resolve(dialog.returnValue);
    }),
  );
}

/** Gives the place of the chosen answer, or -1. Enter chooses the first, and Escape none. */
export async function ask(title, content, answers, cancel = "Cancel") {
  const buttons = answers.map((text, value) => el(value ? "button" : "button.primary", { value }, text));
  buttons.push(el("button", { value: "" }, cancel));
  const form = el("form", { method: "dialog" }, el("h2", {}, title), content, el("footer", {}, buttons));
  const chosen = await show(el("dialog", { "aria-label": title }, form));
  return chosen ? Number(chosen) : -1;
}

let fading;
export function toast(text) {
  fill($("toast"), text).classList.add("shown");
  clearTimeout(fading);
  fading = setTimeout(() => $("toast").classList.remove("shown"), 3500);
}
