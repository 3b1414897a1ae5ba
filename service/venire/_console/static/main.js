// Shows the view that the address names. Addresses are fragments, so any gateway prefix will do.

import { Api } from "./api.js";
import { batchView } from "./batches/batch.js";
import { batchesView } from "./batches/list.js";
import { calibrationView } from "./calibrations/calibration.js";
import { calibrationsView } from "./calibrations/list.js";
import { fill, h, link } from "./dom.js";
import { auditView } from "./judges/audit.js";
import { judgesView } from "./judges/judges.js";
import { failure } from "./parts/outcome.js";
import { queuesView } from "./review/list.js";
import { reviewView } from "./review/review.js";
import { tryView } from "./try/try.js";

const SECTIONS = new Map([
  ["try", { title: "Try an evaluation", all: tryView }],
  ["judges", { title: "Judges", all: judgesView, one: auditView, noun: "Audit" }],
  ["batches", { title: "Batches", all: batchesView, one: batchView, noun: "Batch" }],
  [
    "calibrations",
    { title: "Calibrations", all: calibrationsView, one: calibrationView, noun: "Calibration" },
  ],
  ["review", { title: "Review", all: queuesView, one: reviewView, noun: "Review" }],
]);
const NOWHERE = { title: "No such page", all: () => link(["try"], "Try an evaluation") };

const main = document.querySelector("main");
let visit = new AbortController();

function readAddress() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section, name = ""] = path.split("/");
  return { section: section || "try", name: decoded(name), query: new URLSearchParams(query) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { section, name, query } = readAddress();
  const { title, all, one, noun } = SECTIONS.get(section) ?? NOWHERE;
  const [heading, view] = name && one ? [[noun, " ", h("span", name)], one] : [title, all];

  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#/${section}` ? "page" : null;
  }
  const body = h("div", { ariaBusy: "true" }, h("p.quiet", "Loading…"));
  fill(main, h("h1", heading), body);
  document.title = `${main.firstChild.textContent} · Venire`;
  try {
    fill(body, await view({ api: new Api(signal), signal, name, query }));
  } catch (error) {
    fill(body, failure(error), h("button", { onclick: show }, "Try again"));
  }
  body.ariaBusy = null;
}

addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
show();
