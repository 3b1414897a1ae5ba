// One figure of the report cards, across successive audits of one panel.

import { fill, h, link } from "../dom.js";
import { count, lookUp, moment } from "../format.js";
import { field, select, stacked, table } from "../parts/layout.js";
import { plot } from "../parts/plot.js";
import { measured, PANEL } from "./cards.js";
import { groupsOf } from "./figures.js";

const chosen = { key: "first_place_preference", panel: null }; // outlives a redraw

/** `audits` come oldest first. */
export function biasOverTime(audits) {
  if (audits.length < 2)
    return h("p.quiet", "After a second audit, this shows how each figure has moved.");
  const latest = audits.at(-1);
  const groups = groupsOf(latest.panel);
  const figures = groups.flatMap(([, group]) => group);
  const panels = [...new Set(audits.map((audit) => audit.panel_name))];

  const option = ({ key, name }) => h("option", { value: key, selected: key === chosen.key }, name);
  const figure = h(
    "select",
    groups.map(([label, group]) => h("optgroup", { label }, group.map(option))),
  );
  const panel = select(panels);
  panel.value = panels.includes(chosen.panel) ? chosen.panel : latest.panel_name;
  const output = h("div");
  const draw = () => {
    Object.assign(chosen, { key: figure.value, panel: panel.value });
    const ofPanel = audits.filter((audit) => audit.panel_name === chosen.panel);
    const group = figure.selectedOptions[0].parentElement.label;
    fill(
      output,
      history(
        ofPanel,
        group,
        figures.find(({ key }) => key === chosen.key),
      ),
    );
  };
  draw();
  return [
    h(
      "div.row.wide",
      { onchange: draw },
      field("Figure", figure),
      panels.length > 1 && field("Panel", panel),
    ),
    output,
  ];
}

function history(audits, group, { key, name, format }) {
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
