// The smaller questions behind a reply: criteria, a ranking's pairs, or several scores.

import { h } from "../dom.js";
import { number, percent, span } from "../format.js";
import { prose, section, stacked, table } from "../parts/layout.js";
import { mark, verdictMark } from "../parts/outcome.js";
import { titleOf } from "../parts/wording.js";
import { guaranteeText, pairText, verdictText } from "./verdict.js";

export function checklistSection({ task, checklist, bounds }) {
  return section(
    "Checklist",
    bounds &&
      bounds[0] !== bounds[1] &&
      !checklist.some(({ skipped }) => skipped) &&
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

export function candidatesSection({ task, candidates }) {
  const rows = candidates.map((finding, place) => ({ ...finding, place }));
  return section(
    "Candidates",
    table("Candidates", rows, [
      ["Candidate", ({ place }) => `#${place}`],
      ...findingColumns(({ verdict }) => verdictText(verdict, task)),
    ]),
  );
}

function findingColumns(textOf) {
  const found = (finding) => {
    const { verdict, abstention, skipped, detail, guarantee } = finding;
    if (skipped) return stacked(mark("pending", "Skipped"), prose(detail));
    if (verdict == null) {
      return stacked(mark("abstained", "Abstained"), abstention && titleOf(abstention.reason));
    }
    const decided = verdictMark(verdict, textOf(finding));
    if (guarantee) return stacked(decided, guaranteeText(guarantee));
    return detail ? stacked(decided, h("bdi", detail)) : decided;
  };
  return [
    ["Outcome", found],
    [
      "Confidence",
      ({ verdict, confidence, rule }) =>
        rule ? "By rule" : percent(verdict == null ? null : confidence),
      "figure",
    ],
  ];
}
