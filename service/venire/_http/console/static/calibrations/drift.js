// Whether the active version still does as well as it did on its fit.

import { h } from "../dom.js";
import { count, counted, decimal, lookUp, moment, percent } from "../format.js";
import { range } from "../parts/bars.js";
import { note, notes, prose, section, table } from "../parts/layout.js";
import { mark, outcome } from "../parts/outcome.js";
import { plot } from "../parts/plot.js";

const PANEL = "The panel";
const FALSE_PASSES = "The panel, on bad outputs";

export function driftMark(drift) {
  return drift.labels > 0 ? mark("healthy", "No alarm") : mark("pending", "No new labels");
}

export function alarms({ alert, withdrawn, alarms = [] }) {
  const line = ({ kind, judge, detail, raised_at }) => ({
    code: kind,
    judge,
    detail: `${detail} (${moment(raised_at)})`,
  });
  const headline = withdrawn
    ? "The guarantee is withdrawn until a new fit"
    : "Something has changed since the fit";
  return alert && outcome("failed", "Drift", headline, notes(alarms.map(line)));
}

export function driftSection(drift) {
  const { labels, window, canary, refit, history = [] } = drift;
  return section(
    "Since the fit",
    labels > 0
      ? [
          h(
            "p.quiet",
            `${counted(labels, "random label")} since the fit. Errors cover the latest ${count(window)}. `,
            `Kendall's τ is ${decimal(drift.kendall_tau)}; at the fit it was ${decimal(drift.fitted_kendall_tau)}.`,
          ),
          trends(drift),
        ]
      : h(
          "p.quiet",
          "No random label has come since the fit, so errors are not being watched. Label more items.",
        ),
    history.length > 1 && h("section.columns", levelPlot(drift), tauPlot(drift)),
    canary &&
      note(
        `Of ${counted(canary.n, "canary label")} judged again on ${moment(canary.at)}, ${count(canary.worse)} got worse and ${count(canary.better)} better.`,
      ),
    refit &&
      note(h("strong", `A refit on ${moment(refit.at)} was not used. `), prose(refit.detail)),
  );
}

function trends({ panel, false_passes, judges }) {
  const rows = [
    [PANEL, panel],
    [FALSE_PASSES, false_passes],
    ...Object.entries(judges),
  ].filter(([, trend]) => trend);
  return table("Drift", rows, [
    ["Who", ([name]) => name],
    [
      "From calm to alarm",
      ([, { level }]) => range([0, 1], { value: level, interval: [0, level] }),
      "drawing",
    ],
    ["Level", ([, { level }]) => decimal(level), "figure"],
    ["Error now", ([, { error }]) => percent(error), "figure"],
    ["At the fit", ([, { fitted_error }]) => percent(fitted_error), "figure"],
    ["Labels", ([, { n }]) => count(n), "figure"],
  ]);
}

function levelPlot({ history, judges, false_passes }) {
  const levels = (judge) => ({
    label: judge,
    values: history.map((point) => lookUp(point.judges, judge)),
  });
  return overLabels(history, {
    title: "Alarm level",
    caption: "A running sum of errors beyond the fit's. At 1 it raises an alarm.",
    y: { label: "Level", range: [0, 1], format: decimal },
    lines: [
      ...Object.keys(judges).map(levels),
      { label: PANEL, values: history.map((point) => point.level), dashed: true },
      false_passes && {
        label: FALSE_PASSES,
        values: history.map((point) => point.false_passes),
        dashed: true,
      },
    ].filter(Boolean),
  });
}

function tauPlot({ history, min_kendall_tau }) {
  const values = history.map((point) => point.kendall_tau);
  return overLabels(history, {
    title: "Kendall's τ",
    caption: "Of score and label. A significant fall below the floor alarms.",
    y: { label: "τ", range: [Math.min(0, ...values), 1], format: decimal },
    lines: [
      { label: "τ", values },
      { label: "Floor", values: history.map(() => min_kendall_tau), guide: true },
    ],
  });
}

function overLabels(history, { title, lines, ...rest }) {
  const x = {
    label: "Labels since the fit",
    values: history.map((point) => point.labels),
    format: count,
  };
  const figures = table(
    title,
    [...history.keys()],
    [
      [x.label, (place) => count(x.values[place])],
      ...lines.map(({ label, values }) => [label, (place) => decimal(values[place]), "figure"]),
    ],
  );
  return plot({ title, lines, x, figures, ...rest });
}
