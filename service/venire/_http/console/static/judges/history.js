// One figure of the report cards, across successive audits of one panel.

import { amend, link } from "../address.js";
import { h } from "../dom.js";
import { count, lookUp, moment } from "../format.js";
import { field } from "../parts/forms.js";
import { stacked, table } from "../parts/layout.js";
import { plot } from "../parts/plot.js";
import { measured, PANEL } from "./cards.js";
import { groupsOf } from "./figures.js";

/** `audits` are of one panel, oldest first. */
export function biasOverTime(audits, wanted = "first_place_preference") {
  if (audits.length < 2)
    return h("p.quiet", "After a second audit, this shows how each figure has moved.");
  const groups = groupsOf(audits.at(-1).panel);
  const figures = groups.flatMap(([group, members]) => members.map((each) => ({ ...each, group })));
  const chosen = figures.find(({ key }) => key === wanted) ?? figures[0];
  const option = ({ key, name }) => h("option", { value: key }, name);
  const menu = h(
    "select",
    { value: chosen.key, oninput: ({ target }) => amend({ figure: target.value }) },
    groups.map(([label, members]) => h("optgroup", { label }, members.map(option))),
  );
  return [h("div.row.wide", field("Figure", menu)), history(audits, chosen)];
}

function history(audits, { group, key, name, format }) {
  const judges = [...new Set(audits.flatMap((audit) => Object.keys(audit.judges)))];
  const subjects = [
    ...judges.map((judge) => [judge, (audit) => lookUp(audit.judges, judge)?.[key]]),
    [PANEL, (audit) => audit.panel[key]],
  ];
  const lines = subjects
    .map(([label, figureIn]) => ({
      label,
      values: audits.map((audit) => figureIn(audit)?.value ?? null),
      points: true,
      dashed: label === PANEL,
    }))
    .filter(({ values }) => values.some((value) => value != null));
  const figures = table("Bias over time", audits, [
    [
      "Audit",
      (audit) =>
        stacked(
          link(["judges", audit.id], moment(audit.created_at)),
          `${count(audit.items)} items`,
        ),
    ],
    ...subjects.map(([label, figureIn]) => [label, (audit) => measured(figureIn(audit), format)]),
  ]);
  if (lines.length === 0) return figures;

  const places = audits.map((_, place) => place);
  const step = Math.ceil(places.length / 5);
  return plot({
    caption: `${group}. Audits of different items differ for that reason alone; the table has the intervals.`,
    x: {
      label: "Audit",
      values: places,
      range: [-0.4, places.length - 0.6],
      ticks: () => places.filter((place) => place % step === 0),
      format: (place) => moment(audits[place]?.created_at),
    },
    y: {
      label: name,
      format,
      range: (_, low, high) => [Math.min(0, low * 1.1), Math.max(0.1, high * 1.05)],
    },
    lines,
    figures,
  });
}
