// Rates over a period, for each day and for each value of a key.

import { linkHere } from "../address.js";
import { countsText } from "../batches/counts.js";
import { formatOf, rateTitle } from "../batches/rates.js";
import { h } from "../dom.js";
import { count, money, percent, span } from "../format.js";
import { range } from "../parts/bars.js";
import { facts, stacked, table } from "../parts/layout.js";
import { plot } from "../parts/plot.js";

const DAY_MS = 86_400_000;
const dates = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

const valueOf = (rate) => rate.corrected ?? rate.raw;
const sameAs = (one) => (other) => one.kind === other.kind && `${one.scale}` === `${other.scale}`;

export function overview({ counts, rates, usage }, confidence) {
  const figure = (rate) => [
    rateTitle(rate),
    stacked(h("span.headline", formatOf(rate)(valueOf(rate))), [
      h("div", basis(rate)),
      h("div", `${percent(confidence)} interval: ${span(rate.interval, formatOf(rate))}`),
      rate.counts.decided < rate.counts.total &&
        h("div", `Range left open: ${span(rate.bounds, formatOf(rate))}`),
    ]),
  ];
  return facts(
    ...rates.map(figure),
    ["Requests", stacked(h("span.headline", count(counts.total)), countsText(counts))],
    ["Spent", h("span.headline", money(usage.cost_usd))],
  );
}

/** Plots the commonest kind of rate in `whole`, or the share decided where there is none. */
export function rateByDay(trend, { rates: [usual] }) {
  const { rows } = trend;
  const figures = trendTable("By day", trend, ["Day", dayLink], { isNarrow: true });
  const ofRate = (read) =>
    rows.map(({ rates }) => {
      const rate = rates.find(sameAs(usual));
      return rate ? read(rate) : null;
    });
  const label = usual ? rateTitle(usual) : "Share decided";
  const lines = usual
    ? [
        { label, values: ofRate(valueOf), points: true },
        { label: "At least", values: ofRate((rate) => rate.interval?.[0] ?? null), guide: true },
        { label: "At most", values: ofRate((rate) => rate.interval?.[1] ?? null), guide: true },
      ]
    : [{ label, values: rows.map(({ counts }) => counts.decided / counts.total), points: true }];
  return h(
    "div",
    h("div.titled", h("h2", `${label}, by day`)),
    rows.length > 1
      ? plot({
          caption: "Days are in UTC. Open the table to look into one.",
          x: daysAxis(rows),
          y: { label, range: usual?.scale ?? [0, 1], format: usual ? formatOf(usual) : percent },
          lines,
          figures,
        })
      : figures,
  );
}

export function trendTable(name, { rows, confidence }, firstColumn, { isNarrow } = {}) {
  const [heading, nameOf] = firstColumn;
  const each = (draw) => (row) => row.rates.map((rate) => h("div", draw(rate, row)));
  const figure = (rate, row) =>
    stacked(
      [row.rates.length > 1 && `${rateTitle(rate)}: `, formatOf(rate)(valueOf(rate))],
      span(rate.interval, formatOf(rate)),
    );
  const drawn = (rate) => range(rate.scale, { value: valueOf(rate), interval: rate.interval });
  return table(name, rows, [
    [heading, (row) => stacked(nameOf(row), countsText(row.counts))],
    !isNarrow && ["Rate", each(drawn), "drawing"],
    [`With its ${percent(confidence)} interval`, each(figure), "figure"],
    ["Spent", (row) => money(row.usage.cost_usd), "figure"],
  ]);
}

export function dayLink({ key: { day } }) {
  return linkHere(day, { day, after: null });
}

export function daysAxis(rows) {
  const values = rows.map(({ key }) => Date.parse(key.day) / DAY_MS);
  const [first, last] = [values[0], values.at(-1)];
  const step = Math.ceil((last - first + 1) / 5);
  return {
    label: "Day",
    values,
    range: [first - 0.4, last + 0.4],
    ticks: () => Array.from({ length: 5 }, (_, n) => first + n * step).filter((day) => day <= last),
    format: (day) => dates.format(day * DAY_MS),
  };
}

function basis({ corrected }) {
  return corrected == null ? "As judged" : "Corrected by labels";
}
