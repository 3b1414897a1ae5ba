// Which part of history the address names, and the menus that change it.

import { amend, linkHere } from "../address.js";
import { h } from "../dom.js";
import { field, select } from "../parts/forms.js";

const DAY_MS = 86_400_000;
const USUAL_DAYS = 30;
const PERIODS = [
  ["7", "The last 7 days"],
  ["30", "The last 30 days"],
  ["365", "The last year"],
];

const dayAt = (time) => new Date(time).toISOString().slice(0, 10);
const startOf = (day) => `${day}T00:00:00Z`;

/** As the API's query. Days are in UTC, as the service counts them. */
export function trafficOf({ monitor, days, day, key, value }) {
  const period = Math.min(Math.max(Number(days) || USUAL_DAYS, 1), 3650);
  const start = Date.parse(startOf(day));
  return {
    monitor,
    since: startOf(start ? day : dayAt(Date.now() - (period - 1) * DAY_MS)),
    until: start ? startOf(dayAt(start + DAY_MS)) : null,
    ...(key && value && { [`metadata.${key}`]: value }),
  };
}

export function filters(query, { monitors, keys }) {
  const menu = (label, name, options, cleared) => {
    const oninput = ({ target }) => amend({ [name]: target.value, after: null, ...cleared });
    const value = query[name] ?? (name === "days" ? String(USUAL_DAYS) : "");
    return field(label, select(options, { value, oninput }));
  };
  const including = (names, chosen) => new Set([...names, chosen].filter(Boolean));
  const narrowed = (text, name) =>
    h("span", h("strong", text), " ", linkHere("Show all", { [name]: null, after: null }));
  return [
    h(
      "div.fields.filters",
      menu("Monitor", "monitor", [["", "All"], ...including(monitors, query.monitor)]),
      menu("Period", "days", PERIODS, { day: null }),
      keys &&
        menu("Break down by", "key", [["", "Nothing"], ...including(keys, query.key)], {
          value: null,
        }),
    ),
    h(
      "p.choices",
      query.day && narrowed(`Only ${query.day}.`, "day"),
      query.key && query.value && narrowed(`Only where ${query.key} is ${query.value}.`, "value"),
    ),
  ];
}
