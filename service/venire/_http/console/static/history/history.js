// What has been judged: trends by day and by key, and the evaluations behind them.

import { amend, link, linkHere } from "../address.js";
import { api } from "../api.js";
import { rowWarnings } from "../batches/warnings.js";
import { h } from "../dom.js";
import { itemExcerpt, outcomeOptions, outcomeQuery, resultMark } from "../evaluation/result.js";
import { verdictText } from "../evaluation/verdict.js";
import { moment } from "../format.js";
import { field, select } from "../parts/forms.js";
import { empty, heading, notes, prose, section, stacked, table } from "../parts/layout.js";
import { loaded, useArrival, useLoad } from "../parts/requests.js";
import { biasByDay } from "./bias.js";
import { filters, trafficOf } from "./filter.js";
import { SendSample } from "./sample.js";
import { overview, rateByDay, trendTable } from "./trends.js";

const KEY_SAMPLE = 50;

export function History({ query }) {
  const traffic = trafficOf(query);
  const { monitor } = query;
  const choices = useLoad(
    () => loadChoices(trafficOf({ days: query.days }), monitor),
    [monitor, query.days],
  );
  const problem = choices.error?.problem;
  if (problem?.code === "history_disabled") {
    return [heading("History"), empty("History is off", prose(problem.detail))];
  }
  const { monitors = [], keys = [] } = choices.data ?? {};
  if (query.tab === "label") {
    return [
      heading("Label a random sample", { parent: [["history"], "History", { monitor }] }),
      filters(query, { monitors }),
      h(SendSample, { traffic, query }),
    ];
  }
  const sample = linkHere("Label a random sample", { tab: "label", key: null, value: null });
  return [
    heading("History", { aside: monitors.some(Boolean) && sample }),
    filters(query, { monitors, keys }),
    h(Traffic, { traffic, query }),
  ];
}

function Traffic({ traffic, query }) {
  const { key } = query;
  const trends = useLoad(async () => {
    const by = (name) => api.get(["trends"], { ...traffic, by: name });
    const [whole, days, values] = await Promise.all([
      by(),
      by("day"),
      key && by(`metadata.${key}`),
    ]);
    return { whole, days, values };
  }, [traffic, key]);
  return [
    loaded(trends, (data) => drawTrends(data, query)),
    h(Evaluations, { query, traffic, whole: trends.data?.whole.rows[0] }),
  ];
}

async function loadChoices(period, monitor) {
  const [{ rows }, { items }] = await Promise.all([
    api.get(["trends"], { ...period, by: "monitor" }),
    api.get(["evaluations"], { ...period, monitor, limit: KEY_SAMPLE }),
  ]);
  return {
    monitors: rows.map((row) => row.key.monitor),
    keys: items.flatMap(({ request }) => Object.keys(request.metadata ?? {})),
  };
}

function drawTrends({ whole, days, values }, { key, figure }) {
  const [all] = whole.rows;
  if (!all) {
    const advice = "Evaluations appear here as they are judged. Choose a longer period, or ";
    return empty("No traffic in this period", [advice, link(["try"], "try one"), "."]);
  }
  const value = ({ key: { [`metadata.${key}`]: text } }) =>
    text == null ? "No value" : linkHere(text || "Empty", { value: text, after: null });
  const ofRates = all.rates.flatMap((rate) => rate.notes);
  return [
    overview(all, whole.confidence),
    rowWarnings(all, "request"),
    // The note on mixed tasks tells a program where to find the rates, which all stand above.
    notes(whole.notes.filter(({ code }) => code !== "mixed_tasks")),
    notes([...new Map(ofRates.map((each) => [each.detail, each])).values()]),
    h("section.columns", rateByDay(days, all), biasByDay(days, figure)),
    values && section(["By ", h("bdi", key)], trendTable("By key", values, ["Value", value])),
  ];
}

function Evaluations({ query: { show = "", after }, traffic, whole }) {
  const wanted = { ...traffic, ...outcomeQuery(show), after };
  const state = useLoad(() => api.get(["evaluations"], wanted), [wanted]);
  const oninput = ({ target }) => amend({ show: target.value, after: null });
  const options = outcomeOptions(whole?.rates ?? [], Object.keys(whole?.verdicts ?? {}));
  return section(
    "Evaluations",
    h("div.row", useArrival(after), field("Show", select(options, { value: show, oninput }))),
    loaded(state, ({ items, next }) => [
      items.length > 0
        ? list(items)
        : h("p.quiet", show ? "None has that outcome." : "None in this period."),
      h(
        "p.choices",
        after && linkHere("Newest", { after: null }),
        next && linkHere("Older", { after: next }),
      ),
    ]),
  );
}

function list(items) {
  const when = ({ id, created_at, request, batch }) =>
    stacked(link(["history", id], moment(created_at)), request.monitor ?? (batch && "In a batch"));
  return table("Evaluations", items, [
    ["When", when],
    ["Item", itemExcerpt, "wide"],
    ["Outcome", resultMark],
    items.some(({ label }) => label) && [
      "Your label",
      ({ label, request }) => label && verdictText(label.label, request.task),
    ],
  ]);
}
