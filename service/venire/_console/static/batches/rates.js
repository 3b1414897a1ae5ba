// A rate never stands alone: its interval, its counts and its notes come with it.

import { h } from "../dom.js";
import { counted, decimal, lookUp, number, percent, span, words } from "../format.js";
import { range } from "../parts/bars.js";
import { notes, section, stacked, table } from "../parts/layout.js";
import { countsText } from "./counts.js";

const METHODS = {
  wilson: "The interval ignores the judges' errors",
  "ppi++": "Verdicts and labels together, by PPI++",
  labels: "From the labels alone",
};

export function rateSection(rate, level) {
  const format = formatOf(rate);
  const method = rate.method && (lookUp(METHODS, rate.method) ?? words(rate.method));
  const isCorrected = rate.corrected != null;
  const rows = [
    isCorrected && {
      name: stacked(`Corrected by ${counted(rate.labels.random, "label")}`, method),
      value: rate.corrected,
      interval: rate.interval,
    },
    {
      name: stacked("As judged, over decided rows", !isCorrected && method),
      value: rate.raw,
      interval: isCorrected ? null : rate.interval,
    },
    rate.counts.decided < rate.counts.total && {
      name: stacked("Left open by undecided rows", "If they all went one way, or the other"),
      interval: rate.bounds,
      kind: "open",
    },
  ];
  return section(
    titleOf(rate),
    h("p.quiet", `${counted(rate.counts.total, "row")}: ${countsText(rate.counts)}.`),
    table(titleOf(rate), rows.filter(Boolean), [
      ["Figure", (row) => row.name],
      [span(rate.scale, format), (row) => range(rate.scale, row), "drawing"],
      ["Value", (row) => h("strong", format(row.value)), "figure"],
      [`${level} interval, or range`, (row) => span(row.interval, format), "figure"],
    ]),
    notes(rate.notes),
  );
}

export function breakdown({ key, slices, other }, level) {
  const rows = [
    ...slices.map((slice) => ({ ...slice, name: slice.value ?? "No value" })),
    other && { ...other, name: "All others" },
  ];
  const ofRate =
    (cellOf) =>
    ({ rate }) =>
      rate ? cellOf(rate, rate.corrected ?? rate.raw) : "–";
  const cautions = (rate) => rate.notes.map((each) => words(each.code)).join("; ");
  return section(
    ["By ", h("bdi", key)],
    table("Breakdown", rows.filter(Boolean), [
      ["Value", (slice) => stacked(slice.name, countsText(slice.counts))],
      [
        "Rate",
        ofRate((rate, value) => range(rate.scale, { value, interval: rate.interval })),
        "drawing",
      ],
      [
        `With its ${level} interval`,
        ofRate((rate, value) =>
          stacked(formatOf(rate)(value), span(rate.interval, formatOf(rate))),
        ),
        "figure",
      ],
      [
        "Notes",
        ofRate((rate) =>
          h("small", rate.corrected != null && "Corrected by labels. ", cautions(rate)),
        ),
      ],
    ]),
  );
}

function formatOf({ kind }) {
  return kind.endsWith("_rate") ? percent : decimal;
}

function titleOf({ kind, scale }) {
  if (kind === "mean_score") return `Mean score, from ${span(scale, number)}`;
  return kind === "win_rate" ? "Win rate of A" : words(kind);
}
