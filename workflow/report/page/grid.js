// The views that show many items at once: Review and Answers.

import { chip, classNames, drawClasses, setGuessed } from "./classes.js";
import { $, button, counted, el, fill, kbd, notice, paragraph, percent, select, toast } from "./dom.js";
import { content, enlarge, isPicture } from "./items.js";
import { call, keep, kept, save, saved, state } from "./saving.js";

const PAGE = 48;

class Grid {
  question = "Give the selected items a class";
  tiles = [];

  async open() {
    this.top = el("div.toolbar");
    this.body = el("div.scroll");
    this.actions = el("div.actions");
    fill($("view"), this.top, this.body, this.actions);
    await saved();
    await this.restart();
  }

  /** Shows another list, or the same one as the model now sees it. */
  async restart(change = {}) {
    Object.assign(this.source, change);
    keep();
    const focused = this.top.contains(document.activeElement) && document.activeElement.ariaLabel;
    this.drawTop();
    if (focused) this.top.querySelector(`[aria-label="${focused}"]`).focus();
    this.tiles = []; // {item, node, selected, steps}
    this.anchor = this.cursor = 0;
    this.list = el("div.grid", { role: "listbox", "aria-multiselectable": "true", "aria-label": "Items" });
    this.end = el("div.end");
    fill(this.body, this.list, this.end);
    this.drawActions();
    await this.more();
  }

  async more() {
    const { list, end, tiles } = this;
    fill(end, el("p.waiting", {}, "Gathering items…"));
    await saved();
    try {
      const exclude = tiles.map(({ item }) => item.row);
      const offer = await call("offer", { ...this.source, count: PAGE, exclude });
      if (this.closed || list !== this.list) return;
      if (offer.guessed) setGuessed(offer.guessed);
      const first = tiles.length;
      for (const item of offer.items) list.append(this.newTile(item));
      list.classList.toggle("rows", tiles.length > 0 && !isPicture(tiles[0].item));
      fill(end, tiles.length ? offer.items.length === PAGE && button("Show more", () => this.more()) : this.empty());
      if (first && tiles[first]) this.moveTo(first);
      this.drawActions();
    } catch (error) {
      fill(end, notice("No items to show", paragraph(error.message), button("Try again", () => this.more())));
    }
  }

  newTile(item) {
    const place = this.tiles.length;
    const onclick = (event) => {
      this.moveTo(place);
      if (event.target.closest(".zoom")) enlarge(item);
      else if (event.shiftKey) this.extend();
      else this.toggle();
    };
    const node = el(
      "div.tile",
      { role: "option", tabindex: place ? -1 : 0, title: item.id, onclick },
      content(item, "small"),
      el("span.zoom", { title: "Enlarge", "aria-hidden": "true" }),
      el("div.caption"),
    );
    this.tiles.push({ item, node, selected: false, steps: [] });
    this.drawTile(this.tiles[place]);
    return node;
  }

  drawTile({ item, node, selected, steps }) {
    const step = steps.at(-1);
    node.setAttribute("aria-selected", selected);
    node.classList.toggle("answered", Boolean(step));
    const answer = step && (step.label ? [chip(step.label), el("span", {}, "✓")] : "No label");
    fill(node.lastChild, answer || this.caption(item));
  }

  caption({ label, guesses }) {
    const [guess, chance] = guesses?.[0] ?? [];
    if (label) return chip(label);
    return guess ? el("span.quiet", {}, `${guess}? `, percent(chance)) : el("span.quiet", {}, "No label");
  }

  moveTo(place) {
    this.tiles[this.cursor].node.tabIndex = -1;
    this.cursor = Math.max(0, Math.min(place, this.tiles.length - 1));
    this.tiles[this.cursor].node.tabIndex = 0;
    this.tiles[this.cursor].node.focus();
  }

  mark(tiles, selected) {
    for (const tile of tiles) this.drawTile(Object.assign(tile, { selected }));
    this.drawActions();
  }

  toggle() {
    this.anchor = this.cursor;
    this.mark([this.tiles[this.cursor]], !this.tiles[this.cursor].selected);
  }

  /** Selecting many at once passes over those just answered, which would else be overwritten. */
  extend(from = this.anchor, to = this.cursor) {
    const range = this.tiles.slice(Math.min(from, to), Math.max(from, to) + 1);
    this.mark(range.filter((tile) => !tile.steps.length), true);
  }

  selected = () => this.tiles.filter((tile) => tile.selected);

  /** The selection, or without one the tile that the keyboard is on. */
  targets() {
    const focused = this.tiles.filter((tile) => !tile.steps.length && tile.node.matches(":focus-visible"));
    return this.selected().length ? this.selected() : focused;
  }

  choose(label) {
    const tiles = this.targets();
    if (!tiles.length) return toast("Select some items first.");
    const many = counted(tiles.length, "item");
    const text = label ? `Labelled ${many} as “${label}”` : `Removed the label from ${many}`;
    const step = save({ kind: "label", label, rows: tiles.map(({ item }) => item.row) }, text);
    for (const tile of tiles) tile.steps.push(step);
    if (!tiles[0].selected) this.moveTo(this.cursor + 1);
    drawClasses();
    this.mark(tiles, false);
    toast(text);
  }

  undone(step) {
    const tiles = this.tiles.filter((tile) => tile.steps.at(-1)?.key === step.key);
    for (const tile of tiles) tile.steps.pop();
    this.mark(this.tiles, false);
    this.mark(tiles, true);
    return tiles.length > 0;
  }

  key({ key, shiftKey, ctrlKey, metaKey }) {
    if (!this.tiles.length) return false;
    const across = getComputedStyle(this.list).gridTemplateColumns.split(" ").length;
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
    const inside = this.list.contains(document.activeElement);
    if (ctrlKey || metaKey) {
      if (key !== "a") return false;
      this.extend(0, this.tiles.length);
    } else if (move) {
      this.moveTo(this.cursor + (inside ? move : 0));
      if (shiftKey) this.extend();
      else this.anchor = this.cursor;
    } else if (key === " " && inside) this.toggle();
    else if (key === "+" && inside) enlarge(this.tiles[this.cursor].item);
    else if (key === "Escape") this.mark(this.tiles, false);
    else return this.shortcut(key);
    return true;
  }

  drawActions() {
    const count = this.selected().length;
    const hint = [
      "Click items to select them. ",
      el("span.keys", {}, kbd("Shift"), " for a range ", kbd("←→"), kbd("Space"), " by keyboard ", kbd("+"), " enlarges"),
    ];
    fill(
      this.actions,
      count ? el("strong.id", {}, `${counted(count, "item")} selected`) : el("span.id", {}, this.tiles.length && hint),
      count && button("Select none", () => this.mark(this.tiles, false), "Esc"),
      this.tiles.length && button("Select all shown", () => this.extend(0, this.tiles.length), "Ctrl A"),
      count && this.command(count),
    );
  }
}

const LISTS = {
  sure: ["A class, surest first", "The model’s guesses. They become your labels only if you confirm them."],
  unsure: ["A class, least sure first", "The model’s weakest guesses, where its mistakes gather."],
  unfamiliar: ["Unlike anything labelled", "These may belong to a class that you have not named yet."],
  doubted: ["Labels that look mistaken", "Your other labels suggest a different class for these."],
};

export class Review extends Grid {
  source = (kept.review ??= { view: "sure", name: "" });
  ofClass = () => this.source.view.endsWith("sure");

  drawTop() {
    const names = classNames().filter((name) => state.learned.includes(name));
    if (!names.includes(this.source.name)) this.source.name = names[0] ?? "";
    const { view, name } = this.source;
    const lists = Object.entries(LISTS).map(([value, [text]]) => [value, text]);
    fill(
      this.top,
      select("List", lists, view, (view) => this.restart({ view })),
      this.ofClass() && name && select("Class", names.map((n) => [n, n]), name, (name) => this.restart({ name })),
      el("p.quiet", {}, LISTS[view][1]),
    );
  }

  caption(item) {
    if (this.ofClass()) return el("span.quiet", {}, percent(item.guesses[0][1]));
    const rival = item.label && item.guesses.find(([name, chance]) => name !== item.label && chance > 0.1);
    return [super.caption(item), rival && el("span.quiet", {}, `or ${rival[0]}?`)];
  }

  empty() {
    if (state.learned.length < 2) {
      const why = "The model starts guessing once you have labelled items of two classes.";
      return notice("Nothing to review yet", paragraph(why), el("a", { href: "#label" }, "Label some items"));
    }
    if (this.source.view === "doubted") return notice("No label looks mistaken");
    return notice(this.ofClass() ? `The model puts no further item in “${this.source.name}”` : "Nothing is left");
  }

  /** Enter confirms the class on show, or else each selected item's own label. */
  confirm() {
    if (this.ofClass()) return this.choose(this.source.name);
    const tiles = this.targets();
    for (const [label, same] of Map.groupBy(tiles, ({ item }) => item.label)) {
      this.mark(tiles, false);
      this.mark(same, true);
      this.choose(label);
    }
  }

  command(count) {
    if (this.source.view === "unfamiliar") return null;
    const text = this.ofClass() ? `Confirm ${count} as “${this.source.name}”` : "Keep my labels";
    return el("button.primary", { onclick: () => this.confirm() }, el("span", {}, text), kbd("Enter"));
  }

  shortcut(key) {
    if (key !== "Enter" || this.source.view === "unfamiliar") return false;
    this.confirm();
    return true;
  }
}

export class Answers extends Grid {
  source = (kept.answers ??= { view: "given", name: "" });

  drawTop() {
    if (!classNames().includes(this.source.name)) this.source.name = "";
    const { view, name } = this.source;
    const lists = [["given", "Labelled"], ["checked", "Checked"], ["skipped", "Skipped"]];
    const names = [["", "All classes"], ...classNames().map((n) => [n, n])];
    fill(
      this.top,
      select("List", lists, view, (view) => this.restart({ view, name: "" })),
      view !== "skipped" && select("Class", names, name, (name) => this.restart({ name })),
      el("p.quiet", {}, "Newest first. To change an answer, select the item and choose a class."),
    );
  }

  empty = () => notice("No such answers yet");
  command = () => button(this.source.view === "skipped" ? "Ask again" : "Remove label", () => this.choose(""), "Del");

  shortcut(key) {
    if (key !== "Delete" && key !== "Backspace") return false;
    this.choose("");
    return true;
  }
}
