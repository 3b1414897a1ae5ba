// The shapes that every view is made of.

import { h } from "../dom.js";
import { words } from "../format.js";

export function section(title, ...content) {
  return h("section", h("h2", title), content);
}

/** `columns` are `[heading, cellOf, className]`. The first one's cells head their rows. */
export function table(name, rows, columns) {
  const shown = columns.filter(Boolean);
  const heading = ([text, , className = ""]) => h("th", { scope: "col", className }, text);
  const cells = (row) =>
    shown.map(([, cellOf, className = ""], place) =>
      place
        ? h("td", { className }, cellOf(row))
        : h("th", { scope: "row", className }, cellOf(row)),
    );
  const body = h(
    "tbody",
    rows.map((row) => h("tr", cells(row))),
  );
  return h(
    "div.scrolls",
    h("table", { ariaLabel: name }, h("thead", h("tr", shown.map(heading))), body),
  );
}

/** `pairs` are `[name, value]`. */
export function facts(...pairs) {
  return h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

export function stacked(main, aside) {
  return [h("span", main), h("small", aside)];
}

/** Warnings, notes and advice: anything with a `code` and a `detail`. */
export function notes(items) {
  const line = ({ code, judge, detail }) =>
    h(
      "li",
      h("strong", words(code), judge ? [" (", h("bdi", judge), ")"] : null, ". "),
      prose(detail),
    );
  return items?.length > 0 && h("ul.notes", items.map(line));
}

/** The service's sentences put the names of fields between backticks. */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, place) => (place % 2 ? h("code", piece) : piece));
}

export function note(...content) {
  return h("ul.notes", h("li", content));
}

export function folded(summary, ...content) {
  return h("details", h("summary", summary), content);
}

/** Text from a caller or a judge: its lines kept, and its direction its own. */
export function quoted(text) {
  return h("div.quoted", { dir: "auto" }, text);
}

/** What stands where there is no data yet, with the commands that would bring some. */
export function empty(title, advice, commands) {
  return h("div.empty", h("h2", title), h("p", advice), commands && h("pre", commands));
}

export function field(label, control, hint) {
  return h("label.field", h("span", label, hint && h("span.quiet", ` ${hint}`)), control);
}

/** `options` are values, or `[value, text]`. */
export function select(options, properties = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    properties,
    pairs.map(([value, text]) => h("option", { value }, text)),
  );
}
