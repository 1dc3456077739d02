// How an item looks: a picture, or a row's texts and cells.

import { el, show } from "./dom.js";

export const pictureOf = (item, size) => `picture/${item.row}/${size}`;
export const isPicture = (item) => !item.cells;

/** `size` is "small" for a tile, "large" for the stage, or "full". */
export function content(item, size) {
  if (isPicture(item)) {
    const loading = size === "small" ? "lazy" : "eager";
    const onerror = ({ target }) => (target.alt = `${item.id} could not be read`);
    return el("img", { loading, src: pictureOf(item, size), alt: item.id, draggable: "false", onerror });
  }
  const small = size === "small";
  const texts = item.texts.map(([column, text]) => [
    !small && item.texts.length > 1 && el("h4", {}, column),
    el("p", { dir: "auto" }, (small ? text.slice(0, 400) : text) || el("span.quiet", {}, "(empty)")),
  ]);
  const cells = (small ? item.cells.slice(0, 8) : item.cells).map(([column, cell]) =>
    el("div", {}, el("dt", {}, column), el("dd", { dir: "auto" }, cell || "–")),
  );
  const brief = !small && item.texts.reduce((sum, [, text]) => sum + text.length, 0) < 240;
  return el(brief ? "div.row.brief" : "div.row", {}, texts, cells.length && el("dl", {}, cells));
}

/** Fills the window. A click on a picture then zooms in on that spot, and so does the + key. */
export function enlarge(item) {
  const large = content(item, "full");
  const frame = el("div.frame", { tabindex: 0, autofocus: true }, large);
  const close = el("button", { onclick: () => dialog.close() }, "Close");
  const bar = el("footer", {}, el("span", {}, item.id), close);
  const dialog = el("dialog.enlarged", { "aria-label": item.id }, frame, bar);
  function zoom(x, y) {
    frame.classList.toggle("zoomed");
    frame.scrollTo(x * (frame.scrollWidth - frame.clientWidth), y * (frame.scrollHeight - frame.clientHeight));
  }
  if (isPicture(item)) large.onclick = (event) => zoom(event.x / innerWidth, event.y / innerHeight);
  frame.onkeydown = (event) => {
    if (event.key === "+" && isPicture(item)) zoom(0.5, 0.5);
    if (event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) dialog.close();
  };
  show(dialog);
}
