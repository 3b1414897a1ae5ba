// A rate never stands alone: its interval, its counts and its notes come with it.

import { linkHere } from "../address.js";
import { h } from "../dom.js";
import { count, counted, decimal, lookUp, number, percent, span, words } from "../format.js";
import { range } from "../parts/bars.js";
import { notes, section, stacked, table } from "../parts/layout.js";
import { titleOf } from "../parts/wording.js";
import { countsText } from "./counts.js";

const METHODS = {
  wilson: "The interval ignores the judges' errors",
  "ppi++": "From verdicts and labels together",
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
    rateTitle(rate),
    h(
      "p.quiet",
      `${counted(rate.counts.total, "row")}: ${countsText(rate.counts)}. `,
      passesAndFails(rate),
    ),
    table(rateTitle(rate), rows.filter(Boolean), [
      ["Figure", (row) => row.name],
      [span(rate.scale, format), (row) => range(rate.scale, row), "drawing"],
      ["Value", (row) => h("strong", format(row.value)), "figure"],
      [`${level} interval, or range`, (row) => span(row.interval, format), "figure"],
    ]),
    notes(rate.notes),
  );
}

function passesAndFails({ kind, raw, counts }) {
  if (kind !== "pass_rate" || raw == null) return null;
  const passes = Math.round(raw * counts.decided);
  const rows = (n, verdict) =>
    linkHere(`${count(n)} ${verdict}`, { tab: "rows", show: `verdict:${verdict}` });
  return [
    "Of the decided, ",
    rows(passes, "pass"),
    " and ",
    rows(counts.decided - passes, "fail"),
    ".",
  ];
}

export function criteriaSection(criteria, level) {
  const rows = Object.entries(criteria).map(([name, rate]) => ({ name, ...rate }));
  return (
    rows.length > 0 &&
    section(
      "Each criterion",
      h("p.quiet", "As judged. Labels do not correct these."),
      table("Each criterion", rows, [
        ["Criterion", (row) => stacked(h("bdi", row.name), countsText(row.counts))],
        ["Rate", (row) => range(row.scale, { value: row.raw, interval: row.interval }), "drawing"],
        [
          `With its ${level} interval`,
          (row) => stacked(formatOf(row)(row.raw), span(row.interval, formatOf(row))),
          "figure",
        ],
      ]),
    )
  );
}

export function breakdown({ rates, breakdown: { key, slices, other } }, level) {
  const rows = [
    ...slices.map((slice) => ({ ...slice, name: slice.value ?? "No value" })),
    other && { ...other, name: "All others" },
  ].filter(Boolean);
  const ofRate =
    (cellOf) =>
    ({ rate }) =>
      rate ? cellOf(rate, rate.corrected ?? rate.raw) : "–";
  const saidAbove = rates.flatMap((rate) => rate.notes.map(({ code }) => code));
  const remarks = ({ rate }) => [
    ...(rate?.corrected == null ? [] : ["Corrected by labels"]),
    ...(rate?.notes ?? []).flatMap(({ code }) => (saidAbove.includes(code) ? [] : titleOf(code))),
  ];
  return table("Breakdown", rows, [
    [key, (slice) => stacked(slice.name, countsText(slice.counts))],
    [
      "Rate",
      ofRate((rate, value) => range(rate.scale, { value, interval: rate.interval })),
      "drawing",
    ],
    [
      `With its ${level} interval`,
      ofRate((rate, value) => stacked(formatOf(rate)(value), span(rate.interval, formatOf(rate)))),
      "figure",
    ],
    rows.flatMap(remarks).length > 0 && ["Notes", (slice) => h("small", remarks(slice).join("; "))],
  ]);
}

export function formatOf({ kind }) {
  return kind.endsWith("_rate") ? percent : decimal;
}

export function rateTitle({ kind, scale }) {
  if (kind === "mean_score") return `Mean score, from ${span(scale, number)}`;
  return kind === "win_rate" ? "Win rate of A" : words(kind);
}
