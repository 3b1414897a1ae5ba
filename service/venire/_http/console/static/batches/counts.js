// What became of a batch's rows.

import { h } from "../dom.js";
import { count } from "../format.js";
import { shares } from "../parts/bars.js";
import { mark } from "../parts/outcome.js";

const KINDS = ["decided", "abstained", "failed", "pending"];

export function countsBar(counts) {
  return shares(Object.fromEntries(KINDS.map((kind) => [kind, counts[kind]])));
}

export function countsLegend(counts) {
  return h(
    "p.choices",
    present(counts).map((kind) => mark(kind, `${count(counts[kind])} ${kind}`)),
  );
}

export function countsText(counts) {
  const parts = present(counts).map((kind) => `${count(counts[kind])} ${kind}`);
  return parts.join(", ") || "no rows";
}

function present(counts) {
  return KINDS.filter((kind) => counts[kind] > 0);
}
