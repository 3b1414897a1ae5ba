// Shows the view that the address names.

import { link, readAddress } from "./address.js";
import { Batch } from "./batches/batch.js";
import { Batches } from "./batches/list.js";
import { Calibration } from "./calibrations/calibration.js";
import { Calibrations } from "./calibrations/list.js";
import { h, render, useErrorBoundary } from "./dom.js";
import { StoredEvaluation } from "./history/evaluation.js";
import { History } from "./history/history.js";
import { Audit } from "./judges/audit.js";
import { Judges } from "./judges/judges.js";
import { heading } from "./parts/layout.js";
import { failure } from "./parts/outcome.js";
import { Queues } from "./review/list.js";
import { Review } from "./review/review.js";
import { Try } from "./try/try.js";

// For each section: the view of all, and the view of one.
const SECTIONS = new Map([
  ["try", [Try]],
  ["batches", [Batches, Batch]],
  ["review", [Queues, Review]],
  ["calibrations", [Calibrations, Calibration]],
  ["history", [History, StoredEvaluation]],
  ["judges", [Judges, Audit]],
]);

const main = document.querySelector("main");
let shown;

function Page({ section, name, query }) {
  const [error, retry] = useErrorBoundary(reportError);
  if (error) return [failure(error), h("button", { onclick: retry }, "Try again")];
  const [all, one] = SECTIONS.get(section) ?? [Nowhere];
  return h((name && one) || all, { name, query });
}

function Nowhere() {
  return [heading("No such page"), link(["try"], "Try an evaluation")];
}

function show() {
  const address = readAddress();
  const key = `${address.section}/${address.name}`;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === `#/${address.section}` ? "page" : null;
  }
  if (shown && key !== shown) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shown = key;
  render(h(Page, { key, ...address }), main);
}

document.getElementById("skip").onclick = () => main.focus();
addEventListener("hashchange", show);
// A file that misses its mark must not take the page's place.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
show();
