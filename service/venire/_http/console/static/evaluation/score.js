// The walk from a naive panel's score to the adjusted one.

import { h } from "../dom.js";
import { lookUp, number, signed, span, words } from "../format.js";
import { range } from "../parts/bars.js";
import { section, table } from "../parts/layout.js";

const MEANINGS = {
  check: "The probability of a pass.",
  compare: "The probability that A is better; a tie counts half.",
};
const CAUSES = {
  position: "both orders counted",
  self_preference: "a judge's liking for its kin",
  length: "what labels show of length",
  style: "what labels show of formatting",
  familiarity: "a judge's liking for familiar wording",
  uncertainty: "judges who could not tell",
  calibration: "weights fitted to labels",
};

export function scoreSection({ task, checklist, score }, scale) {
  const { raw, adjusted, adjustments, interval } = score;
  let reached = raw;
  const step = ({ kind, delta }) => ({
    name: words(kind),
    cause: lookUp(CAUSES, kind),
    text: signed(delta),
    interval: [reached, (reached += delta)],
    kind: "open",
  });
  const rows = [
    { name: "Raw", cause: "a plain mean of the votes", text: number(raw), value: raw },
    ...adjustments.map(step),
    { name: "Adjusted", text: h("strong", number(adjusted)), value: adjusted, interval },
  ];
  const meaning = checklist ? null : lookUp(MEANINGS, task);
  const ends = meaning ? [0, 1] : scale;
  return section(
    "Score",
    h(
      "p.quiet",
      checklist ? "The weighted total." : meaning,
      interval && `For 90% of such items, the label lies from ${span(interval, number)}.`,
    ),
    table("Score", rows, [
      ["Step", (row) => [row.name, row.cause && h("span.quiet", ` · ${row.cause}`)]],
      ends && [span(ends, number), (row) => range(ends, row), "drawing"],
      ["Value", (row) => row.text, "figure"],
    ]),
  );
}
