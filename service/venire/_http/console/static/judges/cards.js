// An audit's report cards, side by side.

import { h } from "../dom.js";
import { count, span } from "../format.js";
import { prose, stacked } from "../parts/layout.js";
import { groupsOf } from "./figures.js";

export const PANEL = "The panel";

/** Every figure; or only the `headlines`, and those that a finding points at. */
export function reportCards(audit, headlines) {
  const cards = [...Object.entries(audit.judges), [null, audit.panel]];
  const keys = headlines && [...headlines, ...audit.findings.map((finding) => finding.figure)];
  const isFound = (judge, key) =>
    audit.findings.some((each) => each.judge === judge && each.figure === key);

  const cells = ({ key, format }) => {
    const reasons = new Set(cards.map(([, card]) => card[key]?.reason));
    if (reasons.size === 1 && !reasons.has(undefined)) {
      return h("td.wide", { colSpan: cards.length }, measured(audit.panel[key]));
    }
    return cards.map(([judge, card]) =>
      h("td", { "data-heading": judge ?? PANEL }, measured(card[key], format, isFound(judge, key))),
    );
  };
  const row = (figure) =>
    h("tr", h("th", { scope: "row" }, stacked(figure.name, figure.hint)), cells(figure));
  const group = ([title, figures]) => {
    const headings = [title, ...cards.map(([judge]) => judge ?? PANEL)];
    const head = h(
      "tr.group",
      headings.map((text) => h("th", { scope: "col" }, text)),
    );
    return h(
      "table.cards.stacks",
      { ariaLabel: title },
      h("thead", head),
      h("tbody", figures.map(row)),
    );
  };
  return [
    h("div.scrolls", groupsOf(audit.panel, keys).map(group)),
    h("p.quiet", "Under each figure are its 95% interval and the number of items behind it."),
  ];
}

export function measured(figure, format, isFound = false) {
  if (figure?.value == null) return h("small", "Not measurable. ", prose(figure?.reason ?? ""));
  const value = format(figure.value);
  const interval = figure.interval ? span(figure.interval, format) : "no interval";
  return stacked(
    isFound ? h("mark", value, " · finding") : value,
    `${interval}, n\u00a0=\u00a0${count(figure.n)}`,
  );
}
