// A batch against an earlier one, row by row.

import { amend, link, linkHere } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { verdictText } from "../evaluation/verdict.js";
import { count, counted, lookUp, moment, percent, signed, span } from "../format.js";
import { field, select } from "../parts/forms.js";
import { empty, notes, prose, quoted, section, stacked, table } from "../parts/layout.js";
import { mark, outcome, verdictMark } from "../parts/outcome.js";
import { loaded, useLoad } from "../parts/requests.js";
import { formatOf } from "./rates.js";

const PAGE = 50;
const STATES = {
  failed: ["failed", "Worse, beyond chance"],
  undecided: ["abstained", "Too many rows are unjudged to tell"],
  passed: ["decided", "Not shown to be worse"],
};

export function Comparison({ batch, query }) {
  const { baseline = "" } = query;
  const others = useLoad(() => api.get(["batches"], { limit: 100 }), []);
  const state = useLoad(
    async () => baseline && api.get(["batches", batch.id, "difference"], { baseline }),
    [baseline, batch.finished_at],
  );
  const menu = ({ batches }) => {
    const options = batches
      .filter(({ id }) => id !== batch.id)
      .map(({ id, name, created_at }) => [id, `${name ?? id}, ${moment(created_at)}`]);
    const oninput = ({ target }) => amend({ baseline: target.value, criterion: null, shown: null });
    const control = select([["", "Choose a batch"], ...options], { value: baseline, oninput });
    return h("div.row.wide", field("Compare with", control));
  };
  const advice = "Rows are matched by their ID, so both files need a column of the same IDs.";
  return [
    loaded(others, menu),
    loaded(state, (difference) => {
      if (!difference) return h("p.quiet", advice);
      return difference.counts.pairs
        ? draw(difference, batch, query)
        : empty("No rows match", advice);
    }),
  ];
}

function draw(difference, batch, { baseline, criterion, shown = PAGE }) {
  const parts = [[null, difference], ...Object.entries(difference.criteria)];
  const chosen = lookUp(difference.criteria, criterion) ?? difference;
  const states = parts.map(([, part]) => part.regression.state);
  const [kind, headline] = STATES[Object.keys(STATES).find((state) => states.includes(state))];
  const { worse, better } = difference.regression;
  const where = chosen === difference ? "" : ` on ${criterion}`;
  const sum = `Of ${counted(difference.counts.pairs, "matched row")}, ${count(worse)} got worse and ${count(better)} got better. In these counts, an abstention is the worst verdict.`;
  const listing = { kind: chosen.kind, shown: Number(shown), ids: [baseline, batch.id] };
  return [
    outcome(kind, "Comparison", headline, h("p", sum)),
    figures(parts, percent(difference.confidence)),
    notes(difference.notes),
    changed(`Rows that got worse${where}`, chosen.worse, listing),
    changed(`Rows that got better${where}`, chosen.better, listing),
  ];
}

function figures(parts, level) {
  const isRate = ({ kind }) => kind.endsWith("_rate");
  const formatFor = (part) => (value) =>
    signed(isRate(part) && value != null ? Math.round(value * 1000) / 10 : value);
  const change = (part) =>
    stacked(
      [formatFor(part)(part.difference), isRate(part) && part.difference != null && " points"],
      span(part.interval, formatFor(part)),
    );
  const isOpen = parts.some(([, { bounds }]) => bounds[0] !== bounds[1]);
  const hasUnmatched = parts.some(
    ([, part]) => String(part.bounds_with_unmatched) !== String(part.bounds),
  );
  const range = (key) => [([, part]) => span(part[key], formatFor(part)), "figure"];
  const name = ([criterion]) =>
    parts.length > 1 ? linkHere(criterion ?? "The whole", { criterion }) : "The whole";
  return table("Change", parts, [
    ["Judged on", name],
    ["Before", ([, part]) => formatOf(part)(part.baseline_rate), "figure"],
    ["Now", ([, part]) => formatOf(part)(part.rate), "figure"],
    [`Change, with its ${level} interval`, ([, part]) => change(part), "figure"],
    isOpen && ["Range left open", ...range("bounds")],
    hasUnmatched && ["With unmatched rows", ...range("bounds_with_unmatched")],
    parts.length > 1 && ["Finding", ([, { regression }]) => mark(...STATES[regression.state])],
  ]);
}

function changed(title, rows, { kind, shown, ids: [baseline, batch] }) {
  const side = (id, line, verdict, reasons) => [
    verdict == null
      ? mark("abstained", "Abstained")
      : verdictMark(verdict, verdictText(verdict, kind === "win_rate" ? "compare" : "check")),
    " · ",
    link(["batches", id], `Line ${line}`, { tab: "rows", row: line }),
    // Only the panel's own sentence has the API's names in it. A judge's words stay as they are.
    reasons.map((reason) =>
      h("small", quoted(reason.startsWith("The panel abstained") ? prose(reason) : reason)),
    ),
  ];
  return (
    rows.length > 0 &&
    section(
      title,
      table(title, rows.slice(0, shown), [
        ["ID", (row) => h("bdi", row.custom_id)],
        [
          "Before",
          (row) => side(baseline, row.baseline_line, row.before, row.before_reasons),
          "wide",
        ],
        ["Now", (row) => side(batch, row.line, row.after, row.after_reasons), "wide"],
      ]),
      rows.length > shown && h("p", linkHere("Show more", { shown: shown + PAGE })),
    )
  );
}
