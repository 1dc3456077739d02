// The result of a check, in the very sentences that the report and the terminal use.

import { chip } from "./classes.js";
import { el, number, paragraph } from "./dom.js";
import { call, saved } from "./saving.js";

export async function sentences() {
  await saved();
  return (await call("estimate"))?.sentences.map((sentence) => paragraph(sentence));
}

export async function result() {
  await saved();
  const estimate = await call("estimate").catch((error) => ({ error }));
  if (!estimate) return paragraph("No item without a label is left, so there is nothing to check.");
  if (estimate.error) return paragraph(estimate.error.message);
  const classes = Object.entries(estimate.classes);
  const largest = Math.max(...classes.map(([, [, seen]]) => seen)) / estimate.checked;
  const rows = classes.map(([name, [found, seen]]) =>
    el("tr", {}, el("th", { scope: "row" }, chip(name)), [seen, found].map((n) => el("td", {}, number(n)))),
  );
  const headings = ["Class", "Checked", "Found by the model"].map((text) => el("th", {}, text));
  return [
    el(
      "div.scale",
      { "aria-hidden": "true" },
      range("The model", estimate.low, estimate.high, estimate.right / estimate.checked),
      range("Always the largest class", largest, largest, largest),
      el("span"),
      el("div.ticks", {}, ["0%", "50%", "100%"].map((tick) => el("span", {}, tick))),
    ),
    estimate.sentences.map((sentence) => paragraph(sentence)),
    el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows)),
  ];
}

function range(name, low, high, point) {
  const style = { "--low": low, "--high": high, "--point": point };
  return [el("span", {}, name), el("div.range", { style })];
}
