// How each judge has behaved on live traffic, day by day.

import { amend } from "../address.js";
import { h } from "../dom.js";
import { percent, span } from "../format.js";
import { select } from "../parts/forms.js";
import { stacked, table } from "../parts/layout.js";
import { plot } from "../parts/plot.js";
import { dayLink, daysAxis } from "./trends.js";

const ofJudges = (read) => (row) => row.judges.map((each) => [each.judge, read(each)]);
// Each `estimates` gives a day's figures, as `[whose, estimate]`.
const FIGURES = [
  {
    key: "first",
    name: "Votes for the answer shown first",
    caption: "Fair is 50%.",
    estimates: ofJudges((judge) => judge.first_preference),
  },
  {
    key: "order",
    name: "The same vote in both orders",
    caption: "A judge whom the order does not sway has 100%.",
    estimates: ofJudges((judge) => judge.position_consistency),
  },
  {
    key: "longer",
    name: "Wins of the longer answer",
    caption: "The longer answer may be the better one, too.",
    estimates: (row) => [["The panel", row.longer_win_rate]],
  },
  {
    key: "agreement",
    name: "Agreement with the panel",
    caption: "This is not accuracy. A judge that falls away may have changed.",
    estimates: ofJudges((judge) => judge.agreement),
  },
  {
    key: "failures",
    name: "Failed calls",
    caption: "Of each judge's ballots.",
    estimates: ofJudges(({ ballots, failures }) => ballots > 0 && { value: failures / ballots }),
  },
];

export function biasByDay({ rows }, wanted) {
  const isMeasured = ({ estimates }) => rows.flatMap(estimates).some(([, estimate]) => estimate);
  const figure =
    FIGURES.find(({ key }) => key === wanted) ?? FIGURES.find(isMeasured) ?? FIGURES[0];
  const menu = select(
    FIGURES.map(({ key, name }) => [key, name]),
    {
      ariaLabel: "Figure",
      value: figure.key,
      oninput: ({ target }) => amend({ figure: target.value }),
    },
  );
  return h(
    "div",
    h("div.titled", h("h2", "The judges"), menu),
    isMeasured(figure)
      ? draw(rows, figure)
      : h("p", "Nothing in this period measured this, so nothing is known of it."),
  );
}

function draw(rows, { name, caption, estimates }) {
  const subjects = [...new Map(rows.flatMap(estimates)).keys()];
  const estimateOf = (subject, row) => new Map(estimates(row)).get(subject) || null;
  const cell = (estimate) =>
    estimate
      ? stacked(percent(estimate.value), estimate.interval && span(estimate.interval, percent))
      : h("small", "Not measured");
  const figures = table("The judges by day", rows, [
    ["Day", dayLink],
    ...subjects.map((subject) => [subject, (row) => cell(estimateOf(subject, row)), "figure"]),
  ]);
  if (rows.length < 2) return [h("p.quiet", `${name}. ${caption}`), figures];
  const line = (label) => ({
    label,
    values: rows.map((row) => estimateOf(label, row)?.value ?? null),
    points: true,
  });
  const y = { label: name, range: [0, 1], format: percent };
  return plot({ caption, x: daysAxis(rows), y, lines: subjects.map(line), figures });
}
