// The views that show one item at a time: Label, Find and Check.

import { chip, classNames, drawClasses, panel, setGuessed } from "./classes.js";
import { $, button, el, fill, kbd, notice, paragraph, percent, primary, select, toast } from "./dom.js";
import { result } from "./estimate.js";
import { content, enlarge, isPicture, pictureOf } from "./items.js";
import { call, keep, kept, save, saved, state } from "./saving.js";

const BATCH = 5; // answers between two rounds of learning
const AHEAD = 15; // items in hand, so that typing goes on while the model learns

class OneByOne {
  question = "Which class is this?";
  kind = "label";
  queue = []; // The first is on the stage.
  history = []; // {item, step}, oldest first
  unlearned = 0;

  async open() {
    if (this.closed) return;
    this.top = el("div.toolbar");
    this.stage = el("div.stage");
    this.actions = el("div.actions");
    this.strip = el("div.strip", { role: "group", "aria-label": "Your last answers" });
    fill($("view"), this.top, this.stage, this.actions, this.strip);
    this.draw();
    await this.fetch();
  }

  /** Replaces the waiting items with the model's new choice, but never the one on the stage. */
  async fetch() {
    if (this.fetching) return;
    this.fetching = true;
    await saved();
    this.unlearned = 0;
    const known = new Set(this.history);
    try {
      const exclude = this.queue.slice(0, 1).map((item) => item.row);
      const offer = await call("offer", { name: "", count: AHEAD, exclude, ...this.request() });
      if (this.closed) return;
      const since = this.history.filter((each) => !known.has(each)).map(({ item }) => item);
      const staying = this.queue.filter((item, place) => !place || item.returned);
      const taken = new Set([...since, ...staying].map((item) => item.row));
      this.queue = [...staying, ...offer.items.filter((item) => !taken.has(item.row))];
      this.exhausted = !offer.items.length;
      this.error = null;
      if (offer.guessed) setGuessed(offer.guessed);
    } catch (error) {
      this.error = error;
    }
    this.fetching = false;
    if (this.closed) return;
    this.draw();
    const wanting = this.unlearned >= BATCH || !(this.queue.length || this.exhausted);
    if (wanting && !this.error) this.fetch();
  }

  choose(label, kind = this.kind) {
    const item = this.queue.shift();
    if (!item) return;
    const text = label ? `Labelled ${item.id} as “${label}”` : `Skipped ${item.id}`;
    const step = save({ kind, label, rows: [item.row] }, text);
    const changed = this.history.some((each) => each.item.row === item.row);
    this.history.push({ item, step });
    if (changed) toast(text);
    drawClasses();
    this.draw();
    if (++this.unlearned >= BATCH || this.queue.length < 2) this.fetch();
  }

  /** Skipping an item that came back for a second look leaves its answer as it was. */
  skip() {
    if (!this.answerTo(this.queue[0])) return this.choose("", "skip");
    this.queue.shift();
    this.draw();
    if (!this.queue.length) this.fetch();
  }

  answerTo(item) {
    return this.history.findLast((each) => each.item.row === item?.row)?.step;
  }

  bringBack(item) {
    const waiting = this.queue.filter((each) => each.row !== item.row && !this.answerTo(each));
    this.queue = [{ ...item, returned: true }, ...waiting];
    this.draw();
    $("view").focus();
  }

  /** Whether the view could show the undoing by itself. */
  undone(step) {
    if (this.history.at(-1)?.step.key !== step.key) return false;
    this.bringBack(this.history.pop().item);
    return true;
  }

  /** The latest answer to each item, oldest first. */
  answers() {
    return [...new Map(this.history.map((each) => [each.item.row, each])).values()];
  }

  /** The model's likeliest classes for the item on the stage. */
  guesses() {
    const guesses = this.answerTo(this.queue[0]) ? [] : (this.queue[0]?.guesses ?? []);
    return guesses.filter(([name, chance], n) => classNames().includes(name) && (!n || chance > 0.1));
  }

  key({ key }) {
    const [item, answers] = [this.queue[0], this.answers()];
    const place = answers.findIndex((each) => each.item.row === item?.row);
    const earlier = answers[(place < 0 ? answers.length : place) - 1];
    if (key === "ArrowLeft" && earlier) this.bringBack(earlier.item);
    else if (!item) return false;
    else if (key === "ArrowRight") this.skip();
    else if (key === " " || key === "+") enlarge(item);
    else if (key === "Enter" && this.guesses().length) this.choose(this.guesses()[0][0]);
    else if (key === "ArrowDown" || key === "ArrowUp") this.stage.scrollBy(0, key === "ArrowUp" ? -120 : 120);
    else return false;
    return true;
  }

  draw() {
    const [item, next] = this.queue;
    this.drawTop();
    fill(this.strip, this.answers().slice(-12).reverse().map((each) => this.thumbnail(each)));
    if (!item) {
      this.drawn = null;
      fill(this.actions);
      return fill(this.stage, this.absent());
    }
    if (next && isPicture(next)) new Image().src = pictureOf(next, "large");
    if (item === this.drawn) return;
    this.drawn = item;
    const shown = content(item, "large");
    if (isPicture(item)) shown.onclick = () => enlarge(item);
    fill(this.stage, shown).scrollTo(0, 0);
    const earlier = this.answerTo(item);
    const guesses = this.guesses().map(([name, chance], n) =>
      button([chip(name), el("span.quiet", {}, percent(chance))], () => this.choose(name), !n && "Enter"),
    );
    fill(
      this.actions,
      el("span.id", { title: item.id, role: "status" }, item.id),
      earlier?.label && [el("span.quiet", {}, "Your answer"), chip(earlier.label)],
      guesses.length && el("span.guesses", {}, el("span.quiet", {}, "Model’s guess"), guesses),
      isPicture(item) && button("Enlarge", () => enlarge(item), "Space"),
      button(earlier ? "Keep" : "Skip", () => this.skip(), "→"),
    );
  }

  thumbnail({ item, step }) {
    const title = `Change the answer for ${item.id}`;
    const attributes = { title, onclick: () => this.bringBack(item), tabindex: -1 };
    const answer = step.label ? chip(step.label) : el("span.quiet", {}, "skipped");
    const current = item.row === this.queue[0]?.row;
    return el(current ? "button.current" : "button", attributes, content(item, "small"), answer);
  }

  absent() {
    if (this.error) {
      return notice("No items to show", paragraph(this.error.message), primary("Try again", () => this.fetch()));
    }
    if (!this.exhausted) return el("p.waiting", {}, "Choosing the next items…");
    return notice("Nothing is left to label", paragraph("Every item has an answer or was skipped. Press Finish."));
  }
}

export class Label extends OneByOne {
  request = () => ({ view: "next" });

  drawTop() {
    const advice =
      classNames().length < 2
        ? "Type what this item is and press Enter. The model starts learning once there are two classes."
        : ["Choose a class, or type a new one. ", el("span.keys", {}, "The number keys are quickest, and", kbd("←"), " goes back.")];
    fill(this.top, el("p.quiet", {}, advice));
  }
}

export class Find extends OneByOne {
  request = () => ({ view: "find", name: kept.find });

  async open() {
    if (!kept.find) {
      const typed = state.find && (await call("vet", { typed: state.find, classes: classNames() }).catch(() => null));
      const [rarest] = state.classes.toSorted(([, a], [, b]) => a - b)[0] ?? [""];
      kept.find = typed?.name ?? rarest;
    }
    if (this.closed) return;
    // A hunt needs an answer for all other items.
    const few = classNames().every((name) => name === kept.find);
    panel.offered = kept.find ? [kept.find, ...(few ? ["other"] : [])] : [];
    drawClasses();
    await super.open();
  }

  drawTop() {
    if (!kept.find) return fill(this.top, el("p.quiet", {}, "Label one item, and come back here to find more like it."));
    const last = this.answers().slice(-20);
    const found = last.filter(({ step }) => step.label === kept.find).length;
    const advice = !state.learned.includes(kept.find)
      ? "Until you label a first one, you get a varied choice of items."
      : last.length
        ? `Found ${found} in your last ${last.length}.`
        : "The likeliest items come first.";
    const names = JSON.stringify(classNames());
    if (names !== this.listed) {
      const change = (name) => {
        kept.find = name;
        keep();
        dispatchEvent(new Event("hashchange"));
      };
      const choice = select("Class to find", classNames().map((name) => [name, name]), kept.find, change);
      [this.listed, this.advice] = [names, el("p.quiet")];
      fill(this.top, el("label", {}, "More like these:", choice), this.advice);
    }
    fill(this.advice, advice);
  }
}

export class Check extends OneByOne {
  kind = "check";
  blind = true;
  request = () => ({ view: "check", count: Math.min(AHEAD, this.left()) });

  async open() {
    await saved();
    if (this.closed) return;
    if (state.learned.length < 2) {
      const why = "A check measures how right the model is, and the model needs labelled items of two classes.";
      return fill($("view"), notice("Nothing to check yet", paragraph(why), el("a", { href: "#label" }, "Label some items")));
    }
    this.before = state.checked;
    await super.open();
  }

  goal = () => kept.goal ?? state.check_count;
  done = () => this.before + this.answers().filter(({ step }) => step.label).length;
  left = () => Math.max(0, this.goal() - this.done());

  draw() {
    // The result comes only at the end. A running score would give each of the model's answers away.
    if (this.left() && (this.queue.length || !this.exhausted)) return super.draw();
    [this.queue, this.closed] = [[], true];
    const more = () => {
      kept.goal = state.checked + state.check_count;
      keep();
      dispatchEvent(new Event("hashchange"));
    };
    const unchecked = state.total - state.given - state.skipped - this.done();
    const again = unchecked > 0 && button(`Check ${Math.min(unchecked, state.check_count)} more`, more);
    const card = el("div.result", {}, el("p.waiting", {}, "Comparing your answers with the model’s…"));
    fill($("view"), card);
    result().then((nodes) => fill(card, el("div.toolbar", {}, el("h2", {}, "How right is the model?"), again), nodes));
  }

  drawTop() {
    fill(
      this.top,
      el("strong", {}, `${this.done() + 1} of ${this.goal()}`),
      el("progress", { max: this.goal(), value: this.done(), "aria-label": "Checked" }),
      el("p.quiet", {}, "Drawn at random. The model’s answer is hidden, and it does not learn from yours."),
    );
  }

  key(event) {
    return !this.closed && super.key(event);
  }

  undone(step) {
    return !this.closed && super.undone(step);
  }
}
