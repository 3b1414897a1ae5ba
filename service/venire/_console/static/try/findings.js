// The smaller questions behind a reply: a checklist's criteria, or a ranking's pairs.

import { h } from "../dom.js";
import { number, percent, span, words } from "../format.js";
import { section, stacked, table } from "../parts/layout.js";
import { mark } from "../parts/outcome.js";
import { pairText, verdictText } from "./verdict.js";

export function checklistSection({ task, checklist, bounds }) {
  return section(
    "Checklist",
    bounds &&
      bounds[0] !== bounds[1] &&
      h("p.quiet", `Abstentions leave the weighted total open from ${span(bounds, number)}.`),
    table("Checklist", checklist, [
      ["Criterion", ({ name }) => h("bdi", name)],
      ...findingColumns(({ verdict }) => verdictText(verdict, task)),
    ]),
  );
}

export function pairsSection({ pairs }) {
  return section(
    "Pairs",
    table("Pairs", pairs, [
      ["Pair", ({ pair: [a, b] }) => `#${a} and #${b}`],
      ...findingColumns(({ verdict, pair }) => pairText(verdict, pair)),
    ]),
  );
}

function findingColumns(textOf) {
  const found = (finding) =>
    finding.verdict == null
      ? stacked(
          mark("abstained", "Abstained"),
          finding.abstention && words(finding.abstention.reason),
        )
      : mark("decided", textOf(finding));
  return [
    ["Outcome", found],
    [
      "Confidence",
      ({ verdict, confidence }) => percent(verdict == null ? null : confidence),
      "figure",
    ],
  ];
}
