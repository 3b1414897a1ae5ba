// The shapes that every view is made of.

import { here, link, pathAndQuery } from "../address.js";
import { h, useLayoutEffect } from "../dom.js";
import { phraseOf, titleOf } from "./wording.js";

/** A view's title. `parent` is `[path, text, query]`, and `aside` stands beside it. */
export function heading(title, { parent, aside } = {}) {
  return h(Heading, { title, parent, aside });
}

function Heading({ title, parent, aside }) {
  useLayoutEffect(() => {
    document.title = `${title} · Venire`;
  }, [title]);
  return h(
    "div.heading",
    h("div", parent && h("small", link(...parent)), h("h1", h("bdi", title))),
    aside && h("div.row", aside),
  );
}

/** The parts of one view, as `[tab, text]`. The address names the chosen one. */
export function tabs(chosen, parts) {
  const tab = ([name, text]) => {
    const href = `#/${pathAndQuery(here(), { tab: name })}`;
    return h("a", { href, "aria-current": name === chosen ? "page" : null }, text);
  };
  return h("nav.tabs", { ariaLabel: "Parts of this page" }, parts.filter(Boolean).map(tab));
}

export function section(title, ...content) {
  return h("section", h("h2", title), content);
}

/**
 * `columns` are `[heading, cellOf, className]`. The first one's cells head their rows. On a phone,
 * each row of a wide table becomes a card, whose cells repeat their headings.
 */
export function table(name, rows, columns) {
  const shown = columns.filter(Boolean);
  const onPhone = shown.filter(([, , className]) => className !== "drawing");
  const isWide = onPhone.length > 3 || onPhone.some(([, , className]) => className === "wide");
  const head = ([text, , className]) => h("th", { scope: "col", className }, text);
  const cells = (row) =>
    shown.map(([text, cellOf, className], place) =>
      place
        ? h("td", { className, "data-heading": text }, cellOf(row))
        : h("th", { scope: "row", className }, cellOf(row)),
    );
  const keyOf = (row, place) => row?.id ?? row?.version ?? place;
  const body = rows.map((row, place) => h("tr", { key: keyOf(row, place) }, cells(row)));
  return h(
    "div.scrolls",
    h(
      isWide ? "table.stacks" : "table",
      { ariaLabel: name },
      h("thead", h("tr", shown.map(head))),
      h("tbody", body),
    ),
  );
}

/** `pairs` are `[name, value]`. */
export function facts(...pairs) {
  return h(
    "dl.facts",
    pairs.map((pair) => pair && h("div", h("dt", pair[0]), h("dd", pair[1]))),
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
      h("strong", titleOf(code), judge ? [" (", h("bdi", judge), ")"] : null, ". "),
      prose(detail),
    );
  return items?.length > 0 && h("ul.notes", items.map(line));
}

/** One of the service's sentences, which put the API's names between backticks. */
export function prose(text, translate = phraseOf) {
  const pieces = text.split(/`([^`]+)`/);
  return pieces.map((piece, place) => {
    if (place % 2 === 0) return piece;
    const phrase = translate(piece);
    if (phrase == null) return h("code", piece);
    const opens = (place === 1 && !pieces[0]) || /[.?] $/.test(pieces[place - 1]);
    return opens ? phrase.charAt(0).toUpperCase() + phrase.slice(1) : phrase;
  });
}

export function note(...content) {
  return h("ul.notes", h("li", content));
}

/** A note that changes what the figures near it mean. */
export function caution(...content) {
  return h("ul.notes.caution", h("li", content));
}

export function folded(summary, ...content) {
  return h("details", h("summary", summary), content);
}

/** Text from a caller or a judge: its lines kept, and its direction its own. */
export function quoted(text) {
  return h("div.quoted", { dir: "auto" }, text);
}

/** What stands where there is no data yet, with what would bring some. */
export function empty(title, advice, ...content) {
  return h("div.empty", h("h2", title), h("p", advice), content);
}
